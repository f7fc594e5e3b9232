"""Labelled rows as the core wants them: numbered classes, row weights and families."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.folds import assign_folds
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

    def take(self, rows: Mask) -> "Labelled":
        return Labelled(self.x[rows], self.kinds, self.first[rows], self.second[rows])

    def weighted(self, second_type_weight: float) -> tuple[TrainingSet, Ints]:
        """The training set, and which types its classes stand for.

        A row also counts, at this weight, for its second type. Priors follow first types alone; a
        type that is only ever second gets the prior of one row.
        """
        dual = np.flatnonzero((self.second != NO_TYPE) & (second_type_weight > 0))
        present, y = np.unique(np.append(self.first, self.second[dual]), return_inverse=True)
        x = np.vstack([self.x, self.x[dual]]) if len(dual) else self.x
        weights = np.append(np.ones(len(self.first)), np.full(len(dual), second_type_weight))
        counts = np.maximum(np.bincount(y[: len(self.first)], minlength=len(present)), 1)
        return TrainingSet(x, y, weights, counts / counts.sum(), self.kinds), present


def count_pairs(rows: Dex, types: Sequence[str]) -> dict[str, dict[str, int]]:
    pairs: dict[str, dict[str, int]] = {name: {} for name in types}
    for first, second in zip(rows["type1"], rows["type2"], strict=True):
        pairs[first][second] = pairs[first].get(second, 0) + 1
    return {first: dict(sorted(seconds.items())) for first, seconds in pairs.items()}


def families(rows: Dex) -> Ints:
    """Numbers the groups that folds keep together: by family, else by species, else by values."""
    labels = np.where(rows.has("family"), "family " + rows["family"], "")
    for row, number in enumerate(rows.numbers()):
        if not labels[row]:
            labels[row] = f"number {number}" if number is not None else _contents(rows, row)
    return np.unique(labels, return_inverse=True)[1]


def _contents(rows: Dex, row: int) -> str:
    return " ".join(str(rows.columns[column][row]) for column in sorted(rows.columns))


def held_out(groups: Ints, first: Ints, folds: int, seed: int) -> Iterator[Mask]:
    """Each fold's rows, passing over a fold that would leave fewer than two types to learn."""
    fold_of = assign_folds(groups, first, folds, seed)
    for fold in range(min(folds, int(groups.max()) + 1)):
        held = fold_of == fold
        if np.count_nonzero(np.bincount(first[~held])) >= 2:
            yield held
