"""One file that cannot be written holds back neither the grades nor, later, itself."""

import pytest

from grader.commands.publish import publish, refresh
from grader.course.folder import Course


def test_grades_and_feedback_are_written_though_the_report_cannot_be(week):
    course, similar = Course.open(week.root), week.root / "reports/p-similar.csv"
    week.mark("bo", 2, "Nearly there.")
    similar.unlink()
    similar.mkdir()
    with pytest.raises(OSError, match="p-similar"):
        publish(course, "p")
    assert week.standing("bo") == ("graded", 2) and "Nearly there." in week.feedback("bo")

    similar.rmdir()
    refresh(course, "p")
    assert similar.is_file()
