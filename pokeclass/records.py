"""Build dataclasses from parsed JSON, checking every value against its type hint."""

from dataclasses import fields, is_dataclass
from math import isfinite
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

_LARGEST_COUNT = 2**63


def build(kind: Any, value: Any, path: str) -> Any:
    """Raises ValueError, naming the `path` of the first value that does not fit."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else build(arguments[0], value, path)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = get_type_hints(kind)
        return kind(**{f.name: member(hints[f.name], value, f.name, path) for f in fields(kind)})
    if origin is dict and isinstance(value, dict):
        return {build(str, k, path): build(arguments[1], item, path) for k, item in value.items()}
    if origin is tuple and isinstance(value, list):
        if arguments[-1] is ... or len(arguments) == len(value):
            return tuple(build(arguments[0], item, path) for item in value)
    elif origin is Literal and value in arguments:
        return value
    elif kind is float and type(value) in (int, float) and isfinite(value):
        return float(value)
    elif kind is int and type(value) is int:
        if abs(value) < _LARGEST_COUNT:
            return value
    elif kind in (str, bool) and type(value) is kind:
        return value
    raise ValueError(f"{path} has a wrong value")


def member(kind: Any, record: dict[str, Any], name: str, path: str = "") -> Any:
    path = f"{path}.{name}".lstrip(".")
    if name not in record:
        raise ValueError(f"{path} is missing")
    return build(kind, record[name], path)
