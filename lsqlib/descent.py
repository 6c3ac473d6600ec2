"""Gradient descent: the plain loop, and a fuller one that keeps its history."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from lsqlib import inputs
from lsqlib.alerts import DivergenceWarning, warn
from lsqlib.inputs import Array
from lsqlib.splits import Seed

Status = Literal["converged", "out of steps", "diverged"]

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
    X, y, theta = inputs.as_hypothesis(X, y, np.zeros(X.shape[1]) if theta is None else theta)
    m = len(y)
    size = m if batch_size is None else min(m, inputs.as_count(batch_size, "batch_size", 1))
    alpha = _safe_alpha(X, size) if alpha is None else inputs.as_positive(alpha, "alpha")
    decay = inputs.as_positive(decay, "decay", or_zero=True)
    steps = inputs.as_count(steps, "steps")
    tolerances = {"gradient_tol": gradient_tol, "cost_tol": cost_tol, "step_tol": step_tol}
    for name, tolerance in tolerances.items():
        inputs.as_positive(0 if tolerance is None else tolerance, name, or_zero=True)

    A, b = _fewer_rows(X, y, steps)
    batches = _batches(X, y, size, seed)
    errors = A @ theta - b
    thetas, costs = [theta], [errors @ errors / (2 * m)]
    runaway = RUNAWAY * max(costs[0], y @ y / m)
    status: Status = "out of steps"
    with np.errstate(over="ignore", invalid="ignore"):
        for k in range(steps):
            rate = alpha / (1 + decay * k)
            if size == m:
                step = rate * errors.dot(A) / m
            else:
                X_batch, y_batch = next(batches)
                step = rate * (X_batch.dot(theta) - y_batch).dot(X_batch) / len(y_batch)
            theta = theta - step
            errors = A.dot(theta) - b
            thetas.append(theta)
            costs.append(errors.dot(errors) / (2 * m))
            if not costs[-1] <= runaway:
                status = "diverged"
                break
            if (
                (gradient_tol is not None and np.linalg.norm(errors @ A) / m <= gradient_tol)
                or (cost_tol is not None and abs(costs[-1] - costs[-2]) <= cost_tol)
                or (step_tol is not None and np.linalg.norm(step) <= step_tol)
            ):
                status = "converged"
                break
    # A stable batch descent only ever goes downhill, whereas mini-batches jitter.
    went_uphill = costs[-1] > (min(costs) if size == m else costs[0])
    if went_uphill and rate > max_stable_alpha(X):
        status = "diverged"
    message = f"{status} after {len(costs) - 1} steps, with cost {costs[-1]:.6g}"
    if status == "diverged":
        message = _explain_divergence(X, alpha, size)
        warn(message, DivergenceWarning)
    return Descent(np.array(thetas), np.array(costs), status, message)


def _fewer_rows(X: Array, y: Array, steps: int) -> tuple[Array, Array]:
    """A and b with ‖Aθ − b‖ = ‖Xθ − y‖ for every θ, so that a long history costs little."""
    m, n = X.shape
    if m < max(1000, 4 * n) or steps < 4 * n:
        return X, y
    R = np.asarray(np.linalg.qr(np.column_stack([X, y]), mode="r"))
    return R[:, :n].copy(), R[:, n].copy()


def _batches(X: Array, y: Array, size: int, seed: Seed) -> Iterator[tuple[Array, Array]]:
    rng = np.random.default_rng(seed)
    while True:
        order = rng.permutation(len(y))
        X_shuffled, y_shuffled = X[order], y[order]
        for start in range(0, len(y), size):
            yield X_shuffled[start : start + size], y_shuffled[start : start + size]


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
