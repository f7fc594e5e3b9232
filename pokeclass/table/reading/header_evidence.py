"""A row is a header if its cells are unlike the cells below them.

Each column gives evidence, as a rough log of the odds of a header against a row of data.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise
from math import log
from typing import NamedTuple

import numpy as np

from pokeclass.names import key
from pokeclass.table.numbers import is_gap, is_number, parse_number
from pokeclass.table.reading.clues import Clues
from pokeclass.table.reading.column import PLAIN_NUMBER

# Evidence nearer to zero than this leaves a doubt.
DOUBT = 2.5

_ROWS_COMPARED, _COLUMNS_COMPARED = 200, 40
# Most files have a header, so one is assumed where the cells say nothing.
_PRIOR = 1.0
_STRONG, _CLEAR, _WEAK = 6.0, 4.0, 2.0


class _Column(NamedTuple):
    """A column's first cells are counted by value, without the gaps."""

    position: int
    counts: Counter[str]
    is_numeric: bool


def _is_numeral(cell: str) -> bool:
    return bool(PLAIN_NUMBER["."].fullmatch(cell)) or is_number(cell)


def is_word(cell: str) -> bool:
    return not (_is_numeral(cell) or is_gap(cell))


def number_columns(body: np.ndarray) -> list[int]:
    return [column.position for column in _sample(body) if column.is_numeric]


def header_odds(row: Sequence[str], body: np.ndarray, clues: Clues) -> float:
    """Return the evidence that `row` is the header of `body`. It is above 0 for a header."""
    expected, columns = clues.expected, _sample(body)
    if clues.had_no_header:
        return _odds_of_new_header(row, body, columns)
    if _holds_expected(row, body, expected) or _is_trained(row, body, clues):
        return np.inf
    # A row that holds none of a model's several headers is more likely data.
    prior = -_WEAK if len(expected) > 1 else _PRIOR
    if not len(body):
        return prior - _WEAK * any(map(is_number, row))
    # A row of mostly empty cells names nothing, unless it has groups above numbers.
    is_sparse = 2 * sum(not row[c.position] for c in columns[1:]) >= len(columns) > 1
    names_numbers = any(c.is_numeric and is_word(row[c.position]) for c in columns)
    if is_sparse and not (names_numbers or _names_categories(row, columns)):
        return -_STRONG
    numeric = [c for c in columns if c.is_numeric and is_number(row[c.position])]
    is_scale = _is_scale(row, body, numeric)
    votes = (
        _WEAK if is_scale and column in numeric else _vote(row, column, body) for column in columns
    )
    if _are_numbered(row, body):
        return prior + sum(votes) + _STRONG + _WEAK * len(columns)
    # A column that the user names may hold its own header, as spam does among spam and ham.
    is_named = not clues.trained and len(row) > 1 and bool(expected.intersection(row) - {"last"})
    if is_named and not any(map(is_number, row)):
        return max(prior + sum(votes), _PRIOR)
    # Rare words can outweigh one that comes again below, but without numbers a doubt remains.
    if not names_numbers and any(row[c.position] in c.counts for c in columns if not c.is_numeric):
        return min(prior - _PRIOR + sum(votes), _WEAK)
    return prior + sum(votes)


def _names_categories(row: Sequence[str], columns: Sequence[_Column]) -> bool:
    """Tell whether two or more cells are new words, above columns in which every value recurs."""
    closed = [c for c in columns if row[c.position] and min(c.counts.values()) > 1]
    return sum(is_word(row[c.position]) and row[c.position] not in c.counts for c in closed) > 1


def _odds_of_new_header(row: Sequence[str], body: np.ndarray, columns: Sequence[_Column]) -> float:
    """After a training file with no header, only words above all numbers show that there is one."""
    # A header of 1, 2, 3 leaves the same names as none does.
    places = [str(place + 1) for place in range(len(row))]
    if list(row) == places and len(row) > 2 and _is_scale(row, body, columns):
        return _STRONG
    cells = [row[c.position] for c in columns if c.is_numeric and row[c.position]]
    is_new = not any(row[c.position] and _recurs(row, c.position, body) for c in columns)
    is_named = all(map(is_word, cells)) and 0 < len(cells) == len(set(cells))
    return _STRONG if is_named and is_new else -_STRONG


def _is_trained(row: Sequence[str], body: np.ndarray, clues: Clues) -> bool:
    """Headers of numbers count too, but not words that the rows below hold as values."""
    words = [position for position, cell in enumerate(row) if is_word(cell)]
    are_values = bool(words) and all(_recurs(row, position, body) for position in words)
    return clues.is_trained_header(row) and not (are_values and len(set(row)) < 3)


def _are_numbered(row: Sequence[str], body: np.ndarray) -> bool:
    """Tell whether a row counts its columns, as Q1, Q2, Q3 does, and the next row does not."""

    def counts(cells: Sequence[str]) -> bool:
        found = [match for cell in cells if (match := re.fullmatch(r"(\D+)(\d{1,6})", cell))]
        steps = [a[1] == b[1] and int(b[2]) == int(a[2]) + 1 for a, b in pairwise(found)]
        return sum(steps) > max(1, len(steps) / 2)

    return counts(row) and not any(map(counts, body[:3].tolist()))


def _sample(body: np.ndarray) -> list[_Column]:
    """Take a few hundred rows, and of a wide table some columns from the first to the last."""
    width, columns = body.shape[1], []
    positions = np.linspace(0, width - 1, min(width, _COLUMNS_COMPARED)).round().astype(int)
    for position in positions.tolist():
        written = Counter(body[:_ROWS_COMPARED, position].tolist())
        numerals = set(filter(_is_numeral, written))
        counts = Counter({c: n for c, n in written.items() if c in numerals or not is_gap(c)})
        numbers = sum(map(written.__getitem__, numerals))
        if counts:
            columns.append(_Column(position, counts, numbers > 0.7 * counts.total()))
    return columns


def _holds_expected(row: Sequence[str], body: np.ndarray, expected: Collection[str]) -> bool:
    names = set(map(_spelling, expected)) - {"last"}
    found = [position for position, cell in enumerate(row) if _spelling(cell) in names]
    words = (position for position in found if not is_number(row[position]))
    if any(not (body[:, position] == row[position]).any() for position in words):
        return True
    # A number may be a place or a value by chance, so most of the row has to match.
    are_places = names <= {str(place + 1) for place in range(len(row) + 1)}
    return not are_places and len({row[position] for position in found}) > max(1, 0.7 * len(row))


def _spelling(header: str) -> str:
    return header if is_number(header) else key(header)


def _vote(row: Sequence[str], column: _Column, body: np.ndarray) -> float:
    cell, counts = row[column.position], column.counts
    if cell and is_gap(cell):
        return -_CLEAR * _recurs(row, column.position, body)
    if not cell:
        # pandas and R leave the header of the rows' names empty.
        is_index = column.position == 0 and len(counts) == len(body[:_ROWS_COMPARED])
        return _CLEAR if is_index else 0.0
    if column.is_numeric and is_number(cell):
        return _WEAK if row.count(cell) == 1 and _is_far(cell, column) else -_WEAK
    if cell in counts or _recurs(row, column.position, body):
        return -_STRONG
    if column.is_numeric:
        words = sum(uses for value, uses in counts.items() if not _is_numeral(value))
        return log(counts.total() / words) if words else _STRONG
    shapes = Counter[str]()
    for value, uses in counts.items():
        shapes[_shape(value)] += uses
    if _shape(cell) not in shapes:
        return _surprise(counts) + _surprise(shapes)
    # Codes and dates are all different, but share a shape that a header does not have.
    is_coded = "9" in _shape(cell) and 2 * len(shapes) <= counts.total()
    return _surprise(counts) - _WEAK * (is_coded and len(cell) in set(map(len, counts)))


def _recurs(row: Sequence[str], position: int, body: np.ndarray) -> bool:
    return bool((body[:, position] == row[position]).any())


def _surprise(counts: Counter[str]) -> float:
    """Return how unlikely a new value is, by the share of the values that were seen only once."""
    return -log((sum(uses == 1 for uses in counts.values()) + 1) / (counts.total() + 1))


def _shape(cell: str) -> str:
    """The shape of 2024-01-31 is 9-9-9, and that of Iris-setosa is a-a."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", cell))


def number_or_nan(cell: str, decimal: str = ".") -> float:
    with suppress(ValueError):
        return parse_number(cell, decimal)
    return np.nan


def _values(column: _Column) -> list[float]:
    return [value for value in map(number_or_nan, column.counts) if not np.isnan(value)]


def _is_far(cell: str, column: _Column) -> bool:
    """Tell whether a number lies several times the column's range away from the column."""
    values = _values(column)
    if len(values) < 2 or column.counts.total() < 10:
        return False
    low, high = min(values), max(values)
    return abs(number_or_nan(cell) - (low + high) / 2) > 3 * (high - low)


def _is_scale(row: Sequence[str], body: np.ndarray, numeric: Sequence[_Column]) -> bool:
    """Tell whether a row's numbers name columns, as 0, 1, 2 or years or wavelengths do."""
    positions = [position for position, cell in enumerate(row) if is_number(cell)]
    steps = _steps([row[position] for position in positions])
    if not steps or not (min(steps) > 0 or max(steps) < 0):
        return False
    is_even = np.allclose(steps, steps[0])
    # Rows of data may climb too, as running totals do, so the next rows have to differ.
    below = [_steps(cells) for cells in body[:10, positions].tolist()]
    alike = (
        (np.sign(own) == np.sign(steps)).all() and (np.allclose(own, own[0]) or not is_even)
        for own in below
    )
    if 2 * sum(map(bool, alike)) >= len(below):
        return False
    if len(steps) >= (4 if is_even else 7):
        return True
    # A short scale could be data by chance, so it has to look foreign in its columns.
    is_counted = is_even and steps[0] == 1 and (len(steps) > 1 or row[positions[0]] == "0")
    return is_counted and any(_is_foreign(row[column.position], column) for column in numeric)


def _steps(cells: Sequence[str]) -> list[float]:
    return [after - before for before, after in pairwise(map(number_or_nan, cells))]


def _is_foreign(cell: str, column: _Column) -> bool:
    """Tell whether a whole number is outside a column's range, or among cells with fractions."""
    values = _values(column)
    has_fractions = 2 * sum(not c.lstrip("-").isdigit() for c in column.counts) > len(column.counts)
    is_outside = bool(values) and not min(values) <= number_or_nan(cell) <= max(values)
    return cell.isdigit() and cell not in column.counts and (has_fractions or is_outside)
