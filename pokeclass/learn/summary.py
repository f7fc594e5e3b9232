"""A classifier keeps a summary of its training rows, and never the rows themselves."""

from dataclasses import dataclass
from functools import cached_property

from pokeclass.table.marks import Marks, from_bytes


@dataclass(frozen=True, repr=False)
class ColumnSummary:
    """Each field has one number for each column of the training matrix."""

    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    mean: tuple[float, ...]
    deviation: tuple[float, ...]


@dataclass(frozen=True, repr=False)
class TrainingSummary:
    pairs: dict[str, dict[str, int]]  # rows by first type, in the model's order, then by second
    correct: int
    log_likelihood: float | None
    spread: ColumnSummary
    means: tuple[tuple[float, ...], ...]  # of each column, by type
    fingerprint: str
    # These are packed by `table/marks.py`, in rising order. The first recognise a training row. If
    # rows repeat, the second have one mark for each row, to tell how many copies were trained on.
    packed_marks: bytes
    packed_copies: bytes = b""
    # These help to find a random split again: the marks of the training rows' IDs alone and, if
    # rows repeat, the fingerprint of the test rows.
    packed_ids: bytes = b""
    test_fingerprint: str = ""
    # Held out, the features did no better than the classes' shares alone.
    features_tell_nothing: bool = False

    @cached_property
    def marks(self) -> Marks:
        return from_bytes(self.packed_marks)

    @property
    def by_type(self) -> dict[str, int]:
        return {name: sum(seconds.values()) for name, seconds in self.pairs.items()}

    @property
    def rows(self) -> int:
        return sum(self.by_type.values())
