"""What every feature can do, and the plain kinds: number, flag, category and list."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.training_set import CATEGORY, FLAG, NUMBER
from pokeclass.game.dex import Dex
from pokeclass.game.rules import Game
from pokeclass.game.sources.official import note_unknown, note_unknown_in
from pokeclass.names import key, spellings

Lists = Collection[tuple[str, ...]]


class _Memo(dict[str, int]):
    """Twice as quick as functools.cache, which counts for millions of items."""

    def __init__(self, find: Callable[[str], int]) -> None:
        self.find = find

    def __missing__(self, value: str) -> int:
        self[value] = self.find(value)
        return self[value]


@dataclass(eq=False, repr=False)
class Entries:
    """Each item of each list, as its row and its place in a vocabulary."""

    rows: Ints
    places: Ints
    shape: tuple[int, int]  # how many rows and places there are

    @classmethod
    def of(cls, lists: Lists, size: int, place_of: Callable[[str], int]) -> "Entries":
        """Items whose place is −1 are passed over."""
        rows = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        places = np.fromiter(
            map(_Memo(place_of).__getitem__, chain.from_iterable(lists)), np.intp, len(rows)
        )
        return cls(rows[places >= 0], places[places >= 0], (len(lists), size))

    @classmethod
    def among(cls, lists: Lists, vocabulary: Sequence[str]) -> "Entries":
        exact = {value: place for place, value in enumerate(vocabulary)}
        by_key: dict[str, int] = {}

        def place_of(value: str) -> int:
            if value not in exact and not by_key:
                by_key.update((key(known), place) for known, place in exact.items())
            return exact[value] if value in exact else by_key.get(key(value), -1)

        return cls.of(lists, len(vocabulary), place_of)

    def sums(self, weights: Floats | None = None) -> Floats:
        """(rows, places). Without weights, each item counts 1."""
        cells = self.rows * self.shape[1] + self.places
        weights = np.ones(len(cells)) if weights is None else weights
        return np.asarray(
            np.bincount(cells, weights, self.shape[0] * self.shape[1]), float
        ).reshape(self.shape)

    def totals(self, values: Floats) -> Floats:
        """(rows,): the sum of the values of each row's items."""
        return np.bincount(self.rows, values, self.shape[0]) * 1.0

    def highest(self, values: Floats) -> Floats:
        """(rows,): the highest value among each row's items, and 0 for a row with none."""
        highest, starts = np.zeros(self.shape[0]), self._starts
        highest[self.rows[starts]] = np.maximum.reduceat(values, starts) if len(starts) else 0
        return highest

    @cached_property
    def _starts(self) -> Ints:
        return np.flatnonzero(np.diff(self.rows, prepend=-1))


def vocabulary_of(lists: Lists) -> tuple[str, ...]:
    return tuple(name for _, name in sorted(spellings(chain.from_iterable(lists)).items()))


@dataclass(frozen=True)
class Feature:
    """Unless a kind says otherwise: one column, which holds the table's value."""

    name: str
    title: str
    vocabulary: tuple[str, ...] | None = None

    KIND: ClassVar[str] = "text"
    COLUMN_KIND: ClassVar[int] = NUMBER

    def learn(self, training: Dex) -> Self:
        return self

    def within(self, game: Game) -> Self:
        """Without the values that an earlier generation lacks."""
        return self

    @property
    def labels(self) -> list[str]:
        """One for each column."""
        return [self.title]

    def is_known(self, rows: Dex) -> Mask:
        return rows.has(self.name)

    def encode(self, rows: Dex) -> Floats:
        """(n, columns). The encoder blanks the rows that are not known."""
        return rows[self.name][:, None]

    def as_shown(self, encoded: float) -> float:
        return encoded

    def note_slips(self, rows: Dex) -> None:
        """Point out values that are ignored, and look like mistakes."""


class Number(Feature):
    KIND = "number"


class Flag(Feature):
    KIND, COLUMN_KIND = "flag", FLAG


class List(Feature):
    """A 0/1 column for each value that a training row has."""

    KIND, COLUMN_KIND = "list", FLAG

    def learn(self, training: Dex) -> Self:
        return replace(self, vocabulary=vocabulary_of(training[self.name]))

    def within(self, game: Game) -> Self:
        known = set(game.abilities if self.name == "abilities" else self.vocabulary or ())
        return replace(self, vocabulary=tuple(v for v in self.vocabulary or () if v in known))

    @property
    def labels(self) -> list[str]:
        return [f"{self.title}: {value}" for value in self.vocabulary or ()]

    def encode(self, rows: Dex) -> Floats:
        return Entries.among(rows[self.name], self.vocabulary or ()).sums()

    def note_slips(self, rows: Dex) -> None:
        known = list(self.vocabulary or ())
        unknown = [name for name in vocabulary_of(rows[self.name]) if name not in known]
        keys = set(map(key, known if unknown else ()))
        unknown = [name for name in unknown if key(name) not in keys]
        if self.name == "abilities":
            unknown = [name for name in unknown if not rows.game.find_ability(name)]
            note_unknown_in(rows.game, "ability", unknown, [*known, *rows.game.abilities])
        elif not (rows.game.species and rows.source == rows.game.dex):
            note_unknown(unknown, known, f"No training row has this {self.title}")


class Category(List):
    KIND, COLUMN_KIND = "category", CATEGORY
