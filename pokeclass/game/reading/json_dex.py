"""JSON holds a Showdown team, or Pokémon with nested stats and lists."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pokeclass.game.reading.team import json_teams, read_json_teams
from pokeclass.game.rules import Game
from pokeclass.names import key
from pokeclass.table.reading.clues import Likeness
from pokeclass.table.reading.column import SheetColumn, Texts
from pokeclass.table.reading.json_records import Entry, are_objects, json_sheet, parse_json
from pokeclass.table.reading.sheet import Sheet
from pokeclass.table.reading.text import Text

# Under these keys, an object is a list by slot, such as {"0": "Overgrow", "H": "Chlorophyll"}.
_SLOTTED = ("abilities", "types", "type", "egggroups")
_SLOT_WORDS = ("prim|first|main|one", "sec|two|sub|other", "third|tert|three")


def read_json_dex(text: Text, path: str, likeness: Likeness, game: Game) -> Sheet:
    top = parse_json(text, path)
    if teams := json_teams(top):
        return read_json_teams(teams, path, game)
    sheet = json_sheet(top, path, likeness, _cells)
    if "num" in sheet.headers:
        # Showdown gives negative numbers to what has no Pokédex number.
        position = sheet.headers.index("num")
        codes, numbers = sheet.columns[position].written
        known = ("" if number.startswith("-") else number for number in numbers)
        sheet.columns[position] = SheetColumn.of(Texts.merging(codes, known))
    return sheet


def _cells(entry: Entry, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nested keys become headers such as baseStats.hp."""
    for name, value in entry.items():
        if isinstance(value, list) and key(name) in ("stats", "basestats") and are_objects(value):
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


def _slot_rank(slot: str) -> int:
    if digits := re.search(r"\d{1,3}", slot):
        return int(digits[0])
    ranks = (n for n, words in enumerate(_SLOT_WORDS, 1) if re.search(words, slot.lower()))
    return next(ranks, len(_SLOT_WORDS) + 1)


def _text(value: Any) -> str:
    """A list's items are joined with bars, and an object in a list stands for its name."""
    if isinstance(value, list):
        # In ["Overgrow", "false"], the second says only whether the ability is hidden.
        items = (_text(item) for item in value)
        return "|".join(item for item in items if item.lower() not in ("true", "false"))
    if isinstance(value, dict):
        named = (value[k] for k in ("name", "type", "ability", "move", "stat") if k in value)
        return _text(next(named, None))
    return "" if value is None else str(value)
