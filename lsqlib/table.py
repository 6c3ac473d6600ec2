"""A small table of named NumPy columns, which is what the data sets are loaded as."""

from collections.abc import Mapping
from html import escape
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lsqlib import conversion

ROWS_SHOWN = 5


def _own_copy(values: ArrayLike, name: str) -> NDArray[Any]:
    column = conversion.unpack(values, f"column {name!r}")
    if conversion.entry_types(column) == {conversion.Category}:
        # As text, categories that are numbers stay labels. A missing one is not equal to itself.
        return np.array([str(label) if label == label else None for label in column])
    return np.array(column)


class Table:
    """Columns of equal length, each with a name and a unit. A table owns copies of its data.

    >>> houses = Table({"size": [2104, 852], "price": [460, 178]}, {"size": "ft²"})
    >>> houses.size                       # or houses["size"]
    array([2104,  852])
    >>> houses.matrix("size", "price").shape
    (2, 2)
    >>> len(houses[houses.price > 200])   # rows, by mask, slice or list of positions
    1
    >>> houses.label("size")
    'size (ft²)'
    """

    def __init__(
        self, columns: Mapping[str, ArrayLike], units: Mapping[str, str] | None = None
    ) -> None:
        self._columns = {name: _own_copy(values, name) for name, values in columns.items()}
        shapes = {name: column.shape for name, column in self._columns.items()}
        if len(set(shapes.values())) != 1 or any(len(shape) != 1 for shape in shapes.values()):
            raise ValueError(f"columns must be 1-D and of one length, but have shapes {shapes}")
        self.units = {name: (units or {}).get(name, "") for name in columns}

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns, in order."""
        return tuple(self._columns)

    def matrix(self, *names: str) -> conversion.Array:
        """The named columns side by side as floats, shape (m, len(names))."""
        if not names:
            raise ValueError(f"name at least one column of: {', '.join(self.columns)}")
        matrix = np.column_stack([conversion.real_array(self[n], f"column {n!r}") for n in names])
        return (
            matrix if matrix.dtype.type in conversion.COARSE else matrix.astype(float, copy=False)
        )

    def label(self, name: str) -> str:
        """An axis label for a column: its name and its unit."""
        if name not in self._columns:
            raise KeyError(self._no_such_column(name))
        words = name.replace("_", " ")
        return f"{words} ({self.units[name]})" if self.units[name] else words

    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, key: slice | list[int] | NDArray[Any]) -> "Table": ...
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            if key not in self._columns:
                raise KeyError(self._no_such_column(key))
            return self._columns[key]
        if isinstance(key, list | tuple) and any(isinstance(part, str) for part in key):
            raise TypeError(f"for several columns, write .matrix{tuple(key)}")
        rows = {name: np.atleast_1d(column[key]) for name, column in self._columns.items()}
        return Table(rows, self.units)

    def __getattr__(self, name: str) -> NDArray[Any]:
        # copy and pickle ask for private names before there are any columns.
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._columns:
            raise AttributeError(self._no_such_column(name))
        return self._columns[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._columns]

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __repr__(self) -> str:
        rows = [list(self.columns), list(self.units.values()), *self._first_rows()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        return "\n".join([*lines, self._extent()])

    def _repr_html_(self) -> str:
        head = "".join(
            f"<th>{escape(name)}<br><small>{escape(unit)}&nbsp;</small></th>"
            for name, unit in self.units.items()
        )
        body = "".join(
            "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>"
            for row in self._first_rows()
        )
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        return f"{table}<p>{self._extent()}</p>"

    def _first_rows(self) -> list[list[str]]:
        heads = (column[:ROWS_SHOWN].tolist() for column in self._columns.values())
        return [
            [f"{cell:.8g}" if isinstance(cell, float) else str(cell) for cell in row]
            for row in zip(*heads, strict=True)
        ]

    def _extent(self) -> str:
        if len(self) > ROWS_SHOWN:
            return f"The first {ROWS_SHOWN} of {len(self):,} rows"
        return "1 row" if len(self) == 1 else f"{len(self)} rows"

    def _no_such_column(self, name: str) -> str:
        return f"there is no column {name!r}; the columns are: {', '.join(self.columns)}"
