"""What every format is read into: text cells under their headers, indexed by line number."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import pandas as pd

from pokeclass.messages import PokeclassError, option, some
from pokeclass.reporting import note
from pokeclass.table.limits import MOST_CELLS

# How much a row looks like the header; the best of the first rows is taken.
Likeness = Callable[[Sequence[str]], tuple[int, int]]

ROWS_SEARCHED = 50


class Sheet(NamedTuple):
    """A sheet holds text cells under headers. The cells' index gives their line numbers."""

    headers: list[str]
    cells: pd.DataFrame
    # Some formats declare a column to be "number", "category" or "text", and name their class.
    kinds: Mapping[int, str] = MappingProxyType({})
    label: int | None = None
    is_headed: bool = True


def check_shape(rows: int, columns: int, path: str) -> None:
    if rows * columns > MOST_CELLS:
        raise PokeclassError(
            f"{path} has {rows:,} rows of {columns:,} cells, over the limit of "
            f"{MOST_CELLS:,} cells. Remove the rows or columns that are not needed."
        )


def from_entries(entries: Sequence[Mapping[str, str]], lines: Sequence[int], path: str) -> Sheet:
    """For formats in which each Pokémon names its own fields."""
    headers = list(dict.fromkeys(header for entry in entries for header in entry))
    if not headers:
        raise PokeclassError(f"{path} holds no rows. Add some.")
    check_shape(len(entries), len(headers), path)
    rows = [[entry.get(header, "") for header in headers] for entry in entries]
    return Sheet(headers, pd.DataFrame(rows, index=list(lines), dtype=object))


def from_grid(
    cells: pd.DataFrame,
    likeness: Likeness,
    path: str,
    spans: Mapping[int, list[range]] | None = None,
) -> Sheet:
    """For formats in which one of the first rows is the header, or two of them are.

    `spans` has, by line, the columns of each cell that is merged across several.
    """
    top: list[list[str]] = cells.head(ROWS_SEARCHED).to_numpy().tolist()
    if not any(cell.strip() for row in top for cell in row):
        raise PokeclassError(f"{path} has no header in its first {ROWS_SEARCHED} lines. Add one.")
    position = top.index(max(top, key=likeness))
    rows = [
        _numbered(row, (spans or {}).get(line, []))
        for line, row in zip(cells.index, top, strict=False)
    ]
    choices = {position: rows[position]}
    for lower in (position, position + 1):
        if 0 < lower < len(top) and sum(map(bool, rows[lower - 1])) > 1:
            stacked = _stacked(top[lower - 1], rows[lower - 1], rows[lower], likeness)
            # A header that is merged down comes again in the lower row.
            is_merged = any(a and a == b for a, b in zip(*rows[lower - 1 : lower + 1], strict=True))
            best = max(likeness(row)[0] for row in choices.values())
            if likeness(stacked)[0] + (is_merged and best > 0 and spans is not None) > best:
                choices = {lower: stacked}
    ((position, headers),) = choices.items()
    for line, merged in (spans or {}).items():
        # A cell across the whole table is a title between the rows.
        for span in merged if line > cells.index[position] and line in cells.index else ():
            if len(span) < len(headers):
                cells.loc[line, span[1] : span[-1]] = str(cells.at[line, span[0]])
    body = cells.iloc[position + 1 :]
    # Markdown and database shells draw rules and fences around the rows.
    is_empty = rows_where(body, lambda _, cell: not cell.strip().strip("-:+=`"))
    is_header = rows_where(body, lambda column, cell: cell.strip() == headers[column])
    sheet = Sheet(headers, body[~(is_empty | is_header)])
    note(*_unnamed_columns(sheet))
    return sheet


def _numbered(row: Sequence[str], spans: Sequence[range]) -> list[str]:
    """Type, merged over two columns, is Type 1 and Type 2."""
    headers = [cell.strip() for cell in row]
    for span in spans:
        if title := headers[span[0]]:
            headers[span.start : span.stop] = (f"{title} {n + 1}" for n in range(len(span)))
    return headers


def _stacked(
    groups: Sequence[str], upper: Sequence[str], lower: Sequence[str], likeness: Likeness
) -> list[str]:
    """The lower header, or both if only together they are known, as Type above 2 is."""
    headers, group = [], ""
    for own_group, above, below in zip(groups, upper, lower, strict=True):
        group = own_group.strip() or group
        readings = [below, f"{group} {below}", f"{below} {group}"] if below != group else [above]
        # It takes two known headers to count.
        known = (r for r in readings if any(likeness([r, other])[0] for other in ("HP", "Name")))
        headers.append(next(known, below) if below else above)
    return headers


def rows_where(cells: pd.DataFrame, test: Callable[[int, str], bool]) -> np.ndarray:
    """Which rows pass in every cell. `test` is given the column's position and the cell."""
    passing = np.ones(len(cells), dtype=bool)
    for position, (_, column) in enumerate(cells.items()):
        passing[passing] = [test(position, cell) for cell in column.to_numpy()[passing]]
    return passing


def _unnamed_columns(sheet: Sheet) -> list[str]:
    """A merged header cell leaves such columns. One before the first header is just an index."""
    unnamed = [
        str(position + 1)
        for position, header in enumerate(sheet.headers)
        if not header and any(sheet.headers[:position])
        if any(map(str.strip, sheet.cells.iloc[:, position]))
    ]
    return [f"Ignored for lack of a header: column {some(unnamed)}."] if unnamed else []


def snapshot(frame: pd.DataFrame) -> pd.DataFrame:
    """The cells as text, to meet the checks that a file does.

    A plain copy would still share its lists with the caller's frame.
    """
    taken = {None, *frame.columns}
    if levels := [n for n, name in enumerate(frame.index.names) if name not in taken]:
        frame = frame.reset_index(levels, allow_duplicates=True)
    # `map` would turn whole numbers with gaps back into floats, were they not objects by then.
    cells = frame.astype(object).where(frame.notna(), "").map(cell_text).astype(object)
    return cells.set_axis(np.arange(len(cells)) + 1)


def frame_sheet(cells: pd.DataFrame | None) -> Sheet:
    if cells is None:
        raise PokeclassError(
            f"The model was trained on a DataFrame, which its file does not hold. "
            f"Give {option('data')}."
        )
    return Sheet([_header(header) for header in cells.columns], cells)


def _header(label: object) -> str:
    """Of several levels, the lowest that is filled."""
    levels = [str(level).strip() for level in (label if isinstance(label, tuple) else [label])]
    return next(
        (name for name in reversed(levels) if name and not name.startswith("Unnamed: ")), levels[-1]
    )


def cell_text(value: object) -> str:
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        # A gap among the items becomes a word such as "nan", which the reader takes for empty.
        return "|".join(
            str(item)
            for item in (np.ravel(value) if isinstance(value, np.ndarray) else value)
            if item is not pd.NA
        )
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
