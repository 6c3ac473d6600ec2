"""Cross-validation and learning curves: how well a model predicts what it has not seen."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.alerts import RankWarning, warn
from lsqlib.bases import BasisLike
from lsqlib.engine import least_squares, uncertainty
from lsqlib.engine.folds import FoldFitter
from lsqlib.features import Examples
from lsqlib.inputs import Array, Seed
from lsqlib.splits import Rows, validation_folds


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Mean squared errors, one for each fold, without any ridge penalty."""

    train_errors: Array
    validation_errors: Array

    @property
    def train_error(self) -> float:
        """The mean of the folds' training errors."""
        return float(self.train_errors.mean())

    @property
    def validation_error(self) -> float:
        """The mean of the folds' validation errors: the figure to compare models by."""
        return float(self.validation_errors.mean())


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Mean squared errors, averaged over the folds, for each size of training set."""

    sizes: Rows
    train_errors: Array
    validation_errors: Array


def cross_validate(
    x: ArrayLike,
    y: ArrayLike,
    basis: BasisLike | None = None,
    ridge: float = 0.0,
    intercept: bool = True,
    *,
    k: int = 5,
    standardize: bool = False,
    shuffle: bool = True,
    seed: Seed = 0,
) -> CrossValidation:
    """k-fold cross-validation of `fit(x, y, basis, ridge, intercept)`, on the folds of `k_fold`.

    With `standardize`, each fold learns its scaling from its own training rows.

    >>> x = np.arange(10.0)
    >>> round(cross_validate(x, 1 + 2 * x).validation_error, 9)
    0.0
    """
    examples = Examples.read(x, y, basis, intercept, None)
    folds = validation_folds(len(examples.x), k, shuffle, seed)
    errors = _errors(examples, folds, [len(examples.x)], ridge, standardize)
    return CrossValidation(*errors[:, :, 0])


def learning_curve(
    x: ArrayLike,
    y: ArrayLike,
    basis: BasisLike | None = None,
    ridge: float = 0.0,
    intercept: bool = True,
    *,
    sizes: ArrayLike | None = None,
    k: int = 5,
    standardize: bool = False,
    shuffle: bool = True,
    seed: Seed = 0,
) -> LearningCurve:
    """Cross-validate again and again, fitting only the first `size` training rows of each fold.

    `sizes` are numbers of examples; by default ten, up to all the training rows of a fold.

    >>> x = np.arange(20.0)
    >>> learning_curve(x, 1 + 2 * x, sizes=[4, 16]).validation_errors.round(9)
    array([0., 0.])
    """
    examples = Examples.read(x, y, basis, intercept, None)
    folds = validation_folds(len(examples.x), k, shuffle, seed)
    most = len(examples.x) - len(folds[0])
    if sizes is None:
        fewest = min(most, max(most // 10, examples.features.rows(examples.x).n))
        sizes = np.unique(np.linspace(fewest, most, 10).round())
    counts = inputs.as_vector(sizes, "sizes")
    if (counts % 1).any() or counts.min() < 1 or counts.max() > most:
        raise ValueError(
            f"sizes must be whole numbers from 1 to {most}, the training rows in each of {k} folds"
        )
    sizes = counts.astype(np.intp)
    errors = _errors(examples, folds, sizes.tolist(), ridge, standardize)
    return LearningCurve(sizes, *errors.mean(axis=1))


def _errors(
    examples: Examples,
    folds: list[Rows],
    sizes: list[int],
    ridge: float,
    standardize: bool,
) -> Array:
    """Training and validation errors, as (2, folds, sizes)."""
    lam = inputs.as_positive(ridge, "ridge", or_zero=True)
    problem = examples.problem(lam, standardize=False)
    order = np.concatenate(folds)
    edges = np.cumsum([0, *map(len, folds)]).tolist()
    errors, not_unique = np.empty((2, len(folds), len(sizes))), 0
    fitter = FoldFitter(problem, order, standardize)
    for i, (start, stop) in enumerate(pairwise(edges)):
        for j, size in enumerate(sizes):
            quick = fitter.errors(start, stop, size)
            if quick is not None:
                errors[:, i, j] = quick
                continue
            train, held = np.delete(order, slice(start, stop))[:size], folds[i]
            seen = replace(examples, x=examples.x[train], y=examples.y[train])
            solution = least_squares(seen.problem(lam, standardize))
            unseen = examples.features.rows(examples.x[held])
            misses = problem.Y[held] - uncertainty.predictions(unseen, solution)[0]
            errors[:, i, j] = np.sum(solution.residual_norm**2) / seen.y.size, np.mean(misses**2)
            not_unique += bool(solution.dependent)
    if not_unique:
        warn(
            f"{not_unique} of the {errors[0].size} fits were rank-deficient: they had too few "
            "examples, or columns that depend on each other, so many θ fitted equally well.",
            RankWarning,
        )
    return errors
