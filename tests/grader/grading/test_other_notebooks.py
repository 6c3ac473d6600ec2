"""Students hand in the lesson in place of the assignment, or beside it."""

import json
import shutil

import pytest

from grader.commands.grade import task_for
from grader.commands.init import init_course
from grader.commands.release import release
from grader.course.folder import Course
from grader.grading.rebuild.choose import rebuild_all
from grader.grading.rebuild.handed_in import Unreadable, files_in

CHAPTER = "02-hypotheses"  # its lesson defines some of the same functions
LESSON = f"lesson-{CHAPTER}.ipynb"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    init_course(root := tmp_path_factory.mktemp("course"))
    release(course := Course.open(root), CHAPTER)
    return course


@pytest.fixture
def folder(course, tmp_path):
    """All that a student was given, with the answers filled in."""
    for path in [*course.root.glob("kit/*.ipynb"), course.source(CHAPTER) / f"{CHAPTER}.ipynb"]:
        shutil.copy(path, tmp_path)
    return tmp_path


def rebuilt(course, folder):
    task = task_for(course, CHAPTER)
    return rebuild_all(task.masters, files_in(folder), task.other_notebooks)[0]


def test_the_lesson_alone_gets_no_score(course, tmp_path):
    shutil.copy(course.root / "lessons" / f"{CHAPTER}.ipynb", tmp_path)
    with pytest.raises(Unreadable, match="not this assignment's notebook but a lesson"):
        rebuilt(course, tmp_path)


def test_reading_that_comes_back_as_it_went_out_troubles_nobody(course, folder):
    notebook = rebuilt(course, folder)
    assert len(list(folder.iterdir())) == 3
    assert (notebook.flags, notebook.doubts, notebook.documents) == ([], [], [])


def test_a_lesson_that_the_student_wrote_in_goes_to_the_marker(course, folder):
    lesson = json.loads((folder / LESSON).read_bytes())
    lesson["cells"].append({"cell_type": "markdown", "source": "My answer is that it bends."})
    (folder / LESSON).write_text(json.dumps(lesson), encoding="utf-8")
    assert rebuilt(course, folder).documents == [LESSON]


def test_the_kits_links_lead_to_notebooks_by_the_names_that_students_get(course):
    text = (course.root / "kit" / LESSON).read_text(encoding="utf-8")
    for target in ("refresher-python.ipynb#", "lesson-01-matrices.ipynb)", f"{CHAPTER}.ipynb)"):
        assert f"]({target}" in text
    assert "](../" not in text
