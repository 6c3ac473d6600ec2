"""A copy of the problem in which no entry exceeds 1, made without any rounding."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lsqlib.engine.problem import Problem, transposed
from lsqlib.inputs import Array


@dataclass(eq=False)
class Scaled:
    """Weighted least squares and nothing else: the ones are a column, and ridge is extra rows.

    Each column of [X Y] is stored as a row of `table`, so that NumPy works along long runs.
    """

    table: Array  # (n + k, rows)
    low: Array | None  # (n, rows): what rounding took from X
    weights: Array | None  # (rows,), all between 1/2 and 2
    n: int
    examples: int  # how many of the rows are data rather than penalty
    exponents: NDArray[np.intc]  # (n + k,): a true column is 2**exponent times its stored one

    @property
    def X(self) -> Array:
        return self.table[: self.n]

    @property
    def Y(self) -> Array:
        return self.table[self.n :]

    def weighted(self, columns: Array, rows: slice | NDArray[np.intp] = slice(None)) -> Array:
        """These rows of the columns, times the roots of their weights."""
        part = columns[:, rows]
        return part if self.weights is None else part * np.sqrt(self.weights[rows])


def scale(problem: Problem) -> Scaled:
    """Scale rows by their weights and columns by their size, using only powers of two."""
    X, Y, weights, low = problem.X, problem.Y, problem.weights, None
    n, first = problem.n, int(problem.intercept)
    kept: slice | NDArray[np.bool_] = slice(None)
    if weights is not None and not weights.all():
        problem.require_finite()
        kept = weights > 0
        X, Y, weights = X[kept], Y[kept], weights[kept]
    m, p = X.shape
    table = np.empty((n + Y.shape[1], m + (p if problem.lam else 0)))
    table[:first, :m], table[:, m:] = 1, 0
    transposed(X, out=table[first:n, :m])
    table[n:, :m] = Y.T
    if (remainders := problem.remainders()) is not None:
        low = np.zeros_like(table[:n])
        low[first:, :m] = remainders[kept].T
    if problem.lam:
        np.fill_diagonal(table[first:n, m:], problem.penalty)
        weights = np.append(np.ones(m) if weights is None else weights, np.full(p, problem.lam))

    common = 0
    if weights is not None:
        halves = np.frexp(weights)[1] // 2
        common = int(halves[:m].max())
        weights, factors = np.ldexp(weights, -2 * halves), np.ldexp(1.0, halves - common)
        table *= factors
        if low is not None:
            low *= factors
    largest = np.maximum(table.max(axis=1), -table.min(axis=1))
    if not np.isfinite(largest).all():
        problem.require_finite()
        raise ValueError("the ridge penalty is too large for float64 beside these weights")
    exponents = np.frexp(largest)[1]
    _shrink(table, exponents)
    if low is not None:
        _shrink(low, exponents[:n])
    return Scaled(table, low, weights, n, m, exponents + common)


def _shrink(table: Array, exponents: NDArray[np.intc]) -> None:
    if exponents.min() > -1000:
        table *= np.ldexp(1.0, -exponents)[:, None]
    else:  # slower, but the factor itself would overflow
        np.ldexp(table, -exponents[:, None], out=table)
