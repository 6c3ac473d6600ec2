"""Grade an assignment: only what changed, with nothing lost if the run is killed."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from nbgrader import api

from grader.basics.errors import UserError
from grader.commands.release import check_release, release
from grader.course.folder import Course
from grader.course.leaks.files import sort_files
from grader.course.limits import Limits
from grader.course.prepare import masters_of
from grader.course.readable import opened
from grader.course.result import Result
from grader.course.settings import read_settings
from grader.grading.basis import basis_digest, tests_digest
from grader.grading.copies.given import record_given
from grader.grading.other_notebooks import other_notebooks
from grader.grading.pool import Workers, start_workers
from grader.grading.record.digests import work_digest
from grader.grading.record.marks import mark_of
from grader.grading.record.reading import is_current
from grader.grading.record.rows import Rows, grades_of
from grader.grading.record.store import Store
from grader.grading.record.structure import record_structure
from grader.grading.record.writer import Writer
from grader.grading.rehearsal import refusal
from grader.grading.run.confine import unavailable
from grader.grading.task import Task
from grader.lms.earlier import record_earlier
from grader.lms.roster.moves import changing

BATCH_SIZE, BATCH_SECONDS = 50, 3.0

# Wraps the stream of results, given its length: a progress bar, for instance.
Progress = Callable[[Iterator[tuple[str, Result]], int], Iterable[tuple[str, Result]]]


Changes = dict[str, tuple[float | None, float | None]]  # from, to


@dataclass
class Run:
    graded: list[str]
    unchanged: int
    model_faults: list[str]  # tests that the model answers fail
    changes: Changes = field(default_factory=dict)  # of automatic points, by student
    notes: list[str] = field(default_factory=list)  # on the new release
    maxima: Changes = field(default_factory=dict)  # of cells that hold marks
    uncompared: list[str] = field(default_factory=list)  # notes on earlier terms' work


def task_for(course: Course, assignment: str) -> Task:
    masters = masters_of(course, assignment)
    for master in masters:
        language = master.released["metadata"].get("kernelspec", {}).get("language", "python")
        if language != "python":
            raise UserError(f"{master.name}.ipynb is in {language}; lsq grades only Python.")
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(assignment, ())
    settings = read_settings(course.root)
    limits = Limits(**settings.limits, readable=opened(course, settings.readable))
    for section in (course.config.ExecutePreprocessor, course.config.Execute):
        limits = replace(limits, seconds=max(limits.seconds, section.get("timeout", 0) or 0))
    files = sort_files(course, assignment, masters)
    return Task(
        masters,
        course.seed,
        course.root,
        support_files=files.given,
        editable_files=tuple(editable),
        limits=limits,
        hidden_files=files.for_tests,
        other_notebooks=other_notebooks(course, assignment),
        source_files=tuple(course.support_files(assignment).values()),
        name=assignment,
    )


def grade_assignment(
    course: Course,
    assignment: str,
    *,
    confined: bool = True,
    students: list[str] | None = None,
    force: bool = False,
    release_again: bool = False,
    progress: Progress = lambda results, _: results,
    early: Workers | None = None,
) -> Run:
    confined = confined and not read_settings(course.root).unconfined
    if confined and (reason := unavailable()):
        raise UserError(
            f"Students' code cannot be confined on this machine: {reason}. To run it anyway, "
            f"with access to all your files, use `lsq grade {assignment} --unconfined`, or "
            "put this line at the top of lsq.toml: unconfined = true"
        )
    with changing(course), course.gradebook() as book:
        task, store = task_for(course, assignment), Store(course, assignment)
        basis, handed_in = basis_digest(task, confined), course.students(assignment)
        if not handed_in:
            raise UserError(
                f"There is nothing to grade: submitted/ holds no work for {assignment}. "
                f"Give the download from your LMS: `lsq grade {assignment} download.zip`."
            )
        rows = grades_of(book.db, assignment)
        book.db.commit()
        chosen = handed_in if students is None else students
        stale = {
            student: course.submitted(assignment, student)
            for student in chosen
            if force or not _is_done(course, task, assignment, student, basis, rows[student])
        }
        withdrawn = [
            each for each in rows.keys() - set(handed_in) if _total(rows[each]) is not None
        ]
        # Until a run has ended and told what changed, the next one compares with the same start.
        before = store.read("before") or _standing(rows)
        last = store.read("run") or {}
        run = Run(list(stale), len(chosen) - len(stale), last.get("model_faults", []))
        if stale or withdrawn or release_again or last.get("basis") != basis:
            replace(task).exercises  # noqa: B018 (a faulty check is named here, not in a worker)
            if release_again:
                check_release(course, assignment)
            with start_workers(task, confined, len(stale), early) as workers:
                faults, tests = workers.model_faults(), tests_digest(task)
                if faults and not run.model_faults and last.get("tests", tests) != tests:
                    raise refusal(faults[0])  # they passed until this change
                run.model_faults = [item.cell for item in faults]
                store.write("before", before)
                store.forget("run")  # no score counts while the cells are between two states
                record_structure(course, assignment, task.masters)
                store.write(
                    "run", {"basis": basis, "tests": tests, "model_faults": run.model_faults}
                )
                writer = Writer(course, book, assignment, basis)
                writer.write({each: Result(unreadable="it was withdrawn") for each in withdrawn})
                for batch in _batches(progress(workers.grade(stale), len(stale))):
                    writer.write(batch)
            if release_again:
                run.notes = release(course, assignment).notes
            rows = grades_of(book.db, assignment)
            book.db.commit()
        record_given(course, task, basis)
        run.uncompared = record_earlier(course, task, basis)
        now = _standing(rows)
        run.changes = _differences(before.get("totals", {}), now["totals"])
        run.maxima = _differences(before.get("maxima", {}), now["maxima"])
    return run


def changes_were_told(course: Course, assignment: str) -> None:
    Store(course, assignment).forget("before")


def graded_so_far(course: Course) -> list[str]:
    """The assignments that have work, and have been graded at some time."""
    with course.gradebook() as book:
        entries = book.db.query(api.Assignment.name).join(api.SubmittedAssignment).distinct()
        graded = {name for (name,) in entries}
    found = [name for name in course.assignments() if name in graded and course.students(name)]
    if not found:
        raise UserError("No assignment has been graded yet. Run `lsq grade` first.")
    return found


def require_graded(course: Course, assignment: str) -> None:
    """Stop unless the scores come from the tests and points that the source has now."""
    last = Store(course, assignment).read("run")
    if last is None:
        raise UserError(f"{assignment} has no results on record. Run `lsq grade {assignment}`.")
    if "tests" in last and last["tests"] != tests_digest(task_for(course, assignment)):
        raise UserError(
            f"The tests, points or files of {assignment} have changed since it was graded. "
            f"Run `lsq regrade {assignment}` first."
        )


def _is_done(
    course: Course, task: Task, assignment: str, student: str, basis: str, grades: dict[str, Any]
) -> bool:
    """Whether all that grading would write is there already."""
    store, folder = Store(course, assignment), course.autograded(assignment, student)
    found = store.findings(student)
    if not found or found.try_again:
        return False
    if not is_current(found, basis, work_digest(course.submitted(assignment, student)), grades):
        return False
    if found.unreadable:
        return _total(grades) is None
    return all((folder / f"{master.name}.ipynb").exists() for master in task.masters)


def _standing(rows: Rows) -> dict[str, dict[str, float | None]]:
    """Each student's automatic points, and the maximum of each cell that someone has marked."""
    cells = [(key, row) for own in rows.values() for key, row in own.items()]
    return {
        "totals": {student: _total(own) for student, own in rows.items() if own},
        "maxima": {key.rpartition("/")[2]: row.max_score for key, row in cells if mark_of(row)},
    }


def _total(grades: dict[str, Any]) -> float | None:
    points = [row.auto_score for row in grades.values() if row.auto_score is not None]
    return round(sum(points), 6) if points else None


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Changes:
    return {key: (old[key], new[key]) for key in sorted(old.keys() & new) if old[key] != new[key]}


def _batches(results: Iterable[tuple[str, Result]]) -> Iterator[dict[str, Result]]:
    batch, since = {}, time.monotonic()
    for student, graded in results:
        batch[student] = graded
        if len(batch) >= BATCH_SIZE or time.monotonic() - since > BATCH_SECONDS:
            yield batch
            batch, since = {}, time.monotonic()
    yield batch
