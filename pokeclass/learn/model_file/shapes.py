"""A model file's JSON and its arrays are checked against their shapes.

A shape is a type, [shape] for a list, {str: shape} for a mapping, {"key": shape, ...} for an
object, or (shape, shape, ...) for any one of these. None is null."""

from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from pokeclass.core.arrays import Floats

Document = dict[str, Any]

_LARGEST_COUNT = 2**63
# Beyond any square or ratio of the values that a table may hold.
_LARGEST = 1e100
_MOST_IN_LISTS = 1000
_BYTES = "<f8"


def conformed(shape: Any, value: Any, path: str = "") -> Any:
    """Return the value with tuples for lists, or raise ValueError with the path of a misfit."""
    if isinstance(shape, tuple):
        for alternative in shape:
            with suppress(ValueError):
                return conformed(alternative, value, path)
    elif isinstance(shape, list) and isinstance(value, list):
        is_plain = shape[0] in (str, float) and set(map(type, value)) == {shape[0]}
        # Long lists are common, and these need no walk.
        if is_plain and (shape[0] is str or all(abs(number) <= _LARGEST for number in value)):
            return tuple(value)
        return tuple(conformed(shape[0], item, path) for item in value)
    elif isinstance(shape, dict) and isinstance(value, dict):
        if str in shape:
            return {name: conformed(shape[str], item, path) for name, item in value.items()}
        return {name: _member(shape[name], value, name, path) for name in shape}
    elif shape is float and type(value) in (int, float) and abs(value) <= _LARGEST:
        return float(value)
    elif type(value) is shape is int:
        if abs(value) < _LARGEST_COUNT:
            return value
    elif value is shape is None or (type(value) is shape and shape in (str, bool, dict)):
        return value
    raise ValueError(f"{path} has a wrong value")


def keyed(names: Iterable[str], value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _member(shape: Any, document: dict[str, Any], name: str, path: str) -> Any:
    path = f"{path}.{name}".lstrip(".")
    if name not in document:
        raise ValueError(f"{path} is missing")
    return conformed(shape, document[name], path)


def packed(array: Floats) -> Any:
    """A small array becomes nested lists, and any other bytes, which load far faster."""
    if array.size <= _MOST_IN_LISTS:
        return array.tolist()
    return as_text(array.astype(_BYTES).tobytes())


def as_text(content: bytes) -> str:
    return b2a_base64(content, newline=False).decode()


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
    require(np.abs(array).max(initial=0) <= _LARGEST, f"{key} holds an absurd number")
    return array.astype(float)
