"""From a distribution over typings to what each attack will do, and what it would tell."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pokeclass.combat.attacks import Hit
from pokeclass.combat.damage import (
    NONE,
    PLAIN_SITUATION,
    RESULTS,
    SUPER,
    Situation,
    damage,
    with_effects,
)
from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.typings import TypingChances, members
from pokeclass.dex.table import Dex
from pokeclass.game.rules import Game, Move
from pokeclass.messages import PokeclassError
from pokeclass.reporting import note

# In a tiny game every species may have an ability that matters. The next one still might not.
_LEAST_PLAIN = 0.05


class Opponent(NamedTuple):
    """What is known beside the typing. Each of the abilities is as likely as the next."""

    abilities: tuple[str, ...]
    hits: tuple[Hit, ...] = ()
    situation: Situation = PLAIN_SITUATION
    place: str = ""  # where an error should say that the hits are


class Advice(NamedTuple):
    """The typings once the hits are counted, then arrays (n, attacks)."""

    typings: TypingChances
    multiplier: Floats
    super_effective: Floats
    no_effect: Floats
    bits: Floats  # what the attack's result is expected to tell about the typing


class Adviser(NamedTuple):
    game: Game
    types: tuple[str, ...]
    attacks: tuple[Move, ...]
    # How often each type (k,) has an ability, for opponents whose own is not known.
    unseen: Mapping[str, Floats] | None = None

    def advise(self, typings: TypingChances, opponents: Sequence[Opponent]) -> Advice:
        # Most abilities change nothing, so most opponents are alike.
        alike: dict[tuple[tuple[str | None, ...], tuple[Hit, ...], Situation], list[int]] = {}
        for row, (abilities, hits, situation, _) in enumerate(opponents):
            alike.setdefault((with_effects(self.game, abilities), hits, situation), []).append(row)
        likelihoods = np.empty(typings.chances.shape)
        measures = np.empty((4, len(opponents), len(self.attacks)))
        for (held, hits, situation), rows in alike.items():
            weights = self._weights(held, hits)
            likelihood = np.sum(list(weights.values()), axis=0)
            chances = typings.chances[rows] * likelihood
            if not chances.any(axis=1).all():
                raise self._contradiction(opponents[rows[0]], typings.chances[rows[0]] > 0)
            if not held and not weights.get(None, np.zeros(1)).any():
                needed = " or ".join(str(a) for a, weight in weights.items() if weight.any())
                note(f"{opponents[rows[0]].place}Only an ability explains these hits: {needed}.")
            likelihoods[rows] = likelihood
            measures[:, rows] = self._measures(
                chances / chances.sum(axis=1, keepdims=True),
                {a: w / np.where(likelihood, likelihood, 1) for a, w in weights.items() if w.any()},
                situation,
            )
        has_hits = any(hits for _, hits, _ in alike)
        return Advice(typings.given(likelihoods) if has_hits else typings, *measures)

    def check(self, opponent: Opponent, allowed: Mask) -> None:
        """Refuse hits that none of the allowed typings can give. Most need no ability for it."""
        held = with_effects(self.game, opponent.abilities)
        if not any(self._is_possible(a, opponent.hits, allowed) for a in (held or (None,), held)):
            raise self._contradiction(opponent, allowed)

    def _is_possible(
        self, abilities: Sequence[str | None], hits: Sequence[Hit], allowed: Mask
    ) -> bool:
        return any(weight[allowed].any() for weight in self._weights(abilities, hits).values())

    def _weights(
        self, abilities: Sequence[str | None], hits: Sequence[Hit]
    ) -> dict[str | None, Floats]:
        """P(ability, hits | typing), with None for all the abilities that change nothing."""
        low, high = members(len(self.types))
        weights: dict[str | None, Floats]
        if abilities:
            weights = {a: np.full(len(low), abilities.count(a) / len(abilities)) for a in abilities}
        else:
            weights = {
                a: (rates[low] + rates[high]) / 2 for a, rates in (self.unseen or {}).items()
            }
            rest = np.ones(len(low)) - np.sum(list(weights.values()), axis=0)
            weights[None] = np.maximum(rest, _LEAST_PLAIN)
        for hit in hits:
            weights = {
                a: w * hit.fits(self.game, self.types, a) for a, w in weights.items() if w.any()
            }
        return weights

    def _measures(
        self, chances: Floats, abilities: Mapping[str | None, Floats], situation: Situation
    ) -> list[Floats]:
        """From P(typing) (n, t) and each P(ability | typing) (t,)."""
        multipliers = np.zeros((chances.shape[1], len(self.attacks)))
        results = np.zeros((len(RESULTS), *multipliers.shape))
        for ability, share in abilities.items():
            done = damage(self.game, self.attacks, self.types, situation._replace(ability=ability))
            multipliers += share[:, None] * done.dealt
            results += share[:, None] * (done.results == np.arange(len(RESULTS))[:, None, None])
        expected = np.minimum(chances @ results, 1)
        # I(result; typing) = H(result) − H(result | typing). The last is the ability's part.
        bits = _entropy(expected) - (chances @ _entropy(results) if len(abilities) > 1 else 0)
        return [chances @ multipliers, expected[SUPER], expected[NONE], bits]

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


def advise_on(typings: TypingChances, types: tuple[str, ...], rows: Dex) -> Advice:
    """For whole rows, which have had no hits and list every ability that they may have."""
    return Adviser(rows.game, types, rows.game.type_attacks).advise(
        typings, list(map(Opponent, rows["abilities"]))
    )


def _entropy(probabilities: Floats) -> Floats:
    """In bits, over the first axis."""
    logs = np.log2(np.where(probabilities > 0, probabilities, 1))
    return np.asarray(-(probabilities * logs).sum(axis=0))
