"""Arrays are typed, compared, and walked in pieces that stay in cache."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any, ClassVar

import numpy as np

# Spelled out, since numpy.typing is slow to load.
Floats = np.ndarray[tuple[Any, ...], np.dtype[np.floating[Any]]]
Ints = np.ndarray[tuple[Any, ...], np.dtype[np.intp]]
Mask = np.ndarray[tuple[Any, ...], np.dtype[np.bool_]]

_CELLS_PER_BLOCK = 2**16
_FEWEST_ROWS = 1024


class HoldsArrays:
    """A dataclass needs this, since its own `==` would ask an array for its truth and fail."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return False
        pairs = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        return all(np.array_equal(mine, theirs) for mine, theirs in pairs)


def order_by_class(y: Ints) -> Ints:
    """Return the rows class by class, each in its own order."""
    # NumPy sorts 16-bit keys in linear time.
    return np.argsort(y.astype(np.int16), kind="stable")


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    step = max(_CELLS_PER_BLOCK // width, _FEWEST_ROWS)
    return (slice(start, start + step) for start in range(0, rows, step))
