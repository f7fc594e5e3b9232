"""Abilities, and what they do to an attack on their holder."""

from functools import cache, lru_cache
from typing import NamedTuple

from pokeclass.game.aliases import meant_by
from pokeclass.game.files import data_rows
from pokeclass.names import key


class Effect(NamedTuple):
    attack: str  # a type, a category, a trait, "super effective" or "not super effective"
    multiplier: float
    holder: str  # the type that the holder must have, if any
    exception: str  # the move that gets past it, if any

    @property
    def is_announced(self) -> bool:
        """Whether it changes what the game says after a hit, and not just the damage."""
        return self.multiplier == 0 or bool(self.holder)


@cache
def abilities() -> list[str]:
    return [name for (name,) in data_rows("abilities.csv")[1:]]


@cache
def _by_key() -> dict[str, str]:
    return {key(name): name for name in abilities()}


def find_abilities(name: str) -> list[str]:
    """By any spelling. As One is two abilities, which only their holder tells apart."""
    return [found] if (found := _by_key().get(key(name))) else meant_by("ability", name)


def find_ability(name: str) -> str | None:
    return next(iter(find_abilities(name)), None)


@cache
def effects() -> dict[str, list[Effect]]:
    by_ability: dict[str, list[Effect]] = {}
    for ability, attack, multiplier, holder, exception in data_rows("ability-effects.csv")[1:]:
        effect = Effect(attack, float(multiplier), holder, exception)
        by_ability.setdefault(ability, []).append(effect)
    return by_ability


@lru_cache(maxsize=4096)
def with_effects(names: tuple[str, ...]) -> tuple[str | None, ...]:
    """The abilities by their own names, with None for each that has no effect on a matchup."""
    found = [name if name in abilities() else find_ability(name) for name in names]
    kept = tuple(name if name in effects() else None for name in found)
    return kept if any(kept) else kept[:1]
