"""Labelled rows as the core wants them: numbered classes and row weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.training_set import TrainingSet
from pokeclass.dex.table import Dex

NO_TYPE = -1


def class_numbers(labels: Sequence[str] | np.ndarray, types: Sequence[str]) -> Ints:
    numbers = {name: number for number, name in enumerate(types)}
    return np.array([numbers.get(label, NO_TYPE) for label in labels], dtype=np.intp)


def both_types(rows: Dex, types: Sequence[str]) -> tuple[Ints, Ints]:
    return class_numbers(rows["type1"], types), class_numbers(rows["type2"], types)


@dataclass(frozen=True)
class Labelled:
    x: Floats
    kinds: Ints
    first: Ints
    second: Ints

    @classmethod
    def of(cls, rows: Dex, types: Sequence[str], x: Floats, kinds: Ints) -> "Labelled":
        return cls(x, kinds, *both_types(rows, types))

    def weighted(
        self, second_type_weight: float, held: Mask | None = None
    ) -> tuple[TrainingSet, Ints]:
        """The training set of the rows not held out, and which types its classes stand for.

        A row also counts, at this weight, for its second type. Priors follow first types alone; a
        type that is only ever second gets the prior of one row.
        """
        rows = np.arange(len(self.x)) if held is None else np.flatnonzero(~held)
        dual = rows[(self.second[rows] != NO_TYPE) & (second_type_weight > 0)]
        present, y = np.unique(np.append(self.first[rows], self.second[dual]), return_inverse=True)
        weights = np.append(np.ones(len(rows)), np.full(len(dual), second_type_weight))
        counts = np.maximum(np.bincount(y[: len(rows)], minlength=len(present)), 1)
        priors = counts / counts.sum()
        return TrainingSet(self.x, np.append(rows, dual), y, weights, priors, self.kinds), present


def count_pairs(rows: Dex, types: Sequence[str]) -> dict[str, dict[str, int]]:
    pairs: dict[str, dict[str, int]] = {name: {} for name in types}
    for first, second in zip(rows["type1"], rows["type2"], strict=True):
        pairs[first][second] = pairs[first].get(second, 0) + 1
    return {first: dict(sorted(seconds.items())) for first, seconds in pairs.items()}
