"""A distribution over typings says what each attack will do, and what its result would tell."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import compress
from operator import itemgetter
from typing import NamedTuple, TypeVar

import numpy as np

from pokeclass.battles.attacks import Hit, explaining
from pokeclass.battles.damage import (
    NONE,
    PLAIN_SITUATION,
    RESULTS,
    SUPER,
    Abilities,
    Situation,
    damage,
    unless_inert,
    with_effects,
)
from pokeclass.core.arrays import Floats, Mask
from pokeclass.game.dex import Dex
from pokeclass.game.rules import Game, Move
from pokeclass.messages import PokeclassError
from pokeclass.reporting import note
from pokeclass.typings.chances import TypingChances, members

# In a tiny game every species may have an ability that matters. The next one still might not.
_LEAST_PLAIN = 0.05

T = TypeVar("T")


class Opponent(NamedTuple):
    """This is what is known beside the typing. Each ability is as likely as the next."""

    abilities: tuple[str, ...]
    hits: tuple[Hit, ...] = ()
    situation: Situation = PLAIN_SITUATION
    place: str = ""  # where an error should say that the hits are


@dataclass(eq=False, repr=False)
class Advice:
    """The typings have the hits counted. The arrays (n, attacks) are made on demand."""

    typings: TypingChances
    groups: list[tuple[list[int], Floats]]  # the rows that share an outlook, and its measures

    @cached_property
    def multiplier(self) -> Floats:
        return self._expected(0)

    @cached_property
    def super_effective(self) -> Floats:
        return np.minimum(self._expected(1 + SUPER), 1)

    @cached_property
    def no_effect(self) -> Floats:
        return np.minimum(self._expected(1 + NONE), 1)

    @cached_property
    def bits(self) -> Floats:
        """I(result; typing) = H(result) − H(result | typing). The last is the ability's part."""
        results = [self._expected(1 + place) for place in range(len(RESULTS))]
        return _entropy(np.minimum(results, 1)) - self._mean(lambda each: _entropy(each[1:]))

    def _expected(self, measure: int) -> Floats:
        return self._mean(itemgetter(measure))

    def _mean(self, of_measures: Callable[[Floats], Floats]) -> Floats:
        chances = self.typings.chances
        expected = np.empty((len(chances), self.groups[0][1].shape[2] if self.groups else 0))
        for rows, measures in self.groups:
            expected[rows] = chances[rows] @ of_measures(measures)
        return expected


class _Outlook(NamedTuple):
    """This follows for each typing from an opponent's abilities, hits and situation."""

    likelihood: Floats  # (t,), of the hits
    measures: Floats  # (5, t, attacks): the multiplier, and the chance of each result
    needed: list[str]  # the abilities of which the hits need one, if any


@dataclass(eq=False, repr=False)
class Adviser:
    game: Game
    types: tuple[str, ...]
    attacks: tuple[Move, ...]
    # An opponent whose ability is not known has each at this rate (k,) for each type.
    unseen: Mapping[str, Floats] | None = None
    _outlooks: dict[object, _Outlook] = field(default_factory=dict)
    _simplified: dict[object, Abilities] = field(default_factory=dict)

    def advise(self, typings: TypingChances, opponents: Sequence[Opponent]) -> Advice:
        # Most abilities change nothing, so most opponents are alike.
        alike: dict[tuple[Abilities, tuple[Hit, ...], Situation], list[int]] = {}
        for row, (abilities, hits, situation, _) in enumerate(opponents):
            held = with_effects(self.game, abilities)
            held = held if hits else self._simplify(held, situation)
            alike.setdefault((held, hits, situation), []).append(row)
        has_hits = any(hits for _, hits, _ in alike)
        likelihoods, groups = np.empty(typings.chances.shape), []
        for evidence, rows in alike.items():
            if evidence not in self._outlooks:
                self._outlooks[evidence] = self._outlook(*evidence)
            likelihood, measures, needed = self._outlooks[evidence]
            opponent = opponents[rows[0]]
            if has_hits:
                likelihoods[rows] = likelihood
            if opponent.hits and not (typings.chances[rows] @ likelihood).all():
                raise self._contradiction(opponent, typings.chances[rows[0]] > 0)
            if needed:
                note(f"{opponent.place}Only an ability explains these hits: {' or '.join(needed)}.")
            groups.append((rows, measures))
        return Advice(typings.given(likelihoods) if has_hits else typings, groups)

    def _simplify(self, held: Abilities, situation: Situation) -> Abilities:
        """Replace each ability that does not affect these attacks with None, and sort them."""
        if (held, situation) not in self._simplified:
            acting = sorted(
                (unless_inert(self.game, self.attacks, a, situation) for a in held), key=str
            )
            self._simplified[held, situation] = tuple(acting if any(acting) else acting[:1])
        return self._simplified[held, situation]

    def advise_given(
        self, typings: TypingChances, abilities: Abilities, shares: Floats, situation: Situation
    ) -> Advice:
        """Advise on one opponent whose hits are counted. `shares` is P(ability | typing)."""
        return Advice(typings, [([0], self._measures(abilities, shares, situation))])

    def _is_possible(self, abilities: Abilities, hits: Sequence[Hit], allowed: Mask) -> bool:
        return bool(self._weights(abilities, hits)[1][:, allowed].any())

    @cached_property
    def _unseen_weights(self) -> tuple[Abilities, Floats]:
        return unseen_abilities(self.unseen or {}, len(self.types))

    def _weights(self, held: Abilities, hits: Sequence[Hit]) -> tuple[Abilities, Floats]:
        """Return the possible abilities, and P(ability, hits | typing)."""
        abilities, weights = self._unseen_weights
        if held:
            abilities, weights = held, np.full((len(held), weights.shape[1]), 1 / len(held))
        return abilities, weights * explaining(self.game, self.types, abilities, hits)

    def _outlook(self, held: Abilities, hits: Sequence[Hit], situation: Situation) -> _Outlook:
        abilities, weights = self._weights(held, hits)
        likelihood = weights.sum(axis=0)
        measures = self._measures(
            abilities, weights / np.where(likelihood, likelihood, 1), situation
        )
        possible = list(compress(abilities, weights.sum(axis=1).tolist()))
        needed = [] if held or None in possible else list(map(str, possible))
        return _Outlook(likelihood, measures, needed)

    def _measures(self, abilities: Abilities, shares: Floats, situation: Situation) -> Floats:
        alike, outcomes = _outcomes(self.game, self.attacks, self.types, abilities, situation)
        mean = (alike @ shares).T[:, None] @ outcomes
        return np.asarray(mean.reshape(len(outcomes), 1 + len(RESULTS), -1).transpose(1, 0, 2))

    def _contradiction(self, opponent: Opponent, allowed: Mask) -> PokeclassError:
        held = with_effects(self.game, opponent.abilities)
        needed = fewest_impossible(opponent.hits, partial(self._is_possible, held, allowed=allowed))
        at_fault = opponent.abilities if self._is_possible((), needed, allowed) else ()
        return PokeclassError(f"{opponent.place}{contradiction(needed, at_fault, allowed)}")


def unseen_abilities(rates: Mapping[str, Floats], size: int) -> tuple[Abilities, Floats]:
    """Return abilities and P(ability | typing). A typing has the mean of its two types' rates."""
    by_type, (low, high) = np.reshape(list(rates.values()), (-1, size)), members(size)
    shares = (by_type[:, low] + by_type[:, high]) / 2
    return (*rates, None), np.vstack([shares, np.maximum(1 - shares.sum(axis=0), _LEAST_PLAIN)])


def fewest_impossible(facts: Sequence[T], is_possible: Callable[[Sequence[T]], bool]) -> list[T]:
    """Of facts that cannot all be true, return some that cannot, of which none can be spared."""
    needed: list[T] = []
    while facts and (not needed or is_possible(needed)):
        # The latest facts are added until they are impossible, and the last one added is needed.
        spared = bisect_left(
            range(len(facts)), True, key=lambda n: is_possible([*needed, *facts[n:]])
        )
        first = max(spared - 1, 0)
        needed, facts = [*needed, facts[first]], facts[first + 1 :]
    return needed


def contradiction(hits: Sequence[Hit], abilities: Sequence[str], allowed: Mask) -> str:
    held = f" with {' or '.join(abilities)}" if abilities else ""
    subject = f"No typing{held} gives" if allowed.sum() > 1 else f"Its typing{held} cannot give"
    if 1 < allowed.sum() < len(allowed):
        subject = f"No typing that its family leaves open{held} gives"
    return (
        f"{subject} {'' if len(hits) == 1 else 'all of '}{', '.join(map(str, hits))}. "
        "Check the hits. An item or a change of type during the battle could also explain it."
    )


@lru_cache(maxsize=16)
def _outcomes(
    game: Game,
    attacks: tuple[Move, ...],
    types: tuple[str, ...],
    abilities: Abilities,
    situation: Situation,
) -> tuple[Floats, Floats]:
    """Sort the abilities into g groups that act alike, and return their members (g, a).

    The second array (t, g, 5 attacks) has each attack's multiplier, and a 0 or 1 for each result.
    """
    acting = [unless_inert(game, attacks, ability, situation) for ability in abilities]
    groups, outcomes = list(dict.fromkeys(acting)), []
    for ability in groups:
        done = damage(game, attacks, types, situation._replace(ability=ability))
        results = done.results
        outcomes.append(np.hstack([done.dealt, *(results == n for n in range(len(RESULTS)))]))
    return np.eye(len(groups))[:, list(map(groups.index, acting))], np.stack(outcomes, axis=1)


def advise_on(typings: TypingChances, types: tuple[str, ...], rows: Dex) -> Advice:
    """Advise on whole rows, which have had no hits and list every ability that they may have."""
    return _adviser(rows.game, types).advise(typings, list(map(Opponent, rows["abilities"])))


@lru_cache(maxsize=4)
def _adviser(game: Game, types: tuple[str, ...]) -> Adviser:
    """The blocks of a long table share its outlooks."""
    return Adviser(game, types, game.type_attacks)


def _entropy(probabilities: Floats) -> Floats:
    """Return the entropy in bits, over the first axis."""
    logs = np.log2(np.where(probabilities > 0, probabilities, 1))
    return np.asarray(-(probabilities * logs).sum(axis=0))
