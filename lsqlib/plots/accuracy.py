"""Figures of the SVD and of QR, and of the digits that each solver keeps."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.figure import Figure

from lsqlib import closed_form
from lsqlib.bases import polynomial_design
from lsqlib.inputs import Array
from lsqlib.plots import draw_curve, figure, show
from lsqlib.plots.projection import draw_right_angle, draw_vector
from lsqlib.plots.style import BLUE, GREEN, GREY, INK, PALE, RED, SKY
from lsqlib.regression import solve

_TURN = np.linspace(0, 2 * np.pi, 90)
CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])

Solver = Callable[[Array, Array], Array]
SOLVERS: dict[str, Solver] = {
    "inverse": closed_form.solve_inverse,
    "Cholesky": closed_form.solve_cholesky,
    "QR": closed_form.solve_qr,
    "SVD": closed_form.solve_svd,
}


def turn_stretch_turn() -> None:
    """Show [[3, 0], [4, 5]] acting on the unit circle, one factor of its SVD at a time."""
    V = np.array([[1, -1], [1, 1]]) / np.sqrt(2)
    stretched = np.array([[3, 0], [4, 5]]) @ V
    stages = [
        ("a circle of radius 1", V, ("v₁", "v₂"), 1.6),
        ("turned by Vᵀ", np.eye(2), ("", ""), 1.6),
        ("stretched by Σ", np.diag(np.linalg.norm(stretched, axis=0)), ("σ₁", "σ₂"), 8.5),
        ("turned by U", stretched, ("σ₁u₁", "σ₂u₂"), 8.5),
    ]
    fig, axes = figure("first entry", columns=4, size=(9.2, 2.8), margins=(0.55, 0.5, 0.05, 0.35))
    axes[0].set_ylabel("second entry")
    for ax, (title, arrows, labels, reach) in zip(axes, stages, strict=True):
        ax.fill(*arrows @ CIRCLE, facecolor=(SKY, 0.25), edgecolor=BLUE)
        draw_vector(ax, arrows[:, 0], RED, labels[0], (3, 3))
        draw_vector(ax, arrows[:, 1], GREEN, labels[1], (-8 * len(labels[1]), 5))
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
        ax.set_title(title, fontsize=11)
    show(
        fig,
        "A circle with two perpendicular arrows is turned, stretched along the axes into an "
        "ellipse, and turned again. The arrows become the long and short axes of the ellipse.",
    )


def squaring_up() -> None:
    """Show two columns, and the perpendicular unit vectors that QR makes from them."""
    first, second = np.array([2.0, 0.5]), np.array([1.5, 1.5])
    q1 = first / np.linalg.norm(first)
    shadow = (q1 @ second) * q1
    q2 = (second - shadow) / np.linalg.norm(second - shadow)

    fig, (before, after) = figure("example 1", "example 2", columns=2, size=(8.4, 3.3))
    draw_vector(before, first, BLUE, "a", (5, -5))
    draw_vector(before, second, BLUE, "b")
    draw_vector(before, shadow, RED, "shadow of b", (-45, -28))
    before.plot(*np.array([shadow, second]).T, "--", color=GREEN, lw=2)
    before.text(*(shadow + second) / 2, "  the rest", color=GREEN, fontsize=11)
    draw_right_angle(before, shadow, -0.12 * q1, 0.12 * q2)
    before.set_title("split the second column", fontsize=11)
    for column in (first, second):
        draw_vector(after, column, PALE)
    draw_vector(after, q1, RED, "q₁", (0, -16))
    draw_vector(after, q2, GREEN, "q₂")
    draw_right_angle(after, (0, 0), 0.12 * q1, 0.12 * q2)
    after.set_title("keep the two directions, with length 1", fontsize=11)
    for ax in (before, after):
        ax.set(xlim=(-0.5, 2.5), ylim=(-0.2, 1.8), aspect="equal")
    show(
        fig,
        "Column b is split into its shadow on column a and a perpendicular rest. Scaled to "
        "length 1, a and that rest become q1 and q2.",
    )


def shortest_answer() -> None:
    """Show the line of equally good θ for two identical rows [1, 2], and its shortest point."""
    fig, ax = figure("θ₀", "θ₁", size=(6.0, 3.7))
    ax.axline((5, 0), (1, 2), color=BLUE, lw=2, label="all best fits: θ₀ + 2θ₁ = 5")
    ax.plot(*np.sqrt(5) * CIRCLE, ":", color=GREY, label="as long as [1, 2]")
    ax.plot([5, 3, -1], [0, 1, 3], "o", color=BLUE)
    ax.plot(0, 0, "o", color=INK, ms=4)
    draw_vector(ax, (1, 2), RED, "the shortest, [1, 2]")
    draw_right_angle(ax, (1, 2), (0.2, -0.1), (-0.1, -0.2))
    ax.set(xlim=(-2.5, 6), ylim=(-1, 4.2), aspect="equal")
    ax.legend(loc="upper right")
    show(fig, "The best fits form a line. The shortest, [1, 2], meets it at a right angle.")


def race_figure(refinements: int = 0, centred: bool = False) -> Figure:
    """Each solver's correct digits on y = 1 + x + x² + …, whose true θ is all ones.

    `lsqlib.solve` runs too, but gets no refinement beyond its own.
    """
    degrees = range(1, 12)
    fig, ax = figure("degree of the polynomial", "correct digits of θ")
    lost = np.log10([closed_form.condition_number(_powers(d, centred)) for d in degrees])
    for times, label in [(1, "rule of thumb\nfor κ"), (2, "for κ²")]:
        ax.plot(degrees, 16 - times * lost, color=PALE, lw=7, zorder=1)
        ax.text(11.25, max(16 - times * lost[-1], 0), label, va="center")
    for index, (name, solver) in enumerate(SOLVERS.items()):
        digits = [_digits(solver, d, centred, refinements) for d in degrees]
        draw_curve(ax, degrees, digits, index, name)
    best = [_digits(solve, d, centred, 0) for d in degrees]
    ax.plot(degrees, best, "o-", color=INK, lw=1, ms=3, zorder=4, label="lsqlib.solve")
    ax.set(xlim=(0.7, 13.5), ylim=(-0.8, 16), xticks=degrees)
    ax.legend(loc="lower left")
    return fig


def race() -> None:
    """Show `race_figure` with no help for the solvers."""
    show(
        race_figure(),
        "Correct digits against degree. The inverse and Cholesky lose digits about twice as fast "
        "as QR and the SVD. lsqlib.solve stays near 15.",
    )


def _powers(degree: int, centred: bool) -> Array:
    x = np.arange(17) / 16  # sixteenths, whose powers and their sums are stored exactly
    return polynomial_design(2 * x - 1 if centred else x, degree)


@cache
def _digits(solver: Solver, degree: int, centred: bool, refinements: int) -> float:
    X = _powers(degree, centred)
    y, theta = X.sum(axis=1), np.zeros(X.shape[1])
    try:
        for _ in range(1 + refinements):
            theta = theta + solver(X, y - X @ theta)
    except np.linalg.LinAlgError:  # rounding has made XᵀX singular
        return 0.0
    return closed_form.correct_digits(theta, np.ones(len(theta)))
