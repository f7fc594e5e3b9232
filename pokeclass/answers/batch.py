"""The answers to a block of rows stay arrays until JSON, CSV or predictions are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from pokeclass.answers.prediction import Prediction
from pokeclass.core.arrays import Floats
from pokeclass.results import Block, Row

if TYPE_CHECKING:
    from rich.console import RenderableType

_KEYS = [field.name for field in fields(Prediction)]


class Part(ABC):
    """A subject adds its own keys and columns to the answers through a part."""

    # The class of the objects that a key holds in a prediction.
    RECORDS: ClassVar[Mapping[str, type]] = {}

    @abstractmethod
    def keys(self) -> dict[str, list[Any]]:
        """Return each key's value in every row, as JSON has it."""

    @abstractmethod
    def columns(self) -> Block:
        """Return the part's columns of CSV."""

    def lines(self, prediction: Prediction) -> Iterable["RenderableType"]:
        """Return what the part adds to an answer that is shown in full."""
        return ()


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    model: str
    game: str | None
    ids: Sequence[int | str | None]
    names: Sequence[str]
    actual: Sequence[tuple[str, ...]]
    in_training_set: Sequence[bool | None]
    types: Sequence[str]
    values: Floats  # (n, k): probabilities, or the scores of a model that gives none
    are_probabilities: bool = True
    parts: tuple[Part, ...] = ()

    def __len__(self) -> int:
        return len(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Batch) and self._keys() == other._keys()

    @property
    def predicted(self) -> list[str]:
        return list(np.array(self.types, dtype=object)[self.values.argmax(axis=1)])

    def documents(self) -> Iterator[Row]:
        """Yield each row's JSON, without the keys that do not apply to the model."""
        keys = self._keys()
        return (dict(zip(keys, row, strict=True)) for row in zip(*keys.values(), strict=True))

    def predictions(self) -> list[Prediction]:
        keys = {"scores": [None] * len(self)} | self._keys()
        for part in self.parts:
            for key in part.RECORDS.keys() & keys.keys():
                keys[key] = [_as_records(part.RECORDS[key], value) for value in keys[key]]
        rows = zip(*keys.values(), strict=True)
        return [Prediction(**dict(zip(keys, row, strict=True))) for row in rows]

    def columns(self) -> Block:
        """Return the columns of CSV."""
        size, prefix = len(self), "p" if self.are_probabilities else "score"
        columns: Block = {
            "id": self.ids,
            "name": [name or None for name in self.names],
            "predicted": self.predicted,
            "probability": self.values.max(axis=1) if self.are_probabilities else [None] * size,
            "actual": list(map("|".join, self.actual)),
            "in_training_set": self.in_training_set,
            "model": [self.model] * size,
            "best_attack": [None] * size,
        }
        by_type = dict(zip(self.types, self.values.T, strict=True))
        columns |= {f"{prefix}_{name}": by_type[name] for name in sorted(by_type)}
        for part in self.parts:
            columns |= part.columns()
        return columns | {"game": [self.game] * size}

    def _keys(self) -> dict[str, list[Any]]:
        size = len(self)
        names, (values,) = ranked(self.types, self.values)
        keys: dict[str, list[Any]] = {
            "id": list(self.ids),
            "name": [name or None for name in self.names],
            "predicted": self.predicted,
            "probabilities": [None] * size,
            "actual": [list(labels) or None for labels in self.actual],
            "in_training_set": list(self.in_training_set),
            "model": [self.model] * size,
            "game": [self.game] * size,
        }
        by_rank = list(map(dict, map(zip, names, values)))
        keys["probabilities" if self.are_probabilities else "scores"] = by_rank
        for part in self.parts:
            keys |= part.keys()
        return {key: keys[key] for key in _KEYS if key in keys}


def ranked(names: Sequence[str], *arrays: Floats) -> tuple[list[list[str]], list[Any]]:
    """Return the names and the arrays as lists, each row in falling order of the first array."""
    order = np.argsort(-arrays[0], axis=1, kind="stable")
    lists = [np.take_along_axis(array, order, axis=1).tolist() for array in arrays]
    return np.array(names, dtype=object)[order].tolist(), lists


def _as_records(record: type, value: Row | list[Row] | None) -> Any:
    if isinstance(value, list):
        return [record(**item) for item in value]
    return value and record(**value)
