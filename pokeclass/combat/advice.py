"""From a distribution over typings to what each attack will do, and what it would tell."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pokeclass.combat.attacks import Hit
from pokeclass.combat.damage import NONE, RESULTS, SUPER, damage, with_effects
from pokeclass.core.arrays import Floats
from pokeclass.core.typings import TypingChances, members
from pokeclass.dex.table import Dex
from pokeclass.game.rules import Game, Move
from pokeclass.messages import PokeclassError
from pokeclass.reporting import note


class Opponent(NamedTuple):
    """What is known beside the typing. Each of the abilities is as likely as the next."""

    abilities: tuple[str, ...]
    hits: tuple[Hit, ...] = ()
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
        alike: dict[tuple[tuple[str | None, ...], tuple[Hit, ...]], list[int]] = {}
        for row, (abilities, hits, _) in enumerate(opponents):
            alike.setdefault((with_effects(self.game, abilities), hits), []).append(row)
        likelihoods = np.empty(typings.chances.shape)
        measures = np.empty((4, len(opponents), len(self.attacks)))
        for evidence, rows in alike.items():
            weights = self._weights(*evidence)
            if not (likelihood := np.sum(list(weights.values()), axis=0)).any():
                raise self._contradiction(opponents[rows[0]])
            if not evidence[0] and not weights.get(None, np.zeros(1)).any():
                needed = " or ".join(str(a) for a, weight in weights.items() if weight.any())
                note(f"{opponents[rows[0]].place}Only an ability explains these hits: {needed}.")
            likelihoods[rows] = likelihood
            chances = typings.chances[rows] * likelihood
            measures[:, rows] = self._measures(
                chances / chances.sum(axis=1, keepdims=True),
                {a: w / np.where(likelihood, likelihood, 1) for a, w in weights.items() if w.any()},
            )
        has_hits = any(hits for _, hits in alike)
        return Advice(typings.given(likelihoods) if has_hits else typings, *measures)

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
            weights[None] = np.ones(len(low)) - np.sum(list(weights.values()), axis=0)
        for hit in hits:
            weights = {
                a: w * hit.fits(self.game, self.types, a) for a, w in weights.items() if w.any()
            }
        return weights

    def _measures(self, chances: Floats, abilities: Mapping[str | None, Floats]) -> list[Floats]:
        """From P(typing) (n, t) and each P(ability | typing) (t,)."""
        multipliers = np.zeros((chances.shape[1], len(self.attacks)))
        results = np.zeros((len(RESULTS), *multipliers.shape))
        for ability, share in abilities.items():
            done = damage(self.game, self.attacks, self.types, ability)
            multipliers += share[:, None] * done.dealt
            results += share[:, None] * (done.results == np.arange(len(RESULTS))[:, None, None])
        expected = np.minimum(chances @ results, 1)
        # I(result; typing) = H(result) − H(result | typing). The last is the ability's part.
        bits = _entropy(expected) - (chances @ _entropy(results) if len(abilities) > 1 else 0)
        return [chances @ multipliers, expected[SUPER], expected[NONE], bits]

    def _contradiction(self, opponent: Opponent) -> PokeclassError:
        abilities, needed = with_effects(self.game, opponent.abilities), list(opponent.hits)

        def is_possible(abilities: Sequence[str | None], hits: Sequence[Hit]) -> bool:
            return any(weight.any() for weight in self._weights(abilities, hits).values())

        for hit in opponent.hits:
            if not is_possible(abilities, rest := [other for other in needed if other != hit]):
                needed = rest
        ability = f" with {' or '.join(opponent.abilities)}" if is_possible((), needed) else ""
        together = "" if len(needed) == 1 else "all of "
        return PokeclassError(
            f"{opponent.place}No typing{ability} gives {together}{', '.join(map(str, needed))}. "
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
