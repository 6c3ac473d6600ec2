"""How long a learner waits: for each interactive figure to redraw, and for each lesson to run."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.measure import Row, best_time, show
from lsqlib.widgets import Widget, discover

LESSONS = Path(__file__).parents[1] / "notebooks" / "lessons"


def slowest_redraw(widget: Widget) -> float:
    """Seconds from settings to PNG, with each control in turn at either end."""
    return max(
        best_time(partial(widget.picture, **{name: value}), repeats=2)
        for name, control in widget.controls.items()
        for value in (control.values[0], control.values[-1])
    )


def run_time(lesson: Path) -> float:
    """Seconds to start a kernel and run every cell."""
    client = NotebookClient(nbformat.read(lesson, as_version=4))
    start = time.perf_counter()
    client.execute(cwd=lesson.parent)
    return time.perf_counter() - start


def measure() -> Iterator[Row]:
    for name, widget in discover().items():
        milliseconds = 1000 * slowest_redraw(widget)
        yield Row(f"redraw {name}", milliseconds, "ms", "slowest end of any control", at_most=150)
    for lesson in sorted(LESSONS.glob("*.ipynb")):
        yield Row(f"run {lesson.stem}", run_time(lesson), "s", "with kernel start", at_most=15)


if __name__ == "__main__":
    raise SystemExit(not show(measure()))
