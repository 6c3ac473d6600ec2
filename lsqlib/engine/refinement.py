"""Iterative refinement: measure how wrong θ is in extended precision, correct it, and repeat.

At the true θ the slope Xᵀ(y − Xθ) is zero. A rough inverse of XᵀX turns the slope into a rough
correction, so each round multiplies the error by how rough that inverse is. Both the residuals and
θ are carried as pairs of floats, which keeps this true for large residuals too.
"""

from dataclasses import dataclass

import numpy as np

from lsqlib.engine import extended
from lsqlib.engine.extended import Pair, two_sum
from lsqlib.engine.problem import SMALL, lengths, row_blocks
from lsqlib.engine.scaled import Scaled
from lsqlib.inputs import Array

MAX_ROUNDS = 30


@dataclass(eq=False)
class Refined:
    theta: Array  # (n, k)
    theta_low: Array  # (n, k)
    residuals: Array  # (k, rows), not weighted
    error: Array  # (k,): an estimate of the largest error left in θ


def refine(system: Scaled, theta: Array, root: Array, rate: float) -> Refined:
    """Improve θ until it stops changing. root @ root.T inverts XᵀX to about `rate`."""
    low = np.zeros_like(theta)
    reach = lengths(root, axis=1)[:, None]
    if system.X.size <= 2 * SMALL:
        tolerance, smallest_share = 2e-16, 1e-8
    else:
        # The last bit of X alone moves θ by about `rate`; nine digits beyond that are enough.
        tolerance, smallest_share = max(1e-14, 1e-9 * rate if system.low is None else 0), 1
    previous = np.full(theta.shape[1], np.inf)
    settled = np.zeros(theta.shape[1], dtype=bool)
    for _ in range(MAX_ROUNDS):
        residuals, slope = _residuals_and_slope(system, (theta, low))
        turned = root.T @ slope
        step = root @ turned
        theta, lost = two_sum(theta, step)
        theta, low = two_sum(theta, low + lost)

        size = lengths(turned)  # how far the step moved the predictions
        shrinkage = np.fmin(size / previous, 1)
        error = reach * size * np.maximum(rate, shrinkage)
        wanted = tolerance * np.maximum(np.abs(theta), smallest_share * np.abs(theta).max(axis=0))
        settled |= (error <= wanted).all(axis=0) | (shrinkage > 0.7)
        if settled.all():
            break
        previous = size
    return Refined(theta, low, residuals - step.T @ system.X, error.max(axis=0))


def residuals_of(system: Scaled, theta: Array) -> Array:
    """y − Xθ as (k, rows), right to the last digit however much cancels."""
    return _residuals_and_slope(system, (theta, np.zeros_like(theta)))[0]


def _residuals_and_slope(system: Scaled, theta: Pair) -> tuple[Array, Array]:
    """r = y − Xθ and XᵀWr, worked out in extended precision and only then rounded."""
    n, m = system.X.shape
    rows = min(m, 4095, max(255, 40_000 // n))
    bits = extended.bits_per_slice(max(rows, n))
    minus_theta = extended.cut_rows(-theta[0].T, -theta[1].T, bits)
    residuals = np.empty_like(system.Y)
    slope, slope_low = np.zeros((2, *theta[0].T.shape))
    space = np.empty((3, n, rows))
    for block in row_blocks(m, rows):
        x = system.X[:, block]
        x_low = None if system.low is None else system.low[:, block]
        slices = extended.cut(x, x_low, 1.0, bits, space.ravel()[: 3 * x.size].reshape(3, n, -1))
        high, low = extended.multiply_slices(minus_theta, slices)
        high, lost = two_sum(system.Y[:, block], high)
        high, low = two_sum(high, low + lost)
        residuals[:, block] = high
        if system.weights is not None:
            high, lost = extended.two_product(high, system.weights[block])
            low = low * system.weights[block] + lost
        high, low = extended.multiply_slices(
            extended.cut_rows(high, low, bits), slices.transpose(0, 2, 1)
        )
        slope, lost = two_sum(slope, high)
        slope_low += low + lost
    return residuals, (slope + slope_low).T
