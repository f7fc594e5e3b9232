"""Lines that are no rows of a table: rules, comments, remarks and repeats of the header.

Dropping a row of data would be a silent loss, so each of these needs proof.
"""

import re
from collections.abc import Sequence

import numpy as np

from pokeclass.core.arrays import Mask
from pokeclass.messages import some
from pokeclass.reporting import note
from pokeclass.table.numbers import is_number
from pokeclass.table.reading.grid import ROWS_SEARCHED, Grid
from pokeclass.table.reading.header_evidence import is_word, number_columns

COMMENT_MARKS = ("#", "%", "//")

_SPACED_MARK = re.compile(r"(?:#+|%+|//+)(?:\s|$)")
# Remarks often start as `Source: a survey` or `(12 rows)` do.
_REMARK = re.compile(r"[^\W\d]+: \S|\(\d+ \w+\)$")
# Markdown and database shells draw rules and fences. A lone - or + is data.
_RULE = re.compile(r"[-=+|: ]*[-=]{3}[-=+|: ]*|:-+:?|-+:|```\w*|")
_RULE_ENDINGS = "-=+|:`"
# DOS ends a file with Ctrl-Z.
_END_OF_FILE = "\x1a"


def line_names(lines: np.ndarray) -> str:
    return some([str(abs(line)) for line in lines.tolist()])


def empty_rows(grid: Grid) -> Mask:
    endings = [_END_OF_FILE] * grid.records.width
    return grid.rows_where(lambda row: not "".join(row).strip(_END_OF_FILE), endings)


def without_rules(grid: Grid) -> Grid:
    """Drop drawn lines. Among the rows of a CSV file, a full row of --- holds gaps or grades."""
    endings = [_RULE_ENDINGS] * grid.records.width
    is_rule = grid.rows_where(lambda row: all(map(_RULE.fullmatch, row)), endings)
    if is_rule.any() and not is_rule.all() and grid.records.separator not in "| ":
        usual = np.median(grid.widths[~is_rule])
        is_by_header = np.cumsum(~is_rule) <= 1
        is_rule &= (grid.widths != usual) | is_by_header & (usual > 1) | _lacks_second(grid, usual)
    # Under a header that starts with a bar, even single dashes are a rule.
    if len(grid) > 1 and grid.records.separator == "|" and not grid.row(0)[0] + grid.row(1)[0]:
        is_rule[1] |= set(grid.row(1)) <= {"", "-", "--"}
    return grid.without(is_rule)


def _lacks_second(grid: Grid, usual: float) -> Mask:
    """A spreadsheet pads a line of one cell with separators."""
    return ~grid.is_filled(1) & (usual > 1)


def marked_rows(grid: Grid) -> tuple[Mask, Mask, int]:
    """Tell which rows start like a comment, and which are one for lack of a row's shape.

    Also return the usual number of cells. With no space after it, a mark may start a value such
    as #ff0000, which is a comment only above the table.
    """
    starts = np.isin(grid.records.first_bytes(0, grid.rows), list(b"#%/"))
    is_marked, is_spaced, is_lone = np.zeros((3, len(grid)), bool)
    if not starts.any():
        return is_marked, is_spaced, 0
    codes, cells = grid.records.texts(0, grid.rows[starts])
    is_marked[starts] = np.array([cell.startswith(COMMENT_MARKS) for cell in cells])[codes]
    is_spaced[starts] = np.array([bool(_SPACED_MARK.match(cell)) for cell in cells])[codes]
    if is_spaced.all():
        return is_lone, is_lone, 0
    plain = grid.take(~is_marked if (~is_marked).sum() > 1 else ~is_spaced)
    # Titles and remarks are short, so a tie goes to the longer rows.
    usual = int(np.sort(plain.widths)[len(plain) // 2])
    # A spreadsheet pads a comment with separators, but rows too may fill only their first cell.
    are_filled = np.mean(plain.is_filled(1) | plain.is_filled(usual - 1)) > 0.5
    is_lone[is_marked] = are_filled and not _starts_with_prose(plain)
    marked = grid.take(is_marked)
    for column in range(1, int(marked.widths.max(initial=0))):
        is_lone[is_marked] &= ~marked.is_filled(column)
    is_misshapen = (~np.isin(grid.widths, [usual, plain.widths.max()]) | is_lone) & (usual > 1)
    return is_spaced | (is_marked & is_misshapen), is_spaced & is_misshapen, usual


def _starts_with_prose(grid: Grid) -> bool:
    """If the first column holds sentences, a line of text may as well be a row with no label."""
    return bool(np.median([len(text.split()) for text in grid.sample[:, 0]]) > 2)


def without_remarks(grid: Grid, width: int) -> Grid:
    """Drop the text that follows the table, such as its source."""
    first = len(grid)
    while first > max(len(grid) - ROWS_SEARCHED, 0) and _may_be_remark(grid, first - 1):
        first -= 1
    if width < 2 or first in (0, len(grid)):
        return grid
    cell, rows = grid.row(first)[0], grid.take(slice(first))
    is_worded = _REMARK.match(cell) and not (":" in cell and _starts_with_prose(rows))
    if not (grid.is_set_off(first) or (grid.widths[first] == 1 and is_worded)):
        return grid
    # A row with only its first cell has its separators, and a value like those above it.
    above = rows.sample
    is_phrase = len(cell.split()) > max(len(text.split()) for text in above[-20:, 0])
    is_unlike = grid.widths[first] == 1 or 0 in number_columns(above) or is_phrase or ":" in cell
    if not (is_word(cell) and is_unlike):
        return grid
    note(f"Passed over as a remark under the table: line {line_names(grid.lines[first:])}.")
    return rows


def _may_be_remark(grid: Grid, position: int) -> bool:
    """A remark is one cell, or a sentence whose commas have spaces where the table's have none."""
    cells, line = grid.row(position), grid.records.line(grid.rows[position])
    if grid.records.separator == "," and _REMARK.match(cells[0]):
        is_prose = line.count(b", ") == line.count(b",")
        if is_prose and grid.records.line(grid.rows[len(grid) // 2]).count(b", ") == 0:
            return True
    return not any(cells[1:])


def without_repeats(body: Grid, headers: Sequence[str]) -> Grid:
    """Drop the rows that repeat the header, as files do that were joined end to end.

    The proof is a word of the header that no other row has in its column.
    """
    is_repeat = body.rows_where(list(headers).__eq__, [header[-1:] for header in headers])
    if not is_repeat.any():
        return body
    others = body.without(is_repeat)
    is_own = (
        header and not is_number(header) and header not in column
        for header, column in zip(headers, others.sample.T, strict=True)
    )
    return others if any(is_own) else body
