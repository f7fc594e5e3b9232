"""What an attack does to a typing: the chart, and then the game's table of effects."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.typings import members
from pokeclass.game.rules import Effect, Game, Move

# What the game says after a hit.
RESULTS = ("none", "resisted", "normal", "super")
NONE, SUPER = RESULTS.index("none"), RESULTS.index("super")


class Damage(NamedTuple):
    """Multipliers (t, attacks)."""

    announced: Floats  # what the game's message goes by
    dealt: Floats  # which also counts the effects that only weaken or strengthen an attack

    @property
    def results(self) -> Ints:
        """Places in RESULTS."""
        steps = self.announced > 0, self.announced >= 1, self.announced > 1
        return np.asarray(np.sum(steps, axis=0))


@lru_cache(maxsize=4096)
def with_effects(game: Game, names: tuple[str, ...]) -> tuple[str | None, ...]:
    """The abilities by their own names, with None for each that has no effect on a matchup."""
    found = map(game.find_ability, names)
    kept = tuple(name if game.effects_of("defender", name) else None for name in found)
    return kept if any(kept) else kept[:1]


@lru_cache(maxsize=1024)
def damage(
    game: Game, attacks: tuple[Move, ...], types: tuple[str, ...], ability: str | None
) -> Damage:
    """Against every typing of these types. A type outside the chart takes normal damage."""
    known = np.array([game.find_type(name) or "" for name in types])
    low, high = members(len(types))
    words = [_words(game, attack) for attack in attacks]
    rules = [
        (effect, np.ones(len(attacks), bool)) for effect in game.effects_of("defender", ability)
    ]
    for place, attack in enumerate(attacks):
        is_it = np.arange(len(attacks)) == place
        rules += [(effect, is_it) for effect in game.effects_of("move", attack.name)]

    def acting(does: str, so_far: Floats | None = None) -> Iterator[tuple[Effect, Mask]]:
        """With where each applies: by type or, given the multipliers so far, by typing."""
        for effect, applies in rules:
            if effect.does == does:
                has = (known == effect.defender) | (not effect.defender)
                has = has if so_far is None else has[low] | has[high]
                yield effect, has[:, None] & applies & _meets(effect.attack, words, so_far)

    def charted(attacking: Sequence[str]) -> Floats:
        return np.array([[game.chart[a].get(name, 1.0) for a in attacking] for name in known])

    by_type = charted([attack.type for attack in attacks])
    for effect, where in acting("charts"):
        by_type[where] = float(effect.value)
    for effect, where in acting("adds"):
        by_type *= np.where(where, charted([effect.value]), 1.0)
    announced = by_type[low] * np.where((low != high)[:, None], by_type[high], 1.0)
    for effect, where in acting("totals", announced):
        announced[where] = float(effect.value)
    for effect, where in acting("announces", announced):
        announced[where] *= float(effect.value)
    dealt = announced.copy()
    for effect, where in acting("scales", announced):
        dealt[where] *= float(effect.value)
    is_set = _meets("set damage", words, None)
    announced = np.where(is_set, announced > 0, announced)
    return Damage(announced, np.where(is_set, announced, dealt))


def _words(game: Game, attack: Move) -> set[str]:
    """What an effect can go by: the attack's type, category and traits."""
    gained = [e.value for e in game.effects_of("move", attack.name) if e.does == "gains"]
    return {attack.type, attack.category, *attack.traits.split("|"), *gained}


def _meets(conditions: str, words: Sequence[set[str]], so_far: Floats | None) -> Mask:
    met = np.ones(len(words), dtype=bool)
    for condition in filter(None, conditions.split(" & ")):
        word = condition.removeprefix("not ")
        if so_far is not None and word == "super effective":
            holds = so_far > 1
        else:
            holds = np.array([word in its_words for its_words in words], dtype=bool)
        met = met & (holds == (word == condition))
    return met
