"""Array types, and a way to walk a tall array in pieces that stay in cache."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

_CELLS_PER_BLOCK = 2**16
_FEWEST_ROWS = 256


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    step = max(_CELLS_PER_BLOCK // width, _FEWEST_ROWS)
    return (slice(start, start + step) for start in range(0, rows, step))
