"""The course's one look: its colours and its figure maker. No global setting is changed."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE = "#0072B2"
RED = "#D55E00"
GREEN = "#009E73"
ORANGE = "#E69F00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
INK = "#222222"
GREY = "#777777"
PALE = "#DDDDDD"

# Blue is kept for the data. Curves differ in dashes too, so colour is never the only cue.
CURVE_COLOURS = (RED, GREEN, PURPLE, ORANGE, SKY, INK)
CURVE_DASHES = ("-", "--", "-.", ":")

DPI = 100


def figure(
    xlabel: str = "",
    ylabel: str = "",
    title: str = "",
    *,
    columns: int = 1,
    rows: int = 1,
    size: tuple[float, float] | None = None,
    margins: tuple[float, float, float, float] = (0.8, 0.55, 0.2, 0.35),
    **subplot_options: Any,
) -> tuple[Figure, Any]:
    """A figure and its axes, as from `plt.subplots`, to be passed to `show` when drawn.

    The labels go on every panel. `size` and `margins` (left, bottom, right, top) are in inches.
    Margins are fixed because an automatic layout draws the figure twice. The background is
    opaque, so that the figure is legible in a dark theme.

    >>> fig, (left, right) = figure("size (ft²)", "price ($1000)", columns=2)
    """
    width, height = size or (6.4 if columns == 1 else 8.4, 1.0 + 2.6 * rows)
    left, bottom, right, top = margins
    panel_width = width / columns - left - right
    panel_height = height / rows - bottom - top
    fig = Figure(figsize=(width, height), dpi=DPI, facecolor="white")
    fig.set_layout_engine("none")
    fig.subplots_adjust(
        left=left / width,
        bottom=bottom / height,
        right=1 - right / width,
        top=1 - top / height,
        wspace=(left + right) / panel_width,
        hspace=(bottom + top) / panel_height,
    )
    axes = fig.subplots(rows, columns, **subplot_options)
    for ax in fig.axes:
        _dress(ax, xlabel, ylabel, title)
    return fig, axes


def _dress(ax: Axes, xlabel: str, ylabel: str, title: str) -> None:
    ax.set_prop_cycle(color=[BLUE, *CURVE_COLOURS])
    ax.set_xlabel(xlabel)
    ax.set_ylabel(ylabel)
    ax.set_title(title, fontsize=11, y=1)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if ax.name == "rectilinear":
        ax.spines[["top", "right"]].set_visible(False)
