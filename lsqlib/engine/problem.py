"""What every route takes and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from lsqlib import inputs
from lsqlib.inputs import Array

EPS = float(np.finfo(float).eps)

# Up to this many entries in X, extra care costs well under a millisecond, so each coefficient must
# be accurate on its own. In larger problems, errors are weighed against the whole of θ.
SMALL = 10_000


def nothing_known() -> None:
    """The default for `Problem.remainders`."""


@dataclass(eq=False)
class Problem:
    """Minimise Σ wᵢ(yᵢ − θ₀ − xᵢ·θ)² + λ Σ (pⱼθⱼ)², for each column of Y.

    The column of ones is implied by `intercept`, never stored. X and Y are the caller's own
    arrays, not yet checked for NaN, and X may be of any real type.
    """

    X: Array  # (m, p)
    Y: Array  # (m, k)
    intercept: bool = False
    weights: Array | None = None  # (m,)
    lam: float = 0.0
    penalty: Array = field(default_factory=np.ones(1).copy)  # the pⱼ, or one for all
    remainders: Callable[[], Array | None] = nothing_known  # what rounding took from X, if known
    noise: Array | None = None  # the doubt in float32 or float16 columns; see noise.py
    name: str = "X"
    columns: list[str] | None = None
    theta_only: bool = False  # the residual norm may then be rough

    @property
    def n(self) -> int:
        """How many parameters there are."""
        return self.X.shape[1] + self.intercept

    @property
    def is_small(self) -> bool:
        return self.X.size <= SMALL

    def require_finite(self) -> None:
        inputs.require_finite(self.X, self.name, self.columns)
        inputs.require_finite(self.Y[:, 0] if self.Y.shape[1] == 1 else self.Y, "y")


@dataclass(eq=False)
class Solution:
    """θ, and what is needed to say how far to trust it. Lengths of columns count the weights."""

    theta: Array  # (n, k)
    theta_low: Array  # (n, k): digits of θ beyond float64, where they are known
    root: Array  # (n, rank): root @ root.T inverts XᵀX plus the penalty
    root_error: float  # the relative error to expect in that inverse
    column_norms: Array  # (n,)
    residual_norm: Array  # (k,)
    total_norm: Array  # (k,): the length of y, about its mean if there is an intercept
    method: str
    digits: float  # an estimate of how many digits of θ can be trusted
    dependent: list[int] = field(default_factory=list)  # columns that depend on each other
    left_out: list[int] = field(default_factory=list)  # set to 0, if the shortest θ is out of reach
    coarse_digits: float = 15.0  # the digits that survive rounding to float32 or float16

    @property
    def rank(self) -> int:
        return self.root.shape[1]


def row_blocks(m: int, rows: int) -> Iterator[slice]:
    """Slices that cover m rows in blocks of nearly equal size, at most `rows` each."""
    size = -(-m // -(-m // rows))
    return (slice(start, start + size) for start in range(0, m, size))


def transposed(X: Array, out: Array | None = None) -> Array:
    """A copy of Xᵀ, made in blocks that stay in the cache, which NumPy's own copy does not."""
    m, p = X.shape
    out = np.empty((p, m)) if out is None else out
    for rows in row_blocks(m, max(256, 2**13 // (p + 1))):
        out[:, rows] = X[rows].T
    return out


def lengths(A: Array, axis: int = 0) -> Array:
    """The length of each column (or row), even where squaring its entries would overflow."""
    squares = np.einsum("ij,ij->j" if axis == 0 else "ij,ij->i", A, A)
    if squares.min(initial=1) > 1e-280 and squares.max(initial=1) < np.inf:
        return np.sqrt(squares)
    return np.asarray(np.hypot.reduce(A, axis=axis, initial=0))


def qr_triangle(A: Array) -> Array:
    """The R of A = QR."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def digits_from(relative_error: float) -> float:
    """−log₁₀ of an error, from 0 to 15; NaN counts as no digits."""
    return float(-np.log10(max(relative_error, 1e-15))) if relative_error < 1 else 0.0
