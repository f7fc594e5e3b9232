"""Delimited text and workbooks are first read as a grid, in which no row is yet the header."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pokeclass.core.arrays import Ints, Mask
from pokeclass.table.reading.column import SheetColumn
from pokeclass.table.reading.plain_numbers import sheet_columns
from pokeclass.table.reading.records import EMPTY, Records

ROWS_SEARCHED = 50

_FEWEST_SAMPLED, _MOST_SAMPLED, _CELLS_SAMPLED = 25, 200, 4000
_COLUMNS_SIFTED = 6


@dataclass(frozen=True)
class Grid:
    """These rows of the records, and the line that each starts on."""

    records: Records
    rows: Ints
    lines: Ints
    # A workbook lists, by line, the columns of each cell that is merged across several.
    spans: Mapping[int, list[range]] = field(default_factory=dict)
    # Only in text can a stray separator push cells out of their columns.
    is_text: bool = True

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def widths(self) -> Ints:
        """How many cells each row has as it is written."""
        return self.records.widths[self.rows]

    @cached_property
    def last_lines(self) -> Ints:
        lines: Ints = self.lines + self.records.extra_lines[self.rows] * self.is_text
        return lines

    def take(self, rows: np.ndarray | slice) -> "Grid":
        return replace(self, rows=self.rows[rows], lines=self.lines[rows])

    def after(self, count: int) -> "Grid":
        return self.take(slice(count, None))

    def without(self, is_dropped: Mask) -> "Grid":
        return self.take(~is_dropped) if is_dropped.any() else self

    def row(self, position: int) -> list[str]:
        """Return a row's cells, padded to the length of the longest row."""
        return self._padded(int(self.rows[position]))

    def _padded(self, row: int) -> list[str]:
        cells = self.records.row(row)
        return cells + [""] * (self.records.width - len(cells))

    @cached_property
    def sample(self) -> np.ndarray:
        """The first rows' cells, by which the layout is judged. A wide table gives fewer."""
        width = self.records.width
        size = min(max(_CELLS_SAMPLED // width, _FEWEST_SAMPLED), _MOST_SAMPLED, len(self))
        return np.array(list(map(self.row, range(size))), dtype=object).reshape(size, width)

    def columns(self, places: Sequence[int]) -> list[SheetColumn]:
        return sheet_columns(self.records, self.rows, places)

    def is_set_off(self, position: int) -> bool:
        """Tell whether a line that is no row, such as an empty one, stands right above a row."""
        return bool(abs(self.lines[position] - self.last_lines[position - 1]) > 1)

    def is_filled(self, column: int) -> Mask:
        is_filled = self.widths > column
        is_filled[is_filled] = self.records.last_bytes(column, self.rows[is_filled]) != EMPTY
        return is_filled

    def rows_where(self, test: Callable[[list[str]], object], endings: Sequence[str]) -> Mask:
        """Tell which rows pass a test, which is run once for each distinct row that could.

        A row could if each cell is empty or ends in one of the `endings` of its column.
        """
        passing = np.arange(len(self))
        if not any(map(str.isdigit, endings[0])):
            passing = passing[~self.records.ends_in_digit(0, self.rows)]
        for column, characters in enumerate(endings[:_COLUMNS_SIFTED]):
            # Spaces and dashes beyond ASCII are left to the test.
            is_allowed = np.arange(256) > 127
            is_allowed[[EMPTY, *characters.encode()]] = True
            passing = passing[is_allowed[self.records.last_bytes(column, self.rows[passing])]]
        codes, distinct = self.records.distinct_rows(self.rows[passing])
        results = np.array([bool(test(self._padded(row))) for row in distinct.tolist()], bool)
        is_passing = np.zeros(len(self), bool)
        is_passing[passing] = results[codes]
        return is_passing

    def headers(self, position: int) -> list[str]:
        """Return a row as headers. Size, merged over two columns, becomes Size 1 and Size 2."""
        headers = self.row(position)
        for span in self.spans.get(int(self.lines[position]), []):
            if title := headers[span[0]]:
                headers[span.start : span.stop] = (f"{title} {n + 1}" for n in range(len(span)))
        return headers
