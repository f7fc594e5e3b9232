"""A list of moves is a feature that speaks through the moves' types."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.game.dex import game_of
from pokeclass.game.move_reasons import move_reason
from pokeclass.game.rules import Game, Move
from pokeclass.game.sources.official import note_unknown_in
from pokeclass.messages import quote
from pokeclass.table.entries import Entries, Lists, vocabulary_of
from pokeclass.table.kinds import Feature
from pokeclass.table.rows import Table

# Attacks follow a Pokémon's type more closely than status moves do, and the strongest most of all.
STATUS_WEIGHT, STRONGEST_WEIGHT = 0.5, 1.5
# Pokémon of every type learn attacks of the game's common type.
COMMON_TYPE_WEIGHT = 0.4
_HIGHEST_POWER = 150


@dataclass(frozen=True, repr=False)
class Moves(Feature):
    """Each type has a column, which holds the square root of its share of the moves."""

    types: tuple[str, ...] = ()

    KIND, IS_SORTED_BY_CLASS = "moves", True

    def learn(self, training: Table) -> Self:
        return replace(self, types=game_of(training).types)

    def within(self, game: Game) -> Self:
        vocabulary = self.vocabulary and tuple(
            name for name in self.vocabulary if name in game.moves
        )
        return replace(self, vocabulary=vocabulary, types=game.types)

    def tally(self, rows: Table) -> "MoveTally":
        return MoveTally(rows[self.name], game_of(rows), self.types, self.vocabulary or ())

    @property
    def labels(self) -> list[str]:
        return [f"share of {name} {self.title}" for name in self.types]

    def is_known(self, rows: Table) -> Mask:
        # Some Pokémon can be taught nothing, but every one has a move of its own.
        may_be_none = self.name == "taught_moves" and self.name in rows.columns
        find_move = game_of(rows).find_move
        moves, lists = game_of(rows).moves, rows[self.name].tolist()
        known = [(n[0] in moves or any(map(find_move, n))) if n else may_be_none for n in lists]
        return np.array(known, dtype=bool)

    def encode(self, rows: Table) -> Floats:
        tally = self.tally(rows)
        power = tally.each(lambda move: move.power)
        is_strongest = power == tally.by_type.highest(power)[tally.by_type.rows]
        as_attack = np.where(is_strongest, STRONGEST_WEIGHT, 1.0)
        weights = np.where(tally.each(lambda move: move.is_attack), as_attack, STATUS_WEIGHT)
        return _root_of_share(tally.sums(weights))

    def reason(self, rows: Table, row: int, label: str, is_for: bool) -> str | None:
        is_taught = self.name == "taught_moves"
        return move_reason(game_of(rows), is_taught, rows[self.name][row], label, is_for)

    def gap_hint(self, rows: Table) -> str:
        game, names = game_of(rows), next(filter(None, rows[self.name].tolist()), None)
        cause = ": moves need English names" if game.is_latest else f" in {game.name}"
        return f"A move such as {quote(names[0])} is unknown{cause}." if names else ""

    def as_shown(self, encoded: float) -> float:
        return encoded**2

    def warn_unknown_values(self, rows: Table) -> None:
        unknown = [
            name for name in vocabulary_of(rows[self.name]) if not game_of(rows).find_move(name)
        ]
        note_unknown_in(game_of(rows), "move", unknown, game_of(rows).moves)


class MoveTally:
    """A tally counts the known moves of each row into arrays (n, types)."""

    def __init__(
        self, lists: Lists, game: Game, types: Sequence[str], vocabulary: Sequence[str] = ()
    ) -> None:
        self.game, self.types, self.vocabulary = game, types, vocabulary
        self.moves: list[Move] = []
        self.entries = Entries.of(lists, 0, self._place)
        # A last column takes the moves of any other type.
        places = {name: place for place, name in enumerate(types)}
        columns = self.each(lambda move: places.get(move.type, len(types))).astype(np.intp)
        self.by_type = Entries(self.entries.rows, columns, (len(lists), len(types) + 1))

    def _place(self, name: str) -> int:
        if (move := self.game.find_move(name)) is None:
            return -1
        self.moves.append(move)
        return len(self.moves) - 1

    def sums(self, weights: Floats | None = None) -> Floats:
        return self.by_type.sums(weights)[:, :-1]

    def discounted(self, counts: Floats, weight: float) -> Floats:
        """Give the game's common type this weight."""
        return np.asarray(
            counts * [weight if t == self.game.common_type else 1 for t in self.types]
        )

    def each(self, measure: Callable[[Move], float]) -> Floats:
        """Measure each item."""
        return np.array([measure(move) for move in self.moves], dtype=float)[self.entries.places]

    def count(self, weight: Callable[[Move], float]) -> Floats:
        """A move whose type varies, as that of Tera Blast does, counts for no type."""
        return self.sums(self.each(weight) * self.has_type)

    @cached_property
    def has_type(self) -> Floats:
        return self.each(lambda move: not move.type_varies)

    @cached_property
    def attacks(self) -> Floats:
        return self.count(lambda move: move.is_attack)

    @property
    def sizes(self) -> Floats:
        """(n, 1): how many moves each row has, and at least 1."""
        return np.asarray(np.maximum(self.by_type.sums().sum(axis=1, keepdims=True), 1))

    def top_power(self) -> Floats:
        power = self.each(lambda move: move.usual_power) * self.has_type
        top = np.zeros(self.by_type.shape)
        np.maximum.at(
            top, (self.by_type.rows, self.by_type.places), np.minimum(power, _HIGHEST_POWER)
        )
        return top[:, :-1]

    def lead(self) -> Floats:
        """Return each type's attacks as a share of those of the type that has most."""
        attacks = self.discounted(self.attacks, COMMON_TYPE_WEIGHT)
        return np.asarray(attacks / np.maximum(attacks.max(axis=1, keepdims=True), 1))

    def coverage(self) -> Floats:
        """Return the share that the row has of each type's moves in the vocabulary."""
        known = set(self.vocabulary)
        possible = MoveTally([tuple(known)], self.game, self.types).count(lambda move: 1)
        return np.asarray(self.count(lambda move: move.spelling in known) / np.maximum(possible, 1))


def _root_of_share(counts: Floats) -> Floats:
    """The root evens out the spread of small and large shares."""
    totals = counts.sum(axis=1, keepdims=True)
    return np.asarray(np.sqrt(counts / np.where(totals > 0, totals, 1)))


# A list of moves says these things about one type, under the labels that `explain` gives.
# Model files hold these labels, so they never change.
MOVE_MEASURES: dict[str, Callable[[MoveTally], Floats]] = {
    "root of share of attacks": lambda tally: _root_of_share(tally.attacks),
    "log of count": lambda tally: np.log1p(tally.count(lambda move: 1)),
    "root of attacks": lambda tally: np.sqrt(tally.attacks / tally.sizes),
    "root of status moves": lambda tally: np.sqrt(
        tally.count(lambda m: not m.is_attack) / tally.sizes
    ),
    "top power": MoveTally.top_power,
    "lead": MoveTally.lead,
    "coverage": MoveTally.coverage,
}
