"""Check parsed JSON against a shape.

A shape is a type, [shape] for a list, {str: shape} for a mapping, {"key": shape, ...} for an
object, or (shape, shape, ...) for any one of these. None is null.
"""

from contextlib import suppress
from dataclasses import fields
from math import isfinite
from typing import Any

_LARGEST_COUNT = 2**63


def checked(shape: Any, value: Any, path: str = "") -> Any:
    """The value, with tuples for lists. ValueError names the path of what does not fit."""
    if isinstance(shape, tuple):
        for alternative in shape:
            with suppress(ValueError):
                return checked(alternative, value, path)
    elif isinstance(shape, list) and isinstance(value, list):
        is_plain = shape[0] in (str, float) and set(map(type, value)) == {shape[0]}
        # Long lists are common, and these need no walk.
        if is_plain and (shape[0] is str or all(map(isfinite, value))):
            return tuple(value)
        return tuple(checked(shape[0], item, path) for item in value)
    elif isinstance(shape, dict) and isinstance(value, dict):
        if str in shape:
            return {name: checked(shape[str], item, path) for name, item in value.items()}
        return {name: _member(shape[name], value, name, path) for name in shape}
    elif shape is float and type(value) in (int, float) and isfinite(value):
        return float(value)
    elif type(value) is shape is int:
        if abs(value) < _LARGEST_COUNT:
            return value
    elif value is shape is None or (type(value) is shape and shape in (str, bool, dict)):
        return value
    raise ValueError(f"{path} has a wrong value")


def keyed(shape: dict[str, Any], value: Any) -> dict[str, Any]:
    """A dataclass's fields, in their order, under the keys of a shape."""
    return dict(zip(shape, (getattr(value, field.name) for field in fields(value)), strict=True))


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _member(shape: Any, document: dict[str, Any], name: str, path: str) -> Any:
    path = f"{path}.{name}".lstrip(".")
    if name not in document:
        raise ValueError(f"{path} is missing")
    return checked(shape, document[name], path)
