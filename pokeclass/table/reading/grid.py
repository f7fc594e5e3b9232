"""Delimited text and workbooks are first read as a grid, in which no row is yet the header."""

import re
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import pandas as pd

from pokeclass.messages import PokeclassError, count, some, some_of
from pokeclass.reporting import note
from pokeclass.table.reading.sheet import Sheet, text_columns

# A likeness counts the headers that are recognised in a row, and then the cells that it fills.
Likeness = Callable[[Sequence[str]], tuple[int, int]]

ROWS_SEARCHED = 50

# Markdown and database shells draw rules and fences, and DOS ends a file with Ctrl-Z.
# A lone - or + is data.
_RULE = re.compile(r"[-=+|: ]*[-=]{3}[-=+|: ]*|:-+:?|-+:|```\w*|\x1a|")


class Grid(NamedTuple):
    """Short rows are padded with empty cells. The other arrays have one entry for each row."""

    cells: np.ndarray
    lines: np.ndarray
    # A quoted cell may run over several lines, and then holds this many separators.
    last_lines: np.ndarray
    swallowed: np.ndarray
    # A row of text has this many cells as it is written.
    widths: np.ndarray
    # A workbook lists, by line, the columns of each cell that is merged across several.
    spans: Mapping[int, list[range]] = MappingProxyType({})
    # Only in text can a stray separator push cells out of their columns.
    is_text: bool = True

    @classmethod
    def of_rows(cls, rows: Mapping[int, Sequence[str]]) -> "Grid":
        """Make a grid of rows by their lines, for a format in which a row cannot be too short."""
        width = max(map(len, rows.values()), default=0)
        cells = np.full((len(rows), width), "", dtype=object)
        for target, row in zip(cells, rows.values(), strict=True):
            target[: len(row)] = row
        lines = np.array(list(rows), dtype=np.intp)
        return cls(cells, lines, lines, np.zeros_like(lines), np.full_like(lines, width), {}, False)

    def take(self, rows: np.ndarray | slice) -> "Grid":
        arrays = (self.cells, self.lines, self.last_lines, self.swallowed, self.widths)
        cells, lines, last_lines, swallowed, widths = (array[rows] for array in arrays)
        return Grid(cells, lines, last_lines, swallowed, widths, self.spans, self.is_text)

    def without(self, is_dropped: np.ndarray) -> "Grid":
        return self.take(~is_dropped) if is_dropped.any() else self

    def row(self, position: int) -> list[str]:
        return list(map(str.strip, self.cells[position]))


def rows_where(cells: np.ndarray, test: Callable[[int, str], object]) -> np.ndarray:
    """Tell which rows pass in every cell. `test` gets a column's position and a stripped cell.

    Each column's distinct values are tested once, and only in the rows that still pass.
    """
    passing = np.arange(len(cells))
    # The first column is often an ID, whose values are all distinct, so it comes last.
    for position in reversed(range(cells.shape[1])):
        if not len(passing):
            break
        codes, distinct = pd.factorize(cells[passing, position])
        passing = passing[np.array([bool(test(position, c.strip())) for c in distinct])[codes]]
    is_passing = np.zeros(len(cells), dtype=bool)
    is_passing[passing] = True
    return is_passing


def is_empty(cells: np.ndarray) -> np.ndarray:
    return rows_where(cells, lambda _, cell: not cell)


def without_rules(grid: Grid) -> Grid:
    """Drop the rows that are empty or only draw a line."""
    return grid.without(rows_where(grid.cells, lambda _, cell: _RULE.fullmatch(cell)))


def without_repeats(body: Grid, headers: Sequence[str]) -> Grid:
    """Drop the rows that repeat the header, as files do that were joined end to end."""
    return body.without(rows_where(body.cells, lambda column, cell: cell == headers[column]))


def numbered_headers(grid: Grid, position: int) -> list[str]:
    """Return a row as headers. Size, merged over two columns, becomes Size 1 and Size 2."""
    headers = grid.row(position)
    for span in grid.spans.get(grid.lines[position], []):
        if title := headers[span[0]]:
            headers[span.start : span.stop] = (f"{title} {n + 1}" for n in range(len(span)))
    return headers


def to_sheet(headers: list[str], body: Grid, path: str) -> Sheet:
    """Put rows under their headers, once it is checked that they fit."""
    width = max((position + 1 for position, header in enumerate(headers) if header), default=0)
    _spread_merged_cells(body)
    _note_swallowed_rows(body, width)
    _check_widths(body, width, path)
    is_filled = [bool(h) or not is_empty(body.cells[:, [p]]).all() for p, h in enumerate(headers)]
    # A column before the first header is just an index, and needs no note.
    first = next((position for position, header in enumerate(headers) if header), 0)
    if unnamed := [
        str(p + 1) for p in range(first, len(headers)) if is_filled[p] > bool(headers[p])
    ]:
        note(f"Ignored for lack of a header: column {some(unnamed)}.")
    kept = np.flatnonzero(is_filled)
    cells = body.cells if all(is_filled) else body.cells[:, kept]
    return Sheet([headers[position] for position in kept], text_columns(cells), body.lines)


def _spread_merged_cells(body: Grid) -> None:
    for row in np.flatnonzero(np.isin(body.lines, list(body.spans))):
        for span in body.spans[body.lines[row]]:
            # A cell across the whole table is a title between the rows.
            if len(span) < body.cells.shape[1]:
                body.cells[row, span.start : span.stop] = body.cells[row, span.start]


def _note_swallowed_rows(body: Grid, width: int) -> None:
    """A cell of several lines that holds half a row's separators has probably eaten rows."""
    joined = body.take(body.swallowed >= max(width // 2, 1))
    if spans := [f"{a} to {b}" for a, b in zip(joined.lines, joined.last_lines, strict=True)]:
        note(
            f"Quotes make one row of lines {some(spans)}. If these are several rows, "
            'remove the lone " from their cells.'
        )


def _check_widths(body: Grid, width: int, path: str) -> None:
    """A row with a cell too many or too few may have its values under the wrong headers."""
    if not body.is_text:
        return
    if len(long := np.flatnonzero(~is_empty(body.cells[:, width:]))):
        first, last = body.lines[long[0]], body.last_lines[long[0]]
        fix = "Quote a cell that holds the separator, or add a header."
        if last > first:
            fix = f"A quote joins it to line {last}: remove any lone quote."
        raise PokeclassError(
            f"{path}, line {first}: the row runs past the header's {count(width, 'column')}. {fix}"
        )
    short = body.take(body.widths < width)
    if len(short.lines):
        spans = zip(short.lines, short.last_lines, strict=True)
        places = (f"line {a}" if a == b else f"lines {a} to {b}" for a, b in spans)
        note(
            f"Fewer cells than the header's {width}, so the last columns are taken as empty: "
            f"{some_of(places, len(short.lines))}. Check that no cell is missing in the middle."
        )
