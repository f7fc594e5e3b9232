"""JSON holds a table as records, as columns, or in the other shapes that pandas writes."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from pokeclass.messages import PokeclassError, quote, some
from pokeclass.reporting import note
from pokeclass.table.reading.clues import Likeness
from pokeclass.table.reading.delimited import grid_of_rows
from pokeclass.table.reading.entries import from_entries
from pokeclass.table.reading.grid import ROWS_SEARCHED, Grid
from pokeclass.table.reading.sheet import Sheet, check_shape
from pokeclass.table.reading.text import Text, check_json_size

Entry = dict[str, Any]
Flatten = Callable[[Entry], Iterable[tuple[str, str]]]

_START = re.compile(r'\{\s*["}]|\[\s*[\[\]{]')
_DEEPEST = 20
_NOT_SPACE = re.compile(r"\S")


def is_json(text: Text) -> bool:
    lines = filter(None, map(str.strip, text.open()))
    return bool(_START.match("".join(islice((t for t in lines if t[0] != "#"), ROWS_SEARCHED))))


def parse_json(text: Text, path: str) -> Any:
    """Several values in a row, as in JSON Lines, become a list. Numbers stay as written."""
    check_json_size(text.content, path)
    decoder = json.JSONDecoder(object_pairs_hook=_keep_repeats, parse_int=str, parse_float=str)
    written, values, end = text.content.decode("utf-8-sig"), list[Any](), 0
    try:
        while (start := _NOT_SPACE.search(written, end)) or not values:
            value, end = decoder.raw_decode(written, start.start() if start else 0)
            values.append(value)
        top = values if values[1:] else values[0]
        # JSON Lines with a single object on each line is flat.
        if b"[" in text.content or text.content.count(b"{") > len(values):
            _check_depth(top)
    except json.JSONDecodeError as error:
        raise PokeclassError(
            f"{path}, line {error.lineno}: not valid JSON ({error.msg}). Correct it."
        ) from error
    except RecursionError as error:
        raise PokeclassError(
            f"{path} is nested deeper than the limit of {_DEEPEST} levels. Flatten it."
        ) from error
    return top


def _keep_repeats(pairs: list[tuple[str, Any]]) -> Entry:
    """A repeated key gets a space, which makes it a second header that reads the same."""
    if len(found := dict(pairs)) < len(pairs):
        found = {}
        for name, value in pairs:
            if found.setdefault(name, value) != value:
                found[f"{name} "] = value
    return found


def _check_depth(top: Any) -> None:
    level = [top] if isinstance(top, dict | list) else []
    for _ in range(_DEEPEST):
        values = (value.values() if isinstance(value, dict) else value for value in level)
        nested = filter(_holds_containers, values)
        level = [inner for each in nested for inner in each if isinstance(inner, dict | list)]
    if level:
        raise RecursionError


def _holds_containers(values: Iterable[Any]) -> bool:
    return not {dict, list}.isdisjoint(map(type, values))


def are_objects(values: Iterable[Any]) -> bool:
    return all(isinstance(value, dict) for value in values)


def plain_cells(entry: Entry, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nested keys become headers such as size.width, and a list's items are joined with bars."""
    for name, value in entry.items():
        if isinstance(value, dict):
            yield from plain_cells(value, f"{prefix}{name}.")
        else:
            yield prefix + name, _plain_text(value)


def _plain_text(value: Any) -> str:
    if isinstance(value, list):
        return "|".join(map(_plain_text, value))
    return "" if value is None else str(value)


def json_grid(top: Any, path: str) -> Grid | None:
    """Return a list of lists or of plain values as a grid, whose first row may be a header."""
    if not isinstance(top, list) or any(isinstance(row, dict) for row in top) or not top:
        return None
    rows = [row if isinstance(row, list) else [row] for row in top]
    if any(isinstance(value, dict) for value in rows[0]):
        return None
    check_shape(len(rows), width := max(map(len, rows)), path)
    texts = ([*map(_plain_text, row), *[""] * (width - len(row))] for row in rows)
    return grid_of_rows(texts, range(-1, -len(rows) - 1, -1), path)


def json_sheet(top: Any, path: str, likeness: Likeness, flatten: Flatten = plain_cells) -> Sheet:
    """`flatten` gives the cells of an entry that has lists or objects in it."""
    entries = _Finder(path, likeness, flatten).entries(top)
    flat = [dict(flatten(e)) if _holds_containers(e.values()) else e for e in entries]
    return from_entries(flat, range(-1, -len(flat) - 1, -1), path)


class _Finder(NamedTuple):
    """A finder looks for the entries, which become the rows, in whatever shape holds them."""

    path: str
    likeness: Likeness
    flatten: Flatten

    def entries(self, top: Any) -> list[Entry]:
        if isinstance(top, list) and are_objects(top):
            return top
        if not isinstance(top, dict):
            raise self._shapeless()
        columns, rows = top.get("columns"), top.get("data")
        if isinstance(columns, list) and isinstance(rows, list) and not are_objects(rows):
            return self._under_headers(list(map(_plain_text, columns)), rows)
        if self._has_headers(top) or _are_columns(top):
            return self._from_columns(top)
        groups = {name: value for name, value in top.items() if self._holds_entries(value)}
        if are_objects(top.values()) and len(groups) < len(top):
            return self._from_named_entries(top)
        if not groups:
            return [top]
        return self._join_groups({name: self.entries(group) for name, group in groups.items()})

    def _has_headers(self, keys: Iterable[str]) -> bool:
        return self.likeness(list(keys))[0] > 0

    def _under_headers(self, headers: list[str], rows: list[Any]) -> list[Entry]:
        if not all(isinstance(row, list) and len(row) == len(headers) for row in rows):
            raise self._shapeless()
        return [_keep_repeats(list(zip(headers, row, strict=True))) for row in rows]

    def _from_columns(self, top: Entry) -> list[Entry]:
        """Each header holds a list of cells, an object of cells by row, or one row's cell."""
        if all(isinstance(column, list) for column in top.values()):
            if len(set(map(len, top.values()))) > 1:
                raise self._shapeless()
            return [dict(zip(top, row, strict=True)) for row in zip(*top.values(), strict=True)]
        if not are_objects(top.values()):
            return [top]
        rows = dict.fromkeys(chain.from_iterable(top.values()))
        check_shape(len(rows), len(top), self.path)
        columns = (map(column.get, rows) for column in top.values())
        return [dict(zip(top, row, strict=True)) for row in zip(*columns, strict=True)]

    def _from_named_entries(self, top: Entry) -> list[Entry]:
        if repeated := next((name for name in top if f"{name} " in top), None):
            raise PokeclassError(
                f"{self.path} has the key {quote(repeated)} twice in one object. "
                "Rename or remove one."
            )
        # An entry's own id or identifier takes the place of its key.
        return [{"id" if name.isdigit() else "identifier": name} | top[name] for name in top]

    def _holds_entries(self, value: Any) -> bool:
        if isinstance(value, dict) and value and are_objects(value.values()):
            return not self._has_headers(dict(self.flatten(value)))
        return isinstance(value, list) and bool(value) and are_objects(value)

    def _join_groups(self, groups: dict[str, list[Entry]]) -> list[Entry]:
        """Join the best of a wrapper's lists and all others that have much the same keys."""
        keys = {
            name: {header for entry in entries[:100] for header, _ in self.flatten(entry)}
            for name, entries in groups.items()
        }
        best = keys[max(groups, key=lambda g: (self.likeness(list(keys[g]))[0], len(groups[g])))]
        kept = [name for name in groups if 2 * len(keys[name] & best) >= len(keys[name] | best)]
        if others := [quote(g) for g in groups if g not in kept and self._has_headers(keys[g])]:
            note(
                f"In {self.path}, {some(others)} has other keys than {quote(kept[0])}, "
                "and is not read."
            )
        return [entry for name in kept for entry in groups[name]]

    def _shapeless(self) -> PokeclassError:
        return PokeclassError(
            f"{self.path} is not a list of objects or an object of objects. "
            "Give each row an object."
        )


def _are_columns(top: Entry) -> bool:
    """Columns are lists of plain values, or objects whose keys number the rows."""
    if not top or (all(map(str.isdigit, top)) and are_objects(top.values())):
        return False
    if are_objects(top.values()):
        return all(
            all(map(str.isdigit, column)) and not _holds_containers(column.values())
            for column in top.values()
        )
    return all(isinstance(c, list) and not _holds_containers(c) for c in top.values())
