"""The part of a model file that holds its game. See docs/model-file.md."""

from math import isfinite
from pathlib import Path
from typing import Any

from pokeclass.game.rules import LATEST, MULTIPLYING, Effect, Game, Move
from pokeclass.game.schema import MEASURES
from pokeclass.game.sources.official import generation_named, official
from pokeclass.learn.model_file.shapes import conformed, keyed, require

_MOVE = {"name": str, "type": str, "category": str, "power": int, "traits": str, "strikes": float}
_EFFECT = dict.fromkeys(("role", "name", "attack", "defender", "does", "value"), str)
_SCHEMA = {
    "name": str,
    "types": [str],
    "chart": {str: {str: float}},
    "moves": [_MOVE],
    "abilities": [str],
    "items": {str: {str: str}},
    "effects": [_EFFECT],
    "common_type": str,
    "dex": str,
    "species": [{str: str}],
    "ids": {str: {str: str}},
}
_HIGHEST_MULTIPLIER = 1000


def to_game_document(game: Game) -> dict[str, Any]:
    """An official game needs only its name."""
    if game.is_shipped:
        return {"name": game.name}
    return keyed(_SCHEMA, game) | {
        "moves": [keyed(_MOVE, move) for move in game.moves.values()],
        "effects": [keyed(_EFFECT, effect) for effect in game.effects],
        "dex": str(Path(game.dex).absolute()),
    }


def from_game_document(document: dict[str, Any]) -> Game:
    if list(document) == ["name"]:
        generation = generation_named(conformed(str, document["name"], "game.name"))
        require(generation, "the game is unknown")
        return official(generation or LATEST)
    plain = conformed(_SCHEMA, document, "game")
    plain["moves"] = {move["name"]: Move(**move) for move in plain["moves"]}
    plain["effects"] = tuple(Effect(**effect) for effect in plain["effects"])
    game = Game(**plain)
    multipliers = [times for row in game.chart.values() for times in row.values()]
    multipliers += [float(e.value) for e in game.effects if e.does in MULTIPLYING]
    multipliers += [number / 100 for m in game.moves.values() for number in (m.power, m.strikes)]
    require(all(0 <= times <= _HIGHEST_MULTIPLIER for times in multipliers), "a rule is absurd")
    require(game.types and set(game.types) <= set(game.chart), "the chart does not fit")
    kinds = {"move": game.moves, "ability": game.abilities, "type": game.chart}
    require(
        all(set(game.ids.get(k, {}).values()) <= set(kinds[k]) for k in kinds), "an ID is wrong"
    )
    numbers = (row.get(column) or 0 for row in game.species for column in ("id", "line", *MEASURES))
    require(
        game.species and all(isfinite(float(n)) and 0 <= float(n) <= 1e15 for n in numbers),
        "a species is wrong",
    )
    return game
