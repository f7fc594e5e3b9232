"""A spreadsheet often ends in rows of sums or averages, which are no cases."""

import re
from collections.abc import Iterator

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.reporting import note
from pokeclass.table.numbers import is_number
from pokeclass.table.reading.asides import line_names
from pokeclass.table.reading.column import SheetColumn
from pokeclass.table.reading.grid import Grid
from pokeclass.table.reading.header_evidence import is_word, number_or_nan

_TITLE = re.compile(
    r"(?i)((grand |overall )?total[es]?|sum(a|me?)?|somme|gesamt|ergebnis|average|avg\.?|mean"
    r"|mittelwert|moyenne|promedio|[合总總][计計]|平均值?|합계|평균):?"
)
_MOST_ROWS, _FEWEST_ABOVE = 3, 2
# The cells of a sum may have been rounded since.
_TOLERANCE = 0.005


def without_totals(body: Grid) -> Grid:
    """Average may be a class and Total a name, so the row has to bear its title out."""
    size = end = len(body)
    while end > max(size - _MOST_ROWS, _FEWEST_ABOVE) and _is_titled(body.row(end - 1)):
        end -= 1
    for first in range(end, size):
        above = body.take(slice(first)).columns(range(body.records.width))
        if all(_sums_up(body.row(row), above) for row in range(first, size)):
            lines = line_names(body.lines[first:])
            note(f"Passed over as sums or averages of the rows above: line {lines}.")
            return body.take(slice(first))
    return body


def _is_titled(row: list[str]) -> bool:
    return bool(_TITLE.fullmatch(next(filter(None, row), "")))


def _sums_up(row: list[str], above: list[SheetColumn]) -> bool:
    """A row of totals shares no word with the cases, and most of its numbers are theirs."""
    cells = list(zip(row, above, strict=True))
    if any(is_word(cell) and cell in column.written.distinct for cell, column in cells):
        return False
    fits = [_fit(cell, column) for cell, column in cells if is_number(cell)]
    found = len(fits) - fits.count("")
    # One case in a few lies at the mean of one column. A total also leaves the label empty.
    has_gap = any(not cell and any(column.written.distinct) for cell, column in cells)
    return 2 * found > len(fits) and (fits.count("mean") > 1 or "sum" in fits or has_gap)


def _fit(cell: str, column: SheetColumn) -> str:
    """Return "sum" or "mean" if a cell is that of the column, and otherwise an empty text.

    A mean is only "near" if it has so few digits that many a case would have it too.
    """
    for decimal, values in _readings(column):
        own, values = number_or_nan(cell, decimal), values[~np.isnan(values)]
        if len(values) < _FEWEST_ABOVE:
            continue
        step = 10.0 ** -len(re.sub(r"\D", "", cell.partition(decimal)[2]))
        if abs(own - values.mean()) <= step / 2 + _TOLERANCE * values.std():
            return "near" if 2 * step > values.std() else "mean"
        if np.isclose(own, values.sum(), _TOLERANCE):
            return "sum"
    return ""


def _readings(column: SheetColumn) -> Iterator[tuple[str, Floats]]:
    """Yield a column's numbers under each decimal mark, since that is not yet known."""
    for decimal in ".,":
        if (plain := column.numbers(decimal)) and len(plain.words.codes) < len(column) / 2:
            yield decimal, plain.values
        else:
            codes, distinct = column.written
            yield decimal, np.array([number_or_nan(text, decimal) for text in distinct])[codes]
