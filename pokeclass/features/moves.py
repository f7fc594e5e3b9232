"""A list of moves, which speaks through the moves' types."""

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.dex.table import Dex
from pokeclass.features.kinds import Feature, Lists, note_unknown, vocabulary_of
from pokeclass.game.moves import find_move, known_moves, moves
from pokeclass.game.types import standard_types

# Attacks follow a Pokémon's type more closely than status moves do, and the strongest most of all.
_STATUS_WEIGHT, _STRONGEST_WEIGHT = 0.5, 1.5


class Moves(Feature):
    """A column for each standard type: the square root of its share of the moves."""

    @property
    def labels(self) -> list[str]:
        return [f"share of {name} {self.title}" for name in standard_types()]

    def is_known(self, rows: Dex) -> Mask:
        # Some Pokémon can be taught nothing, but every one has a move of its own.
        may_be_none = self.name == "taught_moves" and self.name in rows.columns
        return np.array(
            [any(map(find_move, m)) if m else may_be_none for m in rows[self.name]], bool
        )

    def encode(self, rows: Dex) -> Floats:
        counts = move_counts(rows[self.name], _STATUS_WEIGHT, _STRONGEST_WEIGHT)
        # The square root evens out the spread of small and large shares.
        totals = np.maximum(counts.sum(axis=1, keepdims=True), _STATUS_WEIGHT)
        return np.asarray(np.sqrt(counts / totals))

    def as_shown(self, encoded: float) -> float:
        return encoded**2

    def note_slips(self, rows: Dex) -> None:
        unknown = [name for name in vocabulary_of(rows[self.name]) if not find_move(name)]
        note_unknown(unknown, moves(), "No such move is known")


def move_counts(lists: Lists, status_weight: float = 1.0, strongest_weight: float = 1.0) -> Floats:
    """(n, 18): how many of each list's moves have each standard type."""
    rows = []
    for its_moves in map(known_moves, lists):
        counts = dict.fromkeys(standard_types(), 0.0)
        top_power = max((move.power for move in its_moves), default=0)
        for move in its_moves:
            as_attack = strongest_weight if move.power == top_power else 1.0
            counts[move.type] += as_attack if move.is_attack else status_weight
        rows.append(list(counts.values()))
    return np.array(rows).reshape(-1, len(standard_types()))
