"""The separator and the header row of a dex are those that give the most known headers."""

from collections.abc import Sequence
from itertools import islice

from pokeclass.messages import PokeclassError
from pokeclass.table.reading.delimited import (
    SEPARATORS,
    SPACES,
    Dialect,
    declared_separator,
    long_cells,
)
from pokeclass.table.reading.grid import (
    ROWS_SEARCHED,
    Grid,
    Likeness,
    numbered_headers,
    rows_where,
    to_sheet,
    without_repeats,
)
from pokeclass.table.reading.sheet import Sheet
from pokeclass.table.reading.text import Text
from pokeclass.table.reading.totals import without_totals


@long_cells()
def find_dialect(text: Text, likeness: Likeness) -> tuple[Dialect, bool]:
    """Return the dialect that gives the best header, and whether that header has known names."""
    lines = list(islice(text.open(), ROWS_SEARCHED))
    scores = {
        separator: max(map(likeness, Dialect(separator).rows(lines)), default=(0, 0))
        for separator in declared_separator(text) or SEPARATORS
    }
    # Bars also join lists, so many of them in a row prove nothing.
    first_line = "".join(lines).lstrip().partition("\n")[0]
    if "|" in scores and not scores["|"][0] and "|" not in first_line:
        del scores["|"]
    best = max(scores, key=scores.__getitem__)
    # Spaces also part the words of a header, so they count only in a file with no other separator.
    if scores[best] == (0, 1):
        words = next(Dialect(SPACES).rows([first_line]))
        if likeness(words)[0] > 2:
            return Dialect(SPACES), True
    return Dialect(best), scores[best][0] > 0


def find_dex(grid: Grid, likeness: Likeness, path: str) -> Sheet:
    """One of the first rows is the header, or two of them are together."""
    top = [grid.row(position) for position in range(len(grid.lines[:ROWS_SEARCHED]))]
    if not any(map(any, top)):
        raise PokeclassError(f"{path} has no header in its first {ROWS_SEARCHED} lines. Add one.")
    fullest = top.index(max(top, key=likeness))
    position, headers = fullest, numbered_headers(grid, fullest)
    for lower in (fullest, fullest + 1):
        if not 0 < lower < len(top):
            continue
        above, below = numbered_headers(grid, lower - 1), numbered_headers(grid, lower)
        stacked = _stack_headers(top[lower - 1], above, below, likeness)
        known = likeness(headers)[0]
        # A workbook's header that is merged down comes again in the lower row.
        is_merged = not grid.is_text and any(
            a and a == b for a, b in zip(above, below, strict=True)
        )
        if sum(map(bool, above)) > 1 and likeness(stacked)[0] + (is_merged and known > 0) > known:
            position, headers = lower, stacked
    body = without_repeats(grid.take(slice(position + 1, None)), headers)
    # No Pokémon is written in dashes alone, so such a row is a rule or a fence around the rows.
    body = body.without(rows_where(body.cells, lambda _, cell: not cell.strip("-:+=`")))
    return to_sheet(headers, without_totals(body), path)


def _stack_headers(
    groups: Sequence[str], upper: Sequence[str], lower: Sequence[str], likeness: Likeness
) -> list[str]:
    """Take the lower header, or both where only together they are known, as Type above 2 is."""
    headers, group = [], ""
    for own_group, above, below in zip(groups, upper, lower, strict=True):
        group = own_group or group
        readings = [below, f"{group} {below}", f"{below} {group}"] if below != group else [above]
        # A row needs two known headers to count, so each reading is tried beside a known one.
        known = (r for r in readings if any(likeness([r, other])[0] for other in ("HP", "Name")))
        headers.append(next(known, below) if below else above)
    return headers
