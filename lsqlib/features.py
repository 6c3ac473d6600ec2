"""From the user's x to the columns that are fitted, in the same way in `fit` and in `predict`."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.bases import Basis, BasisLike, as_basis
from lsqlib.engine.problem import SMALL, Problem, lengths
from lsqlib.inputs import Array


@dataclass(frozen=True, eq=False)
class Features:
    """What a model remembers about the layout of its x."""

    width: int  # how many columns x has
    labels: list[str] | None  # their names, if x had any
    basis: Basis | None
    intercept: bool
    has_ones: bool  # x's first column is the intercept's column of ones
    name: str  # what the caller's argument is called

    def rows(self, x: Array, Y: Array | None = None) -> Problem:
        """The engine's view of an (m, width) array; without Y, rows to predict."""
        Y = np.empty((len(x), 0)) if Y is None else Y
        if self.basis is None and not self.has_ones:
            return Problem(x, Y, self.intercept, name=self.name, columns=self.labels)
        x = inputs.require_finite(x, self.name, self.labels)[:, int(self.has_ones) :]
        if self.basis is None:
            return Problem(x, Y, self.intercept)
        x = x.astype(np.float64, copy=False)
        X = inputs.require_finite(self.basis.columns(x), "the basis, applied to x,")
        return Problem(X, Y, self.intercept, remainders=partial(self.basis.remainders, x), name="x")

    def new_rows(self, x: ArrayLike) -> Problem:
        """Check that new x has the fitted columns; named columns may come in any order."""
        x = inputs.by_name(x, self.labels, "x")
        if self.labels and self.width > 1 and _is_labelled_row(x, self.labels):
            x = x[self.labels]
        array = inputs.as_floats(x, "x")
        if array.ndim == 0 or (array.ndim == 1 and len(array) == self.width):
            array = array.reshape(1, -1)
        array = inputs.as_columns(array, "x", check_finite=False)
        if self.has_ones and array.shape[1] == self.width - 1:
            array = np.column_stack([np.ones(len(array)), array])
        if array.shape[1] != self.width:
            raise ValueError(
                f"x has {array.shape[1]} columns but the model was fitted to {self.width}"
            )
        return self.rows(inputs.require_finite(array, "x", self.labels))

    def names(self, x: Array) -> list[str]:
        """A name for each parameter."""
        count = self.width - self.has_ones
        numbered = ["x"] if count == 1 else [f"x{j + 1}" for j in range(count)]
        names = self.labels[self.has_ones :] if self.labels else numbered
        if self.basis is not None:
            names = self.basis.names(x[:, int(self.has_ones) :], names)
        return ["intercept"] * self.intercept + names


def _is_labelled_row(x: Any, labels: list[str]) -> bool:
    return hasattr(x, "iloc") and x.ndim == 1 and set(labels) <= set(x.index)


@dataclass(frozen=True, eq=False)
class Examples:
    """The checked arguments of `fit` and its relatives."""

    x: Array  # (m, width)
    y: Array  # (m,) or (m, k)
    weights: Array | None
    features: Features
    targets: list[str] | None

    @classmethod
    def read(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        basis: BasisLike | None,
        intercept: bool,
        weights: ArrayLike | None,
        name: str = "x",
    ) -> "Examples":
        inputs.require_same_order(x, y, (name, "y"))
        inputs.require_same_order(x, weights, (name, "weights"))
        labels, targets = inputs.column_names(x), inputs.column_names(y)
        x = inputs.as_columns(x, name, check_finite=False, any_real_type=True)
        y = inputs.as_table(y, "y", check_finite=False)
        inputs.require_same_rows(x, y, (name, "y"))
        if weights is not None:
            weights = inputs.as_weights(weights).copy()
            inputs.require_same_rows(x, weights, (name, "weights"))
        if x.size <= SMALL or basis is not None:  # otherwise only referred to; see Model
            x, y = x.astype(np.float64), y.copy()
        # A basis keeps a lone x: there, ones are data.
        could_be_ones = intercept and (x.shape[1] > 1 or (basis is None and len(x) > 1))
        has_ones = bool(could_be_ones and x[0, 0] == x[-1, 0] == 1 and (x[:, 0] == 1).all())
        basis = None if basis is None else as_basis(basis)
        features = Features(x.shape[1], labels, basis, bool(intercept), has_ones, name)
        return cls(x, y, weights, features, targets)

    def problem(self, lam: float, standardize: bool) -> Problem:
        problem = self.features.rows(self.x, self.y.reshape(len(self.y), -1))
        if problem.n == 0:
            raise ValueError("there is nothing to fit: the basis is empty and intercept is False")
        problem.weights, problem.lam = self.weights, lam
        if standardize and lam and problem.X.size:
            problem.require_finite()
            problem.penalty = _spreads(problem.X, self.weights)
        return problem


def _spreads(X: Array, weights: Array | None) -> Array:
    """Each column's standard deviation, or 1 if it is constant."""
    shares = np.full(len(X), 1 / len(X)) if weights is None else weights / weights.sum()
    deviations = X - X[shares.argmax()].astype(np.float64)
    deviations -= shares @ deviations
    deviations *= np.sqrt(shares)[:, None]
    spreads = lengths(deviations)
    return np.where(spreads > 0, spreads, 1)
