"""A kind of column recognises, parses, encodes and saves it. An instance describes one column."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pokeclass.table.coded import Column, Packed
from pokeclass.table.kinds.feature import Feature
from pokeclass.table.notation import Locale

if TYPE_CHECKING:
    from pokeclass.table.kinds.survey import Survey


class BadCellError(ValueError):
    """A kind cannot parse this row's cell. `fix` replaces the usual advice."""

    def __init__(self, row: int, reason: str, fix: str = "") -> None:
        super().__init__(reason)
        self.row, self.reason, self.fix = row, reason, fix


@dataclass(frozen=True, repr=False)
class Kind(Feature):
    """`recognise` describes a column by the training rows, and `parse` reads any file's by that.

    `learn` then adds what a fit's own rows decide, such as the vocabulary.
    """

    # These words mark gaps in the column, beside those that always do in its kind.
    gaps: tuple[str, ...] = field(default=(), kw_only=True)

    # A model file keeps these fields, in the shapes of `model_file/shapes.py`.
    SAVED: ClassVar[dict[str, Any]] = {"gaps": [str]}
    # A column that the user or the file declares as one of these may still be of this kind.
    DECLARED_AS: ClassVar[tuple[str, ...]] = ()
    # `parse` gives floats whose order means something, so rows can be split at one of them.
    IS_ORDERED: ClassVar[bool] = False

    @classmethod
    def recognise(cls, survey: "Survey") -> Self | None:
        """Return the column's description if the column is of this kind."""
        return None

    def identifies_rows(self, survey: "Survey") -> bool:
        """Tell whether the column's values only name their rows, and so can teach nothing."""
        return False

    def parse(self, cells: Packed, locale: Locale) -> Column | Packed:
        """Return floats with NaN for a gap, or texts. Raise BadCellError for what is neither."""
        return cells.coded

    def check(self) -> None:
        """Raise ValueError if fields that were read from a model file cannot be right."""

    def doubts(self, training: Column | Packed) -> list[str]:
        """Say what may not be as the user thinks in the parsed training column."""
        return []
