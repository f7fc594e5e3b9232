"""The separator of a table of anything is the one that cuts its lines into equal rows."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from pokeclass.table.reading.delimited import (
    NO_SEPARATOR,
    SEPARATORS,
    SPACES,
    Dialect,
    declared_separator,
    long_cells,
)
from pokeclass.table.reading.header_evidence import is_number
from pokeclass.table.reading.text import Text

COMMENT_MARKS = ("#", "%", "//")

_MOST_LINES, _FEWEST_LINES, _MOST_CHARACTERS = 500, 60, 50_000
# A quote opens a cell only at the cell's start, unlike the mark for inches.
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"\\]|\\.|"")*"')
_NO_DECIMAL_COMMA = re.compile(r"(?<!\d),|,(?!\d)|,\d+,")
_SPACED_NUMBERS = re.compile(r"\d {2,}-?\.?\d|\d -?\d*\.\d+ -?\d*\.\d")


class _Cut(NamedTuple):
    """A dialect cuts lines into these rows, and this share of them has the usual width."""

    dialect: Dialect
    rows: list[list[str]]
    width: int
    share: float


@long_cells()
def find_dialect(text: Text, expected: Collection[str]) -> Dialect:
    if separator := declared_separator(text):
        return Dialect(separator)
    lines = _sample(text)
    unquoted = _QUOTED.sub("", "".join(lines))
    # R writes a quote within a cell as \", where spreadsheets double it.
    escape = "\\" if re.search(r'\\"[^\s,;|"]', "".join(lines)) else None
    dialects = [Dialect(mark, '"', escape) for mark in SEPARATORS if mark in unquoted]
    # Weka quotes with apostrophes. Of equal cuts the first wins, so they count only if they help.
    dialects += [Dialect(",", "'", "\\")] if re.search(r"(?m)(^|,)'.*,.*'(,|$)", unquoted) else []
    cuts = [cut for dialect in dialects if (cut := _cut(lines, dialect)).width > 1]
    has_decimal_commas = not _NO_DECIMAL_COMMA.search(unquoted)
    best = max(cuts, key=lambda cut: _rank(cut, expected, has_decimal_commas), default=None)
    spaced = _cut(lines, Dialect(SPACES, '"', escape))
    if _is_table(spaced, expected) and (best is None or _beats(spaced, best, has_decimal_commas)):
        return spaced.dialect
    if best is not None:
        return best.dialect
    # A header with a separator shows columns that the rows leave out.
    marks = (dialect for dialect in dialects if dialect.separator in lines[0])
    return next(marks, Dialect(NO_SEPARATOR))


def _sample(text: Text) -> list[str]:
    """Return the first lines that are neither blank nor, unless all rows start so, comments."""
    lines = _first_lines(line for line in text.open() if not line.startswith(COMMENT_MARKS))
    return lines if len(lines) > 1 else _first_lines(text.open())


def _first_lines(lines: Iterable[str]) -> list[str]:
    taken, size = list[str](), 0
    for line in islice(filter(str.strip, lines), _MOST_LINES):
        taken.append(line)
        if (size := size + len(line)) > _MOST_CHARACTERS and len(taken) >= _FEWEST_LINES:
            break
    return taken


def _cut(lines: Sequence[str], dialect: Dialect) -> _Cut:
    rows = list(dialect.rows(lines))
    widths = Counter(map(len, rows))
    # In a file of a few rows, the lines of a title may outnumber the table's.
    if len(rows) > 1 and len(rows[-1]) == len(rows[-2]) > 1 and len(rows) < _FEWEST_LINES:
        widths.pop(1, None)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return _Cut(dialect, rows, width, widths[width] / max(len(rows), 1))


def _names_expected(cut: _Cut, expected: Collection[str]) -> bool:
    names = {name for name in expected if not name.isdigit()}
    return any(names.intersection(map(str.strip, row)) for row in cut.rows[:_FEWEST_LINES])


def _rank(cut: _Cut, expected: Collection[str], has_decimal_commas: bool) -> tuple[float, ...]:
    """Among equally even cuts, tabs are the surest, and commas within numbers the least sure."""
    separator = cut.dialect.separator
    width = 0 if separator == "," and has_decimal_commas else cut.width
    return _names_expected(cut, expected), cut.share, separator == "\t", separator != "|", width


def _is_table(spaced: _Cut, expected: Collection[str]) -> bool:
    """Tell columns that are parted by spaces from one column of phrases, such as `class 1`."""
    rows = [row for row in spaced.rows if len(row) == spaced.width]
    if spaced.width < 2 or " ".join(spaced.rows[0]) in expected:
        return False
    if spaced.share > 0.5 and any(is_number(row[0]) for row in rows) and len(rows[-1]) > 2:
        return True
    # One line may be a title, and another a header that has no name for the rows' names.
    is_even = len(spaced.rows) - len(rows) <= max(0.2 * len(spaced.rows), min(2, len(rows) - 1))
    if not is_even or spaced.width > 2:
        return is_even
    if len(spaced.rows[0]) == 2 and _names_expected(spaced, expected):
        return True
    firsts, seconds = ({row[position] for row in rows[1:] or rows} for position in (0, 1))
    is_quoted = any(" " in cell for cell in firsts | seconds)
    if is_quoted or (len(spaced.rows[0]) == 2 and all(map(is_number, firsts))):
        return True
    has_digits = any(map(str.isdigit, "".join(firsts | seconds)))
    return has_digits and 2 * len(firsts) > min(len(seconds), len(rows) - 1)


def _beats(spaced: _Cut, marked: _Cut, has_decimal_commas: bool) -> bool:
    """Tell whether spaces part the cells even though most lines hold another separator."""
    separator = marked.dialect.separator
    if separator == "\t":
        # Old files align their columns with both, or double a tab now and then.
        is_mixed = any(_SPACED_NUMBERS.search(cell) for cell in marked.rows[-1])
        is_doubled = any(len(row) > marked.width and "" in row for row in marked.rows)
        return is_mixed or (is_doubled and spaced.share > marked.share)
    with_comma = [cell for row in spaced.rows for cell in row if "," in cell]
    return separator == "," and has_decimal_commas and all(map(is_number, with_comma))
