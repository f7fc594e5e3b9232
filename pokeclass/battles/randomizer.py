"""The Universal Pokémon Randomizer's rules for types and moves give priors and likelihoods.

Every array (k, k) is over a first and a second type, with single types on the diagonal.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.game.rules import Game, Move
from pokeclass.typings.chances import members

_SECOND_TYPE = 0.5
# When types follow evolutions, these are the chances of drawing or gaining a second type.
_SECOND_TYPE_BEFORE_ONE_EVOLUTION = 0.35
_GAIN_AS_FINAL_STAGE, _GAIN_AS_MIDDLE_STAGE = 0.25, 0.15
# This share of a themed moveset has the species' own types. Beside another type, Normal gets less.
_THEMED, _THEMED_NORMAL = 0.4, 0.1


def drawn_typings(size: int, second_type: float = _SECOND_TYPE) -> Floats:
    """Return P(first, second) for a species whose types are drawn afresh."""
    return _with_second_type(size, second_type) / size


def _with_second_type(size: int, chance: float) -> Floats:
    """Return P(second | first) for a single type that has this chance of gaining another."""
    return np.where(np.eye(size, dtype=bool), 1 - chance, chance / max(size - 1, 1))


class Evolutions:
    """Types are drawn for a family's first stage, and each evolution copies them."""

    def __init__(self, earlier: Mapping[str, str], size: int) -> None:
        self._earlier, self._size = earlier, size
        self._later: dict[str, list[str]] = {}
        for name, before in earlier.items():
            self._later.setdefault(before, []).append(name)

    def typings(self, name: str, likelihood: Callable[[str], Floats]) -> Floats:
        """Return a species' chances, up to a factor, given the evidence on all of its relatives.

        The family is a tree, so what comes from above and what comes from below multiply.
        """
        return self._from_above(name, likelihood) * self._from_below(name, likelihood)

    def _from_above(self, name: str, likelihood: Callable[[str], Floats]) -> Floats:
        if (before := self._earlier.get(name)) is None:
            has_one = len(self._later.get(name, ())) == 1
            return drawn_typings(
                self._size, _SECOND_TYPE_BEFORE_ONE_EVOLUTION if has_one else _SECOND_TYPE
            )
        chances = self._from_above(before, likelihood) * likelihood(before)
        chances *= self._from_below(before, likelihood, without=name)
        single = chances.diagonal()
        return np.asarray(chances - np.diag(single) + single[:, None] * self._gain(name))

    def _from_below(
        self, name: str, likelihood: Callable[[str], Floats], without: str = ""
    ) -> Floats:
        product = np.ones((self._size, self._size))
        for later in self._later.get(name, ()):
            if later != without:
                below = likelihood(later) * self._from_below(later, likelihood)
                np.fill_diagonal(below, (self._gain(later) * below).sum(axis=1))
                product *= below
        return product

    def _gain(self, name: str) -> Floats:
        chance = _GAIN_AS_MIDDLE_STAGE if name in self._later else _GAIN_AS_FINAL_STAGE
        return _with_second_type(self._size, chance)


def themed_log_likelihood(game: Game, types: Sequence[str], moves: Iterable[Move]) -> Floats:
    """Return ln P(moves | typing) for each of t typings, up to a constant.

    P(move | typing) = 0.6 / all moves + the share of the move's type / the moves of that type.
    """
    own = np.array([game.find_type(name) or "" for name in types])
    low, high = (own[places] for places in members(len(types)))
    has_normal = (low == game.common_type) | (high == game.common_type)
    counts, total = _moves_by_type(game), np.zeros(len(low))
    # A move is drawn by the type that the game lists. No moveset holds Struggle.
    listed = (game.moves[name].type for name in {move.name for move in moves} - {"Struggle"})
    for its_type, seen in sorted(Counter(filter(None, listed)).items()):
        beside_normal = _THEMED_NORMAL if its_type == game.common_type else _THEMED - _THEMED_NORMAL
        share = np.select([low == high, has_normal], [_THEMED, beside_normal], _THEMED / 2)
        share *= (low == its_type) | (high == its_type)
        total += seen * np.log((1 - _THEMED) / len(game.moves) + share / counts[its_type])
    return total


@cache
def _moves_by_type(game: Game) -> Counter[str]:
    return Counter(move.type for move in game.moves.values())
