"""The move rule is a baseline that learns nothing: a Pokémon has the type of most of its moves."""

import numpy as np

from pokeclass.core.arrays import Ints
from pokeclass.game.dex import Dex
from pokeclass.game.move_features import MoveTally
from pokeclass.learn.report import MoveRule
from pokeclass.learn.scoring import either_accuracy
from pokeclass.learn.tuning import class_numbers

# Pokémon of every type learn moves of the game's common type.
COMMON_TYPE_VOTE = 0.3


# The next type is taken for a second one if it has this share of the commonest type's votes.
SECOND_TYPE_SHARE = 0.5


def move_rule(rows: Dex, allowed: list[str] | None, with_typings: bool = True) -> MoveRule:
    answer = by_move_rule(rows, allowed)
    first, second = (
        class_numbers([rows.game.find_type(t) or "" for t in rows[column]], rows.game.types)
        for column in ("type1", "type2")
    )
    actual = first, np.where(rows.has("type2"), second, first)
    is_typing = (np.sort(answer, axis=0) == np.sort(actual, axis=0)).all(axis=0)
    return MoveRule(
        len(rows),
        int((answer[0] == first).sum()),
        either_accuracy(answer[0], first, second),
        float(is_typing.mean()) if with_typings else None,
    )


def by_move_rule(rows: Dex, allowed: list[str] | None) -> tuple[Ints, Ints]:
    """Return the commonest types among the moves, as places in the game's. One type is both."""
    game = rows.game
    tally = MoveTally(rows["moves"], game, game.types)
    votes = tally.discounted(tally.sums(), COMMON_TYPE_VOTE)
    if allowed:
        votes[:, ~np.isin(game.types, [game.find_type(name) or "" for name in allowed])] = -1
    places = np.argsort(-votes, axis=1, kind="stable")[:, :2]
    most, next_most = np.take_along_axis(votes, places, axis=1).T
    return places[:, 0], np.where(next_most > SECOND_TYPE_SHARE * most, places[:, 1], places[:, 0])
