"""Every move's type and power."""

from functools import cache
from typing import NamedTuple

from pokeclass.game.aliases import meant_by
from pokeclass.game.files import data_rows
from pokeclass.names import key

# The median power of the attacks that have one.
USUAL_POWER = 75


class Move(NamedTuple):
    name: str
    type: str
    category: str
    power: int
    traits: str  # joined with |, as data/README.md lists them
    strikes: float = 1.0

    @property
    def is_attack(self) -> bool:
        return self.category != "Status"

    @property
    def type_varies(self) -> bool:
        """If so, `type` is only what the games list it as."""
        return "varying type" in self.traits

    @property
    def usual_power(self) -> int:
        """The games list no power for an attack such as Low Kick."""
        return self.power or USUAL_POWER * self.is_attack


@cache
def moves() -> dict[str, Move]:
    """By the move's name."""
    return {
        name: Move(name, its_type, category, int(power), traits, float(strikes))
        for name, its_type, category, power, traits, strikes in data_rows("moves.csv")[1:]
    }


@cache
def _by_key() -> dict[str, Move]:
    return {key(name): move for name, move in moves().items()}


def find_move(name: str) -> Move | None:
    """By any of its spellings. Simulators append the power to some ids, as in return102."""
    if move := moves().get(name) or _by_key().get(key(name)):
        return move
    bare = key(name).rstrip("0123456789")
    return _by_key().get(bare) or next((moves()[m] for m in meant_by("move", bare)), None)
