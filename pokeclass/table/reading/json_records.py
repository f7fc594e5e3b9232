"""JSON: a list of Pokémon or an object of them, with nested stats and lists."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from pokeclass.messages import PokeclassError, quote, some
from pokeclass.names import key
from pokeclass.reporting import note
from pokeclass.table.reading.sheet import Likeness, Sheet, from_entries
from pokeclass.table.reading.text import Text, check_json_size

START = re.compile(r'\{\s*["}]|\[\s*[\[\]{]')
_DEEPEST = 20
# As objects, these are lists by slot: {"0": "Overgrow", "H": "Chlorophyll"}.
_SLOTTED = ("abilities", "types", "type", "egggroups")
_SLOT_WORDS = ("prim|first|main|one", "sec|two|sub|other", "third|tert|three")
_SPACE = re.compile(r"\s*")


class _RepeatedKeyError(Exception):
    pass


def read_json(
    text: Text,
    path: str,
    likeness: Likeness,
    special: Callable[[Any], Sheet | None] = lambda _: None,
) -> Sheet:
    check_json_size(text.content, path)
    try:
        top = _parsed(text.open().read())
        _check_depth(top)
        if sheet := special(top):
            return sheet
        entries = [dict(_cells(entry)) for entry in _entries(top, likeness, path)]
    except json.JSONDecodeError as error:
        raise PokeclassError(
            f"{path}, line {error.lineno}: not valid JSON ({error.msg}). Correct it."
        ) from error
    except RecursionError as error:
        raise PokeclassError(
            f"{path} is nested deeper than the limit of {_DEEPEST} levels. Flatten it."
        ) from error
    except _RepeatedKeyError as error:
        raise PokeclassError(
            f"{path} has the key {quote(str(error))} twice in one object. Rename or remove one."
        ) from error
    except TypeError as error:
        raise PokeclassError(
            f"{path} is not a list of objects or an object of objects. Give each row an object."
        ) from error
    for entry in entries:
        # Showdown gives negative numbers to what has no Pokédex number.
        if entry.get("num", "").startswith("-"):
            entry["num"] = ""
    # Negative, since these count entries and not lines.
    return from_entries(entries, range(-1, -len(entries) - 1, -1), path)


def _parsed(text: str) -> Any:
    """Several values in a row, as in JSON Lines, are a list."""
    # Numbers stay as they are written, to meet the same checks as those of a CSV file.
    decoder = json.JSONDecoder(object_pairs_hook=_object, parse_int=str, parse_float=str)
    values, end = list[Any](), 0
    while (start := _SPACE.match(text, end).end()) < len(text) or not values:  # type: ignore[union-attr]
        value, end = decoder.raw_decode(text, start)
        values.append(value)
    return values if values[1:] else values[0]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key gets a space, which makes it a second header that reads the same."""
    if len(found := dict(pairs)) < len(pairs):
        found = {}
        for name, value in pairs:
            if found.setdefault(name, value) != value:
                found[f"{name} "] = value
    return found


def _slot_rank(slot: str) -> int:
    if digits := re.search(r"\d{1,3}", slot):
        return int(digits[0])
    ranks = (n for n, words in enumerate(_SLOT_WORDS, 1) if re.search(words, slot.lower()))
    return next(ranks, len(_SLOT_WORDS) + 1)


def _check_depth(top: Any) -> None:
    level = [top]
    for _ in range(_DEEPEST):
        values = (value.values() if isinstance(value, dict) else value for value in level)
        level = [inner for each in values for inner in each if isinstance(inner, dict | list)]
    if level:
        raise RecursionError


def _are_objects(values: Any) -> bool:
    return all(isinstance(value, dict) for value in values)


def _entries(top: Any, likeness: Likeness, path: str) -> list[dict[str, Any]]:
    if isinstance(top, list) and _are_objects(top):
        return top
    if not isinstance(top, dict):
        raise TypeError
    if all(isinstance(top.get(name), list) for name in ("columns", "data")) and not _are_objects(
        top["data"]
    ):
        return _split(top)
    if likeness(list(top))[0]:
        if all(isinstance(column, list) for column in top.values()):
            if len(set(map(len, top.values()))) > 1:
                raise TypeError
            return [dict(zip(top, row, strict=True)) for row in zip(*top.values(), strict=True)]
        if not _are_objects(top.values()):
            return [top]
        # pandas writes an object for each column.
        rows = dict.fromkeys(row for column in top.values() for row in column)
        return [{header: column.get(row) for header, column in top.items()} for row in rows]
    groups = {name: value for name, value in top.items() if _holds_entries(value, likeness)}
    if _are_objects(top.values()) and len(groups) < len(top):
        if repeated := next((name for name in top if f"{name} " in top), None):
            raise _RepeatedKeyError(repeated)
        # These headers count only where an entry has no better one for its number or name.
        return [{"id" if name.isdigit() else "identifier": name} | top[name] for name in top]
    if not groups:
        return [top]
    return _alike({name: _entries(v, likeness, path) for name, v in groups.items()}, likeness, path)


def _split(top: dict[str, Any]) -> list[dict[str, Any]]:
    """As pandas writes with orient="split"."""
    headers = list(map(_text, top["columns"]))
    if not all(isinstance(row, list) and len(row) == len(headers) for row in top["data"]):
        raise TypeError
    return [_object(list(zip(headers, row, strict=True))) for row in top["data"]]


def _holds_entries(value: Any, likeness: Likeness) -> bool:
    if isinstance(value, dict):
        return (
            bool(value)
            and _are_objects(value.values())
            and not likeness(list(dict(_cells(value))))[0]
        )
    return isinstance(value, list) and bool(value) and _are_objects(value)


def _alike(
    groups: dict[str, list[dict[str, Any]]], likeness: Likeness, path: str
) -> list[dict[str, Any]]:
    """Of a wrapper's lists: the best, and all with much the same keys, such as gen1 and gen2."""
    keys = {
        name: {k for entry in entries[:100] for k, _ in _cells(entry)}
        for name, entries in groups.items()
    }
    best = keys[max(groups, key=lambda name: (likeness(list(keys[name]))[0], len(groups[name])))]
    kept = [name for name in groups if 2 * len(keys[name] & best) >= len(keys[name] | best)]
    if others := [
        quote(name) for name in groups if name not in kept and likeness(list(keys[name]))[0]
    ]:
        note(f"In {path}, {some(others)} has other keys than {quote(kept[0])}, and is not read.")
    return [entry for name in kept for entry in groups[name]]


def _cells(entry: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nested keys become headers such as baseStats.hp."""
    for name, value in entry.items():
        if isinstance(value, list) and key(name) in ("stats", "basestats") and _are_objects(value):
            value = {_text(stat): stat.get("base_stat", stat.get("value")) for stat in value}
        if isinstance(value, dict) and key(name) in _SLOTTED:
            value = [value[slot] for slot in sorted(value, key=_slot_rank)]
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}.")
        elif isinstance(value, list) and key(name) in ("types", "type"):
            slots = sorted(value, key=lambda t: str(t.get("slot")) if isinstance(t, dict) else "")
            yield prefix + name, json.dumps([_text(t) for t in slots], ensure_ascii=False)
        else:
            yield prefix + name, _text(value)


def _text(value: Any) -> str:
    """A list's items joined with bars. An object in a list stands for its name."""
    if isinstance(value, list):
        # In ["Overgrow", "false"], the second says only whether the ability is hidden.
        items = (_text(item) for item in value)
        return "|".join(item for item in items if item.lower() not in ("true", "false"))
    if isinstance(value, dict):
        named = (value[k] for k in ("name", "type", "ability", "move", "stat") if k in value)
        return _text(next(named, None))
    return "" if value is None else str(value)
