"""Arrays in a model file: nested lists if small, and otherwise bytes, which load far faster."""

from binascii import a2b_base64, b2a_base64
from collections.abc import Mapping
from typing import Any

import numpy as np

from pokeclass.classifier.json_shapes import require
from pokeclass.core.arrays import Floats

_MOST_IN_LISTS = 1000
_BYTES = "<f8"


def packed(array: Floats) -> Any:
    if array.size <= _MOST_IN_LISTS:
        return array.tolist()
    return b2a_base64(array.astype(_BYTES).tobytes(), newline=False).decode()


def unpacked(document: Mapping[str, Any], key: str, shape: tuple[int, ...]) -> Floats:
    if isinstance(value := document.get(key), str):
        array = np.frombuffer(a2b_base64(value), _BYTES)
    else:
        array = np.array(value)
    require(array.dtype.kind in "if", f"{key} is missing or holds more than numbers")
    # Bytes have no shape of their own, and neither has an empty list.
    if (isinstance(value, str) or not array.size) and array.size == np.prod(shape):
        array = array.reshape(shape)
    require(array.shape == shape, f"{key} has a wrong shape")
    require(np.isfinite(array).all(), f"{key} holds a number that is not finite")
    return array.astype(float)
