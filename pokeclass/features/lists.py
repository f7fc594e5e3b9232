"""A column of lists, flattened so that NumPy can count in it."""

from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.names import key, spellings

Lists = Collection[tuple[str, ...]]


class Entries(NamedTuple):
    """Each item of each list, as its row and its place in a vocabulary."""

    rows: Ints
    places: Ints
    shape: tuple[int, int]  # how many rows and places there are

    @classmethod
    def of(cls, lists: Lists, size: int, place_of: Callable[[str], int]) -> "Entries":
        """Items whose place is −1 are passed over."""
        known = {value: place_of(value) for value in set(chain.from_iterable(lists))}
        places = np.fromiter(map(known.__getitem__, chain.from_iterable(lists)), np.intp)
        rows = np.repeat(np.arange(len(lists)), list(map(len, lists)))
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
        highest = np.zeros(self.shape[0])
        np.maximum.at(highest, self.rows, values)
        return highest


def vocabulary_of(lists: Lists) -> tuple[str, ...]:
    return tuple(name for _, name in sorted(spellings(chain.from_iterable(lists)).items()))
