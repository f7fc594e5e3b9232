"""Every move's type and power."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from pokeclass.game.files import data_rows
from pokeclass.names import key


class Move(NamedTuple):
    name: str
    type: str
    is_attack: bool
    power: int


@cache
def moves() -> dict[str, Move]:
    """By the key of the move's name."""
    return {
        key(name): Move(name, its_type, category != "Status", int(power))
        for name, its_type, category, power in data_rows("moves.csv")[1:]
    }


def known_moves(names: Iterable[str]) -> list[Move]:
    return [move for name in names if (move := moves().get(key(name)))]
