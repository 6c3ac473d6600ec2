"""Through the whole grader, each simulated student of each chapter gets what they deserve."""

import pytest

from grader.chapters.catalogue import chapters
from grader.commands.demo.simulate import simulate_class
from grader.commands.grade import task_for
from grader.commands.init import init_course
from grader.course.folder import Course
from grader.grading.run.launcher import Launcher
from grader.grading.submission import grade_submission
from tests.grader.sources import lsq


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    init_course(folder := tmp_path_factory.mktemp("course"))
    return Course.open(folder)


@pytest.fixture(scope="module")
def launcher():
    with Launcher() as launcher:
        yield launcher


@pytest.mark.parametrize("chapter", chapters())
def test_each_simulated_student_gets_the_points_that_they_were_made_to_earn(
    course, launcher, chapter
):
    task, figures = task_for(course, chapter), 0
    for student, simulated in simulate_class(course, chapter, 12).items():
        graded = grade_submission(task, launcher, course.submitted(chapter, student))
        earned = sum(item.points for item in graded.items if item.automatic)
        assert (None if graded.unreadable else earned) == simulated.points, (student, graded.items)
        figures += "image/png" in graded.autograded.get(chapter, "")
    assert figures


def test_demo_grades_a_class_and_leaves_an_existing_folder_alone(tmp_path):
    assert "Graded 5 submissions" in lsq("demo", "class", "--students", 5, cwd=tmp_path).stdout
    assert len(list(tmp_path.glob("class/feedback/*/02-hypotheses/*.html"))) == 5
    assert "not empty" in lsq("demo", "class", cwd=tmp_path).stderr
