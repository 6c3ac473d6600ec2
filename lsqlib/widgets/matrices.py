"""Interactive figures for chapter 01."""

import numpy as np

from lsqlib.plots.grids import Grid, equation, number
from lsqlib.plots.matrices import HOUSE, draw_arrow, draw_house, plane
from lsqlib.plots.style import BLUE, GREEN, INK, RED, SKY
from lsqlib.widgets import Choice, Frame, Slider, interactive

_WEIGHTS = np.linspace(-2, 2, 9)
_ENTRIES = np.linspace(-2, 2, 17)


@interactive(a=Slider("a", _WEIGHTS, start=1.5), b=Slider("b", _WEIGHTS, start=1))
def combination(a: float, b: float) -> Frame:
    """Reach a star with a·u + b·v, where u = [2, 1] and v = [−1, 2]."""
    u, v, star = np.array([2, 1]), np.array([-1, 2]), np.array([-4, 3])
    reached = a * u + b * v
    fig, ax = plane((-6.5, -6.5), (6.5, 6.5))
    ax.plot(*star, "*", color=INK, markersize=14)
    draw_arrow(ax, a * u, BLUE, "au")
    draw_arrow(ax, b * v, GREEN, "bv", start=a * u)
    ax.plot(*reached, "o", color=RED, zorder=5)
    total = f"au + bv = [{number(reached[0])}, {number(reached[1])}]"
    if np.array_equal(reached, star):
        total += ": got it"
    ax.set_title(total)
    return fig, f"With a = {a:g} and b = {b:g}, two arrows reach {total}. The star is at [−4, 3]."


@interactive(
    reading=Choice("light up", ["row 1", "row 2", "row 3", "column 1", "column 2"], start="row 1")
)
def rows_or_columns(reading: str) -> Frame:
    """One matrix-vector product, read a row at a time or a column at a time."""
    A, x = np.array([[1, 3], [4, 0], [2, 1]]), np.array([[1], [5]])
    kind, position = reading.split()
    k = int(position) - 1
    if kind == "row":
        note = f"{A[k, 0]} × {x[0, 0]} + {A[k, 1]} × {x[1, 0]} = {(A @ x)[k, 0]}"
        parts: list[Grid | str] = [Grid(x, "x", np.s_[:, :], SKY), "="]
        fig = equation(
            Grid(A, "A", np.s_[k, :]), "×", *parts, Grid(A @ x, "Ax", np.s_[k, :], GREEN), note=note
        )
    else:
        note = f"{reading} contributes {x[k, 0]} × {A[:, k].tolist()}"
        first, second = (
            Grid(A[:, [j]] * x[j], "", np.s_[:, :] if j == k else None, GREEN) for j in range(2)
        )
        parts = [Grid(x, "x", np.s_[k, :], SKY), "=", first, "+", second, "="]
        fig = equation(Grid(A, "A", np.s_[:, k]), "×", *parts, Grid(A @ x, "Ax"), note=note)
    return fig, f"The product Ax = [16, 4, 7] with {reading} of A lit up: {note}."


@interactive(
    a11=Slider("A₁₁", _ENTRIES, start=2),
    a12=Slider("A₁₂", _ENTRIES, start=-0.75),
    a21=Slider("A₂₁", _ENTRIES, start=0.5),
    a22=Slider("A₂₂", _ENTRIES, start=1.5),
)
def moving_the_plane(a11: float, a12: float, a21: float, a22: float) -> Frame:
    """A 2 × 2 matrix acting on every point of a drawing."""
    A = np.array([[a11, a12], [a21, a22]])
    fig, ax = plane((-3.5, -3.5), (3.5, 3.5))
    draw_house(ax, HOUSE @ A.T)
    draw_arrow(ax, A[:, 0], RED, "1")
    draw_arrow(ax, A[:, 1], GREEN, "2")
    written = f"A = [[{number(a11)}, {number(a12)}], [{number(a21)}, {number(a22)}]]"
    ax.set_title(written)
    return fig, f"A house moved by {written}. Its floor follows column 1, its left wall column 2."
