"""A DataFrame as a sheet of text, so that it meets the same checks as a file."""

import numpy as np
import pandas as pd

from pokeclass.dex.reading.sheet import Sheet
from pokeclass.messages import PokeclassError, option


def snapshot(frame: pd.DataFrame) -> pd.DataFrame:
    """The cells as text. A plain copy would still share its lists with the caller's frame."""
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
    return Sheet([str(header).strip() for header in cells.columns], cells)


def cell_text(value: object) -> str:
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        # A gap among the items becomes a word such as "nan", which the reader takes for empty.
        return "|".join(str(item) for item in value if item is not pd.NA)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
