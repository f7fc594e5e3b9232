"""The rows under a header become a sheet, once it is checked that they fit it."""

import re

import numpy as np

from pokeclass.messages import PokeclassError, count, some, some_of
from pokeclass.reporting import note
from pokeclass.table.reading.delimited import grid_of_rows
from pokeclass.table.reading.grid import Grid
from pokeclass.table.reading.sheet import Sheet


def to_sheet(headers: list[str], body: Grid, path: str) -> Sheet:
    """A column that has neither a header nor a filled cell is left out."""
    width = max((position + 1 for position, header in enumerate(headers) if header), default=0)
    body = _with_merged_cells(body, path)
    if body.is_text:
        _note_swallowed_rows(body)
        _check_widths(body, width, path)
    kept = [place for place, header in enumerate(headers) if header or body.is_filled(place).any()]
    # A column before the first header is just an index, and needs no note, unless it is measured.
    first = next((place for place, header in enumerate(headers) if header), 0)
    unnamed = (place for place in kept if not headers[place])
    if lost := [
        str(place + 1) for place in unnamed if place > first or _has_fractions(body, place)
    ]:
        note(f"Ignored for lack of a header: column {some(lost)}.")
    return Sheet([headers[place] for place in kept], body.columns(kept), body.lines)


def _has_fractions(body: Grid, place: int) -> bool:
    return any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", cell) for cell in body.sample[:, place])


def first_long_row(body: Grid, width: int) -> int | None:
    """Return the position of the first row that has a filled cell past this width."""
    filled = (body.is_filled(column) for column in range(width, body.records.width))
    return min((int(rows.argmax()) for rows in filled if rows.any()), default=None)


def _with_merged_cells(body: Grid, path: str) -> Grid:
    if not body.spans or not np.isin(body.lines, list(body.spans)).any():
        return body
    rows, lines = list(map(body.row, range(len(body)))), body.lines.tolist()
    for row, line in zip(rows, lines, strict=True):
        for span in body.spans.get(line, ()):
            # A cell across the whole table is a title between the rows.
            if len(span) < len(row):
                row[span.start : span.stop] = [row[span.start]] * len(span)
    return grid_of_rows(rows, lines, path)


def _note_swallowed_rows(body: Grid) -> None:
    """If each line of a row has a whole row's separators, lone quotes may have joined several."""
    if not len(joined := body.take(body.last_lines > body.lines)):
        return
    usual = int(np.median(body.widths)) - 1
    separators = joined.records.quoted_separators[joined.rows] + joined.widths - 1
    joined = joined.take(separators == usual * (joined.last_lines - joined.lines + 1))
    if usual and len(joined):
        spans = (f"{a} to {b}" for a, b in zip(joined.lines, joined.last_lines, strict=True))
        note(
            f"Quotes make one row of lines {some_of(spans, len(joined))}. If these are several "
            'rows, remove the lone " from their cells.'
        )


def _check_widths(body: Grid, width: int, path: str) -> None:
    """A row with a cell too many or too few may have its values under the wrong headers."""
    if (long := first_long_row(body, width)) is not None:
        first, last = body.lines[long], body.last_lines[long]
        fix = "Quote a cell that holds the separator, or add a header."
        if last > first:
            fix = f"A quote joins it to line {last}: remove any lone quote."
        elif any(cell.startswith('"') for cell in body.row(long)):
            fix = "Look for an unclosed quote."
        raise PokeclassError(
            f"{path}, line {first}: the row runs past the header's {count(width, 'column')}. {fix}"
        )
    if len(short := body.take(body.widths < width)):
        spans = zip(short.lines, short.last_lines, strict=True)
        places = (f"line {a}" if a == b else f"lines {a} to {b}" for a, b in spans)
        note(
            f"Fewer cells than the header's {width}, so the last columns are taken as empty: "
            f"{some_of(places, len(short))}. Check that no cell is missing in the middle."
        )
