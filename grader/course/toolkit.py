"""What this course tells the general grader: what to preload, allow and hide."""

import pkgutil
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from grader.checks.shortcuts import CHAPTERS

SKETCH = "application/vnd.lsqlib.sketch"  # a figure as plain data
OPEN_CODE = CHAPTERS  # no secret: the class kit holds it too

# Python rewrites bytecode during its first few runs, and in a forked copy each write copies a page.
_TYPICAL_WORK = """
import numpy.random
from lsqlib import datasets, fit, plots
datasets.co2(), datasets.penguins()
for ridge in [0, 1] * 5:
    houses = datasets.known_houses()
    X = houses.matrix(*houses.columns[1:])
    fit(X, houses.price, ridge=ridge).predict(X), numpy.nanmedian(X[:9], axis=0)
    display(houses)
    x, y = X[:3, 0], [-1, 3, 2]
    plots.data(x, y, {"fit": abs}, alt="-", xlabel="θ", title="-")
    plots.residuals(x, y, x, alt="-")
    display(plots.lines(x, {"a": x, "b": y}, alt="-"))
"""
_DRAWING = """
import matplotlib.pyplot
from lsqlib import plots
plots.lines([0, 1], {"a": [0, 1], "b": [1, 0]}, alt="-", title="$x$")
matplotlib.pyplot.close(matplotlib.pyplot.figure())
"""


@dataclass(frozen=True)
class Toolkit:
    """Plain data, so that it can be sent to the process that runs notebooks."""

    preload: list[str]  # modules that a notebook may import, though it cannot read their files
    warm_up: str  # a cell of typical work
    deferred: list[str]  # as `preload`, but only once a notebook asks for one of them
    deferred_warm_up: str
    readable: list[str]  # folders that a submission may read, even inside hidden ones
    hidden: list[str]  # folders that hold answers
    deciding: list[str]  # folders in which a change means that all work is graded again


def toolkit() -> Toolkit:
    grader = Path(__file__).parents[1]
    spec = find_spec("lsqlib")
    assert spec and spec.origin
    library = Path(spec.origin).parent

    def modules(*package: str) -> list[str]:
        found = pkgutil.iter_modules([str(library.joinpath(*package))])
        return [".".join(["lsqlib", *package, each.name]) for each in found]

    return Toolkit(
        [name for name in [*modules(), *modules("engine")] if name != "lsqlib.widgets"],
        _TYPICAL_WORK,
        ["matplotlib", "lsqlib.widgets", *modules("plots")],
        _DRAWING,
        [str(library / "data")],
        [str(library), str(grader), str(grader.parent / "notebooks")],
        [str(library), str(CHAPTERS), str(grader / "exercises")],
    )


def library_sources() -> list[Path]:
    """The files that hold right answers, which a student can read and paste."""
    spec = find_spec("lsqlib")
    assert spec and spec.origin
    return sorted(Path(spec.origin).parent.glob("[!_]*.py"))


def load_drawing() -> None:
    """Load what `draw_sketch` needs, which takes as long as drawing ten figures."""
    for name in ("lsqlib.plots.sketch", "matplotlib.figure", "matplotlib.backends.backend_agg"):
        import_module(name)


def draw_sketch(text: str) -> bytes:
    """A PNG. `text` comes from a student's process."""
    from lsqlib.plots import Picture
    from lsqlib.plots.sketch import Sketch

    return Picture(Sketch.from_text(text).figure(), "-").png
