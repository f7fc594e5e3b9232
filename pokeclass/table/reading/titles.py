"""The first row of a table is found below any titles."""

import numpy as np

from pokeclass.table.numbers import is_number
from pokeclass.table.reading.asides import without_repeats
from pokeclass.table.reading.clues import Clues
from pokeclass.table.reading.grid import ROWS_SEARCHED, Grid
from pokeclass.table.reading.header_evidence import DOUBT, header_odds, is_word, number_columns
from pokeclass.table.reading.header_rows import MOST_HEADER_ROWS, has_row_names

_ROWS_MEASURED, _MOST_TITLES = 400, 10


def proven_header(grid: Grid, clues: Clues) -> int | None:
    """Return the position of the row that known headers show to be the header."""
    if not (clues.synonyms or len(clues.expected) > 1) or clues.had_no_header:
        return None
    top = list(map(grid.row, range(min(len(grid), ROWS_SEARCHED))))
    best = max(top, key=lambda row: (clues.proof(row), clues.likeness(row)[1]))
    if not clues.proof(best):
        return None
    # In a table of letters, a row of data may spell the headers a, b and c.
    position = top.index(best)
    return position if clues.synonyms or odds_of(grid, position, clues) == np.inf else None


def odds_of(grid: Grid, position: int, clues: Clues) -> float:
    """Return the evidence that a row is the header of the rows below it."""
    row, body = grid.row(position), grid.take(slice(position + 1, position + _ROWS_MEASURED))
    # A header that comes again would pass for a common row.
    others = without_repeats(body, row) if any(map(is_word, row)) else body
    if 0 < len(others) < len(body):
        # In a table of words, a row of data may come again too: at once, or often.
        is_common = body.row(0) == row or len(body) - len(others) > max(2, len(body) / 20)
        if _has_word_above_numbers(row, others) or not (is_common or _is_lookup(others)):
            body = others
    # Rows right below that lack the numbers of the later ones may belong to the header too.
    below = body.sample
    top = below[: min(MOST_HEADER_ROWS, len(body) // 10 + 1)].tolist()
    first = next((n for n, cells in enumerate(top) if any(map(is_number, cells))), 0)
    return header_odds(row, below[first:], clues)


def _is_lookup(grid: Grid) -> bool:
    """Tell whether each cell gives its whole row, as with countries and their codes."""
    rows = set(map(tuple, grid.sample.tolist()))
    return all(len(set(column)) == len(rows) for column in zip(*rows, strict=True))


def usual_extent(grid: Grid) -> int:
    """Return how far most rows reach. The first rows count least, since they may be titles."""
    extents = _extents(grid.sample)
    return int(np.sort(extents[len(extents) // 2 :])[(len(extents) - len(extents) // 2) // 2])


def table_start(grid: Grid, width: int, clues: Clues) -> int:
    """Return the first row that reaches across the table. The lines above it are titles."""
    top = grid.sample[:ROWS_SEARCHED]
    filled, extents = (top != "").sum(axis=1), _extents(top)
    # A title fills one cell, and the header of an index and one column leaves the first empty.
    start = int(((extents >= width) & ((filled > 1) | (width <= 2))).argmax())
    # Where the last columns are mostly empty, a title may reach as far as the rows do.
    fullest = int(filled.argmax())
    is_sparse = filled[start] < width and 2 * filled[start] <= filled[fullest]
    if is_sparse and fullest > start and odds_of(grid, fullest, clues) > DOUBT:
        start = fullest
    start = _past_wide_titles(grid, start, width, clues)
    if not start or odds_of(grid, start, clues) >= DOUBT:
        return start
    if has_row_names(grid, start - 1, width):
        return start - 1
    # The first rows of data fall short too if they end in gaps.
    is_data = odds_of(grid, start, clues) <= 0
    while start and grid.widths[start - 1] == grid.widths[start]:
        if _has_word_above_numbers(grid.row(start - 1), grid.after(start)):
            break
        if not is_data and odds_of(grid, start - 1, clues) >= 0:
            break
        start -= 1
    return start - 1 if start and _is_short_header(grid, start, width) else start


def _extents(cells: np.ndarray) -> np.ndarray:
    """Return the place of each row's last filled cell."""
    extents: np.ndarray = cells.shape[1] - (cells[:, ::-1] != "").argmax(axis=1)
    return extents


def _has_word_above_numbers(row: list[str], body: Grid) -> bool:
    return any(is_word(row[place]) for place in number_columns(body.sample))


def _past_wide_titles(grid: Grid, start: int, width: int, clues: Clues) -> int:
    """Separators can make a title as wide as the table. Then a real header follows a break."""
    is_too_wide = grid.widths[start] > np.median(grid.widths[start : start + _ROWS_MEASURED])
    for position in range(start + 1, min(start + _MOST_TITLES, len(grid) - 1)):
        cells = [cell for cell in grid.row(position) if cell]
        if (is_too_wide or not _is_like_next(grid, position - 1)) and all(map(is_word, cells)):
            is_full = len(cells) >= width and _is_like_next(grid, position)
            odds = odds_of(grid, position, clues) if is_full else 0
            if odds == np.inf or (
                odds > DOUBT and odds_of(grid, start, clues) < np.inf and _is_new(grid, position)
            ):
                return position
            if width > 2 and has_row_names(grid, position, width) and is_too_wide:
                return position
    return start


def _is_new(grid: Grid, position: int) -> bool:
    """A row of data has values that come again, and a header has none."""
    below = grid.after(position + 1).sample.T
    return not any(c and c in column for c, column in zip(grid.row(position), below, strict=True))


def _is_like_next(grid: Grid, position: int) -> bool:
    """Tell whether a row has as many cells as the next one, and no empty line parts them."""
    return not grid.is_set_off(position + 1) and grid.widths[position] == grid.widths[position + 1]


def _is_short_header(grid: Grid, start: int, width: int) -> bool:
    """Tell whether the line right above the table names most of its columns, as no title does."""
    cells = [cell for cell in grid.row(start - 1) if cell]
    is_named = len(cells) > max(1, width / 2) and not any(map(is_number, cells))
    return is_named and not grid.is_set_off(start)
