"""CSV, with commas, semicolons, tabs or bars."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pandas as pd

from pokeclass.messages import PokeclassError, count, some, some_of
from pokeclass.reporting import note
from pokeclass.table.limits import MOST_BYTES
from pokeclass.table.reading.sheet import (
    ROWS_SEARCHED,
    Likeness,
    Sheet,
    check_shape,
    from_grid,
    rows_where,
)
from pokeclass.table.reading.text import Text


@contextmanager
def _long_cells() -> Iterator[None]:
    # The limit belongs to the whole process.
    before = csv.field_size_limit(MOST_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


@_long_cells()
def separator_of(text: Text, likeness: Likeness) -> tuple[str, bool]:
    """The one that gives the best header, and whether that holds known names."""
    lines = list(islice(text.open(), ROWS_SEARCHED))
    scores = {
        separator: max(map(likeness, csv.reader(lines, delimiter=separator)), default=(0, 0))
        for separator in ",;\t|"
    }
    # Bars also join lists, so many of them in a row prove nothing.
    if not scores["|"][0] and "|" not in "".join(lines).lstrip().partition("\n")[0]:
        del scores["|"]
    best = max(scores, key=scores.__getitem__)
    return best, scores[best][0] > 0


def read_delimited(text: Text, separator: str, path: str, likeness: Likeness) -> Sheet:
    rows = np.fromiter(_layout(text, separator), dtype=(np.intp, 4)).reshape(-1, 4)
    firsts, _, widths, swallowed = rows.T
    if not widths.any():
        return from_grid(pd.DataFrame(), likeness, path)
    check_shape(len(rows), widths.max(), path)
    try:
        cells = pd.read_csv(
            text.open(),
            sep=separator,
            names=range(widths.max()),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        ).set_axis(firsts)
    except ValueError as error:
        raise PokeclassError(
            f"{path} is not a readable table ({str(error).strip()}). "
            f"Look for an unclosed quote, from line {firsts[-1]} on."
        ) from error
    sheet = from_grid(cells, likeness, path)
    width = max(position for position, header in enumerate(sheet.headers) if header) + 1
    # A cell may run over several lines. One that holds as many separators as a row has eaten rows.
    if spans := [f"{a} to {b}" for a, b, _, _ in rows[swallowed >= max(width // 2, 1)]]:
        note(
            f"Quotes make one row of lines {some(spans)}. If these are several rows, "
            'remove the lone " from their cells.'
        )
    _check_widths(sheet, width, rows[np.isin(firsts, sheet.cells.index)], path)
    return sheet


def _layout(text: Text, separator: str) -> Iterator[tuple[int, int, int, int]]:
    """What pandas does not tell of each row: its first and last line, its number of cells, and
    the separators inside its cells of several lines."""
    if b'"' not in text.content:
        # Then a line is a row, and counting is five times as quick as parsing.
        for n, line in enumerate(text.open(), 1):
            yield n, n, line.count(separator) + (line != "\n"), 0
        return
    with _long_cells():
        rows, last = csv.reader(text.open(), delimiter=separator, skipinitialspace=True), 0
        for row in rows:
            first, last = last + 1, rows.line_num
            inside = sum(c.count(separator) for c in row if "\n" in c) if last > first else 0
            yield first, last, len(row), inside


def _check_widths(sheet: Sheet, width: int, layout: np.ndarray, path: str) -> None:
    """A row with a cell too many or too few may have its values under the wrong headers."""
    fitting = rows_where(sheet.cells.iloc[:, width:], lambda _, cell: not cell.strip())
    if not fitting.all():
        first, last, *_ = layout[~fitting][0]
        fix = "Quote a cell that holds the separator, or add a header."
        if last > first:
            fix = f"A quote joins it to line {last}: remove any lone quote."
        raise PokeclassError(
            f"{path}, line {first}: the row runs past the header's {count(width, 'column')}. {fix}"
        )
    if len(short := layout[layout[:, 2] < width]):
        places = (f"line {a}" if a == b else f"lines {a} to {b}" for a, b, *_ in short)
        note(
            f"Fewer cells than the header's {width}, so the last columns are taken as empty: "
            f"{some_of(places, len(short))}. Check that no cell is missing in the middle."
        )
