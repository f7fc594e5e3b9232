"""A hit: an attack, and what the game said of it."""

import re
from typing import NamedTuple

import numpy as np

from pokeclass.battle.attacks import parse_attack
from pokeclass.battle.damage import RESULTS, damage
from pokeclass.core.arrays import Mask
from pokeclass.game.moves import Move
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import key, suggestion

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

    def fits(self, types: tuple[str, ...], ability: str | None) -> Mask:
        """(t,): the typings that would give this result."""
        done = damage((self.attack,), types, ability)
        if isinstance(self.result, str):
            return np.asarray(done.results[:, 0] == RESULTS.index(self.result))
        # A player may work a multiplier out with an ability such as Thick Fat, or without.
        return np.asarray((np.array(done)[:, :, 0] == self.result).any(axis=0))

    def __str__(self) -> str:
        result = self.result if isinstance(self.result, str) else f"{self.result:g}"
        return f"{self.attack.name}={result}"


def parse_hits(text: str) -> tuple[Hit, ...]:
    """Hits written fire=super|water=0.5."""
    parts = re.split(r"[|;]|,(?=[^,=]*=)", text)
    return tuple(dict.fromkeys(_parse_hit(part.strip()) for part in parts if part.strip()))


def _parse_hit(text: str) -> Hit:
    attack, _, result = text.partition("=")
    number = result.strip(" xX×").replace(",", ".")
    number = _FRACTIONS.get(number, number)
    if re.fullmatch(r"\d*\.?\d+", number) and float(number) in _MULTIPLIERS:
        return Hit(parse_attack(attack.strip()), float(number))
    if key(result) in _WORDS:
        return Hit(parse_attack(attack.strip()), _WORDS[key(result)])
    raise PokeclassError(
        f"Cannot read the hit {quote(text)}.{suggestion(result, RESULTS)} Write ATTACK=RESULT, "
        "with super, normal, resisted or none, or an exact 4, 2, 1, 0.5, 0.25 or 0."
    )
