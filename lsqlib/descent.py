"""Gradient descent: the plain loop, and a fuller one that keeps its history."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, islice, repeat
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.alerts import DivergenceWarning, warn
from lsqlib.inputs import Array, Seed
from lsqlib.splits import Rows

Status = Literal["converged", "out of steps", "diverged"]
Batch = tuple[Array, Array, int]  # X, y, and how many examples they stand for

# A cost that has grown by this factor is on its way to overflow, and the run stops.
RUNAWAY = 1e12


def gradient_descent(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, steps: int
) -> Array:
    """Repeat θ ← θ − α·Xᵀ(Xθ − y)/m exactly `steps` times, and return the last θ.

    X is (m, n), y is (m,) and theta is (n,). Warns if α made the descent diverge.

    >>> gradient_descent([[1, -1], [1, 1]], [1, 5], [0, 0], alpha=0.5, steps=2)
    array([2.25, 1.5 ])
    """
    X, y, start = inputs.as_hypothesis(X, y, theta)
    alpha = inputs.as_positive(alpha, "alpha", or_zero=True)
    theta, m = start.copy(), len(y)
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(inputs.as_count(steps, "steps")):
            theta = theta - alpha * (X.T @ (X @ theta - y)) / m
        went_uphill = not np.linalg.norm(X @ theta - y) <= np.linalg.norm(X @ start - y)
    if went_uphill and alpha > max_stable_alpha(X):
        warn(_explain_divergence(X, alpha, m), DivergenceWarning)
    return theta


def max_stable_alpha(X: ArrayLike) -> float:
    """2 / λmax(XᵀX/m): batch descent converges for every α below this, and diverges above it.

    >>> f"{max_stable_alpha([[1, 2104], [1, 1416], [1, 1534], [1, 852]]):.1e}"
    '8.4e-07'
    """
    X = inputs.as_matrix(X, "X")
    m, n = X.shape
    largest = np.linalg.eigvalsh(X.T @ X if m >= n else X @ X.T)[-1] / m
    return float(2 / largest) if largest > 0 else np.inf


@dataclass(frozen=True, eq=False)
class Descent:
    """A run of `descend`. Row 0 of the history is the start, and row k follows update k."""

    thetas: Array = field(repr=False)  # (steps + 1, n)
    costs: Array = field(repr=False)  # (steps + 1,): J over all the examples
    status: Status
    message: str

    @property
    def theta(self) -> Array:
        """The last θ."""
        return self.thetas[-1]

    @property
    def steps(self) -> int:
        """How many updates were made."""
        return len(self.thetas) - 1

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    @property
    def diverged(self) -> bool:
        return self.status == "diverged"


def descend(
    X: ArrayLike,
    y: ArrayLike,
    theta: ArrayLike | None = None,
    alpha: float | None = None,
    steps: int = 1000,
    *,
    batch_size: int | None = None,
    decay: float = 0.0,
    gradient_tol: float | None = None,
    cost_tol: float | None = None,
    step_tol: float | None = None,
    seed: Seed = 0,
) -> Descent:
    """Batch, mini-batch or stochastic descent for at most `steps` updates, with its history.

    theta: the start; zeros by default.
    alpha: the learning rate; by default one that is safe for this X and batch size.
    batch_size: examples per update: all by default, 1 for stochastic descent. Each pass through
        the data takes them in a new random order, drawn from `seed`.
    decay: update k (from 0) uses α / (1 + decay·k).
    gradient_tol, cost_tol, step_tol: stop early once ‖∇J‖, the change in J, or the length of the
        step is no more than this.

    A run that diverges says so in `status` and `message`, and gives a DivergenceWarning.

    >>> run = descend([[1, -1], [1, 1]], [1, 5], alpha=0.5, gradient_tol=1e-9)
    >>> run.theta.round(6), run.status, run.steps
    (array([3., 2.]), 'converged', 32)
    """
    X, y = inputs.as_problem(X, y)
    theta = np.zeros(X.shape[1]) if theta is None else inputs.as_vector(theta, "theta")
    inputs.require_one_per_column(X, theta)
    m = len(y)
    size = m if batch_size is None else min(m, inputs.as_count(batch_size, "batch_size", 1))
    alpha = _safe_alpha(X, size) if alpha is None else inputs.as_positive(alpha, "alpha")
    decay = inputs.as_positive(decay, "decay", or_zero=True)
    steps = inputs.as_count(steps, "steps")
    tolerances = {"gradient_tol": gradient_tol, "cost_tol": cost_tol, "step_tol": step_tol}
    for name, tolerance in tolerances.items():
        inputs.as_positive(0 if tolerance is None else tolerance, name, or_zero=True)

    A, b = _fewer_rows(X, y, steps)
    rng = inputs.as_generator(seed)
    orders = (rng.permutation(m) for _ in count())
    if size == m:
        walk = partial(_batch_updates, repeat((A, b, m)))
    elif size > 1:
        walk = partial(_batch_updates, _batches(X, y, size, orders))
    else:
        walk = partial(_single_updates, X, y, chain.from_iterable(map(np.ndarray.tolist, orders)))
    errors = A @ theta - b
    paths, histories = [theta[None]], [np.array([errors @ errors / (2 * m)])]
    runaway = RUNAWAY * max(histories[0][0], y @ y / m)
    status: Status = "out of steps"
    stretch = min(128, 2**20 // len(A) + 1)  # updates whose costs are worked out together
    with np.errstate(over="ignore", invalid="ignore"):
        for k in range(0, steps, stretch):
            path = walk(paths[-1][-1], alpha / (1 + decay * np.arange(k, min(k + stretch, steps))))
            errors = path @ A.T - b
            costs = np.vecdot(errors, errors) / (2 * m)
            stop = ~(costs <= runaway)
            if gradient_tol is not None:
                stop |= np.linalg.norm(errors @ A, axis=1) / m <= gradient_tol
            if cost_tol is not None:
                stop |= np.abs(np.diff(costs, prepend=histories[-1][-1])) <= cost_tol
            if step_tol is not None:
                moves = np.diff(path, axis=0, prepend=paths[-1][-1:])
                stop |= np.linalg.norm(moves, axis=1) <= step_tol
            end = stop.argmax() + 1 if stop.any() else None
            paths.append(path[:end])
            histories.append(costs[:end])
            if end:
                status = "converged" if costs[end - 1] <= runaway else "diverged"
                break
    thetas, costs = np.concatenate(paths), np.concatenate(histories)
    # A stable batch descent only ever goes downhill, whereas mini-batches jitter.
    went_uphill = costs[-1] > (costs.min() if size == m else costs[0])
    if went_uphill and alpha / (1 + decay * (len(costs) - 2)) > max_stable_alpha(X):
        status = "diverged"
    message = f"{status} after {len(costs) - 1} steps, with cost {costs[-1]:.6g}"
    if status == "diverged":
        message = _explain_divergence(X, alpha, size)
        warn(message, DivergenceWarning)
    return Descent(thetas, costs, status, message)


def _fewer_rows(X: Array, y: Array, steps: int) -> tuple[Array, Array]:
    """A and b with ‖Aθ − b‖ = ‖Xθ − y‖ for every θ, so that a long history costs little."""
    m, n = X.shape
    if m < max(1000, 4 * n) or steps < 4 * n:
        return X, y
    R = np.asarray(np.linalg.qr(np.column_stack([X, y]), mode="r"))
    return R[:, :n].copy(), R[:, n].copy()


def _batches(X: Array, y: Array, size: int, orders: Iterator[Rows]) -> Iterator[Batch]:
    for order in orders:
        for start in range(0, len(y), size):
            rows = order[start : start + size]
            yield X.take(rows, axis=0), y[rows], len(rows)


def _batch_updates(batches: Iterator[Batch], theta: Array, rates: Array) -> Array:
    """The θ after each update, one for each rate."""
    path = []
    for rate in rates.tolist():
        X, y, m = next(batches)
        theta = theta - rate * (X.dot(theta) - y).dot(X) / m
        path.append(theta)
    return np.array(path)


def _single_updates(X: Array, y: Array, order: Iterator[int], theta: Array, rates: Array) -> Array:
    """`_batch_updates` for batches of one, without a loop.

    Update i meets the error eᵢ = xᵢ·θ − yᵢ − Σⱼ αⱼeⱼ xⱼ·xᵢ, over j < i: a triangular system.
    """
    from scipy.linalg.blas import dtrsv

    rows = np.fromiter(islice(order, len(rates)), np.intp)
    seen = X.take(rows, axis=0)
    directions = rates[:, None] * seen
    errors = dtrsv((directions @ seen.T).T, seen @ theta - y[rows], lower=1, diag=1)
    return theta - np.cumsum(errors[:, None] * directions, axis=0)


def _safe_alpha(X: Array, size: int) -> float:
    """Half of the α that is sure to be stable: for mini-batches, even on the longest row alone."""
    if not X.any():
        return 1.0
    return max_stable_alpha(X) / 2 if size == len(X) else 1 / float(np.vecdot(X, X).max())


def _explain_divergence(X: Array, alpha: float, size: int) -> str:
    limit = f"this X needs it below {max_stable_alpha(X):.3g}"
    if size < len(X):
        limit = f"batches of {size} from this X are safe below {2 * _safe_alpha(X, size):.3g}"
    return (
        f"gradient descent diverged: alpha is {alpha:g}, and {limit}. "
        "Lower alpha, or standardize the features."
    )
