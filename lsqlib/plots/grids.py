"""Arrays drawn as grids of numbers, laid out left to right like an equation."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from lsqlib.plots.style import INK, ORANGE, figure

_CELL_HEIGHT = 0.55  # in cell widths
_SYMBOL_WIDTH = 0.7
_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


@dataclass(frozen=True)
class Grid:
    """An array to draw. `lit` indexes the entries to highlight, as in `np.s_[0, :]`."""

    values: ArrayLike
    caption: str = ""
    lit: tuple[int | slice, int | slice] | None = None
    colour: str = ORANGE

    @property
    def entries(self) -> np.ndarray:
        return np.atleast_2d(self.values)


def number(value: float) -> str:
    """A number as it is written in the lessons, with a true minus sign."""
    return f"{value + 0:g}".replace("-", "−")


def equation(*parts: Grid | str, note: str = "") -> Figure:
    """Grids and the symbols between them, with a line of text below."""
    widths = [part.entries.shape[1] if isinstance(part, Grid) else _SYMBOL_WIDTH for part in parts]
    half = max(len(part.entries) for part in parts if isinstance(part, Grid)) * _CELL_HEIGHT / 2
    span = max(sum(widths) + 1, 10)
    bottom, top = -half - (1.0 if note else 0.3), half + 0.8
    fig, ax = figure(size=(7, 7 * (top - bottom) / span), margins=(0, 0, 0, 0))
    ax.set(xlim=(-span / 2, span / 2), ylim=(bottom, top))
    ax.set_axis_off()
    left = -sum(widths) / 2
    for part, width in zip(parts, widths, strict=True):
        if isinstance(part, Grid):
            _draw_grid(ax, part, left)
        else:
            _write(ax, left + width / 2, 0, part, 15)
        left += width
    _write(ax, 0, -half - 0.55, note, 12)
    return fig


def _draw_grid(ax: Axes, grid: Grid, left: float) -> None:
    rows, columns = grid.entries.shape
    top = rows * _CELL_HEIGHT / 2
    fills = np.full((rows, columns, 4), to_rgba("white"))
    if grid.lit is not None:
        fills[grid.lit] = to_rgba(grid.colour, 0.5)
    cells = []
    for (row, column), value in np.ndenumerate(grid.entries):
        x, y = left + column, top - (row + 1) * _CELL_HEIGHT
        cells.append(_UNIT_SQUARE * (1, _CELL_HEIGHT) + (x, y))
        _write(ax, x + 0.5, y + _CELL_HEIGHT / 2, number(value), 10)
    ax.add_collection(PolyCollection(cells, fc=fills.reshape(-1, 4), ec=INK, lw=0.6))
    _write(ax, left + columns / 2, top + 0.3, grid.caption, 10)


def _write(ax: Axes, x: float, y: float, text: str, size: int) -> None:
    ax.text(x, y, text, fontsize=size, color=INK, ha="center", va="center")
