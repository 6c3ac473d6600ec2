"""The fast route for tiny problems, where each NumPy call costs more than its arithmetic."""

from math import hypot, sqrt

import numpy as np

from lsqlib.engine.fast import SMALLEST_SHARE, STRICT_TOLERANCE
from lsqlib.engine.gram import SAFE_SQUARES
from lsqlib.engine.problem import EPS
from lsqlib.inputs import Array


@np.errstate(all="ignore")
def attempt(X: Array, y: Array) -> Array | None:
    """θ from the normal equations and one refinement step, or None if it may be inaccurate.

    The error estimate is that of `fast.attempt`, in plain floats. NaN fails every test in it.
    """
    gram = X.T.dot(X)
    try:
        inverse = np.linalg.inv(gram)
    except np.linalg.LinAlgError:
        return None
    theta = inverse.dot(y.dot(X))
    residuals = y - X.dot(theta)
    step = inverse.dot(residuals.dot(X))
    theta += step

    squares = gram.diagonal().tolist()
    if not SAFE_SQUARES[0] < min(squares) <= max(squares) < SAFE_SQUARES[1]:
        return None
    inflations = [s * c for s, c in zip(squares, inverse.diagonal().tolist(), strict=True)]
    if not (min(inflations) > 0.99 and sum(inflations) < 1e6):
        return None
    sizes = [abs(t) * sqrt(s) for t, s in zip(theta.tolist(), squares, strict=True)]
    length = hypot(*sizes)
    if not SAFE_SQUARES[0] < length * length < SAFE_SQUARES[1]:
        return None
    noise = EPS * (
        2 * length / sqrt(min(len(y), 256)) + sqrt(sum(inflations) * residuals.dot(residuals))
    )
    for size, inflation, change, square in zip(
        sizes, inflations, step.tolist(), squares, strict=True
    ):
        error = noise * sqrt(inflation) + 1e-5 * abs(change) * sqrt(square)
        if not error <= STRICT_TOLERANCE * max(size, SMALLEST_SHARE * length):
            return None
    return theta
