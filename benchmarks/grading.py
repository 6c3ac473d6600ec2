"""`lsq grade` beside stock nbgrader, each as whole cold processes, on a simulated class.

Stock gets its default settings, compiled bytecode, and only clean submissions, since one messy
notebook stops it. It grades a sample; its start-up is measured apart and counted once a class.

    python -m benchmarks.grading [CHAPTER ...]
"""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from nbgrader.api import Gradebook

from benchmarks.measure import Row, show
from grader.chapters.catalogue import chapters
from grader.commands.demo.simulate import Simulated, simulate_class, simulated_course
from grader.grading.record.rows import grades_of

CLASS, SAMPLE = 200, 20
TYPICAL = "02-hypotheses"
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name != "PYTHONDONTWRITEBYTECODE" and not name.endswith("_NUM_THREADS")
}


def start(folder: Path, *command: str) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    command = (sys.executable, "-m", *command)
    return subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=quiet, stderr=quiet)


def timed(folder: Path, *commands: Sequence[str]) -> float:
    started = time.perf_counter()
    for command in commands:
        if start(folder, *command).wait():
            raise RuntimeError(f"{' '.join(command)} failed in {folder}")
    return time.perf_counter() - started


def points(folder: Path, chapter: str) -> dict[str, float]:
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        rows = grades_of(book.db, chapter)
    return {name: sum(row.auto_score or 0 for row in own.values()) for name, own in rows.items()}


def simulated(folder: Path, chapter: str, students: int) -> dict[str, Simulated]:
    course, _ = simulated_course(folder, chapter, 0)
    return simulate_class(course, chapter, students, seed=1)


def expect(found: dict[str, float], deserved: dict[str, float], what: str) -> None:
    if wrong := {name for name in found | deserved if found.get(name) != deserved.get(name)}:
        raise RuntimeError(f"{what} gives other points than were deserved: {sorted(wrong)}")


def stock_seconds(ours: Path, chapter: str, sample: dict[str, float], processes: int) -> float:
    """What `processes` nbgraders, each with a course folder of its own, need for a class."""
    folders = [ours.with_name(f"stock-{processes}-{number}") for number in range(processes)]
    for number, folder in enumerate(folders):
        shutil.copytree(ours / "source" / chapter, folder / "source" / chapter)
        for student in list(sample)[number::processes]:
            shutil.copytree(ours / "submitted" / student, folder / "submitted" / student)
    both = [("nbgrader", "autograde", chapter), ("nbgrader", "generate_feedback", chapter)]
    with ThreadPoolExecutor() as pool:
        release = ("nbgrader", "generate_assignment", chapter)
        list(pool.map(lambda folder: timed(folder, release), folders))
        whole = max(pool.map(lambda folder: timed(folder, *both), folders))
        start_up = max(pool.map(lambda folder: timed(folder, *both), folders))  # nothing left to do
    expect(
        {k: v for folder in folders for k, v in points(folder, chapter).items()}, sample, "stock"
    )
    return start_up + (whole - start_up) * CLASS / len(sample)


def against_stock(names: Sequence[str]) -> Iterator[Row]:
    ratios = []
    for chapter in names:
        with tempfile.TemporaryDirectory() as home:
            folder = Path(home, "ours")
            students = simulated(folder, chapter, CLASS)
            ours = timed(folder, ("grader", "grade", chapter))
            deserved = {name: s.points for name, s in students.items() if s.points is not None}
            expect(points(folder, chapter), deserved, "lsq")
            clean = [name for name, student in students.items() if not student.messy][:SAMPLE]
            sample = {name: deserved[name] for name in clean}
            one = stock_seconds(folder, chapter, sample, 1)
            two = stock_seconds(folder, chapter, sample, 2) if chapter == TYPICAL else 0
        ratios.append(one / ours)
        detail = f"{ours:.1f} s; stock {one / CLASS:.2f} s each"
        yield Row(f"grade {CLASS} of {chapter}", one / ours, "× stock", detail, at_least=45)
        if two:
            yield Row("the same, against two stock processes", two / ours, "×")
    yield Row("grade, geometric mean", statistics.geometric_mean(ratios), "× stock", at_least=60)


def measure(names: Sequence[str] = ()) -> Iterator[Row]:
    for package in ("grader", "lsqlib"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    yield from against_stock(names or chapters())


if __name__ == "__main__":
    sys.exit(not show(measure(sys.argv[1:])))
