"""Every format, and a DataFrame too, is read into a sheet of columns under headers."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Ints
from pokeclass.messages import PokeclassError
from pokeclass.table.limits import MOST_CELLS, MOST_HEADERS
from pokeclass.table.reading.column import SheetColumn


class Sheet(NamedTuple):
    """`lines` gives each row's line in the file. Negative ones count entries, as of JSON."""

    headers: list[str]
    columns: list[SheetColumn]
    lines: Ints
    # Some formats declare their class, and a column as "number", "category", "text" or "unused".
    kinds: Mapping[int, str] = MappingProxyType({})
    label: int | None = None
    is_headed: bool = True
    # This is empty for a format that has numbers of its own, whose point is always decimal.
    separator: str = ""
    encoding: str | None = None
    # These lines hold only separators. They are not among the rows.
    blank_lines: tuple[int, ...] = ()

    def take(self, rows: Ints) -> "Sheet":
        return self._replace(columns=[c.take(rows) for c in self.columns], lines=self.lines[rows])

    def with_blank_rows(self) -> "Sheet":
        """Return the sheet with a row of empty cells for each line of bare separators."""
        if not self.blank_lines:
            return self
        lines = np.concatenate([self.lines, self.blank_lines])
        order = np.argsort(np.abs(lines))
        rows = np.where(order < len(self.lines), order, -1)
        columns = [column.take(rows) for column in self.columns]
        return self._replace(columns=columns, lines=lines[order], blank_lines=())


class Trained(NamedTuple):
    """What the training file showed, by which any slice of a later file reads alike."""

    headers: Sequence[str] = ()  # all of them, in order, and empty for a column that had none
    is_headed: bool = True
    encoding: str | None = None


def check_shape(rows: int, columns: int, path: str) -> None:
    if columns > MOST_HEADERS:
        raise PokeclassError(
            f"{path} has {columns:,} columns, over the limit of {MOST_HEADERS:,}. "
            "Remove those that are not needed, and give each case a line of its own."
        )
    if rows * columns > MOST_CELLS:
        raise too_many_cells(path, f"has {rows:,} rows of {columns:,} cells,")


def too_many_cells(path: str, size: str = "is") -> PokeclassError:
    return PokeclassError(
        f"{path} {size} over the limit of {MOST_CELLS:,} cells. "
        "Remove the rows or columns that are not needed."
    )
