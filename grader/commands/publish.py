"""Bring everything that people read into line with the gradebook. No notebook is run."""

from grader.course.folder import Course
from grader.course.result import Result
from grader.grading.copies.find import find_likenesses
from grader.grading.record.reading import read_results
from grader.grading.record.store import Store
from grader.lms.grades_csv import is_written, write_grades_csv
from grader.lms.roster.moves import changing
from grader.lms.similar_csv import write_similar_csv
from grader.pages.feedback.page import writing_feedback
from grader.pages.report.page import write_report

_UNFINISHED = "publishing"  # in the store, until all is written


def publish(course: Course, assignment: str) -> list[Result]:
    with changing(course):
        results = read_results(course, assignment)
        _write(course, assignment, results)
    return results


def refresh(course: Course, assignment: str) -> list[Result]:
    """As `publish`, but nothing is written unless a row of grades.csv has changed."""
    with changing(course):
        results = read_results(course, assignment)
        was_cut_short = Store(course, assignment).read(_UNFINISHED) is not None
        if was_cut_short or not is_written(course, assignment, results):
            _write(course, assignment, results)
    return results


def _write(course: Course, assignment: str, results: list[Result]) -> None:
    store = Store(course, assignment)
    store.write(_UNFINISHED, {})
    with writing_feedback(course, assignment, results):
        write_grades_csv(course, assignment, results)
        found = find_likenesses(course, assignment, results)
        write_similar_csv(course, assignment, found)
        write_report(course, assignment, results, found)
    store.forget(_UNFINISHED)
