"""This part of a model file holds its game. docs/model-file.md describes it."""

from math import isfinite
from pathlib import Path
from typing import Any

from pokeclass.game.rules import LATEST, MULTIPLYING, Effect, Form, Game, Move
from pokeclass.game.schema import FIELDS
from pokeclass.game.sources.official import open_generation
from pokeclass.game.species import Origin, Species, Stats
from pokeclass.learn.model_file.shapes import conformed, keyed, require

_MOVE = {"name": str, "type": str, "category": str, "power": int, "traits": str, "strikes": float}
_EFFECT = dict.fromkeys(Effect._fields, str)
_FORM = dict.fromkeys(Form._fields, str) | {"abilities": [str]}
_MEASURE = (float, None)
_STATS = dict.fromkeys(Stats._fields, _MEASURE)
_ORIGIN = {"id": str, "form": int, "form_name": str, "file": str, "line": int}
_SPECIES = {
    "number": int,
    "name": str,
    "types": [str],
    "stats": _STATS,
    "height": _MEASURE,
    "weight": _MEASURE,
    "color": str,
    "egg_groups": [str],
    "abilities": [str],
    "moves": [str],
    "taught_moves": [str],
    "family": str,
    "earlier_stage": str,
    "unknown_types": [str],
    "has_unknown_moves": bool,
    "extras": {str: str},
    "origin": _ORIGIN,
}
_SCHEMA = {
    "name": str,
    "types": [str],
    "pseudo_types": [str],
    "chart": {str: {str: float}},
    "moves": [_MOVE],
    "abilities": [str],
    "items": {str: {str: str}},
    "effects": [_EFFECT],
    "common_type": str,
    "generation": int,
    "dex": str,
    "species": [_SPECIES],
    "forms": [_FORM],
    "ids": {str: {str: str}},
    "faults": {str: {str: str}},
}
_HIGHEST_MULTIPLIER = 1000
_HIGHEST_MEASURE = 1e15


def to_game_document(game: Game) -> dict[str, Any]:
    """A shipped game needs only its name."""
    if game.is_shipped:
        return {"name": game.name}
    return keyed(_SCHEMA, game) | {
        "moves": [keyed(_MOVE, move) for move in game.moves.values()],
        "effects": [keyed(_EFFECT, effect) for effect in game.effects],
        "dex": str(Path(game.dex).absolute()),
        "species": [
            keyed(_SPECIES, each) | {"stats": each.stats._asdict(), "origin": each.origin._asdict()}
            for each in game.species
        ],
        "forms": [keyed(_FORM, form) for form in game.forms],
    }


def from_game_document(document: dict[str, Any]) -> Game:
    if list(document) == ["name"]:
        if shipped := open_generation(conformed(str, document["name"], "game.name")):
            return shipped
        raise ValueError("the game is unknown")
    plain = conformed(_SCHEMA, _upgraded(document), "game")
    plain["moves"] = {move["name"]: Move(**move) for move in plain["moves"]}
    plain["effects"] = tuple(Effect(**effect) for effect in plain["effects"])
    plain["forms"] = tuple(Form(**form) for form in plain["forms"])
    plain["species"] = tuple(
        Species(**each | {"stats": Stats(**each["stats"]), "origin": Origin(**each["origin"])})
        for each in plain["species"]
    )
    _check(game := Game(**plain))
    return game


def _check(game: Game) -> None:
    multipliers = [times for row in game.chart.values() for times in row.values()]
    multipliers += [float(e.value) for e in game.effects if e.does in MULTIPLYING]
    multipliers += [number / 100 for m in game.moves.values() for number in (m.power, m.strikes)]
    require(all(0 <= times <= _HIGHEST_MULTIPLIER for times in multipliers), "a rule is absurd")
    require(0 <= game.generation <= LATEST, "the generation is unknown")
    require(game.types and set(game.types) <= set(game.chart), "the chart does not fit")
    kinds = {"move": game.moves, "ability": game.abilities, "type": game.chart}
    require(
        all(set(game.ids.get(k, {}).values()) <= set(kinds[k]) for k in kinds), "an ID is wrong"
    )
    numbers = (n or 0 for s in game.species for n in (s.number, s.height, s.weight, *s.stats))
    require(
        game.species and all(isfinite(n) and 0 <= n <= _HIGHEST_MEASURE for n in numbers),
        "a species is wrong",
    )


def _upgraded(document: dict[str, Any]) -> dict[str, Any]:
    """Format 3 has no `generation`, and holds each species as cells of text."""
    if "generation" in document:
        return document
    rows = conformed([{str: str}], document.get("species"), "game.species")
    added = {"pseudo_types": [], "generation": 0, "forms": [], "faults": {}}
    return document | added | {"species": list(map(_species_of_cells, rows))}


def _species_of_cells(cells: dict[str, str]) -> dict[str, Any]:
    def number(column: str) -> float | None:
        return float(cells[column]) if cells.get(column) else None

    def names(*columns: str) -> list[str]:
        return [name for column in columns for name in cells.get(column, "").split("|") if name]

    # Beside fewer than two types, the third cell held the IDs of undefined types.
    typed = ("type1", "type2", "type3") if cells.get("type2") else ("type1",)
    return {
        "number": int(cells.get("id", 0)),
        "name": cells.get("name", ""),
        "types": names(*typed),
        "stats": {stat: number(stat) for stat in Stats._fields},
        "height": number("height"),
        "weight": number("weight"),
        "color": cells.get("color", ""),
        **{c: names(c) for c in ("egg_groups", "abilities", "moves", "taught_moves")},
        "family": cells.get("family", ""),
        "earlier_stage": "",
        "unknown_types": [] if cells.get("type2") else names("type3"),
        "has_unknown_moves": False,
        "extras": {header: text for header, text in cells.items() if header not in FIELDS},
        "origin": Origin()._asdict(),
    }
