"""What `fit` returns: the parameters, predictions, and how far to trust them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lsqlib.inputs import Array


class Model:
    """A fitted model.

    theta, stderr, t_values, p_values: (n,), intercept first. names: a label for each.
    fitted, residuals (y − fitted), leverage, loo_residuals: (m,). covariance: (n, n).
    residual_sd, r2, adjusted_r2, dof, rank, condition_number: numbers.
    """

    def __init__(
        self,
        theta: Array,
        design: Callable[[ArrayLike], Array],
        x: Array,
        y: Array,
        w: Array,
        R: Array,
        intercept: bool,
    ) -> None:
        X = design(x)
        self.theta, self._design, self._root = theta, design, np.linalg.pinv(R, rcond=1e-30)
        self.names = ["intercept"] * intercept + [
            f"x{j + 1}" for j in range(len(theta) - intercept)
        ]
        self.fitted = X @ theta
        self.residuals = y - self.fitted
        self.rank, self.dof = min(X.shape), len(X) - min(X.shape)
        self.condition_number = np.linalg.cond(R)
        self.leverage = w * np.sum((X @ self._root) ** 2, axis=1)
        with np.errstate(all="ignore"):
            from scipy.special import stdtr

            rss = w @ self.residuals**2
            self.loo_residuals = (self.residuals.T / (1 - self.leverage)).T
            self.residual_sd = np.sqrt(rss / self.dof)
            self.r2 = 1 - rss / (w @ (y - intercept * (w @ y) / w.sum()) ** 2)
            self.adjusted_r2 = 1 - (1 - self.r2) * (len(X) - intercept) / self.dof
            self.covariance = np.multiply.outer(self._root @ self._root.T, self.residual_sd**2)
            self.stderr = np.multiply.outer(np.linalg.norm(self._root, axis=1), self.residual_sd)
            self.t_values = theta / self.stderr
            self.p_values = 2 * stdtr(self.dof, -np.abs(self.t_values))

    def predict(self, x: ArrayLike) -> Array:
        """Predictions for new x, through the basis that was fitted."""
        return self._design(x) @ self.theta

    def theta_interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """(lower, upper) confidence limits for each parameter."""
        return self._around(self.theta, self.stderr, level)

    def confidence_interval(self, x: ArrayLike, level: float = 0.95) -> tuple[Array, Array]:
        """(lower, upper) limits for the mean of y at each x."""
        spread = np.linalg.norm(self._design(x) @ self._root, axis=1)
        return self._around(self.predict(x), self.residual_sd * spread, level)

    def prediction_interval(self, x: ArrayLike, level: float = 0.95) -> tuple[Array, Array]:
        """(lower, upper) limits for one new y at each x."""
        spread = np.hypot(1, np.linalg.norm(self._design(x) @ self._root, axis=1))
        return self._around(self.predict(x), self.residual_sd * spread, level)

    def summary(self) -> Any:
        """A table of the parameters, for Jupyter or a terminal."""
        return dict(zip(self.names, zip(self.theta, self.stderr, strict=True), strict=True))

    def _around(self, centre: Array, sd: Array, level: float) -> tuple[Array, Array]:
        from scipy.special import stdtrit

        margin = stdtrit(self.dof, (1 + level) / 2) * sd
        return centre - margin, centre + margin
