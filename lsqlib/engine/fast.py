"""The fast route: Cholesky of the Gram matrix XᵀX, then a step of refinement.

Forming XᵀX squares the condition number, but the refinement step goes back to X itself and undoes
that. X is read twice, a cache-sized block at a time, and never copied.
"""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from lsqlib.engine import extended
from lsqlib.engine.problem import EPS, Problem, Solution, digits_from, lengths, row_blocks
from lsqlib.inputs import Array

SAFE_SQUARES = (1e-140, 1e140)  # sums of squares in this range neither overflow nor underflow
STRICT_TOLERANCE = 3e-14  # for each coefficient of a small or ill-conditioned problem...
SMALLEST_SHARE = 1e-3  # ...down to this share of the whole of θ
TOLERANCE = 1e-12  # for other problems, against the whole of θ


def attempt(problem: Problem) -> tuple[Solution | None, bool]:
    """A solution, if XᵀX could be factorised, and whether it is as accurate as it should be."""
    m, n, first = len(problem.X), problem.n, int(problem.intercept)
    if m < n and not problem.lam:
        return None, False
    shift = _offsets(problem)
    gram, moments, y_squares = _first_pass(problem, shift)
    penalty = np.zeros((n, 1))
    if problem.lam:
        penalty[first:, 0] = problem.lam * problem.penalty**2
    squares = gram.diagonal() + penalty[:, 0]
    sizes = np.concatenate([squares, y_squares])
    if not SAFE_SQUARES[0] < sizes.min() <= sizes.max() < SAFE_SQUARES[1]:
        return None, False

    # Everything is judged with columns of length 1, so that their units do not matter.
    norms = np.sqrt(squares)[:, None]
    unit_gram = gram / norms / norms.T
    np.fill_diagonal(unit_gram, 1)
    unit_root = inverse_root(unit_gram)
    if unit_root is None:
        return None, False
    inverse = unit_root @ unit_root.T
    amplification = np.sqrt(np.einsum("ij,ij->i", inverse, inverse))[:, None]
    rate = 32 * EPS * float(amplification.max())
    if not rate < 1e-5:
        return None, False

    theta = inverse @ (moments / norms) / norms
    mean = moments[0] / gram[0, 0] if first else 0 * y_squares
    slope, rss, tss = _second_pass(problem, shift, theta, mean)
    unit_step = inverse @ ((slope - penalty * theta) / norms)
    step = unit_step / norms
    theta += step
    rss = np.maximum(rss + np.einsum("ij,ij->j", step, gram @ step - 2 * slope), 0)

    # What is left: rounding in the residuals, rounding in Xᵀr, and the error of the step itself.
    sizes = np.abs(theta * norms)
    length = np.sqrt(np.einsum("ij,ij->j", sizes, sizes))
    error = (
        np.sqrt(inverse.diagonal())[:, None] * ((length + np.sqrt(y_squares)) * (EPS / sqrt(m)))
        + amplification * (EPS * np.sqrt(rss))
        + rate * np.abs(unit_step).max()
    )
    relative_error = float((error / length).max())
    if problem.is_small or amplification.max() > 1e5:
        good = (error <= STRICT_TOLERANCE * np.maximum(sizes, SMALLEST_SHARE * length)).all()
    else:
        good = relative_error <= TOLERANCE
    solution = Solution(
        theta=theta,
        theta_low=np.zeros(theta.shape),
        root=unit_root / norms,
        root_error=rate,
        column_norms=norms[:, 0],
        residual_norm=np.sqrt(rss),
        total_norm=np.sqrt(tss),
        method="Cholesky",
        digits=digits_from(relative_error),
    )
    if shift is not None:
        _undo_shift(solution, shift, gram)
    return (solution, bool(good)) if solution.root_error < 1e-5 else (None, False)


def inverse_root(gram: Array) -> Array | None:
    """The upper triangular W with WWᵀ = gram⁻¹; None if gram is not positive definite.

    Working by halves turns nearly all of Cholesky and of the inversion into matrix products.
    """
    n = len(gram)
    if n <= 32:
        try:
            return np.linalg.inv(np.linalg.cholesky(gram).T)
        except np.linalg.LinAlgError:
            return None
    half = n // 2
    top = inverse_root(gram[:half, :half])
    if top is None:
        return None
    overlap = top.T @ gram[:half, half:]
    bottom = inverse_root(gram[half:, half:] - overlap.T @ overlap)
    if bottom is None:
        return None
    root = np.zeros((n, n))
    root[:half, :half], root[half:, half:] = top, bottom
    root[:half, half:] = -top @ (overlap @ bottom)
    return root


Shift = tuple[Array | None, Array]


def _offsets(problem: Problem) -> Shift | None:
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


def _undo_shift(solution: Solution, shift: Shift, gram: Array) -> None:
    """Move the intercept from the shifted origin back to the true one."""
    x_shift = np.zeros(len(gram) - 1) if shift[0] is None else shift[0]
    theta, norms = solution.theta, solution.column_norms
    terms, lost = extended.two_product(-x_shift[:, None], theta[1:])
    terms = np.vstack([theta[0], shift[1], terms, lost.sum(axis=0)])
    high, low = extended.matmul(np.ones((1, len(terms))), None, terms, None)
    theta[0], solution.theta_low[0] = high[0], low[0]
    solution.root[0] -= x_shift @ solution.root[1:]
    norms[1:] = np.sqrt(norms[1:] ** 2 + x_shift * (2 * gram[0, 1:] + x_shift * gram[0, 0]))
    solution.root_error += 1e3 * EPS * float((lengths(solution.root, axis=1) * norms).max())


def _blocks(
    problem: Problem, shift: Shift | None, rows: int
) -> Iterator[tuple[Array, Array, Array | None]]:
    """X, Y and the weights, a few rows at a time, as float64 that BLAS can read in place."""
    X, Y, weights = problem.X, problem.Y, problem.weights
    x_shift, y_shift = shift or (None, None)
    ready = X.dtype == np.float64 and X.itemsize in X.strides and min(X.strides) > 0
    if (weights is not None or x_shift is not None or not ready) and not problem.is_small:
        rows = min(rows, len(X) // 6 + 1)  # the blocks will be copies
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


def _first_pass(problem: Problem, shift: Shift | None) -> tuple[Array, Array, Array]:
    """XᵀX, XᵀY and each yᵀy, with the column of ones counted in."""
    n, k, first = problem.n, problem.Y.shape[1], int(problem.intercept)
    gram, moments, y_squares = np.zeros((n, n)), np.zeros((n, k)), np.zeros(k)
    # With many columns, the arithmetic outweighs reading X, and BLAS prefers long blocks.
    rows = min(len(problem.X), 2**16 // n if n < 32 else 2**15)
    all_ones = np.ones(rows * first)
    for x, y, weights in _blocks(problem, shift, rows):
        ones = all_ones[: len(x)]
        if weights is not None:
            roots = np.sqrt(weights)
            x, y, ones = x * roots, y * roots, roots[:, 0]
        gram[first:, first:] += x.T @ x
        moments[first:] += x.T @ y
        y_squares += np.vecdot(y.T, y.T)
        if first:
            gram[0, 0] += ones @ ones
            gram[0, 1:] += ones @ x
            moments[0] += ones @ y
    gram[1:, 0] = gram[0, 1:]
    return gram, moments, y_squares


def _second_pass(
    problem: Problem, shift: Shift | None, theta: Array, mean: Array
) -> tuple[Array, Array, Array]:
    """Xᵀr for the residuals r of θ, their sum of squares, and that of y about `mean`."""
    first = int(problem.intercept)
    slope, rss, tss = np.zeros(theta.shape), np.zeros(len(mean)), np.zeros(len(mean))
    for x, y, weights in _blocks(problem, shift, max(256, 2**17 // (problem.n + 3))):
        residuals = y - x @ theta[first:]
        if first:
            residuals -= theta[0]
            y = y - mean
        weighted = residuals if weights is None else weights * residuals
        slope[first:] += x.T @ weighted
        if first:
            slope[0] += weighted.sum(axis=0)
        rss += np.vecdot(weighted.T, residuals.T)
        tss += np.vecdot(y.T, y.T if weights is None else (weights * y).T)
    return slope, rss, tss
