"""The class report and the feedback pages, for a simulated class of 2,000."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import Row, show
from grader.commands.demo.simulate import simulated_course
from grader.commands.grade import grade_assignment
from grader.course.folder import Course
from grader.course.result import Result
from grader.grading.copies.find import find_likenesses
from grader.grading.record.reading import read_results
from grader.grading.record.store import Store
from grader.grading.record.writer import Writer
from grader.pages.feedback.page import writing_feedback
from grader.pages.report.page import report_path, write_report

STUDENTS, GRADED = 2000, 40
ANSWER = (
    "Take the points $(0, 0)$ and $(2, {n})$, and a line that slopes the wrong way. Its residuals "
    "are $-{n}$ and ${n}$, so their total is 0, and my friend calls it **perfect**. Squares are "
    "never negative, so misses cannot cancel: $J = \\frac{{1}}{{4}} ({n}^2 + {n}^2)$. The drawback "
    "is that a miss ten times as large costs a hundred times as much. One price with an extra "
    "zero would dominate $J$, and drag the line away from all the other houses."
)


def large_class(folder: Path, students: int = STUDENTS) -> tuple[Course, str]:
    """Grade a few submissions, and record each many times, with its own code and answers."""
    course, assignment = simulated_course(folder, "02-hypotheses", GRADED)
    grade_assignment(course, assignment)
    store, originals = Store(course, assignment), course.students(assignment)
    with course.gradebook() as book:
        writer = Writer(course, book, assignment, store.read("run")["basis"])
        batch = {}
        for number in range(len(originals) + 1, students + 1):
            original, student = originals[number % len(originals)], f"simulated-{number:04}"
            course.submitted(assignment, student).mkdir(parents=True)
            for file in course.submitted(assignment, original).iterdir():
                os.link(file, course.submitted(assignment, student) / file.name)
            batch[student] = _copy(store, original, student, ANSWER.format(n=number))
            if len(batch) == 100 or number == students:
                writer.write(batch)
                batch = {}
    return course, assignment


def _copy(store: Store, original: str, student: str, answer: str) -> Result:
    found = store.findings(original)
    assert found
    shown = json.loads(json.dumps(store.read(f"shown/{original}")).replace(original, student))
    for cells in shown.values():
        for cell in cells:
            if cell["is_students"] and not cell["is_code"]:
                cell["source"] = answer
    items = [replace(item, answer=answer) if item.answer else item for item in found.items]
    return replace(found, items=items, shown=shown)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        course, assignment = large_class(Path(folder))
        start = time.perf_counter()
        results = read_results(course, assignment)
        read = time.perf_counter()
        write_report(course, assignment, results, find_likenesses(course, assignment, results))
        reported = time.perf_counter()
        with writing_feedback(course, assignment, results):
            pass
        page = 1000 * (time.perf_counter() - reported) / len(results)

        scored = sum(bool(result.items) for result in results)
        size = report_path(course, assignment).stat().st_size / 1e6
        detail = f"{read - start:.1f} s of it reads the results; {scored:,} scores; {size:.1f} MB"
        yield Row(f"class report, {STUDENTS:,} students", reported - start, "s", detail, at_most=10)
        yield Row("one feedback page", page, "ms", "rendered and written, on all cores")


if __name__ == "__main__":
    raise SystemExit(not show(measure()))
