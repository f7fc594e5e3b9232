"""The move rule, which learns nothing: answer the commonest types among the moves."""

import numpy as np

from pokeclass.core.arrays import Ints
from pokeclass.dex.table import Dex
from pokeclass.features.moves import MoveTally
from pokeclass.game.types import standard_type, standard_types

# Pokémon of every type learn Normal moves.
NORMAL_VOTE = 0.3
# The share of the commonest type's votes at which the next is taken for a second type.
SECOND_TYPE_SHARE = 0.5


def by_move_rule(rows: Dex, allowed: list[str] | None) -> tuple[Ints, Ints]:
    """A first and a second type, as places among the standard ones. A single type is both."""
    votes = MoveTally(rows["moves"]).by_type.sums()
    votes[:, standard_types().index("Normal")] *= NORMAL_VOTE
    if allowed:
        votes[:, ~np.isin(standard_types(), [standard_type(name) or "" for name in allowed])] = -1
    places = np.argsort(-votes, axis=1, kind="stable")[:, :2]
    most, next_most = np.take_along_axis(votes, places, axis=1).T
    return places[:, 0], np.where(next_most > SECOND_TYPE_SHARE * most, places[:, 1], places[:, 0])
