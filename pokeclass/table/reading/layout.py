"""The header and the rows of a table of anything are found in its grid."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from pokeclass.messages import PokeclassError, count, some
from pokeclass.reporting import note
from pokeclass.table.reading.declarations import Declarations, find_declarations
from pokeclass.table.reading.dialects import COMMENT_MARKS
from pokeclass.table.reading.grid import (
    ROWS_SEARCHED,
    Grid,
    is_empty,
    numbered_headers,
    rows_where,
    to_sheet,
    without_repeats,
    without_rules,
)
from pokeclass.table.reading.header_evidence import header_odds, is_number, is_word, number_columns
from pokeclass.table.reading.sheet import Sheet
from pokeclass.table.reading.totals import without_totals

_ROWS_MEASURED = 200
_MOST_TITLES, _MOST_HEADER_ROWS = 10, 4
# Evidence nearer to zero than this leaves a doubt about the first row.
_DOUBT = 2.5
_SPACED_MARK = re.compile(r"(?:#+|%+|//+)(?:\s|$)")


def find_table(grid: Grid, expected: Collection[str], path: str) -> Sheet:
    grid = _without_comments(without_rules(grid), expected)
    if not len(grid.lines):
        raise PokeclassError(f"{path} is empty. Give a file with a row for each case.")
    width = _usual_extent(grid)
    grid = without_totals(_without_footer(grid, width))
    grid = _without_markdown_rule(grid.take(slice(_table_start(grid, width, expected), None)))
    headers, body = numbered_headers(grid, 0), grid.take(slice(1, None))
    if declared := find_declarations(headers, [body.row(n) for n in range(len(body.lines[:9]))]):
        return _declared_sheet(declared, body, path)
    if _has_row_names(grid, 0, width):
        return to_sheet(["", *headers[:-1]], body, path)
    odds = _odds(grid, 0, expected)
    if 0 < odds < _DOUBT and any(map(is_number, headers)):
        _note_doubt(grid, path, "the header", "add a header above it")
    # One column of numbers holds labels, whose count is checked against the rows that they label.
    if -_DOUBT < odds <= 0 and width > 1:
        _note_doubt(grid, path, "a row of data", "give the columns other names")
    if odds > 0:
        return _headed_sheet(grid, expected, path)
    return _headless_sheet(grid, width, expected, path)


def _without_comments(grid: Grid, expected: Collection[str]) -> Grid:
    """Drop the comments above the table, and those among its rows that are not shaped like one."""
    is_marked = rows_where(grid.cells[:, :1], lambda _, cell: cell.startswith(COMMENT_MARKS))
    if not is_marked.any():
        return grid
    # With no space after it, the mark may start a value such as #ff0000.
    is_spaced = rows_where(grid.cells[:, :1], lambda _, cell: _SPACED_MARK.match(cell))
    if is_spaced.all():
        return grid
    unmarked = ~is_marked if (~is_marked).sum() > 1 else ~is_spaced
    usual = int(np.median(grid.widths[unmarked]))
    is_misshapen = (grid.widths != usual) | (is_empty(grid.cells[:, 1:]) & (usual > 1))
    first = int((is_spaced | (is_marked & is_misshapen)).argmin())
    is_comment = is_spaced & is_misshapen
    is_comment[:first] = True
    if first and (headers := _commented_headers(grid, first - 1, usual, expected)):
        grid = grid._replace(cells=grid.cells.copy(), widths=grid.widths.copy())
        grid.cells[first - 1] = headers + [""] * (grid.cells.shape[1] - usual)
        grid.widths[first - 1], is_comment[first - 1] = usual, False
    return grid.without(is_comment)


def _commented_headers(
    grid: Grid, position: int, width: int, expected: Collection[str]
) -> list[str]:
    """NumPy writes the header as the last comment, and a header such as "% fat" looks like one."""
    cells = grid.row(position)[: grid.widths[position]]
    if cells[0] == "#" and len(cells) == width + 1:
        cells = cells[1:]
    elif cells[0] not in expected and not cells[0].startswith("# of "):
        cells[0] = cells[0].removeprefix("# ")
    if not 1 < len(cells) == width <= 2 * sum(map(bool, cells)) or not any(cells[1:]):
        return []
    own = header_odds(cells + [""] * grid.cells.shape[1], grid.cells[position + 1 :], expected)
    following = _odds(grid, position + 1, expected)
    return cells if following < _DOUBT and (own > 0 or cells[0] == "#") else []


def _without_markdown_rule(grid: Grid) -> Grid:
    """Under a header that starts with a bar, even single dashes are a rule."""
    if len(grid.lines) > 1 and not grid.row(0)[0] and not grid.row(1)[0]:
        return grid.without(
            (np.arange(len(grid.lines)) == 1) & (set(grid.row(1)) <= {"", "-", "--"})
        )
    return grid


def _declared_sheet(declared: Declarations, body: Grid, path: str) -> Sheet:
    sheet = to_sheet(declared.headers, body.take(slice(declared.rows, None)), path)
    # Empty columns are gone from the sheet, which moves the columns after them.
    before, after = (
        np.flatnonzero([bool(h) for h in s.headers]).tolist() for s in (declared, sheet)
    )
    moved = dict(zip(before, after, strict=True))
    kinds = {
        moved[position]: kind for position, kind in declared.kinds.items() if position in moved
    }
    label = None if declared.label is None else moved.get(declared.label)
    return sheet._replace(kinds=kinds, label=label)


def _extents(cells: np.ndarray) -> np.ndarray:
    """Return the place of each row's last filled cell."""
    extents: np.ndarray = cells.shape[1] - (cells[:, ::-1] != "").argmax(axis=1)
    return extents


def _usual_extent(grid: Grid) -> int:
    """Return how far most rows reach. The first rows count least, since they may be titles."""
    extents = _extents(grid.cells[:_ROWS_MEASURED])
    return int(np.sort(extents[len(extents) // 2 :])[(len(extents) - len(extents) // 2) // 2])


def _table_start(grid: Grid, width: int, expected: Collection[str]) -> int:
    """Return the first row that reaches across the table. The lines above it are titles."""
    top = grid.cells[:ROWS_SEARCHED]
    filled, extents = (top != "").sum(axis=1), _extents(top)
    # A title fills one cell, and the header of an index and one column leaves the first empty.
    is_across = (extents >= width) & ((filled > 1) | (width <= 2))
    start = int(is_across.argmax())
    # Where the last columns are mostly empty, a title may reach as far as the rows do.
    fullest = int(filled.argmax())
    is_sparse = filled[start] < width and 2 * filled[start] <= filled[fullest]
    if is_sparse and fullest > start and _odds(grid, fullest, expected) > _DOUBT:
        start = fullest
    start = _past_wide_titles(grid, start, width, expected)
    if not start or _odds(grid, start, expected) >= _DOUBT:
        return start
    if _has_row_names(grid, start - 1, width):
        return start - 1
    # The first rows of data fall short too if they end in gaps.
    while start and _odds(grid, start - 1, expected) < 0 and _is_like_next(grid, start - 1):
        start -= 1
    return start - 1 if start and _is_short_header(grid, start, width) else start


def _past_wide_titles(grid: Grid, start: int, width: int, expected: Collection[str]) -> int:
    """Separators can make a title as wide as the table. Then a real header follows a break."""
    is_too_wide = grid.widths[start] > np.median(grid.widths[start : start + _ROWS_MEASURED])
    for position in range(start + 1, min(start + _MOST_TITLES, len(grid.lines) - 1)):
        cells = [cell for cell in grid.row(position) if cell]
        if (is_too_wide or not _is_like_next(grid, position - 1)) and all(map(is_word, cells)):
            is_full = len(cells) >= width and _is_like_next(grid, position)
            odds = _odds(grid, position, expected) if is_full else 0
            if odds > _DOUBT and (odds == np.inf or _odds(grid, start, expected) < np.inf):
                return position
            if width > 2 and _has_row_names(grid, position, width) and is_too_wide:
                return position
    return start


def _is_like_next(grid: Grid, position: int) -> bool:
    """Tell whether a row has as many cells as the next one, and no empty line parts them."""
    is_adjacent = abs(grid.lines[position + 1] - grid.last_lines[position]) == 1
    return bool(is_adjacent and grid.widths[position] == grid.widths[position + 1])


def _is_short_header(grid: Grid, start: int, width: int) -> bool:
    """Tell whether the row above the table names most of its columns, as no title does."""
    cells = [cell for cell in grid.row(start - 1) if cell]
    return len(cells) > max(1, width / 2) and not any(map(is_number, cells))


def _has_row_names(grid: Grid, position: int, width: int) -> bool:
    """R's write.table starts each row with its name, and gives that column no header."""
    headers, below = grid.row(position), grid.take(slice(position + 1, None))
    if not (grid.is_text and grid.widths[position] == width - 1 > 0 and len(below.lines)):
        return False
    names = below.cells[:, 0]
    first_names = names[:_ROWS_MEASURED].tolist()
    if not all(headers[: width - 1]) or len(pd.unique(names)) < len(names):
        return False
    if width == 2:
        # One word above two columns is more often a title.
        return all(map(str.isdigit, first_names)) and " " not in headers[0]
    # Measurements are all different too, and so are IDs under a header that lacks its last name.
    is_measured = all(is_number(name) and "." in name for name in first_names[:9]) and not any(
        map(is_word, first_names)
    )
    is_id = re.search(r"(?i:\bid)$|[a-z_]I[dD]$", headers[0].replace("_", " "))
    has_other_ids = len(pd.unique(below.cells[:, 1])) == len(names)
    return not is_measured and (has_other_ids or not is_id)


def _without_footer(grid: Grid, width: int) -> Grid:
    """Drop the remarks that follow the table after an empty line, such as its source."""
    lone = (grid.cells[-ROWS_SEARCHED:, 1:] == "").all(axis=1)
    first = len(grid.lines) - int(lone[::-1].argmin())
    if width < 2 or first == len(grid.lines) or grid.lines[first] == grid.last_lines[first - 1] + 1:
        return grid
    if not is_word(grid.row(first)[0]):
        return grid
    note(f"Passed over as a remark under the table: line {some(_line_names(grid.lines[first:]))}.")
    return grid.take(slice(first))


def _line_names(lines: np.ndarray) -> list[str]:
    return [str(abs(line)) for line in lines.tolist()]


def _odds(grid: Grid, position: int, expected: Collection[str]) -> float:
    row, body = grid.row(position), grid.take(slice(position + 1, None))
    # A header that comes again would pass for a common row. In a narrow table of words, it is one.
    if all(map(is_word, filter(None, row))) and (len(row) > 2 or number_columns(body.cells)):
        body = others if len((others := without_repeats(body, row)).lines) else body
    # The rows right below may belong to the header too.
    skipped = min(_MOST_HEADER_ROWS - 1, len(body.lines) // 10)
    return header_odds(row, body.cells[skipped:], expected)


def _headed_sheet(grid: Grid, expected: Collection[str], path: str) -> Sheet:
    """Take the fullest of the rows that have words above the numbers, such as groups and units."""
    depth = _header_depth(grid, expected)

    def rank(position: int) -> tuple[int, int, bool]:
        names = set(grid.row(position)) - {""}
        is_set_apart = grid.lines[position + 1 :][:1] > grid.last_lines[position] + 1
        return len(names.intersection(expected)), len(names), not is_set_apart.any()

    best = max(range(depth), key=rank)
    headers = numbered_headers(grid, best)
    for other in range(depth):
        headers = [own or cell for own, cell in zip(headers, grid.row(other), strict=True)]
    if lines := _line_names(grid.lines[best + 1 : depth]):
        note(
            f"Passed over as part of the header, with words above every number: line {some(lines)}."
        )
    body = grid.take(slice(depth, None))
    # A row of data may equal a header of numbers by chance.
    if any(map(is_word, headers)):
        body = without_repeats(body, headers)
    return to_sheet(headers, body, path)


def _header_depth(grid: Grid, expected: Collection[str]) -> int:
    """Count the rows of the header. One word above a number may be a slip in a row of data."""
    most = min(_MOST_HEADER_ROWS, max(len(grid.lines) // 2, 1))
    numeric = number_columns(grid.cells[most:])
    is_named = not set(expected).isdisjoint(grid.row(0))
    for depth in range(1, most):
        row = grid.row(depth)
        cells = [row[position] for position in numeric if row[position]]
        fewest = 2 if is_named or set(expected).isdisjoint(row) else 1
        if len(cells) < fewest or not all(map(is_word, cells)):
            return depth
        # Words such as "5more" or "unknown" that come again are values.
        later = grid.cells[most:_ROWS_MEASURED]
        if any(row[p] and (later[:, p] == row[p]).any() for p in numeric) and row != grid.row(0):
            return depth
    return most


def _headless_sheet(body: Grid, width: int, expected: Collection[str], path: str) -> Sheet:
    """Name the columns by their places, from 1."""
    usual = int(np.median(body.widths))
    if len(long := np.flatnonzero(~is_empty(body.cells[:, usual:]))):
        raise PokeclassError(
            f"{path}, line {body.lines[long[0]]}: the row has more than the "
            f"{count(usual, 'cell')} of most rows. Quote a cell that holds the separator."
        )
    # A last column that is always empty comes from a trailing separator, unless a model names it.
    while (
        usual > width and str(usual) not in expected and is_empty(body.cells[:, [usual - 1]]).all()
    ):
        usual -= 1
    headers = [str(place + 1) if place < usual else "" for place in range(body.cells.shape[1])]
    return to_sheet(headers, body, path)._replace(is_headed=False)


def _note_doubt(grid: Grid, path: str, reading: str, fix: str) -> None:
    note(f"In {path}, line {abs(grid.lines[0])} is read as {reading}. If it is not, {fix}.")
