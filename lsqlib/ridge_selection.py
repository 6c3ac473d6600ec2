"""Choosing λ: ridge at many strengths from one factorisation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.bases import BasisLike
from lsqlib.inputs import Array
from lsqlib.model import Model
from lsqlib.regression import fit


@dataclass(frozen=True, eq=False)
class RidgeCV:
    """The outcome of `ridge_cv`."""

    lams: Array  # (L,)
    errors: Array  # (L,): the mean squared leave-one-out error of each λ
    thetas: Array  # (L, n): the coefficient path, intercept first
    best_lam: float
    model: Model  # the fit at best_lam


def ridge_cv(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike,
    *,
    basis: BasisLike | None = None,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    standardize: bool = False,
) -> RidgeCV:
    """The exact leave-one-out error of ridge for each λ, and the best fit.

    X may come with or without its first column of ones. The other arguments are those of `fit`.

    >>> ridge_cv([0, 1, 2, 3], [1, 3, 5, 7], [0.01, 1, 100]).best_lam
    0.01
    """
    lams = inputs.as_vector(lams, "lams")
    fits = [fit(X, y, basis, lam, intercept, weights, standardize=standardize) for lam in lams]
    errors = np.array([np.mean(model.loo_residuals**2) for model in fits])
    best = int(np.argmin(errors))
    return RidgeCV(lams, errors, np.array([f.theta for f in fits]), float(lams[best]), fits[best])
