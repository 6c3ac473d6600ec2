"""Plots that any chapter can use: data with fitted curves, and residuals."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from lsqlib.plots.output import show
from lsqlib.plots.style import BLUE, CURVE_COLOURS, CURVE_DASHES, GREY, INK, RED, figure

Curve = Callable[[NDArray[np.float64]], ArrayLike]

_MARGINS = (1.0, 0.55, 0.2, 0.35)  # room for the longest tick labels, whatever the data


def draw_data(ax: Axes, x: ArrayLike, y: ArrayLike, label: str | None = None) -> None:
    """Draw examples as blue dots, smaller and fainter the more there are."""
    count = np.size(x)
    size, alpha = (6, 1.0) if count <= 50 else (4, 0.6) if count <= 500 else (2.5, 0.35)
    ax.plot(x, y, "o", color=BLUE, ms=size, alpha=alpha, mew=0, label=label, zorder=2.5)


def draw_curve(ax: Axes, x: ArrayLike, y: ArrayLike, index: int = 0, label: str = "") -> None:
    """Draw the `index`-th curve of a panel, in its own colour and dashes."""
    colour = CURVE_COLOURS[index % len(CURVE_COLOURS)]
    dashes = CURVE_DASHES[index % len(CURVE_DASHES)]
    ax.plot(x, y, color=colour, linestyle=dashes, linewidth=2, label=label, zorder=3)


def data(
    x: ArrayLike,
    y: ArrayLike,
    curves: Mapping[str, Curve] | None = None,
    *,
    alt: str,
    xlabel: str = "x",
    ylabel: str = "y",
    title: str = "",
    ylim: tuple[float, float] | None = None,
) -> None:
    """Show examples, and `curves`: a label and a function of a 1-D array of x for each."""
    xs = _vector("x", x)
    fig, ax = figure(xlabel, ylabel, title, margins=_MARGINS)
    draw_data(ax, xs, _vector("y", y, len(xs)))
    grid = np.linspace(xs.min(), xs.max(), 400)
    for index, (label, curve) in enumerate((curves or {}).items()):
        draw_curve(ax, grid, _vector(f"curve {label!r}", curve(grid), len(grid)), index, label)
    if curves:
        ax.legend(loc="upper left")
    if ylim:
        ax.set_ylim(ylim)
    show(fig, alt)


def residuals(
    x: ArrayLike,
    y: ArrayLike,
    predictions: ArrayLike,
    *,
    alt: str,
    xlabel: str = "x",
    ylabel: str = "y",
    title: str = "",
) -> None:
    """Show examples, the curve through their predictions, and each gap as a vertical segment."""
    xs = _vector("x", x)
    ys, predicted = _vector("y", y, len(xs)), _vector("predictions", predictions, len(xs))
    order = np.argsort(xs)
    fig, ax = figure(xlabel, ylabel, title, margins=_MARGINS)
    draw_data(ax, xs, ys, "data")
    ax.plot(xs[order], predicted[order], color=RED, linewidth=2, label="prediction")
    ax.vlines(xs, ys, predicted, color=INK if len(xs) <= 50 else GREY, lw=1, label="residual")
    ax.legend(loc="upper left")
    show(fig, alt)


def lines(
    x: ArrayLike,
    series: Mapping[str, ArrayLike],
    *,
    alt: str,
    xlabel: str = "x",
    ylabel: str = "y",
    title: str = "",
) -> None:
    """Show labelled series of values against the same x, such as errors against degree."""
    xs = _vector("x", x)
    fig, ax = figure(xlabel, ylabel, title, margins=_MARGINS)
    for index, (label, values) in enumerate(series.items()):
        draw_curve(ax, xs, _vector(f"series {label!r}", values, len(xs)), index, label)
    if len(series) > 1:
        ax.legend()
    show(fig, alt)


def _vector(name: str, values: ArrayLike, length: int | None = None) -> NDArray[np.float64]:
    vector = np.asarray(values, dtype=float)
    if vector.ndim != 1 or not vector.size or length not in (None, vector.size):
        found = "is None" if values is None else f"has shape {vector.shape}"
        raise ValueError(f"{name} {found}, but the plot needs shape ({length or 'm'},)")
    return vector
