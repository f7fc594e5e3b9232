"""From a distribution over typings to what each attack will do, and what it would tell."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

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
    is_inert,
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


class Opponent(NamedTuple):
    """What is known beside the typing. Each of the abilities is as likely as the next."""

    abilities: tuple[str, ...]
    hits: tuple[Hit, ...] = ()
    situation: Situation = PLAIN_SITUATION
    place: str = ""  # where an error should say that the hits are


@dataclass(eq=False, repr=False)
class Advice:
    """The typings once the hits are counted, and arrays (n, attacks) that are made on demand."""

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
    """What follows for each typing from an opponent's abilities, hits and situation."""

    likelihood: Floats  # (t,), of the hits
    measures: Floats  # (5, t, attacks): the multiplier, and the chance of each result
    needed: list[str]  # the abilities of which the hits need one, if any


@dataclass(eq=False, repr=False)
class Adviser:
    game: Game
    types: tuple[str, ...]
    attacks: tuple[Move, ...]
    # How often each type (k,) has an ability, for opponents whose own is not known.
    unseen: Mapping[str, Floats] | None = None
    _outlooks: dict[object, _Outlook] = field(default_factory=dict)
    _simplified: dict[object, Abilities] = field(default_factory=dict)

    def advise(self, typings: TypingChances, opponents: Sequence[Opponent]) -> Advice:
        # Most abilities change nothing, so most opponents are alike.
        alike: dict[tuple[Abilities, tuple[Hit, ...], Situation], list[int]] = {}
        for row, (abilities, hits, situation, _) in enumerate(opponents):
            held = with_effects(self.game, abilities)
            held = held if hits else self._acting(held, situation)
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

    def _acting(self, held: Abilities, situation: Situation) -> Abilities:
        """With None for each that these attacks do not meet, and in one order."""
        if (held, situation) not in self._simplified:
            acting = sorted(
                (_unless_inert(self.game, self.attacks, a, situation) for a in held), key=str
            )
            self._simplified[held, situation] = tuple(acting if any(acting) else acting[:1])
        return self._simplified[held, situation]

    def check(self, opponent: Opponent, allowed: Mask) -> None:
        """Refuse hits that none of the allowed typings can give. Most need no ability for it."""
        held = with_effects(self.game, opponent.abilities)
        if not any(self._is_possible(a, opponent.hits, allowed) for a in (held or (None,), held)):
            raise self._contradiction(opponent, allowed)

    def _is_possible(self, abilities: Abilities, hits: Sequence[Hit], allowed: Mask) -> bool:
        return bool(self._weights(abilities, hits)[1][:, allowed].any())

    @cached_property
    def _unseen_weights(self) -> tuple[Abilities, Floats]:
        unseen, (low, high) = self.unseen or {}, members(len(self.types))
        rates = np.reshape(list(unseen.values()), (-1, len(self.types)))
        weights = (rates[:, low] + rates[:, high]) / 2
        rest = np.maximum(1 - weights.sum(axis=0), _LEAST_PLAIN)
        return (*unseen, None), np.vstack([weights, rest])

    def _weights(self, held: Abilities, hits: Sequence[Hit]) -> tuple[Abilities, Floats]:
        """Abilities, with None for all that change nothing, and P(ability, hits | typing)."""
        abilities, weights = self._unseen_weights
        if held:
            abilities, weights = held, np.full((len(held), weights.shape[1]), 1 / len(held))
        return abilities, weights * explaining(self.game, self.types, abilities, hits)

    def _outlook(self, held: Abilities, hits: Sequence[Hit], situation: Situation) -> _Outlook:
        abilities, weights = self._weights(held, hits)
        likelihood = weights.sum(axis=0)
        alike, outcomes = _outcomes(self.game, self.attacks, self.types, abilities, situation)
        shares = alike @ weights / np.where(likelihood, likelihood, 1)
        mean = (shares.T[:, None] @ outcomes).reshape(len(likelihood), 1 + len(RESULTS), -1)
        possible = list(compress(abilities, weights.sum(axis=1).tolist()))
        needed = [] if held or None in possible else list(map(str, possible))
        return _Outlook(likelihood, mean.transpose(1, 0, 2), needed)

    def _contradiction(self, opponent: Opponent, allowed: Mask) -> PokeclassError:
        abilities, needed = with_effects(self.game, opponent.abilities), list(opponent.hits)
        is_possible = partial(self._is_possible, allowed=allowed)
        for hit in opponent.hits:
            if not is_possible(abilities, rest := [other for other in needed if other != hit]):
                needed = rest
        ability = f" with {' or '.join(opponent.abilities)}" if is_possible((), needed) else ""
        subject = (
            f"No typing{ability} gives" if allowed.sum() > 1 else f"Its typing{ability} cannot give"
        )
        together = "" if len(needed) == 1 else "all of "
        return PokeclassError(
            f"{opponent.place}{subject} {together}{', '.join(map(str, needed))}. "
            "Check the hits. An item or a change of type during the battle could also explain it."
        )


@lru_cache(maxsize=4)
def _outcomes(
    game: Game,
    attacks: tuple[Move, ...],
    types: tuple[str, ...],
    abilities: Abilities,
    situation: Situation,
) -> tuple[Floats, Floats]:
    """Which of g groups each ability acts like (g, a), and by typing and group (t, g, 5 attacks)
    each attack's multiplier and then a 0 or 1 for each result."""
    acting = [_unless_inert(game, attacks, ability, situation) for ability in abilities]
    groups, outcomes = list(dict.fromkeys(acting)), []
    for ability in groups:
        done = damage(game, attacks, types, situation._replace(ability=ability))
        results = done.results
        outcomes.append(np.hstack([done.dealt, *(results == n for n in range(len(RESULTS)))]))
    return np.eye(len(groups))[:, list(map(groups.index, acting))], np.stack(outcomes, axis=1)


def _unless_inert(
    game: Game, attacks: tuple[Move, ...], ability: str | None, situation: Situation
) -> str | None:
    return None if is_inert(game, attacks, situation._replace(ability=ability)) else ability


def advise_on(typings: TypingChances, types: tuple[str, ...], rows: Dex) -> Advice:
    """For whole rows, which have had no hits and list every ability that they may have."""
    return _adviser(rows.game, types).advise(typings, list(map(Opponent, rows["abilities"])))


@lru_cache(maxsize=4)
def _adviser(game: Game, types: tuple[str, ...]) -> Adviser:
    """The blocks of a long table share its outlooks."""
    return Adviser(game, types, game.type_attacks)


def _entropy(probabilities: Floats) -> Floats:
    """In bits, over the first axis."""
    logs = np.log2(np.where(probabilities > 0, probabilities, 1))
    return np.asarray(-(probabilities * logs).sum(axis=0))
