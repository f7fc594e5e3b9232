"""Hits are evidence on a species' typing, and on the ability of the individual that took them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pokeclass.battles.attacks import Hit, explaining, is_steady
from pokeclass.battles.damage import Abilities
from pokeclass.core.arrays import Floats, Mask
from pokeclass.game.rules import Game
from pokeclass.typings.chances import members

# The randomizer gives a species a second ability this often.
_SECOND_ABILITY = 0.5
# A hidden ability can be a third, so this much is left for individuals that fit no pair.
_DOUBT = 1e-9
# The randomizer leaves this ability to a species that has it, and draws it only if told to.
KEPT_ABILITY = "Wonder Guard"
_LAST_RESORT = 1e-7


@dataclass(frozen=True, eq=False)
class AbilityPool:
    """An individual has one of these abilities. None stands for all that change no attack."""

    abilities: Abilities
    shares: Floats  # (a, t) or (a, 1): P(ability | typing)
    is_drawn: bool = False  # the randomizer gave the species just one or two of them

    @classmethod
    def evenly(cls, abilities: Abilities) -> "AbilityPool":
        return cls(abilities, np.full((len(abilities), 1), 1 / len(abilities)))

    @classmethod
    def of_game(cls, game: Game) -> "AbilityPool":
        """All abilities are alike, but Wonder Guard takes hits that nothing else explains."""
        acting = tuple(name for name in game.abilities if game.effects_of("defender", name))
        counts = _counts(game, (*acting, None))
        return cls((*acting, None), counts[:, None] / counts.sum())


def _counts(game: Game, abilities: Sequence[str | None]) -> Floats:
    """Return how many of the game's abilities each of these stands for in a draw."""
    rest = max(len(game.abilities) - len(abilities) + 1, 1)
    special = {game.find_ability(KEPT_ABILITY): _LAST_RESORT, None: rest}
    return np.array([special.get(name, 1.0) for name in abilities])


@dataclass(frozen=True, eq=False)
class Individual:
    """One Pokémon that was fought. A new hit updates `fits` without going over the earlier ones."""

    game: Game
    types: tuple[str, ...]
    pool: AbilityPool
    shown: str | None = None  # the ability that it showed
    # A typing that is none of the t, such as one of three types, is what hits land on.
    odd_typing: tuple[str, ...] = ()
    hits: tuple[Hit, ...] = ()
    fits: Mask | bool = True  # (a, t): where all of the hits would come about

    @property
    def abilities(self) -> Abilities:
        return (self.shown,) if self.shown else self.pool.abilities

    def with_hits(self, hits: Iterable[Hit]) -> "Individual":
        if not (new := tuple(hit for hit in dict.fromkeys(hits) if hit not in self.hits)):
            return self
        landed = [hit.against(self.odd_typing) for hit in new]
        fits = self.fits & explaining(self.game, self.types, self.abilities, landed)
        fits &= is_steady(new, self.hits)
        # A long history then holds few arrays, since most late hits tell nothing new.
        is_same = np.array_equal(fits, self.fits)
        return replace(self, hits=self.hits + new, fits=self.fits if is_same else fits)

    def with_only(self, hits: Iterable[Hit]) -> "Individual":
        """Return the individual with these hits in place of its own, all judged afresh."""
        return replace(self, hits=(), fits=True).with_hits(hits)

    @property
    def possible(self) -> Mask:
        """Return the t typings that some ability reconciles with the hits."""
        return np.asarray(self._all_fits.any(axis=0))

    @property
    def joint(self) -> Floats:
        """Return P(ability, hits | typing), as (a, t)."""
        return np.asarray(self._all_fits * (1.0 if self.shown else self.pool.shares))

    @property
    def _all_fits(self) -> Mask:
        return np.broadcast_to(self.fits, (len(self.abilities), len(members(len(self.types))[0])))

    @cached_property
    def signature(self) -> object:
        """Individuals with equal signatures are the same evidence."""
        return self.pool, self.shown, np.packbits(self._all_fits).tobytes()


def weigh(past: Sequence[Individual], current: Individual) -> tuple[Floats, Floats]:
    """Return ln P(all hits | typing) and, for the current individual, P(ability | hits, typing)."""
    examples = {individual.signature: individual for individual in past}
    repeats = Counter(individual.signature for individual in past)
    distinct = [(examples[signature], times) for signature, times in repeats.items()]
    joint = current.joint
    with np.errstate(divide="ignore"):
        if current.pool.is_drawn and past:
            log_likelihood, given_past = _weigh_drawn(distinct, current)
            joint = (joint > 0) * given_past
        else:
            log_likelihood = np.zeros(joint.shape[1])
            for individual, times in distinct:
                log_likelihood += times * np.log(individual.joint.sum(axis=0))
        total = joint.sum(axis=0)
        return log_likelihood + np.log(total), joint / np.where(total > 0, total, 1)


def _weigh_drawn(
    past: Sequence[tuple[Individual, int]], current: Individual
) -> tuple[Floats, Floats]:
    """Return P(past hits, current ability | typing) as a logarithm (t,) and a factor (a, t).

    The species has one ability, or two of which each individual has either. So what earlier
    individuals had makes some abilities likelier for this one.
    """
    pool = current.pool
    shown = [each.shown for each in (*(each for each, _ in past), current) if each.shown]
    names = [*pool.abilities, *(a for a in dict.fromkeys(shown) if a not in pool.abilities)]
    counts = _counts(current.game, names)
    size = counts.sum()
    places = [names.index(a if a in pool.abilities else None) for a in names]
    fits = np.array(
        [
            np.outer([name == each.shown for name in names], each.possible)
            if each.shown
            else each.joint[places] > 0
            for each, _ in past
        ]
    )
    # Most abilities fit alike, so pairs are counted between a few groups of them.
    patterns = [fits[:, place].tobytes() for place in range(len(names))]
    firsts, group_of = np.unique(list(map(patterns.index, patterns)), return_inverse=True)
    sizes = np.bincount(group_of, counts)
    of_pair, of_any = np.zeros((len(firsts), len(firsts), fits.shape[2])), np.log(_DOUBT)
    for its_fits, (_, times) in zip(fits[:, firsts] * 1.0, past, strict=True):
        of_pair += times * np.log((its_fits[:, None] + its_fits) / 2)
        of_any = of_any + times * np.log(sizes @ its_fits / size)
    peak = np.maximum(of_pair.max(axis=(0, 1)), of_any)
    finite = np.where(np.isfinite(peak), peak, 0)
    # A species with one ability counts as a pair of that ability with itself.
    is_same = np.eye(len(firsts))
    others = np.maximum(sizes - is_same, 0)
    partners = (1 - _SECOND_ABILITY) * is_same + _SECOND_ABILITY * others / max(size - 1, 1)
    by_group = np.einsum("cd,cdt->ct", partners, np.exp(of_pair - finite)) + np.exp(of_any - finite)
    rows = list(map(names.index, current.abilities))
    return peak, by_group[group_of[rows]] * counts[rows, None] / size
