"""Every format, and a DataFrame too, is read into a sheet of text cells under headers."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokeclass.messages import PokeclassError, option
from pokeclass.table.limits import MOST_CELLS


class Sheet(NamedTuple):
    """The cells' columns go by position, and their index gives each row's line in the file.

    A negative index counts the entries of a format that has no lines, such as JSON.
    """

    headers: list[str]
    cells: pd.DataFrame
    # Some formats declare their class, and a column as "number", "category", "text" or "unused".
    kinds: Mapping[int, str] = MappingProxyType({})
    label: int | None = None
    is_headed: bool = True


def check_shape(rows: int, columns: int, path: str) -> None:
    if rows * columns > MOST_CELLS:
        raise PokeclassError(
            f"{path} has {rows:,} rows of {columns:,} cells, over the limit of "
            f"{MOST_CELLS:,} cells. Remove the rows or columns that are not needed."
        )


def cell_frame(cells: np.ndarray, lines: Sequence[int] | np.ndarray) -> pd.DataFrame:
    """Wrap an array of strings without the copy that pandas' own string type would make."""
    return pd.DataFrame(cells, index=np.asarray(lines, dtype=np.intp), dtype=object, copy=False)


def from_entries(entries: Sequence[Mapping[str, Any]], lines: Sequence[int], path: str) -> Sheet:
    """Make a sheet of a format in which each row names its own fields."""
    headers = list(dict.fromkeys(header for keys in _key_orders(entries) for header in keys))
    if not headers:
        raise PokeclassError(f"{path} holds no rows. Add some.")
    check_shape(len(entries), len(headers), path)
    values = pd.DataFrame(list(entries), columns=headers, dtype=object)
    return Sheet(headers, cell_frame(_as_texts(values), lines))


def _key_orders(entries: Sequence[Mapping[str, Any]]) -> list[tuple[str, ...]]:
    """Return each distinct sequence of keys, in the order of first use."""
    return list(dict.fromkeys(map(tuple, entries)))


def snapshot(frame: pd.DataFrame) -> pd.DataFrame:
    """Copy a frame as text, so that it meets a file's checks and shares no list with its caller."""
    taken = {None, *frame.columns}
    if levels := [n for n, name in enumerate(frame.index.names) if name not in taken]:
        frame = frame.reset_index(levels, allow_duplicates=True)
    cells = cell_frame(_as_texts(frame), np.arange(len(frame)) + 1)
    cells.columns = frame.columns
    # Numbers that the user has marked as categories would be read as numbers again.
    cells.attrs["kinds"] = {
        place: "category"
        for place, dtype in enumerate(frame.dtypes)
        if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "iuf"
    }
    return cells


def frame_sheet(cells: pd.DataFrame | None) -> Sheet:
    """Make a sheet of a snapshot. A model that was loaded from its file has no snapshot."""
    if cells is None:
        raise PokeclassError(
            f"The model was trained on a DataFrame, which its file does not hold. "
            f"Give {option('data')}."
        )
    headers = [_frame_header(header) for header in cells.columns]
    return Sheet(headers, cells, cells.attrs.get("kinds", {}))


def _frame_header(label: object) -> str:
    """A header of several levels is named by the lowest one that is filled."""
    levels = [str(level).strip() for level in (label if isinstance(label, tuple) else [label])]
    return next(
        (name for name in reversed(levels) if name and not name.startswith("Unnamed: ")), levels[-1]
    )


def _as_texts(frame: pd.DataFrame) -> np.ndarray:
    texts = np.empty(frame.shape, dtype=object, order="F")
    for position, (_, column) in enumerate(frame.items()):
        texts[:, position] = _column_texts(column)
    return texts


def _column_texts(column: "pd.Series[Any]") -> np.ndarray:
    """Write each distinct value once. A gap becomes an empty cell."""
    if column.dtype == object and pd.api.types.infer_dtype(column).startswith("mixed"):
        # Lists cannot be hashed, and True would be taken for 1, so these are written one by one.
        column = column.map(cell_text, na_action="ignore")
    codes, distinct = pd.factorize(column)
    values = np.asarray(distinct)
    if values.dtype.kind == "f":
        # NumPy writes the shortest text that gives a narrower float back, as repr does for 64 bits.
        digits = map(repr, values.tolist()) if values.itemsize == 8 else values.astype(str).tolist()
        texts = map(str.removesuffix, digits, repeat(".0"))
    elif values.dtype.kind in "iub":
        texts = map(str, values.tolist())
    else:
        texts = map(cell_text, distinct.tolist())
    # The code of a gap is -1, which picks the last text.
    written: np.ndarray = np.array([*texts, ""], dtype=object)[codes]
    return written


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        # A gap among the items becomes a word such as "nan", which the reader takes for empty.
        items = np.ravel(value) if isinstance(value, np.ndarray) else value
        return "|".join(str(item) for item in items if item is not pd.NA)
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)
