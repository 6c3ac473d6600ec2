"""Feature scaling: learn each column's mean and spread on the training set, and only there."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.inputs import Array


@dataclass(frozen=True, eq=False)
class Scaler:
    """z = (x − mean) / sd, column by column. The features come without their column of ones.

    >>> scaler = Scaler.fit([[1.0], [3.0]])
    >>> scaler.transform([[5.0]])
    array([[3.]])
    """

    mean: Array
    sd: Array
    columns: list[str] | None = None  # a data frame's columns are matched by name

    @classmethod
    def fit(cls, X_train: ArrayLike) -> "Scaler":
        """Learn from (m,) or (m, n) features. The SD divides by m; a constant column gets SD 1."""
        X = inputs.as_columns(X_train, "X_train")
        constant = (X[0] == X).all(axis=0)
        mean, sd = np.where(constant, X[0], X.mean(axis=0)), np.where(constant, 1, X.std(axis=0))
        return cls(mean, sd, inputs.column_names(X_train))

    def transform(self, X: ArrayLike) -> Array:
        """Scale features; the result has the shape of X."""
        return (self._checked(X, "X") - self.mean) / self.sd

    def inverse_transform(self, Z: ArrayLike) -> Array:
        """Bring scaled features back to their own units."""
        return self._checked(Z, "Z") * self.sd + self.mean

    def unscale_theta(self, theta: ArrayLike) -> Array:
        """Turn a θ fitted to scaled features, intercept first, into the θ for the raw features.

        >>> Scaler.fit([0, 4]).unscale_theta([10, 6])
        array([4., 3.])
        """
        theta = inputs.as_vector(theta, "theta")
        if len(theta) != len(self.sd) + 1:
            raise ValueError(
                f"theta has {len(theta)} entries, but needs {len(self.sd) + 1}: "
                "the intercept, then one for each feature"
            )
        slopes = theta[1:] / self.sd
        return np.concatenate([[theta[0] - slopes @ self.mean], slopes])

    def _checked(self, X: ArrayLike, name: str) -> Array:
        X = inputs.as_table(inputs.by_name(X, self.columns, name), name)
        n = 1 if X.ndim == 1 else X.shape[1]
        if n != len(self.sd):
            raise ValueError(f"{name} has {n} columns but X_train has {len(self.sd)}")
        return X


def standardize(X_train: ArrayLike, X_test: ArrayLike) -> tuple[Array, Array]:
    """Scale both sets of features by the mean and standard deviation of the training set.

    >>> standardize([1, 3], [2, 5])
    (array([-1.,  1.]), array([0., 3.]))
    """
    scaler = Scaler.fit(X_train)
    return scaler.transform(X_train), scaler.transform(scaler._checked(X_test, "X_test"))
