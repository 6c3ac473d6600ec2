"""lsqlib beside NumPy, SciPy and scikit-learn: `python -m benchmarks.library`."""

import subprocess
import sys
import time
import timeit
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean

import numpy as np
import scipy.linalg
from sklearn.linear_model import LinearRegression, RidgeCV

import lsqlib
from benchmarks.library_peers import counterparts, validation_pairs
from benchmarks.measure import Row, show
from lsqlib.inputs import Array

TALL = [(10_000, 20), (1_000_000, 10), (200_000, 100), (20_000, 500)]
SMALL, LARGE = (120, 4), (60_000, 30)
Job = Callable[[], object]


def measure() -> Iterator[Row]:
    yield from tall_problems()
    yield from ill_conditioned_problems()
    yield from special_cases()
    yield from every_function()
    yield stochastic_history()
    yield import_cost()


def make_problem(m: int, n: int, condition: float = 1.0) -> tuple[Array, Array]:
    """Gaussian columns, mixed so that no scaling can lower the condition number."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((m, n))
    if condition > 1:
        rotation = np.linalg.qr(rng.standard_normal((n, n)))[0]
        X = X @ (np.geomspace(1, 1 / condition, n)[:, None] * rotation)
    return X, X @ rng.standard_normal(n) + 0.1 * rng.standard_normal(m)


def let_threads_rest() -> None:
    """NumPy's and SciPy's BLAS threads spin for 0.1 s after a call, and would slow the next job."""
    for _ in range(15):
        used = time.process_time()
        time.sleep(0.02)
        if time.process_time() - used < 0.002:
            return


def race(*jobs: Job, seconds: float = 0.15) -> list[float]:
    """Each job's best time for one call. They take turns, so that a busy spell slows them alike.

    A turn lasts at least 10 ms. There are three rounds, or as many more as fit in `seconds`.
    """
    best = [timeit.timeit(job, number=1) for job in jobs]
    rounds, spent = 1, sum(best)
    while rounds < 3 or spent < seconds:
        for j, job in enumerate(jobs):
            let_threads_rest()
            calls = int(0.01 / best[j]) + 1
            turn = timeit.timeit(job, number=calls)
            best[j], spent = min(best[j], turn / calls), spent + turn
        rounds += 1
    return best


def against_fastest_peer(X: Array, y: Array, *jobs: Job) -> tuple[list[float], float, str]:
    """The jobs' times, and the fastest peer's. Peers get X alone; `fit` adds an intercept."""
    peers = {
        "np.linalg.lstsq": lambda: np.linalg.lstsq(X, y),
        "gelsy": lambda: scipy.linalg.lstsq(X, y, lapack_driver="gelsy"),
        "LinearRegression": lambda: LinearRegression().fit(X, y),
    }
    times = race(*jobs, *peers.values(), seconds=1.5)
    return times[: len(jobs)], *min(zip(times[len(jobs) :], peers, strict=True))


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
        jobs = [partial(function, X, y) for function in speedups]
        (*times, floor), theirs, peer = against_fastest_peer(
            X, y, *jobs, partial(np.matmul, X.T, X)
        )
        for (function, ratios), ours in zip(speedups.items(), times, strict=True):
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
        with warnings.catch_warnings(action="ignore", category=lsqlib.AccuracyWarning):
            (ours,), theirs, peer = against_fastest_peer(X, y, partial(lsqlib.fit, X, y))
        name = f"fit, κ = 1e10, {m:,}×{n}"
        yield Row(name, ours / theirs, "× the time", versus(ours, theirs, peer), at_most=1.5)


def special_cases() -> Iterator[Row]:
    X, y = make_problem(100, 3)
    ours, theirs = race(partial(lsqlib.solve, X, y), partial(np.linalg.lstsq, X, y))
    detail = versus(ours, theirs, "np.linalg.lstsq")
    yield Row("solve, 100×3", ours / theirs, "× the time", detail, at_most=2)

    x, y = make_problem(*SMALL)
    x = x[:, 0]
    ours, theirs = race(
        lambda: lsqlib.fit(x, y, lsqlib.polynomial(5)),
        lambda: np.polynomial.Polynomial.fit(x, y, 5),
        seconds=1,
    )
    detail = versus(ours, theirs, "Polynomial.fit")
    yield Row(f"fit, degree 5, {len(x)} points", ours / theirs, "× the time", detail, at_most=3)

    lams = np.logspace(-3, 3, 100)
    for label, condition, target in [("", 1, 15), ("κ = 1e8, ", 1e8, None)]:
        X, y = make_problem(50_000, 50, condition)
        ours, theirs = race(partial(lsqlib.ridge_cv, X, y, lams), partial(RidgeCV(lams).fit, X, y))
        detail = versus(ours, theirs, "RidgeCV")
        yield Row(f"ridge_cv, 100 λ, {label}50,000×50", theirs / ours, "× faster", detail, target)


def every_function() -> Iterator[Row]:
    for (m, n), least in [(SMALL, None), (LARGE, 0.5)]:
        x, y = make_problem(m, n)
        for pairs, target in [(validation_pairs(x, y), 2), (counterparts(x, y), least)]:
            for name, job, peer, peer_job in pairs:
                ours, theirs = race(job, peer_job, seconds=0.5 if least else 0.1)
                detail = versus(ours, theirs, peer)
                yield Row(f"{name}, {m:,}×{n}", theirs / ours, "× the speed", detail, target)


def stochastic_history() -> Row:
    """The price of reading a stochastic run's history, which its peer does not keep."""
    X, y = make_problem(*LARGE)
    run = partial(lsqlib.descend, X, y, alpha=0.003, steps=len(y), batch_size=1)
    ours, theirs = race(lambda: run().costs, run)
    detail = versus(ours, theirs, "the pass alone")
    return Row("a stochastic pass, with every θ and cost", ours / theirs, "× the time", detail)


def import_cost() -> Row:
    script = "import numpy, time; t = time.time(); import lsqlib; print(time.time() - t)"
    seconds = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5))
    return Row("import lsqlib, after NumPy", 1000 * seconds, "ms")


if __name__ == "__main__":
    sys.exit(not show(measure()))
