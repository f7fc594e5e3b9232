"""A DataFrame as a sheet of text, so that it meets the same checks as a file."""

import numpy as np
import pandas as pd

from pokeclass.dex.reading.sheet import Sheet
from pokeclass.messages import PokeclassError, option


def frame_sheet(frame: pd.DataFrame | None) -> Sheet:
    if frame is None:
        raise PokeclassError(
            f"The model was trained on a DataFrame, which its file does not hold. "
            f"Give {option('data')}."
        )
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    headers = [str(header).strip() for header in frame.columns]
    # `map` would turn whole numbers with gaps back into floats, were they not objects by then.
    cells = frame.astype(object).where(frame.notna(), "").map(cell_text).astype(object)
    return Sheet(headers, cells.set_axis(np.arange(len(cells)) + 1))


def cell_text(value: object) -> str:
    if isinstance(value, list | tuple | set | np.ndarray):
        return "|".join(map(str, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
