"""A table's separator is the one that shows known headers, or else cuts lines into equal rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from pokeclass.table.numbers import is_number
from pokeclass.table.reading.asides import COMMENT_MARKS
from pokeclass.table.reading.clues import Clues
from pokeclass.table.reading.delimited import (
    NO_SEPARATOR,
    SEPARATOR_LINE,
    SEPARATORS,
    SPACES,
    Dialect,
    read_grid,
)
from pokeclass.table.reading.grid import ROWS_SEARCHED
from pokeclass.table.reading.text import Text

_MOST_LINES, _FEWEST_LINES, _MOST_CHARACTERS = 500, 60, 50_000
_LONG_LINE, _FEWEST_LONG_LINES = 5000, 10
# A quote opens a cell only at the cell's start, unlike the mark for inches.
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"\\]++|\\.|"")*+"')
_NO_DECIMAL_COMMA = re.compile(r",(?:(?<!\d,)|(?!\d)|\d+,)")
_SET_OFF_LINE = re.compile(rb"[^\n]++\n\r?\n")
# A row of one column may start with its number, as R writes it, or end in a separator.
_SECOND_CELL = re.compile(r'"\d+"[ ,;\t]|\d+\t|.*[,;\t]$')
_ALIGNED_NUMBERS = re.compile(r"\d {2,}-?\.?\d")


class _Cut(NamedTuple):
    """A dialect cuts lines into these rows, and this share of them has the usual width."""

    dialect: Dialect
    rows: list[list[str]]
    width: int
    share: float

    def known(self, clues: Clues) -> int:
        """Count the known headers in the best of the first rows."""
        if not (clues.synonyms or clues.expected):
            return 0
        return max((clues.likeness(row)[0] for row in self.rows[:ROWS_SEARCHED]), default=0)


def has_known_header(text: Text, clues: Clues) -> bool:
    lines = _first_lines(text.open())[:ROWS_SEARCHED]
    return any(_cut(lines, Dialect(mark)).known(clues) > 1 for mark in SEPARATORS)


def find_dialect(text: Text, clues: Clues) -> Dialect:
    if hint := SEPARATOR_LINE.match(text.content):
        return Dialect(hint[1].decode())
    lines = _sample(text)
    # Above a few rows and no header, a title would weigh too much.
    if clues.had_no_header and len(lines) > 1 and _SET_OFF_LINE.match(text.content):
        lines = lines[1:]
    sample = "".join(lines)
    unquoted = _QUOTED.sub("", sample) if '"' in sample else sample
    # R writes a quote within a cell as \", where spreadsheets double it.
    has_escapes = bool(re.search(r'\\"[^\s,;|"]', sample))
    dialects = [Dialect(mark, '"', has_escapes) for mark in SEPARATORS if mark in unquoted]
    # Weka quotes with apostrophes. Of equal cuts the first wins, so they count only if they help.
    if "'" in unquoted and re.search(r"(?m)(^|,)'.*,.*'(,|$)", unquoted):
        dialects.append(Dialect(",", "'", True))
    cuts = [cut for dialect in dialects if (cut := _cut(lines, dialect)).width > 1]
    has_decimal_commas = not _NO_DECIMAL_COMMA.search(unquoted)
    if len(cuts) > 1:
        cuts.sort(key=lambda cut: _rank(cut, clues, has_decimal_commas), reverse=True)
    best = next(iter(cuts), None)
    if _is_one_column(lines, best, clues):
        return Dialect(NO_SEPARATOR)
    if " " in sample or "\t" in sample:
        spaced = _cut(lines, Dialect(SPACES, '"', has_escapes))
        if (best is None or _beats(spaced, best, clues, has_decimal_commas)) and _is_table(
            spaced, clues
        ):
            return spaced.dialect
    if best is not None:
        return best.dialect
    # A header with a separator shows columns that the rows leave out.
    marks = (dialect for dialect in dialects if dialect.separator in lines[0])
    return next(marks, Dialect(NO_SEPARATOR))


def _sample(text: Text) -> list[str]:
    """Return the first lines that are neither blank nor, unless all rows start so, comments."""
    lines = _first_lines(line for line in text.open() if not _is_comment(line))
    every = lines if len(lines) > 1 else _first_lines(text.open())
    # One line that follows all the comments is a row, and one that leads them is a header.
    return lines if lines == every[-1:] else every


def _is_comment(line: str) -> bool:
    return line.startswith(COMMENT_MARKS) and line[1:2] not in SEPARATORS


def _first_lines(lines: Iterable[str]) -> list[str]:
    taken, size = list[str](), 0
    for line in islice(filter(str.strip, lines), _MOST_LINES):
        taken.append(line)
        size += len(line)
        # Titles are short, so a few very long lines are enough.
        is_enough = len(taken) >= (_FEWEST_LINES if len(line) < _LONG_LINE else _FEWEST_LONG_LINES)
        if size > _MOST_CHARACTERS and is_enough:
            break
    return taken


def _cut(lines: Sequence[str], dialect: Dialect) -> _Cut:
    records = read_grid("".join(lines).encode(), dialect, "The file").records
    rows = list(map(records.row, range(len(records.widths))))
    widths = Counter(map(len, rows))
    # In a file of a few rows, the lines of a title may outnumber the table's.
    if len(rows) > 1 and len(rows[-1]) == len(rows[-2]) > 1 and len(rows) < _FEWEST_LINES:
        widths.pop(1, None)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return _Cut(dialect, rows, width, widths[width] / max(len(rows), 1))


def _rank(cut: _Cut, clues: Clues, has_decimal_commas: bool) -> tuple[float, ...]:
    """Among equally even cuts, tabs are the surest, and commas within numbers the least sure."""
    separator = cut.dialect.separator
    width = 0 if separator == "," and has_decimal_commas else cut.width
    fits = cut.width in clues.widths
    return (
        cut.known(clues),
        cut.share,
        fits,
        separator == "\t",
        separator != "|",
        any(map(is_number, cut.rows[-1])),
        width,
        separator != ",",
    )


def _is_one_column(lines: Sequence[str], best: _Cut | None, clues: Clues) -> bool:
    """A model of one column is asked about lines of text, which may hold any mark."""
    if not lines:
        return False
    is_headed = clues.knows(lines[0].strip().strip('"'))
    if is_headed and 1 in clues.widths:
        return not all(map(_SECOND_CELL.match, lines[1:]))
    if best and best.known(clues):
        return False
    # Bars also join the items of a list.
    if is_headed and best and best.dialect.separator == "|":
        return True
    if 1 not in clues.widths:
        return False
    is_cut = best and best.width in clues.widths and best.share > 0.8
    return clues.had_no_header and not is_cut and not any(map(is_number, lines[0].split()[:1]))


def _is_table(spaced: _Cut, clues: Clues) -> bool:
    """Tell columns that are parted by spaces from one column of phrases, such as `class 1`."""
    rows = [row for row in spaced.rows if len(row) == spaced.width]
    if spaced.width < 2 or " ".join(top := spaced.rows[0]) in clues.expected - {top[0]}:
        return False
    known = spaced.known(clues)
    if known > 2 or (known and clues.is_trained_header(top)):
        return True
    if spaced.share > 0.5 and any(is_number(row[0]) for row in rows) and len(rows[-1]) > 2:
        return True
    # One line may be a title, and another a header that has no name for the rows' names.
    is_even = len(spaced.rows) - len(rows) <= max(0.2 * len(spaced.rows), min(2, len(rows) - 1))
    if not is_even or spaced.width > 2 or spaced.width in clues.widths:
        return is_even
    if len(spaced.rows[0]) == 2 and known:
        return True
    firsts, seconds = ({row[position] for row in rows[1:] or rows} for position in (0, 1))
    is_quoted = any(" " in cell for cell in firsts | seconds)
    if is_quoted or (len(spaced.rows[0]) == 2 and all(map(is_number, firsts))):
        return True
    has_digits = any(map(str.isdigit, "".join(firsts | seconds)))
    return has_digits and 2 * len(firsts) > min(len(seconds), len(rows) - 1)


def _beats(spaced: _Cut, marked: _Cut, clues: Clues, has_decimal_commas: bool) -> bool:
    """Tell whether spaces part the cells even though most lines hold another separator."""
    if spaced.share < marked.share or (marked.share == 1 and marked.width in clues.widths):
        return False
    separator = marked.dialect.separator
    if separator == "\t":
        # Old files align their columns with both, or double a tab now and then.
        is_aligned = any(_ALIGNED_NUMBERS.search(cell) for cell in marked.rows[-1])
        is_doubled = any(len(row) > marked.width and "" in row for row in marked.rows)
        return is_aligned or (is_doubled and spaced.share > marked.share)
    with_comma = (cell for row in spaced.rows for cell in row if "," in cell)
    return separator == "," and has_decimal_commas and all(map(is_number, with_comma))
