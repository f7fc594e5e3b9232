"""The move rule is a baseline that learns nothing: a Pokémon has the type of most of its moves."""

import numpy as np

from pokeclass.core.arrays import Ints, Mask
from pokeclass.game.dex import Dex
from pokeclass.game.move_features import MoveTally
from pokeclass.learn.tuning import NO_TYPE
from pokeclass.table.rows import mapped

# Pokémon of every type learn moves of the game's common type.
COMMON_TYPE_VOTE = 0.3


# The next type is taken for a second one if it has this share of the commonest type's votes.
SECOND_TYPE_SHARE = 0.5


def move_rule_hits(rows: Dex, allowed: list[str] | None) -> Mask:
    """Tell for each row whether the rule gets its first type, either type and typing: (n, 3)."""
    answer = by_move_rule(rows, allowed)
    places: dict[str | None, int] = {name: place for place, name in enumerate(rows.game.types)}
    first, second = (
        mapped(rows[column], lambda name: places.get(rows.game.find_type(name), NO_TYPE), np.intp)
        for column in ("type1", "type2")
    )
    actual = first, np.where(rows.has("type2"), second, first)
    is_typing = (np.sort(answer, axis=0) == np.sort(actual, axis=0)).all(axis=0)
    is_first = answer[0] == first
    return np.column_stack([is_first, is_first | (answer[0] == second), is_typing])


def typing_accuracy(rows: Dex) -> float:
    return float(move_rule_hits(rows, None)[:, 2].mean())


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
