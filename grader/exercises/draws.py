"""Inputs and tolerances that many exercises share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
READABLE = 5  # up to this many examples, an input can be checked by hand


def numbers(rng: np.random.Generator, m: int, *shape: int) -> Array:
    """An array of that shape: small whole numbers if m is small, any numbers if not."""
    if m <= READABLE:
        return rng.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0, 5.0], size=shape)
    return rng.normal(0.5, 2.0, size=shape)


def design(rng: np.random.Generator, m: int) -> Array:
    """A well-conditioned X of shape (m, n + 1) with its column of ones, and never square."""
    n = 1 if m <= 4 else int(rng.integers(2, min(m - 1, 5)))
    while True:
        X = np.column_stack([np.ones(m), numbers(rng, m, m, n)])
        if np.linalg.cond(X) < 50:
            return X


def regression(rng: np.random.Generator, m: int) -> tuple[Array, Array, Array]:
    """X, y and a θ that does not fit them."""
    X = design(rng, m)
    return X, numbers(rng, m, m), numbers(rng, m, X.shape[1])


def by_conditioning(X: Array, *_: Any) -> float:
    """A tolerance that admits any sound way to fit X, even one that forms XᵀX and inverts it."""
    return max(1e-8, 100 * float(np.finfo(float).eps * np.linalg.cond(X) ** 2))
