"""Lists of names are counted into arrays, without a Python call for each item."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.names import key, spellings
from pokeclass.table.rows import Memo

Lists = Collection[tuple[str, ...]]


@dataclass(eq=False, repr=False)
class Entries:
    """Each item of each list is kept as its row and its place in a vocabulary."""

    rows: Ints
    places: Ints
    shape: tuple[int, int]  # how many rows and places there are

    @classmethod
    def of(cls, lists: Lists, size: int, place_of: Callable[[str], int]) -> "Entries":
        """Items whose place is −1 are passed over."""
        rows = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        places = np.fromiter(
            map(Memo(place_of).__getitem__, chain.from_iterable(lists)), np.intp, len(rows)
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
