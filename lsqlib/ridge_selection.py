"""Choosing λ: ridge at many strengths from one factorisation."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.bases import BasisLike
from lsqlib.engine.ridge_path import leave_one_out
from lsqlib.features import Examples
from lsqlib.inputs import Array
from lsqlib.model import Model
from lsqlib.regression import fit_examples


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
    Errors are averaged over the targets, and by `weights`. With `standardize`, the scaling is
    learned once, from all the examples.

    >>> ridge_cv([0, 1, 2, 3], [1, 3, 5, 7], [0.01, 1, 100]).best_lam
    0.01
    """
    lams = inputs.as_numbers(lams, "lams").copy()
    if lams.min() < 0:
        raise ValueError(f"lams must be 0 or more, but one is {lams.min():g}")
    examples = Examples.read(X, y, basis, intercept, weights, name="X")
    errors, thetas = leave_one_out(examples.problem(float(lams.max()), standardize), lams)
    best_lam = float(lams[errors.argmin()])
    thetas = thetas.reshape(*thetas.shape[:2], *examples.y.shape[1:])
    return RidgeCV(lams, errors, thetas, best_lam, fit_examples(examples, best_lam, standardize))
