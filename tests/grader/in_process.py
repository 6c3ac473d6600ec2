"""Run `lsq` inside the test's own process, on one warm launcher, so that a command costs little.

Notebooks still run confined. Only the pool of workers is left out, which has tests of its own.
"""

import io
import json
import shutil
from contextlib import chdir, contextmanager, redirect_stdout

import pytest
from nbformat.v4 import new_code_cell

from grader.basics.errors import UserError
from grader.cli import app
from grader.commands import grade
from grader.course.folder import Course
from grader.course.limits import Limits
from grader.grading.run.launcher import Launcher
from grader.grading.worker import Worker
from tests.grader.classroom import Classroom, Work, solution
from tests.grader.sources import answer, graded, role, save, written

RIGHT, WRONG = "def double(x):\n    return x + x", "def double(x):\n    return x"
CRASH = "def double(x):\n    import os\n    os._exit(1)"


@pytest.fixture(scope="module")
def in_process():
    with Launcher(Limits()) as launcher, pytest.MonkeyPatch.context() as patch:

        @contextmanager
        def start_workers(task, confined, submissions, early=None):
            try:
                yield OneWorker(Worker(task, launcher))
            finally:
                launcher.stop()

        patch.setattr(grade, "start_workers", start_workers)
        yield


class OneWorker:
    def __init__(self, worker):
        self._worker = worker

    def model_faults(self):
        faults = self._worker.model_faults
        self._worker.launcher.stop()
        return faults

    def grade(self, folders):
        for student, folder in folders.items():
            result = self._worker.grade(folder)
            self._worker.launcher.stop()  # a test may kill this process, and go on with its parent
            yield student, result


class Week(Classroom):
    """An assignment `p`: the function `double` for 7 points, and the essay `why` for 3."""

    def __init__(self, root):
        self.root = root

    def write_source(self, test=7, essay=3, asserts="assert double(3) == 6", name="p", more=()):
        why = written("why", "Because of the rubric's reason.")
        why.metadata = role("why", essay, solution=True)
        save(
            self.root / f"source/{name}/{name}.ipynb",
            new_code_cell(f"week = {name!r}", metadata=role("start")),
            answer("double", solution("def double(x):", "return 2 * x")),
            graded("test", asserts, test),
            why,
            *more,
        )

    def lsq(self, *arguments):
        with chdir(self.root), redirect_stdout(io.StringIO()) as said:
            assert not app([*map(str, arguments)], standalone_mode=False)
        return said.getvalue()

    def refusal(self, *arguments):
        with pytest.raises(UserError) as refused:
            self.lsq(*arguments)
        return str(refused.value)

    def work(self, code=RIGHT, essay=None, name="p"):
        notebook = Work(json.loads((self.root / f"release/{name}/{name}.ipynb").read_bytes()))
        notebook.edit("double", source=code)
        return notebook if essay is None else notebook.edit("why", source=essay)

    def gradebook(self):
        return Course.open(self.root).gradebook()

    def mark(self, student, points, comment=None, cell="why", extra=None, name="p"):
        """As the formgrader saves a mark."""
        with self.gradebook() as book:
            row = book.find_grade(cell, name, name, student)
            row.manual_score, row.extra_credit, row.needs_manual_grade = points, extra, False
            if comment:
                book.find_comment(cell, name, name, student).manual_comment = comment
            book.db.commit()

    def standing(self, student, name="p"):
        row = self.rows(name)[student]
        return row["status"], float(row["final_score"]) if row["final_score"] else None


@pytest.fixture(scope="module")
def graded_week(tmp_path_factory, in_process):
    week = Week(tmp_path_factory.mktemp("week"))
    week.write_source()
    week.lsq("release")
    week.hand_in("ann", week.work(RIGHT, "Ann's reason."))
    week.hand_in("bo", week.work(WRONG, "Bo's reason."))
    week.lsq("grade", "p")
    week.mark("ann", 3, "Well put.")
    week.lsq("grade", "p")
    return week


@pytest.fixture
def week(graded_week, tmp_path):
    """ann has 7 and a mark of 3; bo has 0, and his essay is not marked."""
    return Week(shutil.copytree(graded_week.root, tmp_path / "course"))
