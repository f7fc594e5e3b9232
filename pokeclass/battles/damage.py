"""An attack's damage to a typing comes from the chart, and then from the table of effects."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.game.rules import MULTIPLYING, Effect, Game, Move
from pokeclass.typings.chances import members

# The game says one of these after a hit.
RESULTS = ("none", "resisted", "normal", "super")
NONE, RESISTED, SUPER = map(RESULTS.index, ("none", "resisted", "super"))
# Effects change an attack in these ways before it lands, and in this order.
_CHANGES = ("retypes", "gains", "loses")
# These conditions go by the multiplier so far, and not by the attack.
_BY_MULTIPLIER = {
    "super effective": lambda times: times > 1,
    "resisted": lambda times: (times > 0) & (times < 1),
    "immune": lambda times: times == 0,
}

# None stands for an ability that has no effect.
Abilities = tuple[str | None, ...]


class Situation(NamedTuple):
    """A situation holds all that bends an attack, beside the move itself."""

    ability: str | None = None
    item: str | None = None
    my_ability: str | None = None
    # The defender takes damage as these, whatever its typing: a known one, or a Tera type.
    types: tuple[str, ...] = ()

    def against(self, typing: tuple[str, ...]) -> "Situation":
        """Give the defender this typing, unless it has a Tera type."""
        return self._replace(types=self.types or typing)


PLAIN_SITUATION = Situation()


class Damage(NamedTuple):
    """The arrays are (t, attacks). The lists hold for every typing."""

    announced: Floats  # the multiplier that the game's message goes by
    dealt: Floats  # which also counts the effects that only weaken or strengthen an attack
    is_muddled: Mask  # normal damage, of which the game may say either super or resisted
    types: list[str]  # of each attack, as it lands
    unmodelled: list[Effect]

    @property
    def results(self) -> Ints:
        """Return the place in RESULTS of what the game would say."""
        return np.asarray((self.announced > 0) * 1 + (self.announced >= 1) + (self.announced > 1))


def with_effects(game: Game, names: tuple[str, ...]) -> Abilities:
    """Spell the abilities as the game does, with None for each that affects no matchup."""
    found = map(game.find_ability, names)
    kept = tuple(name if game.effects_of("defender", name) else None for name in found)
    return kept if any(kept) else kept[:1]


@lru_cache(maxsize=4096)
def damage(
    game: Game, attacks: tuple[Move, ...], types: tuple[str, ...], situation: Situation
) -> Damage:
    """Return the damage to every typing of these types. A type off the chart counts as 1."""
    defenders = tuple(game.find_type(name) or "" for name in situation.types or types)
    low, high = members(len(types))
    # `parts` (2 or more, t) lists each typing's types. A single type gets a last row of ones.
    parts = np.array([low, np.where(low == high, len(types), high)])
    if situation.types:
        parts = np.arange(len(defenders))[:, None].repeat(len(low), axis=1)
    resolved = _resolve_attacks(game, attacks, situation._replace(types=()))

    def acting(does: str, so_far: Floats | None = None) -> Iterator[tuple[Effect, Mask]]:
        """Yield each effect with the types that it meets or, given `so_far`, the typings."""
        for effect, applies in resolved.rules.get(does, {}).items():
            has = np.array([effect.defender in ("", name) for name in defenders] + [False])
            where = (has if so_far is None else has[parts].any(axis=0))[:, None] & applies
            for word, wanted in _conditions(effect.attack):
                if word in _BY_MULTIPLIER:
                    where &= _BY_MULTIPLIER[word](so_far) == wanted
            yield effect, where

    by_type = _chart_columns(game, resolved.charted_as, defenders)
    for effect, where in acting("charts"):
        by_type[where] = float(effect.value)
    for _, where in acting("lifts"):
        by_type[where & (by_type == 0)] = 1.0
    for effect, where in acting("adds"):
        by_type *= np.where(where, _chart_columns(game, (effect.value,), defenders), 1.0)
    announced = by_type[parts].prod(axis=0)
    is_muddled = (
        (announced == 1) & (by_type[parts] != 1).any(axis=0) & ("muddles" in resolved.rules)
    )
    for effect, where in acting("totals", announced):
        announced[where] = float(effect.value)
    for effect, where in acting("announces", announced):
        announced[where] *= float(effect.value)
    dealt = announced.copy()
    for effect, where in acting("scales", announced):
        dealt[where] *= float(effect.value)
    announced = np.where(resolved.is_set, announced > 0, announced)
    dealt = np.where(resolved.is_set, announced, dealt)
    unmodelled = list(resolved.rules.get("unmodelled", ()))
    return Damage(announced, dealt, is_muddled & ~resolved.is_set, resolved.types, unmodelled)


def unless_inert(
    game: Game, attacks: tuple[Move, ...], ability: str | None, situation: Situation
) -> str | None:
    """Return the ability, or None if it changes nothing for these attacks."""
    own, plain = (
        _resolve_attacks(game, attacks, situation._replace(ability=each, types=()))
        for each in (ability, None)
    )
    if own is plain:
        return None
    acting = [
        {
            e: m.tobytes()
            for does in (*MULTIPLYING, "lifts")
            for e, m in s.rules.get(does, {}).items()
        }
        for s in (own, plain)
    ]
    return None if own.types == plain.types and acting[0] == acting[1] else ability


class _Resolved(NamedTuple):
    """These are the attacks as they arrive, once the effects have changed them."""

    types: list[str]
    charted_as: tuple[str, ...]  # their rows of the chart. Most status moves have none.
    is_set: Mask  # it either lands or does not
    rules: dict[str, dict[Effect, Mask]]  # by what they do: effects, and the attacks that they meet


@lru_cache(maxsize=1024)
def _resolve_attacks(game: Game, attacks: tuple[Move, ...], situation: Situation) -> _Resolved:
    active = _active_effects(game, situation)
    # Most effects wait for a word that none of these attacks has or can gain.
    possible = _possible_words(game, attacks).union(effect.value for effect in active)
    relevant = (
        effect
        for effect in active
        if all(word in possible for word, wanted in _conditions(effect.attack) if wanted)
    )
    return _resolve_under(game, attacks, tuple(relevant))


def _possible_words(game: Game, attacks: tuple[Move, ...]) -> frozenset[str]:
    given = (effect.value for attack in attacks for effect in game.effects_of("move", attack.name))
    return frozenset(chain(given, _BY_MULTIPLIER, *map(_words_of, attacks)))


@lru_cache(maxsize=1024)
def _resolve_under(game: Game, attacks: tuple[Move, ...], active: tuple[Effect, ...]) -> _Resolved:
    types, charted_as, is_set = [], [], []
    rules: dict[str, dict[Effect, Mask]] = {}
    for place, attack in enumerate(attacks):
        own = tuple(game.effects_of("move", attack.name))
        its_type, words, effects = _apply_changes(attack, active + own)
        types.append(its_type)
        charted_as.append(its_type if attack.is_attack or "heeds immunity" in words else "")
        is_set.append(not attack.is_attack or "set damage" in words)
        for effect in effects:
            met = rules.setdefault(effect.does, {})
            met.setdefault(effect, np.zeros(len(attacks), dtype=bool))[place] = True
    return _Resolved(types, tuple(charted_as), np.array(is_set, dtype=bool), rules)


def _words_of(attack: Move) -> set[str]:
    return {attack.type, attack.category, *attack.traits.split("|")}


def _active_effects(game: Game, situation: Situation) -> tuple[Effect, ...]:
    """Return the game's own effects, and those of the abilities and the item, unless silenced."""
    ability, item, my_ability, _ = situation
    holders = {"game": "", "attacker": my_ability, "defender": ability, "item": item}
    effects = [effect for role in holders for effect in game.effects_of(role, holders[role])]
    silenced = {effect.value for effect in effects if effect.does == "silences"}
    silenced -= {effect.value for effect in effects if effect.does == "shields"}
    return tuple(effect for effect in effects if effect.role not in silenced)


def _apply_changes(attack: Move, effects: Sequence[Effect]) -> tuple[str, set[str], list[Effect]]:
    """Return an attack's type and words after all changes, and the effects that it meets."""
    its_type, words = attack.type, _words_of(attack)

    def meets(effect: Effect) -> bool:
        for word, wanted in _conditions(effect.attack):
            if (word in words) != wanted and word not in _BY_MULTIPLIER:
                return False
        return True

    for does in _CHANGES if any(effect.does in _CHANGES for effect in effects) else ():
        for effect in [effect for effect in effects if effect.does == does and meets(effect)]:
            if does == "retypes":
                words.discard(its_type)
                its_type = effect.value
            (words.discard if does == "loses" else words.add)(effect.value or "typeless")
    return its_type, words, list(filter(meets, effects))


@lru_cache(maxsize=1024)
def _conditions(text: str) -> list[tuple[str, bool]]:
    """Return each word of a condition, and whether it must hold or must not."""
    parts = filter(None, text.split(" & "))
    return [(part.removeprefix("not "), not part.startswith("not ")) for part in parts]


def _chart_columns(game: Game, attacking: tuple[str, ...], defenders: tuple[str, ...]) -> Floats:
    """Return the chart as (defenders + 1, attacks), with a last row of ones."""
    rows = [game.chart.get(name, {}) for name in attacking]
    return np.array([[row.get(name, 1.0) for row in rows] for name in (*defenders, "")])
