"""lsqlib beside NumPy, SciPy and scikit-learn: `python -m benchmarks.library`."""

import subprocess
import sys
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from statistics import geometric_mean

import numpy as np
import scipy.linalg
from sklearn.linear_model import LinearRegression, RidgeCV

import lsqlib
from benchmarks.library_peers import counterparts, validation_pairs
from benchmarks.measure import Row, best_time, show
from lsqlib.inputs import Array

TALL = [(10_000, 20), (1_000_000, 10), (200_000, 100), (20_000, 500)]
SMALL_AND_LARGE = [(120, 4), (60_000, 30)]


def measure() -> Iterator[Row]:
    yield from tall_problems()
    yield from ill_conditioned_problems()
    yield from special_cases()
    yield from every_function()
    yield import_cost()


def make_problem(m: int, n: int, condition: float = 1.0) -> tuple[Array, Array]:
    """Gaussian columns, mixed so that no scaling can lower the condition number."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((m, n))
    if condition > 1:
        rotation = np.linalg.qr(rng.standard_normal((n, n)))[0]
        X = X @ (np.geomspace(1, 1 / condition, n)[:, None] * rotation)
    return X, X @ rng.standard_normal(n) + 0.1 * rng.standard_normal(m)


def fastest_peer(X: Array, y: Array) -> tuple[float, str]:
    """Peers get X alone, although `fit` also has an intercept to find."""
    peers = {
        "np.linalg.lstsq": lambda: np.linalg.lstsq(X, y),
        "gelsy": lambda: scipy.linalg.lstsq(X, y, lapack_driver="gelsy"),
        "LinearRegression": lambda: LinearRegression().fit(X, y),
    }
    return min((best_time(job), name) for name, job in peers.items())


def versus(ours: float, theirs: float, peer: str) -> str:
    return f"{1000 * ours:.3g} ms; {peer} {1000 * theirs:.3g} ms"


def extra_memory(function: Callable[[Array, Array], object], X: Array, y: Array) -> float:
    tracemalloc.start()
    function(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / X.nbytes


def tall_problems() -> Iterator[Row]:
    speedups: dict[Callable[[Array, Array], object], list[float]] = {
        lsqlib.solve: [],
        lsqlib.fit: [],
    }
    for m, n in TALL:
        X, y = make_problem(m, n)
        theirs, peer = fastest_peer(X, y)
        floor = best_time(lambda X=X: X.T @ X)
        for function, ratios in speedups.items():
            ours = best_time(lambda f=function, X=X, y=y: f(X, y))
            ratios.append(theirs / ours)
            detail = f"{versus(ours, theirs, peer)}; {ours / floor:.2g} times XᵀX alone"
            yield Row(f"{function.__name__}, {m:,}×{n}", ratios[-1], "× faster", detail, at_least=3)
        memory = max(extra_memory(function, X, y) for function in speedups)
        yield Row(f"extra memory of either, {m:,}×{n}", memory, "× X", at_most=0.5)
    for function, ratios in speedups.items():
        name = f"{function.__name__}, geometric mean"
        yield Row(name, geometric_mean(ratios), "× faster", at_least=5)


def ill_conditioned_problems() -> Iterator[Row]:
    for m, n in TALL:
        X, y = make_problem(m, n, condition=1e10)
        theirs, peer = fastest_peer(X, y)
        with warnings.catch_warnings(action="ignore", category=lsqlib.AccuracyWarning):
            ours = best_time(lambda X=X, y=y: lsqlib.fit(X, y))
        name = f"fit, κ = 1e10, {m:,}×{n}"
        yield Row(name, ours / theirs, "× the time", versus(ours, theirs, peer), at_most=3)


def special_cases() -> Iterator[Row]:
    X, y = make_problem(100, 3)
    ours, theirs = best_time(lambda: lsqlib.solve(X, y)), best_time(lambda: np.linalg.lstsq(X, y))
    detail = versus(ours, theirs, "np.linalg.lstsq")
    yield Row("solve, 100×3", ours / theirs, "× the time", detail, at_most=2)

    lams = np.logspace(-3, 3, 100)
    for label, condition, target in [("", 1, 15), ("κ = 1e8, ", 1e8, None)]:
        X, y = make_problem(50_000, 50, condition)
        ours = best_time(lambda X=X, y=y: lsqlib.ridge_cv(X, y, lams), repeats=3)
        theirs = best_time(lambda X=X, y=y: RidgeCV(lams).fit(X, y), repeats=2)
        detail = versus(ours, theirs, "RidgeCV")
        yield Row(f"ridge_cv, 100 λ, {label}50,000×50", theirs / ours, "× faster", detail, target)


def every_function() -> Iterator[Row]:
    for m, n in SMALL_AND_LARGE:
        x, y = make_problem(m, n)
        for pairs, target in [(validation_pairs(x, y), 2), (counterparts(x, y), None)]:
            for name, job, peer, peer_job in pairs:
                ours, theirs = best_time(job, repeats=2), best_time(peer_job, repeats=2)
                detail = versus(ours, theirs, peer)
                yield Row(f"{name}, {m:,}×{n}", theirs / ours, "× the speed", detail, target)


def import_cost() -> Row:
    script = "import numpy, time; t = time.time(); import lsqlib; print(time.time() - t)"
    seconds = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5))
    return Row("import lsqlib, after NumPy", 1000 * seconds, "ms")


if __name__ == "__main__":
    sys.exit(not show(measure()))
