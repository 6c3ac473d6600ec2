"""Cross-validation and learning curves: how well a model predicts what it has not seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.bases import BasisLike
from lsqlib.inputs import Array
from lsqlib.regression import fit
from lsqlib.splits import Rows, Seed, k_fold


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
    x, y = inputs.as_problem(inputs.as_columns(x, "x"), y)
    errors = []
    for train, held in k_fold(len(y), k, shuffle=shuffle, seed=seed):
        model = fit(x[train], y[train], basis, ridge, intercept, standardize=standardize)
        errors.append([np.mean((model.predict(x[r]) - y[r]) ** 2) for r in (train, held)])
    return CrossValidation(*np.transpose(errors))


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
    x, y = inputs.as_problem(inputs.as_columns(x, "x"), y)
    folds = k_fold(len(y), k, shuffle=shuffle, seed=seed)
    most = len(folds[0][0])
    sizes = np.asarray(np.linspace(max(2, most / 10), most, 10) if sizes is None else sizes, int)
    errors = np.zeros((2, len(sizes)))
    for train, held in folds:
        for j, size in enumerate(sizes):
            rows = train[:size]
            model = fit(x[rows], y[rows], basis, ridge, intercept, standardize=standardize)
            errors[:, j] += [np.mean((model.predict(x[r]) - y[r]) ** 2) for r in (rows, held)]
    return LearningCurve(sizes, *(errors / k))
