"""The Universal Pokémon Randomizer's rules for types and moves give priors and likelihoods.

Every array (k, k) is over a first and a second type, with single types on the diagonal.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.game.families import Families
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


def inherited_typings(
    families: Families, name: str, size: int, likelihood: Callable[[str], Floats]
) -> Floats:
    """Return a species' chances, up to a factor, given the evidence on its relatives.

    The stages that share types form a chain. So the evidence on earlier stages is carried
    forward, that on later ones backward, and the two multiply. Its own evidence is left out.
    """

    def gain(stage: str) -> Floats:
        is_middle = stage in families.evolutions
        return _with_second_type(size, _GAIN_AS_MIDDLE_STAGE if is_middle else _GAIN_AS_FINAL_STAGE)

    chain = families.sharing_types(name)
    place, has_one = chain.index(name), len(families.evolutions.get(chain[0], ())) == 1
    forward = drawn_typings(size, _SECOND_TYPE_BEFORE_ONE_EVOLUTION if has_one else _SECOND_TYPE)
    for earlier, later in pairwise(chain[: place + 1]):
        forward = forward * likelihood(earlier)
        single = forward.diagonal()
        forward = forward - np.diag(single) + single[:, None] * gain(later)
    backward = np.ones((size, size))
    for later in reversed(chain[place + 1 :]):
        backward = backward * likelihood(later)
        np.fill_diagonal(backward, (gain(later) * backward).sum(axis=1))
    return forward * backward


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
