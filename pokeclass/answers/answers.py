"""The result of `predict` and `scout`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, islice
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from pokeclass.answers.batch import Batch
from pokeclass.answers.prediction import Prediction
from pokeclass.display.output import Verbatim
from pokeclass.messages import some, some_of
from pokeclass.reporting import holding, note
from pokeclass.results import Block, Result, Row
from pokeclass.table.rows import Table, feature_names

if TYPE_CHECKING:
    from pandas import DataFrame, Index

Rows = TypeVar("Rows", bound=Table)

# So many answers or fewer are each shown in full.
FEW = 5
# A value is too far out if it is this share of the training range beyond that range.
_FAR = 0.5

_is_streaming = ContextVar("is_streaming", default=False)


def streaming() -> AbstractContextManager[None]:
    """Inside this, a long table's batches are made as they are read, and can be read only once."""
    return holding(_is_streaming, True)


@dataclass(frozen=True, eq=False)
class Answers(Result):
    size: int
    batches: Iterable[Batch]
    notes: list[str] = field(default_factory=list)
    index: "Index[Any] | None" = None  # of the DataFrames that were asked about
    # A submission has these headers. Its IDs count from 1 if the rows have no ID column.
    id_header: str | None = None
    label_header: str = "label"
    # The DataFrames that were asked about hold these values for the labels that they have.
    label_values: dict[str, object] = field(default_factory=dict)

    @classmethod
    def of(cls, blocks: Sequence[Rows], answer: Callable[[Rows], Batch]) -> "Answers":
        size = sum(map(len, blocks))
        if size <= FEW or not _is_streaming.get():
            return cls(size, list(map(answer, blocks)))
        # The first block is answered at once, so that most errors come before any output.
        return cls(size, chain([answer(blocks[0])], map(answer, blocks[1:])))

    @cached_property
    def predictions(self) -> list[Prediction]:
        return [prediction for batch in self.batches for prediction in batch.predictions()]

    def as_json(self) -> Iterator[Row]:
        return chain.from_iterable(batch.documents() for batch in self.batches)

    def as_blocks(self) -> Iterator[Block]:
        return (batch.columns() for batch in self.batches)

    def to_frame(self) -> "DataFrame":
        """Labels that are numbers or truth values come back as such, to compare with a column."""
        frame = super().to_frame()
        labels = {*next(iter(self.batches)).types, *frame["actual"]} - {""}
        given = self.label_values
        guessed = {} if any(isinstance(v, str) for v in given.values()) else _label_values(labels)
        if guessed or given:
            values = {label: label for label in labels} | guessed | given
            frame = frame.assign(**{c: frame[c].map(values) for c in ("predicted", "actual")})
        return frame if self.index is None else frame.set_axis(self.index)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Answers):
            return False
        return (self.predictions, self.notes) == (other.predictions, other.notes)

    def __repr__(self) -> str:
        pairs = (pair for b in self.batches for pair in zip(b.names, b.predicted, strict=True))
        each = (f"{name or 'unknown'}: {predicted}" for name, predicted in pairs)
        return f"<Answers: {some_of(each, self.size)}>"


@dataclass(frozen=True)
class Submission(Result):
    """A competition or a course wants just each row's ID and its answer."""

    answers: Answers

    def as_blocks(self) -> Iterator[Block]:
        answers, numbers = self.answers, count(1)
        for batch in answers.batches:
            ids = batch.ids if answers.id_header else list(islice(numbers, len(batch)))
            columns = {answers.id_header or "id": ids, answers.label_header: batch.predicted}
            yield {header: list(map(_for_grader, cells)) for header, cells in columns.items()}

    def all_notes(self) -> list[str]:
        return self.answers.notes


def _for_grader(cell: object) -> object:
    """A word such as -a7f runs nothing in a spreadsheet, and a grader must find it as written."""
    is_word = isinstance(cell, str) and cell[:1] in "-+@" and re.fullmatch(r".[\w.-]*", cell)
    return Verbatim(cell) if is_word else cell


def _label_values(labels: set[str]) -> dict[str, object]:
    if {label.lower() for label in labels} <= {"true", "false"}:
        return {label: label.lower() == "true" for label in labels}
    if all(re.fullmatch(r"[-+]?(0|[1-9]\d{0,17})(\.\d+)?", label) for label in labels):
        return {label: float(label) if "." in label else int(label) for label in labels}
    return {}


def note_extrapolation(rows: Table, ranges: Mapping[str, tuple[float, float]]) -> None:
    outside = {
        feature: np.abs(rows[feature] - (low + high) / 2) > (0.5 + _FAR) * (high - low)
        for feature, (low, high) in ranges.items()
    }
    if far := {feature: mask for feature, mask in outside.items() if mask.any()}:
        where = rows.locate(np.any(list(far.values()), axis=0))
        note(
            f"The model is extrapolating, so do not trust its confidence. Far outside the training "
            f"range: {some(feature_names(far), most=8)}, in {where}."
        )
