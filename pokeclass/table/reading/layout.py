"""The header and the rows of a table are found in its grid."""

import numpy as np

from pokeclass.core.arrays import Mask
from pokeclass.messages import PokeclassError, count
from pokeclass.reporting import note
from pokeclass.table.numbers import is_number
from pokeclass.table.reading.asides import (
    empty_rows,
    line_names,
    marked_rows,
    without_remarks,
    without_repeats,
    without_rules,
)
from pokeclass.table.reading.body import first_long_row, to_sheet
from pokeclass.table.reading.clues import Clues
from pokeclass.table.reading.declarations import find_declarations
from pokeclass.table.reading.grid import Grid
from pokeclass.table.reading.header_evidence import DOUBT, header_odds, is_word
from pokeclass.table.reading.header_rows import has_row_names, merged_header, stacked_header
from pokeclass.table.reading.sheet import Sheet
from pokeclass.table.reading.titles import odds_of, proven_header, table_start, usual_extent
from pokeclass.table.reading.totals import without_totals


def find_table(whole: Grid, clues: Clues, path: str) -> Sheet:
    is_empty = empty_rows(whole)
    filled = without_rules(whole.without(is_empty))
    if not len(filled):
        raise PokeclassError(f"{path} is empty. Give a file with a row for each case.")
    grid, headers = _from_header(filled, clues, path)
    sheet, last_above = _table(grid, headers, clues, path)
    if not sheet.is_headed:
        last_above = np.abs(filled.lines[np.abs(filled.lines) < abs(grid.lines[0])]).max(initial=0)
    separator = whole.records.separator if whole.is_text else ""
    blank_lines = _blank_lines(whole, is_empty, last_above, sheet)
    return sheet._replace(separator=separator, blank_lines=blank_lines)


def _from_header(grid: Grid, clues: Clues, path: str) -> tuple[Grid, list[str] | None]:
    """Drop what stands around the table. Also return its first row if that is surely the header."""
    headers = None
    if (start := proven_header(grid, clues)) is None:
        grid, headers = _past_comments(grid, clues)
        start = 0 if headers else proven_header(grid, clues)
    if start is not None and headers is None:
        start, headers = stacked_header(grid, start, clues)
        # NumPy writes the header as a comment.
        if clues.knows(bare := headers[0].removeprefix("# ")) and not clues.knows(headers[0]):
            headers[0] = bare
    grid = grid.after(start or 0)
    grid = grid.without(np.append(False, marked_rows(grid)[1][1:]))
    width = usual_extent(grid)
    grid = without_remarks(grid, width)
    if start is None and (start := table_start(grid, width, clues)):
        titles, grid = grid.lines[:start], grid.after(start)
        if odds_of(grid, 0, clues) <= 0 and not has_row_names(grid, 0, width):
            note(f"In {path}, passed over as a title: line {line_names(titles)}.")
    return grid, headers


def _past_comments(grid: Grid, clues: Clues) -> tuple[Grid, list[str] | None]:
    """Drop the comments above the table. NumPy writes the header as the last of them."""
    is_marked, is_comment, width = marked_rows(grid)
    if not (first := int(is_marked.argmin())):
        return grid, None
    if odds_of(grid, first, clues) >= DOUBT:
        return grid.after(first), None
    cells = grid.row(first - 1)[: grid.widths[first - 1]]
    if cells[0] == "#" and len(cells) == width + 1:
        cells = cells[1:]
    # A header such as "% fat" only looks like a comment.
    elif cells[0] not in clues.expected and not cells[0].startswith("# of "):
        cells[0] = cells[0].removeprefix("# ")
    if 1 < len(cells) == width <= 2 * sum(map(bool, cells)) and any(cells[1:]):
        cells += [""] * (grid.records.width - width)
        needed = 0 if any(map(is_word, cells)) else 2 * DOUBT
        if cells[0] == "#" or header_odds(cells, grid.after(first).sample, clues) > needed:
            return grid.after(first - 1), cells
    # With no header to part them from the rows, lines such as "# 1 hit,5,yes" are rows too.
    while first and width > 1 and not is_comment[first - 1] and grid.widths[first - 1] == width:
        if odds_of(grid, first - 1, clues) > 0 or not any(grid.row(first - 1)[1:]):
            break
        first -= 1
    return grid.after(first), None


def _table(grid: Grid, headers: list[str] | None, clues: Clues, path: str) -> tuple[Sheet, int]:
    """Return the sheet of a grid that starts with the table, and the last line of its header."""
    width, first = usual_extent(grid), headers or grid.headers(0)
    if declared := find_declarations(first, grid):
        body = grid.after(1 + declared.rows)
        sheet = declared.applied_to(to_sheet(declared.headers, body, path))
        # A row of roles may be empty.
        return sheet, abs(grid.lines[declared.rows]) + (declared.rows == 1)
    if has_row_names(grid, 0, width):
        sheet = to_sheet(["", *first[:-1]], grid.after(1), path)
        if len(sheet.columns[0].written.distinct) < len(sheet.lines):
            note(
                f"In {path}, the header is one cell short, so column 1 is taken to have none, as "
                "R writes it. If another column lacks its header, add that."
            )
        return sheet, abs(grid.lines[0])
    if not (headers or _is_header(grid, width, clues, path)):
        return _headless_sheet(without_totals(grid), width, clues, path), 0
    depth, merged = merged_header(grid, first, clues)
    body = without_totals(without_repeats(grid.after(depth), merged))
    return to_sheet(merged, body, path), abs(grid.lines[depth - 1])


def _is_header(grid: Grid, width: int, clues: Clues, path: str) -> bool:
    """Judge the first row, with a note if it is a close call."""
    odds, line = odds_of(grid, 0, clues), f"In {path}, line {abs(grid.lines[0])} is read as"
    if clues.had_no_header:
        if odds <= 0 and odds_of(grid, 0, Clues()) > 2 * DOUBT:
            note(f"{line} a row, since the training file had no header. If it is one, remove it.")
    elif 0 < odds < DOUBT and (width > 1 or is_number(grid.row(0)[0])):
        note(f"{line} the header. If it is not, add a header above it.")
    # One column of numbers holds labels, whose count is checked against the rows that they label.
    elif -DOUBT < odds <= 0 and width > 1:
        note(f"{line} a row of data. If it is not, give the columns other names.")
    return odds > 0


def _headless_sheet(body: Grid, width: int, clues: Clues, path: str) -> Sheet:
    """Name the columns by their places, from 1."""
    usual = int(np.median(body.widths))
    if (long := first_long_row(body, usual)) is not None:
        raise PokeclassError(
            f"{path}, line {body.lines[long]}: the row has more than the "
            f"{count(usual, 'cell')} of most rows. Quote a cell that holds the separator."
        )
    # A last column that is always empty comes from a trailing separator, unless a model has it.
    while usual > width and str(usual) not in clues.expected and usual not in clues.widths:
        if body.is_filled(usual - 1).any():
            break
        usual -= 1
    headers = [str(place + 1) if place < usual else "" for place in range(body.records.width)]
    return to_sheet(headers, body, path)._replace(is_headed=False)


def _blank_lines(whole: Grid, is_empty: Mask, last_above: int, sheet: Sheet) -> tuple[int, ...]:
    """Return the lines of bare separators, but not those that set off a header or a footer."""
    if not is_empty.any():
        return ()
    empty, lines = whole.take(is_empty), np.abs(whole.lines[is_empty])
    # In a table of one column, an empty cell is written "".
    is_bare = (empty.widths > 1) | empty.records.is_quoted(empty.rows)
    last_row = abs(sheet.lines[-1]) if len(sheet.lines) else last_above
    has_footer = abs(whole.lines[~is_empty][-1]) > last_row
    is_inside = (lines > last_above) & ((lines < last_row) | (not has_footer))
    return tuple(empty.lines[is_bare & is_inside].tolist())
