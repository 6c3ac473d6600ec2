"""The instructor gives one week's download to another, and the files' names do not show it."""

import shutil

import pytest

from grader.basics.errors import UserError
from grader.commands.init import init_course
from grader.commands.release import release
from grader.course.folder import Course
from tests.grader.downloads import moodle, take, work, zipped

THIS, OTHER = "01-matrices", "04-gradient-descent"
LAYOUTS = {
    "folder": lambda at, text: (f"student{at}.ipynb", text),
    "Canvas": lambda at, text: (f"li_{at + 1}_{5000 + at}_homework.ipynb", text),
    "Moodle, zipped": lambda at, text: (
        moodle(f"Student {at}", 700 + at, "work.zip"),
        zipped({"work/mine.ipynb": text}),
    ),
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    init_course(root := tmp_path_factory.mktemp("released"))
    for name in (THIS, OTHER):
        release(Course.open(root), name)
    return root


@pytest.fixture
def course(released, tmp_path):
    return Course.open(shutil.copytree(released, tmp_path / "course"))


def solved(course, name):
    return (course.source(name) / f"{name}.ipynb").read_bytes()


def download(course, layout, weeks):
    return dict(LAYOUTS[layout](at, solved(course, week)) for at, week in enumerate(weeks))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("size", [3, 40])
def test_it_replaces_nothing(course, layout, size):
    take(course, download(course, layout, [THIS] * size), THIS)
    before = work(course, THIS)
    wrong = download(course, layout, [THIS] + [OTHER] * (size - 1))
    with pytest.raises(UserError, match=f"is a copy of {OTHER}, not {THIS}"):
        take(course, wrong, THIS)
    assert work(course, THIS) == before
    assert len(take(course, wrong, OTHER).students) == size


def test_a_few_students_slips_hold_nobody_back(course):
    files = download(course, "folder", [OTHER, THIS, OTHER, THIS])
    assert len(take(course, files, THIS).students) == 4


def test_a_class_may_hand_in_the_whole_terms_folder(course):
    both = {f"week{at}.ipynb": solved(course, name) for at, name in enumerate([OTHER, THIS])}
    files = {f"{name}.zip": zipped(both) for name in ("amy", "bob")}
    assert take(course, files, THIS).students == ["amy", "bob"]
