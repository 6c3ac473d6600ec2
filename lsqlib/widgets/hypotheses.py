"""Interactive figures for chapter 02."""

import numpy as np

from lsqlib import datasets
from lsqlib.plots import draw_curve, draw_data, figure
from lsqlib.plots.grids import Grid, equation, number
from lsqlib.plots.style import GREEN, INK, ORANGE, SKY
from lsqlib.widgets import Frame, Slider, interactive

_SQUARE_FEET_PER_PRICE = 2.5  # the axes' aspect, which makes a squared residual look square


@interactive(
    row=Slider("house (row)", range(1, 5), start=2),
    column=Slider("agent (column)", range(1, 4), start=3),
)
def product(row: int, column: int) -> Frame:
    """Four houses times three hypotheses, lit up entry by entry."""
    X = np.column_stack([np.ones(4), datasets.four_houses().size])
    thetas = np.array([[-40, 200, -150], [0.25, 0.1, 0.4]])
    predictions = X @ thetas
    i, j = row - 1, column - 1
    factors = [f"({number(t)})" if t < 0 else number(t) for t in thetas[:, j]]
    terms = (f"{number(X[i, k])} × {factors[k]}" for k in range(2))
    note = f"{' + '.join(terms)} = {number(predictions[i, j])}"
    fig = equation(
        Grid(X, "X, 4 × 2", np.s_[i, :]),
        "×",
        Grid(thetas, "Θ, 2 × 3", np.s_[:, j], SKY),
        "=",
        Grid(predictions, "XΘ, 4 × 3", np.s_[i, j], GREEN),
        note=note,
    )
    return fig, f"Row {row} of X and column {column} of Θ give one entry of the product: {note}."


@interactive(
    intercept=Slider("intercept θ₀", range(-200, 301, 5), start=200),
    slope=Slider("slope θ₁", np.linspace(0, 0.45, 91), start=0.1),
)
def fit_by_hand(intercept: float, slope: float) -> Frame:
    """A line through the four houses, with each squared residual drawn as a square."""
    houses = datasets.four_houses()
    gaps = intercept + slope * houses.size - houses.price
    cost = np.mean(gaps**2) / 2
    line = f"h(x) = {number(intercept)} + {number(slope)}x"
    title = f"{line}      J = {cost:,.0f}"
    fig, ax = figure(houses.label("size"), houses.label("price"), title, size=(6.4, 4.6))
    sides = _SQUARE_FEET_PER_PRICE * gaps
    # Each square opens away from the line: to the right of a house that lies under it.
    ax.bar(houses.size, gaps, sides, houses.price, align="edge", fc=(ORANGE, 0.4), ec=ORANGE)
    ax.vlines(houses.size, houses.price, houses.price + gaps, color=INK)
    draw_data(ax, houses.size, houses.price)
    ends = np.array([400, 2600])
    draw_curve(ax, ends, intercept + slope * ends)
    ax.set(xlim=ends, ylim=(0, 620), aspect=_SQUARE_FEET_PER_PRICE)
    return fig, f"Four houses and the line {line}, with a square on each residual. J = {cost:,.0f}."
