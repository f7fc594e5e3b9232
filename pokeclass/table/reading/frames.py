"""A DataFrame becomes a sheet. Its numbers are taken as they are."""

from datetime import datetime
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from pokeclass.core.arrays import Floats, Ints
from pokeclass.messages import PokeclassError, option
from pokeclass.table.reading.column import Numbers, SheetColumn, Texts
from pokeclass.table.reading.sheet import Sheet


def snapshot(frame: pd.DataFrame) -> pd.DataFrame:
    """Copy a frame, so that its owner's later changes reach no model. A named index is kept."""
    taken = {None, *frame.columns}
    if levels := [n for n, name in enumerate(frame.index.names) if name not in taken]:
        frame = frame.reset_index(levels, allow_duplicates=True)
    # From version 3 on, pandas itself copies when either side is written to.
    frame = frame.copy(deep=pd.__version__.startswith("2."))
    for place in np.flatnonzero(frame.dtypes.to_numpy() == np.dtype(object)).tolist():
        column = frame.iloc[:, place]
        if pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer", "mixed-integer-float"):
            # Lists can be changed and cannot be hashed, and True would be taken for 1.
            frame.isetitem(place, column.map(cell_text, na_action="ignore").array)
    return frame


def frame_sheet(frame: pd.DataFrame | None) -> Sheet:
    """Make a sheet of a snapshot. A model that was loaded from its file has no snapshot."""
    if frame is None:
        raise PokeclassError(
            f"The model was trained on a DataFrame, which its file does not hold. "
            f"Give {option('data')}."
        )
    # Numbers that the user has marked as categories would be read as numbers again.
    kinds = {
        place: "category"
        for place, dtype in enumerate(frame.dtypes)
        if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "iuf"
    }
    columns = [_column(series) for _, series in frame.items()]
    return Sheet(list(map(_header, frame.columns)), columns, np.arange(len(frame)) + 1, kinds)


def _header(label: object) -> str:
    """A header of several levels is named by the lowest one that is filled."""
    levels = [str(level).strip() for level in (label if isinstance(label, tuple) else [label])]
    return next(
        (name for name in reversed(levels) if name and not name.startswith("Unnamed: ")), levels[-1]
    )


def _column(series: "pd.Series[Any]") -> SheetColumn:
    write = partial(_texts, series)
    if series.dtype.kind not in "iuf":
        return SheetColumn(len(series), write)

    def parse(_: str) -> Numbers | None:
        own = getattr(series.dtype, "numpy_dtype", series.dtype)
        values = series.to_numpy(dtype=float, na_value=np.nan)
        if own in (np.float16, np.float32):
            values = _as_printed(values.astype(own))
        lacking = np.flatnonzero(~np.isfinite(values))
        if len(lacking) == len(values):
            return None
        if np.isinf(values[lacking]).any():
            values = np.where(np.isinf(values), np.nan, values)
        return Numbers(values, write(lacking) if len(lacking) else Texts(lacking, []))

    return SheetColumn(len(series), write, parse)


def _as_printed(narrow: np.ndarray) -> Floats:
    """Widen floats to the shortest decimals that give them back, so 0.1 is not 0.10000000149."""
    wide = narrow.astype(float)
    left = np.flatnonzero(np.isfinite(wide) & (wide != 0))
    fewest = np.finfo(narrow.dtype).precision
    for digits in range(fewest, fewest + 4):
        places = digits - 1 - np.floor(np.log10(np.abs(wide[left])))
        up, down = 10 ** np.maximum(places, 0), 10 ** np.maximum(-places, 0)
        rounded = np.rint(wide[left] * up / down) * down / up
        with np.errstate(over="ignore"):
            fits = rounded.astype(narrow.dtype) == narrow[left]
        wide[left[fits]], left = rounded[fits], left[~fits]
    return wide


def _texts(series: "pd.Series[Any]", rows: Ints) -> Texts:
    """Write each distinct value once. A gap becomes an empty cell."""
    codes, distinct = pd.factorize(series.take(rows))
    values = np.asarray(distinct.astype(str) if series.dtype.kind == "M" else distinct)
    if series.dtype.kind == "M":
        texts = map(str.removesuffix, values.tolist(), repeat(" 00:00:00"))
    elif values.dtype.kind == "f":
        # NumPy writes the shortest text that gives a narrower float back, as repr does for 64 bits.
        digits = map(repr, values.tolist()) if values.itemsize == 8 else values.astype(str).tolist()
        texts = map(str.removesuffix, digits, repeat(".0"))
    elif values.dtype.kind in "iub":
        texts = map(str, values.tolist())
    else:
        texts = map(str.strip, map(cell_text, distinct.tolist()))
    # The code of a gap is -1, which picks the last text.
    return Texts.merging(codes, [*texts, ""])


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        # A gap among the items becomes a word such as "nan", which the reader takes for empty.
        items = np.ravel(value) if isinstance(value, np.ndarray) else value
        return "|".join(str(item) for item in items if item is not pd.NA)
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)
