"""Bayesian linear regression: y = Xθ + noise, with Gaussian noise and a Gaussian prior on θ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.inputs import Array


@dataclass(frozen=True, eq=False)
class Posterior:
    """What the data say about θ: a Gaussian with this (n,) mean and (n, n) covariance."""

    mean: Array
    covariance: Array
    sigma: float
    log_evidence: float  # log p(y | X, σ, τ)

    def predictive(self, X: ArrayLike, noise: bool = True) -> tuple[Array, Array]:
        """The (mean, SD) of a new y at each row of the design matrix X; of Xθ if not `noise`."""
        X = inputs.as_matrix(X, "X")
        variance = np.sum(X @ self.covariance * X, axis=1) + noise * self.sigma**2
        return X @ self.mean, np.sqrt(variance)

    def sample(self, count: int, seed: int | np.random.Generator | None = 0) -> Array:
        """`count` plausible θ, one in each row."""
        return np.random.default_rng(seed).multivariate_normal(self.mean, self.covariance, count)


def posterior(
    X: ArrayLike, y: ArrayLike, sigma: float, tau: float, *, free_intercept: bool = True
) -> Posterior:
    """Combine the prior θⱼ ~ N(0, τ²) with data whose noise has standard deviation σ.

    X is the design matrix, with its column of ones first. θ₀ has a flat prior, so the posterior
    mean is `ridge(X, y, σ²/τ²)`; with `free_intercept=False` every θⱼ has the Gaussian prior.

    >>> posterior([[1, -1], [1, 0], [1, 1]], [1, 3, 5], sigma=2**0.5, tau=1).mean.round(9)
    array([3., 1.])
    """
    X, y = inputs.as_problem(X, y)
    prior = np.full(X.shape[1], tau**-2.0)
    prior[0] *= not free_intercept
    covariance = np.linalg.inv(X.T @ X / sigma**2 + np.diag(prior))
    mean = covariance @ X.T @ y / sigma**2
    misfit = np.sum((y - X @ mean) ** 2) / sigma**2 + prior @ mean**2
    volume = np.linalg.slogdet(covariance)[1] + np.log(prior[prior > 0]).sum()
    constant = len(y) * np.log(2 * np.pi * sigma**2) - free_intercept * np.log(2 * np.pi)
    return Posterior(mean, covariance, sigma, float(volume - misfit - constant) / 2)
