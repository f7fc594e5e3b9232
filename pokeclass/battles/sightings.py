"""A sighting is what a player might have seen of a Pokémon in one simulated battle."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from pokeclass.core.arrays import Ints
from pokeclass.defaults import STATS
from pokeclass.game.dex import Dex, as_column, blank
from pokeclass.game.files import data_rows
from pokeclass.names import key

# Each sighting of a Pokémon shows so many of its level-up moves, or of a battle set.
LEVEL_UP_MOVES = (1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 6, 10, 20)
SET_MOVES = (1, 2, 3, 4, 4) * 4
CHANCE_OF_ABILITY = 0.4
# Any other trait is seen with one of these chances, as now and then a player knows most.
_CHANCES_OF_TRAIT = (0.15, 0.15, 0.15, 0.15, 0.15, 0.8)
_SEEN_TOGETHER = (STATS, ("height",), ("weight",), ("color",), ("egg_groups",))
# More would cost time and memory, and teach nothing.
_MOST_SIGHTINGS = 40_000

# A sighting chooses from these moves and these abilities.
Pools = tuple[Sequence[str], Sequence[str]]


def battle_sets() -> dict[str, list[Pools]]:
    """Return what players really carry, by the key of the Pokémon's name."""
    sets: dict[str, list[Pools]] = {}
    for name, abilities, moves in data_rows("battle-sets.csv")[1:]:
        sets.setdefault(key(name), []).append((moves.split("|"), abilities.split("|")))
    return sets


def draw(items: Sequence[str], count: int, generator: random.Random) -> tuple[str, ...]:
    # Of all the generator's methods, only `random` is promised never to change.
    lots = dict(zip(sorted(items), iter(generator.random, None), strict=False))
    return tuple(sorted(lots, key=lots.__getitem__)[:count]) if count else ()


def simulate(rows: Dex, generator: random.Random) -> tuple[Dex, Ints]:
    """Return the sightings, and the row that each one is of."""
    plans = list(_plans(rows))
    plans = [plan for plan in plans if generator.random() * len(plans) < _MOST_SIGHTINGS]
    origins = np.array([row for row, _, _ in plans], dtype=np.intp)
    whole = rows.take(origins)
    moves = [draw(pool, count, generator) for _, (pool, _), count in plans]
    abilities = [
        draw(pool, generator.random() < CHANCE_OF_ABILITY, generator) for _, (_, pool), _ in plans
    ]
    seen = {"moves": as_column("moves", moves), "abilities": as_column("abilities", abilities)}
    chances = np.resize(_CHANCES_OF_TRAIT, len(plans))
    for together in _SEEN_TOGETHER:
        is_seen = np.array([generator.random() for _ in plans]) < chances
        seen |= {n: np.where(is_seen, whole[n], as_column(n, [blank(n)])) for n in together}
    return whole.with_columns(**seen), origins


def _plans(rows: Dex) -> Iterator[tuple[int, Pools, int]]:
    sets = battle_sets() if rows.game.is_latest and rows.has("moves").any() else {}
    for row, name in enumerate(rows["name"]):
        own = rows["moves"][row], rows["abilities"][row]
        yield from ((row, own, count) for count in LEVEL_UP_MOVES)
        if its_sets := sets.get(key(name)):
            yield from ((row, its_sets[n % len(its_sets)], c) for n, c in enumerate(SET_MOVES))
