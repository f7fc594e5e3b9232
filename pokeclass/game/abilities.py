"""Abilities, and what they do to an attack."""

from functools import cache

from pokeclass.game.aliases import meant_by
from pokeclass.game.files import data_rows
from pokeclass.names import key

# The abilities that make their holder immune to a type of attack.
IMMUNITIES = {
    "Dry Skin": "Water",
    "Earth Eater": "Ground",
    "Flash Fire": "Fire",
    "Levitate": "Ground",
    "Lightning Rod": "Electric",
    "Motor Drive": "Electric",
    "Sap Sipper": "Grass",
    "Storm Drain": "Water",
    "Volt Absorb": "Electric",
    "Water Absorb": "Water",
    "Well-Baked Body": "Fire",
}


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
