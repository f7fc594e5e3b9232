"""What the encoder and the model file need of a way to make more columns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.training_set import PRODUCT
from pokeclass.table.kinds import Feature

# A smaller range rounds to 0 when it is squared, so the column has no deviation to divide by.
_LEAST_RANGE = 1e-150


class FeatureColumn(NamedTuple):
    feature: Feature
    label: str


class PlainColumns(NamedTuple):
    """The training rows' columns before any are made: the features' own, and their gap flags."""

    x: Floats  # (n, d), or booleans if every value is 0 or 1
    columns: Sequence[FeatureColumn]
    is_number: Mask  # (d,)
    owners: Ints  # (d,): the place of each column's feature among the features
    room: int  # for so many more columns

    @property
    def varies(self) -> Mask:
        return np.asarray(self.x.min(axis=0) + _LEAST_RANGE < self.x.max(axis=0))


class Terms(ABC):
    """A run of columns, each computed from one or two plain columns.

    A subclass is a frozen dataclass whose fields are all that it learned from the training rows.
    """

    # Its name in a model file, and the shape of each field there.
    KIND: ClassVar[str]
    FIELDS: ClassVar[dict[str, Any]]
    # What a message calls its columns.
    PLURAL: ClassVar[str] = "products"
    # How a model scales the columns.
    COLUMN_KIND: ClassVar[int] = PRODUCT

    @property
    @abstractmethod
    def sources(self) -> Sequence[tuple[int, ...]]:
        """For each made column, the places of the one or two plain columns that it comes from."""

    @abstractmethod
    def labels(self, plain: Sequence[FeatureColumn]) -> list[str]:
        """Name each made column."""

    @abstractmethod
    def write(self, x: Floats, out: Floats) -> None:
        """Fill `out` (n, made) from the plain columns x (n, d). NaN in a source gives NaN."""

    def fits(self, width: int) -> bool:
        """Tell whether fields that were read from a file make sense for so many plain columns."""
        return all(len(s) in (1, 2) and 0 <= min(s) <= max(s) < width for s in self.sources)


# Learns one kind of terms from the training rows.
Learner = Callable[[PlainColumns], Terms]
