"""The fast route's passes over X, a cache-sized block at a time, so that X is never copied."""

from collections.abc import Iterator

import numpy as np

from lsqlib.engine.portable import vecdot
from lsqlib.engine.problem import Problem, row_blocks
from lsqlib.inputs import Array

# What to take from each row of X (None for nothing) and of Y.
Shift = tuple[Array | None, Array]


def offsets(problem: Problem) -> Shift | None:
    """Rough centres of X and Y, if they lie so far from 0 (years, say) that digits would go."""
    if not problem.intercept or problem.is_small:
        return None
    stride = len(problem.X) // 32 + 1
    sample = np.concatenate([problem.X[::stride], problem.Y[::stride]], axis=1)
    low, high = sample.min(axis=0), sample.max(axis=0)
    far = np.abs(low + high) > 6 * (high - low)
    if not far.any():
        return None
    centres, p = np.where(far, (low + high) / 2, 0), problem.X.shape[1]
    return centres[:p] if far[:p].any() else None, centres[p:]


def _cached_rows(n: int) -> int:
    """Rows that fit in the cache. Past 10,000, OpenBLAS wakes its threads for each dot product."""
    return min(10_000, max(256, 2**17 // (n + 3)))


def _blocks(
    problem: Problem, shift: Shift | None, rows: int
) -> Iterator[tuple[Array, Array, Array | None]]:
    """X, Y and the weights, a few rows at a time, as float64 that BLAS can read in place."""
    X, Y, weights = problem.X, problem.Y, problem.weights
    x_shift, y_shift = shift or (None, None)
    ready = X.dtype == np.float64 and X.itemsize in X.strides and min(X.strides) > 0
    if (weights is not None or x_shift is not None or not ready) and not problem.is_small:
        # The blocks will be float64 copies: a tenth of X's bytes, or 64 kB if that is more.
        rows = min(rows, len(X), max(len(X) * X.itemsize // 80, 2**13 // problem.n) + 1)
    if x_shift is not None and X.strides[0] > X.strides[1]:
        x_shift = np.tile(x_shift, (rows, 1))  # NumPy broadcasts slowly along short rows
    for block in row_blocks(len(X), rows):
        x = X[block]
        if x_shift is not None:
            x = x - (x_shift[: len(x)] if x_shift.ndim == 2 else x_shift)
        elif not ready:
            x = x.astype(np.float64)
        y = Y[block] if y_shift is None else Y[block] - y_shift
        yield x, y, None if weights is None else weights[block, None]


def first_pass(problem: Problem, shift: Shift | None) -> tuple[Array, Array, Array]:
    """XᵀX, XᵀY and each yᵀy, with the column of ones counted in."""
    n, k, first = problem.n, problem.Y.shape[1], int(problem.intercept)
    gram, moments, y_squares = np.zeros((n, n)), np.zeros((n, k)), np.zeros(k)
    # With many columns, the arithmetic outweighs reading X, and BLAS prefers long blocks.
    rows = min(len(problem.X), _cached_rows(n) if n < 160 else 2**15)
    all_ones: Array = np.ones(rows * first)
    for x, y, weights in _blocks(problem, shift, rows):
        ones = all_ones[: len(x)]
        if weights is not None:
            roots = np.sqrt(weights)
            x, y, ones = x * roots, y * roots, roots[:, 0]
        gram[first:, first:] += x.T @ x
        moments[first:] += x.T @ y
        y_squares += vecdot(y.T, y.T)
        if first:
            gram[0, 0] += ones @ ones
            gram[0, 1:] += ones @ x
            moments[0] += ones @ y
    gram[1:, 0] = gram[0, 1:]
    return gram, moments, y_squares


def second_pass(
    problem: Problem, shift: Shift | None, theta: Array, mean: Array
) -> tuple[Array, Array, Array]:
    """Xᵀr for the residuals r of θ, their sum of squares, and that of y about `mean`."""
    first = int(problem.intercept)
    slope, rss, tss = np.zeros(theta.shape), np.zeros(len(mean)), np.zeros(len(mean))
    for x, y, weights in _blocks(problem, shift, _cached_rows(problem.n)):
        residuals = y - x @ theta[first:]
        if first:
            residuals -= theta[0]
            y = y - mean
        weighted = residuals if weights is None else weights * residuals
        slope[first:] += x.T @ weighted if problem.is_small else _sum_in_runs(x, weighted)
        if first:
            slope[0] += weighted.sum(axis=0)
        rss += vecdot(weighted.T, residuals.T)
        tss += vecdot(y.T, y.T if weights is None else (weights * y).T)
    return slope, rss, tss


def _sum_in_runs(x: Array, r: Array, run: int = 64) -> Array:
    """xᵀr, added up in short runs and then pairwise: one long sum would lose another digit."""
    whole = len(x) - len(x) % run
    x_runs, r_runs = (A[:whole].reshape(-1, run, A.shape[1]) for A in (x, r))
    # NumPy adds pairwise only along an axis that is contiguous.
    sums = (x_runs.swapaxes(-1, -2) @ r_runs).transpose(1, 2, 0).copy()
    return sums.sum(axis=-1) + x[whole:].T @ r[whole:]
