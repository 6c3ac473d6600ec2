"""`solve` and `fit`: least squares for real work."""

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.bases import BasisLike, as_basis
from lsqlib.inputs import Array
from lsqlib.model import Model


def solve(X: ArrayLike, y: ArrayLike) -> Array:
    """The θ that minimises ‖Xθ − y‖, for X as given: (m, n) and (m,) → (n,); (m, k) → (n, k).

    If many θ fit equally well, the shortest is returned with a RankWarning.

    >>> solve([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(9)
    array([1., 2.])
    """
    X, y = inputs.as_matrix(X, "X"), inputs.as_table(y, "y")
    inputs.require_same_rows(X, y)
    scale = np.linalg.norm(X, axis=0)
    scale[scale == 0] = 1
    return (np.linalg.lstsq(X / scale, y, rcond=1e-15)[0].T / scale).T


def fit(
    x: ArrayLike,
    y: ArrayLike,
    basis: BasisLike | None = None,
    ridge: float = 0.0,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    *,
    standardize: bool = False,
) -> Model:
    """Fit y ≈ θ₀ + Σ θⱼφⱼ(x). x is (m,) or (m, n); y is (m,), or (m, k) for k targets.

    basis: the functions φⱼ; by default the features themselves.
    ridge: λ, which adds λ‖θ₁:‖² to the sum of squares and leaves the intercept free.
    intercept: whether to fit θ₀. A first column of ones in x is taken as that intercept.
    weights: (m,) factors for the squared residuals.
    standardize: penalise the coefficients of the standardized features, so that the units of a
        column do not matter to ridge. θ is still reported in the original units.

    >>> fit([0, 1, 2], [1, 3, 5]).theta.round(9)
    array([1., 2.])
    """
    x, y = inputs.as_columns(x, "x"), inputs.as_table(y, "y")
    inputs.require_same_rows(x, y, ("x", "y"))
    skip = int(intercept and basis is None and len(x) > 1 and bool((x[:, 0] == 1).all()))

    def design(x: ArrayLike) -> Array:
        x = inputs.as_columns(np.atleast_1d(x), "x")[:, skip:]
        F = x if basis is None else as_basis(basis)(x)
        return np.column_stack([np.ones(len(F)), F]) if intercept else F

    X = design(x)
    w = np.ones(len(X)) if weights is None else inputs.as_vector(weights, "weights")
    P = np.diag(ridge**0.5 * (X.std(axis=0) if standardize else np.ones(X.shape[1])))
    A = np.vstack([X * w[:, None] ** 0.5, P[int(intercept) :]])
    b = np.concatenate([(y.T * w**0.5).T, np.zeros((len(A) - len(X), *y.shape[1:]))])
    return Model(solve(A, b), design, x, y, w, np.linalg.qr(A, mode="r"), intercept)
