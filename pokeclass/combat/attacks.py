"""Attacks as a player names them, and hits: what the game said of one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass.combat.damage import RESULTS, damage
from pokeclass.core.arrays import Mask
from pokeclass.game.rules import Game, Move
from pokeclass.messages import PokeclassError, quote, some
from pokeclass.names import key, suggestion
from pokeclass.reporting import note


@dataclass(frozen=True)
class RankedMove:
    """A move of unknown type has None for the rest."""

    move: str
    type: str | None
    expected_multiplier: float | None
    expected_power: float | None
    no_effect: float | None


def parse_move(text: str, game: Game, others: Iterable[str] = ()) -> Move:
    """`others` are further names worth suggesting."""
    if move := game.find_move(text):
        return move
    name, _, last = text.replace("(", " ").replace(":", " ").strip(") ").rpartition(" ")
    if (move := game.find_move(name)) and move.type_varies and (its_type := game.find_type(last)):
        return move._replace(type=its_type, traits=move.traits.replace("varying type", ""))
    raise PokeclassError(f"Unknown move {quote(text)}.{suggestion(text, [*game.moves, *others])}")


def parse_attack(text: str, game: Game) -> Move:
    if its_type := game.find_type(text):
        return Move(its_type, its_type)
    move = parse_move(text, game, game.types)
    if not move.is_attack:
        raise PokeclassError(f"{move.name} does no damage, so it tells nothing. Give an attack.")
    if move.type_varies:
        raise PokeclassError(_type_varies(move))
    return move


class MyMoves(NamedTuple):
    attacks: tuple[Move, ...]
    untyped: tuple[Move, ...]

    @classmethod
    def named(cls, names: Iterable[str], game: Game) -> "MyMoves | None":
        if not (given := list(dict.fromkeys(parse_move(name, game) for name in names))):
            return None
        attacks = tuple(move for move in given if move.is_attack and not move.type_varies)
        untyped = tuple(move for move in given if move.type_varies)
        note(*map(_type_varies, untyped))
        if idle := [move.name for move in given if not move.is_attack]:
            note(f"Not ranked, for doing no damage: {some(idle)}.")
        if unsteady := [move for move in attacks if "varying power" in move.traits]:
            taken = some([f"{move.name} as {move.usual_power}" for move in unsteady])
            note(f"Power varies, so the ranking takes {taken}.")
        return cls(attacks, untyped)

    def ranked(self, multipliers: Iterable[float], no_effect: Iterable[float]) -> list[RankedMove]:
        """Best first, given these for each of `attacks`."""
        ranked = [
            RankedMove(move.name, move.type, times, move.usual_power * move.strikes * times, fails)
            for move, times, fails in zip(self.attacks, multipliers, no_effect, strict=True)
        ]
        ranked.sort(key=lambda move: -(move.expected_power or 0))
        return ranked + [RankedMove(move.name, None, None, None, None) for move in self.untyped]


def _type_varies(move: Move) -> str:
    return f'The type of {move.name} varies. Add the one that it has, as in "{move.name} Fire".'


_WORDS = {result: result for result in RESULTS} | {
    "supereffective": "super",
    "neutral": "normal",
    "notveryeffective": "resisted",
    "noeffect": "none",
    "immune": "none",
}
_FRACTIONS = {"1/2": "0.5", "½": "0.5", "1/4": "0.25", "¼": "0.25"}
_MULTIPLIERS = (4, 2, 1, 0.5, 0.25, 0)


class Hit(NamedTuple):
    attack: Move
    result: str | float  # one of RESULTS, or an exact multiplier

    def fits(self, game: Game, types: tuple[str, ...], ability: str | None) -> Mask:
        """(t,): the typings that would give this result."""
        done = damage(game, (self.attack,), types, ability)
        if isinstance(self.result, str):
            return np.asarray(done.results[:, 0] == RESULTS.index(self.result))
        # A player may work a multiplier out with an ability such as Thick Fat, or without.
        return np.asarray((np.array(done)[:, :, 0] == self.result).any(axis=0))

    def __str__(self) -> str:
        result = self.result if isinstance(self.result, str) else f"{self.result:g}"
        return f"{self.attack.name}={result}"


def parse_hits(text: str, game: Game) -> tuple[Hit, ...]:
    """Hits written fire=super|water=0.5."""
    parts = re.split(r"[|;]|,(?=[^,=]*=)", text)
    return tuple(dict.fromkeys(_parse_hit(part.strip(), game) for part in parts if part.strip()))


def _parse_hit(text: str, game: Game) -> Hit:
    attack, _, result = text.partition("=")
    number = result.strip(" xX×").replace(",", ".")
    number = _FRACTIONS.get(number, number)
    if re.fullmatch(r"\d*\.?\d+", number) and float(number) in _MULTIPLIERS:
        return Hit(parse_attack(attack.strip(), game), float(number))
    if key(result) in _WORDS:
        return Hit(parse_attack(attack.strip(), game), _WORDS[key(result)])
    raise PokeclassError(
        f"Cannot read the hit {quote(text)}.{suggestion(result, RESULTS)} Write ATTACK=RESULT, "
        "with super, normal, resisted or none, or an exact 4, 2, 1, 0.5, 0.25 or 0."
    )
