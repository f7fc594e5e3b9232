"""The answers to a block of rows stay arrays until JSON, CSV or predictions are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from pokeclass.answers.prediction import Prediction
from pokeclass.core.arrays import Floats, Ints
from pokeclass.display.output import chance
from pokeclass.learn.threshold import Threshold
from pokeclass.results import Block, Row
from pokeclass.table.coded import Packed
from pokeclass.table.rows import Table

if TYPE_CHECKING:
    from rich.console import RenderableType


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
    """Nothing here is worked out for each row until a format needs it."""

    model: str
    game: str | None
    rows: Table
    types: Sequence[str]
    values: Floats  # (n, k): probabilities, or the scores of a model that gives none
    answers: Ints  # places in `types`
    _: KW_ONLY
    in_training_set: Sequence[bool | None] | None = None  # None if no row can tell
    are_probabilities: bool = True
    threshold: Threshold | None = None  # which gave the answers
    parts: tuple[Part, ...] = ()
    start: int = 0  # how many rows of its table come before it

    PREDICTION: ClassVar[type[Prediction]] = Prediction

    def __len__(self) -> int:
        return len(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Batch) and self._keys() == other._keys()

    @property
    def names(self) -> list[str | None]:
        return [name or None for name in self.rows["name"].tolist()]

    @property
    def predicted(self) -> list[str]:
        return list(np.array(self.types, dtype=object)[self.answers].tolist())

    @property
    def actual_in_model(self) -> list[bool | None]:
        known = {"": None} | dict.fromkeys(self.types, True)
        labels = self.rows.coded(self.rows.LABEL)
        return list(labels.mapped(lambda label: known.get(label, False)).tolist())

    def detached(self) -> Self:
        """Keep of the rows only what names and labels them, and so nothing of their file."""
        rows, needed = self.rows, ("id", "name", self.rows.LABEL, self.rows.SECOND_LABEL)
        columns = {
            key: column.coded if isinstance(column, Packed) else column.copy()
            for key, column in rows.columns.items()
            if key in needed
        }
        return replace(self, rows=replace(rows, columns=columns, kinds={}))

    def row_numbers(self) -> list[int | None]:
        return list(range(self.start + 1, self.start + len(self) + 1))

    def documents(self) -> Iterator[Row]:
        """Yield each row's JSON, without the keys that do not apply to the model."""
        keys = self._keys()
        return (dict(zip(keys, row, strict=True)) for row in zip(*keys.values(), strict=True))

    def predictions(self) -> list[Prediction]:
        keys: dict[str, list[Any]] = {"scores": [None] * len(self)}
        keys |= self._keys() | {"row_number": self.row_numbers()}
        for part in self.parts:
            for key in part.RECORDS.keys() & keys.keys():
                keys[key] = [_as_records(part.RECORDS[key], value) for value in keys[key]]
        rows: Iterable[Sequence[Any]] = zip(*keys.values(), strict=True)
        return [self.PREDICTION(**dict(zip(keys, row, strict=True))) for row in rows]

    def columns(self, **added: Sequence[object]) -> Block:
        """Return the columns of CSV. The caller's own come before the newest."""
        return self._main_columns() | added | {"actual_in_model": self.actual_in_model}

    def listed(self) -> dict[str, list[str]]:
        """Return the columns of a table of many answers, by title, but for the rows' names."""
        chances = self._chances()
        actual = zip(self.rows.both_labels(), self.actual_in_model, strict=True)
        return {
            "Answer": self.predicted,
            "Chance": ["-" if p is None else chance(p) for p in chances],
            "Actual": ["/".join(labels) + " *" * (known is False) for labels, known in actual],
            "Trained": ["yes" if seen else "" for seen in self._seen()],
        }

    def _chances(self) -> Any:
        """Return each answer's probability as an array, or else a list of None."""
        if not self.are_probabilities:
            return [None] * len(self)
        return np.asarray(self.values[np.arange(len(self)), self.answers])

    def _seen(self) -> list[bool | None]:
        return [None] * len(self) if self.in_training_set is None else list(self.in_training_set)

    def _main_columns(self) -> Block:
        prefix = "p" if self.are_probabilities else "score"
        columns: Block = {
            "id": self.rows.ids(),
            "name": self.names,
            "predicted": self.predicted,
            "probability": self._chances(),
            "actual": list(map("|".join, self.rows.both_labels())),
            "in_training_set": self._seen(),
            "model": [self.model] * len(self),
        }
        by_type = dict(zip(self.types, self.values.T, strict=True))
        columns |= {f"{prefix}_{name}": by_type[name] for name in sorted(by_type)}
        for part in self.parts:
            columns |= part.columns()
        return columns

    def _keys(self) -> dict[str, list[Any]]:
        size = len(self)
        names, (values,) = ranked(self.types, self.values)
        keys: dict[str, list[Any]] = {
            "id": list(self.rows.ids()),
            "name": self.names,
            "predicted": self.predicted,
            "probabilities": [None] * size,
            "actual": [list(labels) or None for labels in self.rows.both_labels()],
            "actual_in_model": self.actual_in_model,
            "in_training_set": self._seen(),
            "model": [self.model] * size,
            "game": [self.game] * size,
        }
        by_rank = list(map(dict, map(zip, names, values)))
        keys["probabilities" if self.are_probabilities else "scores"] = by_rank
        for part in self.parts:
            keys |= part.keys()
        return {f.name: keys[f.name] for f in fields(self.PREDICTION) if f.name in keys}


def ranked(names: Sequence[str], *arrays: Floats) -> tuple[list[list[str]], list[Any]]:
    """Return the names and the arrays as lists, each row in falling order of the first array."""
    order = np.argsort(-arrays[0], axis=1, kind="stable")
    lists = [np.take_along_axis(array, order, axis=1).tolist() for array in arrays]
    return np.array(names, dtype=object)[order].tolist(), lists


def _as_records(record: type, value: Row | list[Row] | None) -> Any:
    if isinstance(value, list):
        return [record(**item) for item in value]
    return value and record(**value)
