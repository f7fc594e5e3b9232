"""A header may take several rows, as with groups above it or units below, or lack a cell."""

import re
from collections.abc import Sequence

from pokeclass.reporting import note
from pokeclass.table.numbers import is_number
from pokeclass.table.reading.asides import line_names
from pokeclass.table.reading.clues import Clues, Synonyms
from pokeclass.table.reading.grid import Grid
from pokeclass.table.reading.header_evidence import is_word, number_columns

MOST_HEADER_ROWS = 4

_UNIT = re.compile(
    r"\(\D.*\)|\[.+\]|[%‰$€£¥]|°[CF]?|[nµμmcdk]?(m[23²³]?|[gslLVAWJN]|Hz|Pa|mol)(/\w+)?"
    r"|(?i:in|inch(es)?|ft|lbs?|min|sec|h|hrs?|hours|days|months|years|yrs?|usd|eur|mmhg|bpm|ppm)"
)


def stacked_header(grid: Grid, position: int, clues: Clues) -> tuple[int, list[str]]:
    """Return the header's last row and its names. Two rows are one if more is known of them."""
    best, headers = position, grid.headers(position)
    for lower in (position, position + 1):
        if not (clues.synonyms and 0 < lower < len(grid)):
            continue
        above, below = grid.headers(lower - 1), grid.headers(lower)
        stacked = _stack(grid.row(lower - 1), above, below, clues.synonyms)
        # A workbook's header that is merged down comes again in the lower row.
        is_merged = not grid.is_text and any(
            a and a == b for a, b in zip(above, below, strict=True)
        )
        known = clues.likeness(stacked)[0] + is_merged
        if sum(map(bool, above)) > 1 and known > clues.likeness(headers)[0]:
            best, headers = lower, stacked
    return best, headers


def _stack(
    groups: Sequence[str], upper: Sequence[str], lower: Sequence[str], synonyms: Synonyms
) -> list[str]:
    """Take the lower header, or both where only together they are known, as Type above 2 is."""
    headers, group = [], ""
    for own_group, above, below in zip(groups, upper, lower, strict=True):
        group = own_group or group
        readings = [below, f"{group} {below}", f"{below} {group}"] if below != group else [above]
        headers.append(next(filter(synonyms.knows, readings), below) if below else above)
    return headers


def merged_header(grid: Grid, first: list[str], clues: Clues) -> tuple[int, list[str]]:
    """Return how many rows the header takes, and the fullest of them, filled up by the others."""
    most = min(MOST_HEADER_ROWS, max((len(grid) + 1) // 2, 1))
    depth = next((n for n in range(1, most) if not _is_header_row(grid, n, most, clues)), most)
    if depth == 1:
        return 1, first

    def rank(position: int) -> tuple[int, int, bool]:
        names = set(grid.row(position)) - {""}
        return clues.likeness(list(names))[0], len(names), not grid.is_set_off(position + 1)

    best = max(range(depth), key=rank)
    headers = grid.headers(best) if best else first
    for other in range(depth):
        headers = [own or cell for own, cell in zip(headers, grid.row(other), strict=True)]
    if lines := [n for n in range(best + 1, depth) if grid.row(n) != first]:
        where = line_names(grid.lines[lines])
        note(f"Passed over as part of the header, with words above every number: line {where}.")
    return depth, headers


def _is_header_row(grid: Grid, position: int, most: int, clues: Clues) -> bool:
    """A row of data may have words for its numbers too, such as absent, so more must show it."""
    row, above, later = grid.row(position), grid.row(position - 1), grid.after(most).sample
    numeric = number_columns(later)
    # A dash stands for no unit.
    words = [row[place] for place in numeric if row[place].strip("-–")]
    if not words or not all(is_word(word) or _UNIT.fullmatch(word) for word in words):
        return False
    if row == grid.row(0):
        return True
    if any(is_word(cell) and cell in column for cell, column in zip(row, later.T, strict=True)):
        return False
    texts = [cell for place, cell in enumerate(row) if place not in numeric and is_word(cell)]
    are_units = all(map(_UNIT.fullmatch, words)) and (len(words) > 1 or not texts)
    is_named = clues.likeness(row)[0] > clues.likeness(above)[0]
    # Groups leave cells empty or repeat them, and the row below has a name for each column.
    is_fuller = len(set(row) - {""}) > len(set(above) - {""}) + (not above[0]) and len(words) > 1
    # Several different words describe their columns, the more surely if a category has one too.
    is_described = any(len(set(later[:, row.index(text)])) <= len(later) / 2 for text in texts)
    has_digits = any(map(str.isdigit, "".join(words)))
    fewest = 4 if has_digits else 3 if texts and not is_described else 2
    return are_units or is_named or is_fuller or len(set(words)) >= fewest


def has_row_names(grid: Grid, position: int, width: int) -> bool:
    """R's write.table starts each row with its name, and gives that column no header."""
    headers = grid.row(position)
    if not (grid.is_text and grid.widths[position] == width - 1 > 0 and len(grid) > position + 1):
        return False
    if not all(headers[: width - 1]) or grid.is_set_off(position + 1):
        return False
    below = grid.after(position + 1).sample
    names, is_unique = below[:, 0].tolist(), len(set(below[:, 0])) == len(below)
    if width == 2:
        # One word above two columns is more often a title.
        return is_unique and all(map(str.isdigit, names)) and " " not in headers[0]
    if not is_unique:
        # A matrix may have its classes for row names, and then holds nothing but numbers.
        is_matrix = not any(map(is_word, below[:, 1:].ravel()))
        return is_matrix and all(map(is_word, names + headers[: width - 1]))
    # Measurements are all different too, and so are IDs under a header that lacks its last name.
    is_measured = all(is_number(name) and "." in name for name in names[:9])
    is_id = re.search(r"(?i:\bid)$|[a-z_]I[dD]$", headers[0].replace("_", " "))
    return not is_measured and (len(set(below[:, 1])) == len(names) or not is_id)
