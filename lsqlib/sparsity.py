"""The lasso: a penalty on the sizes of the coefficients, which sets some to exactly zero."""

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.alerts import ConvergenceError
from lsqlib.engine.problem import transposed
from lsqlib.inputs import Array
from lsqlib.regression import solve


def soft_threshold(values: ArrayLike, lam: float) -> Array:
    """Move each value λ nearer to zero, and stop there.

    >>> soft_threshold([-5, -1, 3], 2)
    array([-3.,  0.,  1.])
    """
    a, lam = inputs.as_floats(values, "values"), inputs.as_positive(lam, "lam", or_zero=True)
    return a - np.clip(a, -lam, lam)


def lasso(X: ArrayLike, y: ArrayLike, lam: float, *, max_steps: int = 1000) -> Array:
    """The θ that minimises ‖Xθ − y‖² / 2 + λ(|θ₁| + … + |θₙ|), one coordinate at a time.

    X has its column of ones first. λ is m times scikit-learn's `alpha`.

    >>> lasso([[1, -1], [1, 0], [1, 1]], [1, 1, 7], lam=2)
    array([3., 2.])
    """
    X, y = inputs.as_problem(X, y)
    lam = inputs.as_positive(lam, "lam", or_zero=True)
    max_steps = inputs.as_count(max_steps, "max_steps", at_least=1)
    if np.any(X[:, 0] != 1):
        raise ValueError("X's first column must be all ones, for the intercept: use add_intercept")
    if not lam:
        return solve(X, y)
    # With centred columns the intercept drops out. With length 1, no update needs to divide.
    columns = transposed(X[:, 1:])
    columns -= X[0, 1:, None]  # a constant becomes exactly 0
    shifts = columns.mean(axis=1)
    columns -= shifts[:, None]
    lengths = np.sqrt(np.einsum("ji,ji->j", columns, columns))
    lengths[lengths == 0] = 1
    columns /= lengths[:, None]
    theta = _sweep(columns, y - y.mean(), lam / lengths, max_steps) / lengths
    return np.concatenate([[y.mean() - (X[0, 1:] + shifts) @ theta], theta])


def _sweep(columns: Array, y: Array, prices: Array, max_steps: int) -> Array:
    theta, size = np.zeros(len(columns)), np.linalg.norm(y)
    for _ in range(max_steps):
        r = y - theta @ columns
        pulls = columns @ r
        # At the minimum, a pull equals its price where θⱼ is not 0, and is no larger elsewhere.
        excess = np.where(theta, np.abs(pulls - prices * np.sign(theta)), np.abs(pulls) - prices)
        if np.all(excess <= 1e-13 * size + 3e-15 * np.abs(theta).sum()):
            return theta
        # Letting the keenest columns in first saves throwing most of the others out again.
        for j in np.argsort(-excess)[: min(np.sum(excess > 0), 10 + np.count_nonzero(theta) // 2)]:
            pull = columns[j] @ r + theta[j]
            best = pull - min(max(pull, -prices[j]), prices[j])  # the soft threshold
            r -= (best - theta[j]) * columns[j]
            theta[j] = best
        used = np.flatnonzero(theta)
        theta[used] = _leap(columns[used], r, prices[used], theta[used])
    raise ConvergenceError(
        f"theta was still moving after {max_steps} sweeps: raise max_steps, or lam, or drop "
        "columns that almost depend on others"
    )


def _leap(columns: Array, r: Array, prices: Array, theta: Array) -> Array:
    """While no sign changes the cost is a bowl: head for its bottom, dropping what reaches zero.

    Sweeps alone would zigzag for thousands of rounds where columns are much alike.
    """
    gram = columns @ columns.T + 1e-13 * np.eye(len(theta))  # solvable even if they are dependent
    downhill = columns @ r - prices * np.sign(theta)
    while len(used := np.flatnonzero(theta)):
        step = np.linalg.solve(gram[np.ix_(used, used)], downhill[used])
        crossing = (theta[used] + step) * theta[used] < 0
        if not crossing.any():
            theta[used] += step
            break
        shares = -theta[used[crossing]] / step[crossing]
        theta[used] += shares.min() * step
        theta[used[crossing][shares.argmin()]] = 0
        downhill *= 1 - shares.min()
    return theta
