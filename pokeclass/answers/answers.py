"""The result of `predict` and `scout`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any, TypeVar

from pokeclass.answers.batch import Batch
from pokeclass.answers.prediction import Prediction
from pokeclass.messages import some_of
from pokeclass.reporting import holding
from pokeclass.results import Block, Result, Row
from pokeclass.table.rows import Table

if TYPE_CHECKING:
    from pandas import DataFrame, Index

Rows = TypeVar("Rows", bound=Table)

# So many answers or fewer are each shown in full.
FEW = 5

# This holds the format that answers are streamed to.
_stream: ContextVar[str | None] = ContextVar("stream", default=None)


def streaming(output_format: str = "table") -> AbstractContextManager[None]:
    """Inside this, a long table's batches are made as they are read, and can be read only once."""
    return holding(_stream, output_format)


def is_for_submission() -> bool:
    """Tell whether only IDs and answers will be read."""
    return _stream.get() == "submission"


@dataclass(frozen=True, eq=False, repr=False)
class Answers(Result):
    size: int
    batches: Iterable[Batch]
    notes: list[str] = field(default_factory=list)
    index: "Index[Any] | None" = None  # of the DataFrames that were asked about
    id_header: str | None = None  # None if the rows have no IDs
    label_header: str = "label"
    # The DataFrames that were asked about hold these values for the labels that they have.
    label_values: dict[str, object] = field(default_factory=dict)

    @classmethod
    def of(cls, tables: Sequence[Sequence[Rows]], answer: Callable[[Rows], Batch]) -> "Answers":
        """Each table comes as its blocks of rows."""
        size = sum(len(block) for blocks in tables for block in blocks)
        batches = (
            replace(answer(block), start=start)
            for blocks in tables
            for block, start in zip(blocks, accumulate(map(len, blocks), initial=0), strict=False)
        )
        if size <= FEW or not _stream.get():
            return cls(size, [batch.detached() for batch in batches])
        # The first block is answered at once, so that most errors come before any output.
        return cls(size, chain([next(batches)], batches))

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


def _label_values(labels: set[str]) -> dict[str, object]:
    if {label.lower() for label in labels} <= {"true", "false"}:
        return {label: label.lower() == "true" for label in labels}
    if all(re.fullmatch(r"[-+]?(0|[1-9]\d{0,17})(\.\d+)?", label) for label in labels):
        return {label: float(label) if "." in label else int(label) for label in labels}
    return {}
