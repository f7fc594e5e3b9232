"""Attacks as a player names them: a type, a move, or a move with the type that it has today."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pokeclass.game.moves import Move, find_move, moves
from pokeclass.game.types import standard_type, standard_types
from pokeclass.messages import PokeclassError, quote, some
from pokeclass.names import suggestion
from pokeclass.reporting import note


@dataclass(frozen=True)
class RankedMove:
    """A move of unknown type has None for the rest."""

    move: str
    type: str | None
    expected_multiplier: float | None
    expected_power: float | None
    no_effect: float | None


def parse_move(text: str, others: Iterable[str] = ()) -> Move:
    """`others` are further names worth suggesting."""
    if move := find_move(text):
        return move
    name, _, last = text.replace("(", " ").replace(":", " ").strip(") ").rpartition(" ")
    if (move := find_move(name)) and move.type_varies and (its_type := standard_type(last)):
        return move._replace(type=its_type, traits=move.traits.replace("varying type", ""))
    raise PokeclassError(f"Unknown move {quote(text)}.{suggestion(text, [*moves(), *others])}")


def parse_attack(text: str) -> Move:
    if its_type := standard_type(text):
        return Move(its_type, its_type, "", 0, "")
    move = parse_move(text, standard_types())
    if not move.is_attack:
        raise PokeclassError(f"{move.name} does no damage, so it tells nothing. Give an attack.")
    if move.type_varies:
        raise PokeclassError(_type_varies(move))
    return move


class MyMoves(NamedTuple):
    attacks: tuple[Move, ...]
    untyped: tuple[Move, ...]

    @classmethod
    def named(cls, names: Iterable[str]) -> "MyMoves | None":
        if not (given := list(dict.fromkeys(map(parse_move, names)))):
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
