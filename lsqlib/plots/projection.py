"""Vectors as arrows, and least squares as the shadow of y on the columns of X."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lsqlib.plots import figure, show
from lsqlib.plots.matrices import draw_arrow
from lsqlib.plots.style import BLUE, GREEN, INK, PALE, RED


def draw_vector(
    ax: Axes, tip: ArrayLike, colour: str, label: str = "", nudge: tuple[float, float] = (5, 5)
) -> None:
    """Draw an arrow from the origin, with its label `nudge` points from the tip."""
    x, y = np.asarray(tip, dtype=float)
    draw_arrow(ax, np.array([x, y]), colour, label="")
    ax.annotate(label, (x, y), nudge, textcoords="offset points", color=colour, fontsize=11)


def draw_right_angle(ax: Axes, corner: ArrayLike, one: ArrayLike, other: ArrayLike) -> None:
    """Mark a right angle at `corner`, whose sides are the short steps `one` and `other`."""
    steps = np.array([one, np.add(one, other), other])
    ax.plot(*np.add(corner, steps).T, color=INK, lw=1)


def shadow() -> None:
    """Show y = [2, 1, 6] above the plane of the columns [1, 1, 1] and [0, 1, 2]."""
    ones, x, y = np.array([[1, 1, 1], [0, 1, 2], [2, 1, 6]])
    fitted = ones + 2 * x
    # Turn space until the plane is the floor, then look down on it from one side.
    across, back, up = (v / np.linalg.norm(v) for v in (ones, x - ones, y - fitted))
    view = np.array([across + 0.4 * back, 0.5 * back + up])
    floor = np.array([a * across + b * back for a, b in [(-1, -1), (8, -1), (8, 4), (-1, 4)]])

    fig, ax = figure(size=(6.8, 3.7), margins=(0.1, 0.1, 0.1, 0.1))
    ax.fill(*view @ floor.T, color=PALE, alpha=0.6, lw=0)
    draw_vector(ax, view @ ones, INK, "[1, 1, 1]", (4, -6))
    draw_vector(ax, view @ x, INK, "[0, 1, 2]", (-12, 9))
    draw_vector(ax, view @ y, BLUE, "y = [2, 1, 6]")
    draw_vector(ax, view @ fitted, RED, "nearest Xθ", (6, -4))
    ax.plot(*view @ np.array([fitted, y]).T, "--", color=GREEN, lw=2)
    ax.text(*view @ (fitted + 0.6 * (y - fitted)), "  residuals y − Xθ", color=GREEN, fontsize=11)
    draw_right_angle(ax, view @ fitted, view @ up * 0.3, view @ fitted * -0.05)
    ax.text(4.9, -0.3, "every possible Xθ", color=INK, style="italic")
    ax.set(aspect="equal", ylim=(-0.7, 4.4))
    ax.set_axis_off()
    show(
        fig,
        "Two columns lie in a plane, and y points out of it. The nearest point of the plane is "
        "straight below y, so the residual vector meets the plane at a right angle.",
    )
