import pytest

from grader.basics.errors import UserError
from grader.course.folder import Course
from tests.grader.sources import answer, save


def test_an_assignment_is_found_by_its_number_with_or_without_the_zero(tmp_path):
    for name in ("00-start", "01-first", "10-last"):
        save(tmp_path / f"source/{name}/{name}.ipynb", answer("x", "x = 1"))
    course = Course.open(tmp_path)
    found = [course.assignment(typed) for typed in ("0", "1", "01", "10")]
    assert found == ["00-start", "01-first", "01-first", "10-last"]
    with pytest.raises(UserError, match="no assignment called '2'"):
        course.assignment("2")
