"""Do once, in the template, what each forked copy would otherwise do for itself."""

import importlib
import pkgutil
import warnings
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

import lsqlib
from grader.run.probe import probe
from grader.run.shell import Shell
from grader.run.wire import encode

# Python rewrites bytecode during its first few runs, and in a copy each write copies a page.
_TYPICAL_WORK = """
import matplotlib.pyplot, numpy.random
from lsqlib import datasets, plots
datasets.king_county(), datasets.co2(), datasets.penguins()
x, y = [0, 1, 2.5], [-1, 3, 2]
plots.data(x, y, {"fit": abs}, alt="-", xlabel="θ", title="-")
plots.residuals(x, y, x, alt="-")
plots.lines(x, {"a": x, "b": y}, alt="-")
matplotlib.pyplot.close(matplotlib.pyplot.figure())
"""


def warm_up(shell: Shell) -> None:
    found = pkgutil.walk_packages(lsqlib.__path__, "lsqlib.")
    preload(module.name for module in found if not module.name.startswith("lsqlib.widgets."))
    names = set(shell.user_ns)
    shell.run(_TYPICAL_WORK, keep_going=False)
    for _ in range(10):
        shell.run("def answer(X):\n    return (X.T @ X).mean(axis=0)", keep_going=True)
        trial = probe(shell.user_ns["answer"], [(np.eye(2),)] * 3, ["lsqlib", ".dot"])
        encode(trial.outcomes[0].value)
    for name in shell.user_ns.keys() - names:
        if not name.startswith("_"):
            del shell.user_ns[name]


def preload(modules: Iterable[str]) -> None:
    with warnings.catch_warnings(action="ignore"):
        for name in modules:
            with suppress(Exception):
                importlib.import_module(name)
