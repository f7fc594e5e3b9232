"""JSON: a list of Pokémon or an object of them, with nested stats and lists."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pokeclass.dex.reading.sheet import Likeness, Sheet, from_entries
from pokeclass.dex.reading.team import is_json_team, json_team
from pokeclass.dex.reading.text import Text
from pokeclass.game.rules import Game
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import key

START = re.compile(r'\{\s*["}]|\[\s*[\[\]{]')
_DEEPEST = 20
# As objects, these are lists by slot: {"0": "Overgrow", "H": "Chlorophyll"}.
_SLOTTED = ("abilities", "types", "type", "egggroups")


class _RepeatedKeyError(Exception):
    pass


def read_json(text: Text, path: str, likeness: Likeness, game: Game) -> Sheet:
    try:
        # Numbers stay as they are written, to meet the same checks as those of a CSV file.
        top = json.load(text.open(), object_pairs_hook=_object, parse_int=str, parse_float=str)
        _check_depth(top)
        teams = top if top and isinstance(top, list) and isinstance(top[0], list) else [top]
        if all(t and isinstance(t, list) and _are_objects(t) and is_json_team(t) for t in teams):
            return json_team(teams, path, game)
        entries = [dict(_cells(entry)) for entry in _entries(top, likeness)]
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
            f"{path} is not a list of objects or an object of objects. Give each Pokémon an object."
        ) from error
    for entry in entries:
        # Showdown gives negative numbers to what has no Pokédex number.
        if entry.get("num", "").startswith("-"):
            entry["num"] = ""
    # Negative, since these count entries and not lines.
    return from_entries(entries, range(-1, -len(entries) - 1, -1), path)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise _RepeatedKeyError(Counter(name for name, _ in pairs).most_common(1)[0][0])
    return found


def _check_depth(top: Any) -> None:
    level = [top]
    for _ in range(_DEEPEST):
        values = (value.values() if isinstance(value, dict) else value for value in level)
        level = [inner for each in values for inner in each if isinstance(inner, dict | list)]
    if level:
        raise RecursionError


def _are_objects(values: Any) -> bool:
    return all(isinstance(value, dict) for value in values)


def _entries(top: Any, likeness: Likeness) -> list[dict[str, Any]]:
    if isinstance(top, list) and _are_objects(top):
        return top
    if not isinstance(top, dict):
        raise TypeError
    is_headed = likeness(list(top))[0] > 0
    if _are_objects(top.values()):
        if is_headed:  # pandas writes an object for each column
            rows = dict.fromkeys(row for column in top.values() for row in column)
            return [{header: column.get(row) for header, column in top.items()} for row in rows]
        if len(top) == 1 and _are_objects((inner := next(iter(top.values()))).values()):
            return _entries(inner, likeness)
        # These headers count only where an entry has no better one for its number or name.
        return [{"id" if name.isdigit() else "identifier": name} | top[name] for name in top]
    # A wrapper, such as {"version": 1, "pokemon": [...]}
    lists = [value for value in top.values() if isinstance(value, list) and _are_objects(value)]
    if lists and not is_headed:
        return max(lists, key=len)
    return [top]


def _cells(entry: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nested keys become headers such as baseStats.hp."""
    for name, value in entry.items():
        if isinstance(value, list) and key(name) in ("stats", "basestats") and _are_objects(value):
            value = {_text(stat): stat.get("base_stat", stat.get("value")) for stat in value}
        if isinstance(value, dict) and key(name) in _SLOTTED:
            value = list(value.values())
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
