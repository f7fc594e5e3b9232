"""What an attack does to a typing that has an ability."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.typings import members
from pokeclass.game.abilities import effects
from pokeclass.game.moves import Move
from pokeclass.game.types import standard_type, standard_types, type_chart

# What the game says after a hit.
RESULTS = ("none", "resisted", "normal", "super")
NONE, SUPER = RESULTS.index("none"), RESULTS.index("super")

# The moves that do not follow their type's row of the chart, by defending type.
_EXCEPTIONS = {
    "Freeze-Dry": {"Water": 2.0},
    "Nihil Light": {"Fairy": 1.0},
    "Sheer Cold": {"Ice": 0.0},
}


class Damage(NamedTuple):
    """Multipliers (t, attacks)."""

    announced: Floats  # what the game's message goes by
    dealt: Floats  # which also counts the abilities that only weaken or strengthen an attack

    @property
    def results(self) -> Ints:
        """Places in RESULTS."""
        steps = self.announced > 0, self.announced >= 1, self.announced > 1
        return np.asarray(np.sum(steps, axis=0))


@cache
def type_attacks() -> tuple[Move, ...]:
    """A plain attack of each standard type."""
    return tuple(Move(name, name, "", 0, "") for name in standard_types())


@lru_cache(maxsize=1024)
def damage(attacks: tuple[Move, ...], types: tuple[str, ...], ability: str | None) -> Damage:
    """Against every typing of these types. A type outside the chart takes normal damage."""
    standard = [standard_type(name) or "" for name in types]
    low, high = members(len(types))

    def have(name: str) -> np.ndarray:
        is_it = np.array([known == name for known in standard])
        return np.asarray(is_it[low] | is_it[high])[:, None]

    by_type = np.array([_against(attacks, name) for name in standard])
    announced = by_type[low] * np.where((low != high)[:, None], by_type[high], 1.0)
    # It knocks a Flying type down, and that first hit is neutral whatever the other type.
    announced[have("Flying") & _are(attacks, "Thousand Arrows")] = 1.0
    is_set = _are(attacks, "set damage")
    quietly = np.ones_like(announced)
    for effect in effects().get(ability or "", ()):
        conditions = {"super effective": announced > 1, "not super effective": announced <= 1}
        applies = conditions.get(effect.attack, _are(attacks, effect.attack))
        applies = applies & ~_are(attacks, effect.exception)
        if effect.holder:
            applies = applies & have(effect.holder)
        changed = announced if effect.is_announced else quietly
        changed *= np.where(applies, effect.multiplier, 1.0)
    announced = np.where(is_set, announced > 0, announced)
    return Damage(announced, np.where(is_set, announced, announced * quietly))


@lru_cache(maxsize=256)
def _against(attacks: tuple[Move, ...], defender: str) -> list[float]:
    chart = type_chart()
    return [
        (chart[attack.type] | _EXCEPTIONS.get(attack.name, {})).get(defender, 1.0)
        * (chart["Flying"].get(defender, 1.0) if attack.name == "Flying Press" else 1.0)
        for attack in attacks
    ]


@lru_cache(maxsize=256)
def _are(attacks: tuple[Move, ...], word: str) -> np.ndarray:
    """Which attacks have this name, type, category or trait."""
    described = ((a.name, a.type, a.category, *a.traits.split("|")) for a in attacks)
    return np.array([bool(word) and word in words for words in described], dtype=bool)
