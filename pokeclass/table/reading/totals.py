"""A spreadsheet often ends in rows of sums or averages, which are no cases."""

import re

import numpy as np
import pandas as pd

from pokeclass.reporting import note
from pokeclass.table.reading.grid import Grid
from pokeclass.table.reading.header_evidence import is_number

_TITLE = re.compile(
    r"(?i)((grand |overall )?total[es]?|sum(a|me?)?|somme|gesamt|ergebnis|average|avg\.?|mean"
    r"|mittelwert|moyenne|promedio|[合总總][计計]|平均值?|합계|평균):?"
)
_MOST_ROWS = 3
# An average is often rounded to three digits.
_TOLERANCE = 0.005


def without_totals(grid: Grid) -> Grid:
    """Average may be a class and Total a name, so the row's numbers have to bear its title out."""
    size = end = len(grid.lines)
    while end > max(size - _MOST_ROWS, 3) and _is_titled(grid.row(end - 1)):
        end -= 1
    for first in range(end, size):
        if all(_sums_up(grid.row(row), grid.cells[:first]) for row in range(first, size)):
            lines = ", ".join(str(abs(line)) for line in grid.lines[first:].tolist())
            note(f"Passed over as sums or averages of the rows above: line {lines}.")
            return grid.take(slice(first))
    return grid


def _is_titled(row: list[str]) -> bool:
    return bool(_TITLE.fullmatch(next(filter(None, row), "")))


def _sums_up(row: list[str], above: np.ndarray) -> bool:
    fits = [_fits(cell, above[:, place]) for place, cell in enumerate(row) if is_number(cell)]
    return 2 * sum(fits) > len(fits)


def _fits(cell: str, column: np.ndarray) -> bool:
    texts = pd.Series([*column, cell], dtype=object).str.strip(" %$€£")
    # A comma may part thousands or be the decimal mark.
    for comma in ("", "."):
        numbers = pd.to_numeric(texts.str.replace(",", comma), errors="coerce")
        own, rest = numbers.iloc[-1], numbers.iloc[:-1]
        if np.isclose(own, [rest.sum(), rest.mean()], _TOLERANCE).any():
            return True
    return False
