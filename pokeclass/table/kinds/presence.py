"""A column whose values teach nothing may still tell something by being empty, as a cabin does."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.table.coded import Packed
from pokeclass.table.identifiers import FEW_ROWS
from pokeclass.table.kinds.flag import Flag
from pokeclass.table.kinds.kind import Kind
from pokeclass.table.notation import Locale, Numerals

if TYPE_CHECKING:
    from pokeclass.table.kinds.survey import Survey

# A column is often empty if this share of its rows is.
_OFTEN = 0.1


class Presence(Flag):
    """This flag is 1 where the column has a gap, and 0 where it has anything else."""

    KIND, IS_ORDERED = "presence", False
    SAVED: ClassVar[dict[str, Any]] = Kind.SAVED

    @classmethod
    def recognise(cls, survey: "Survey") -> Self | None:
        """No column is of this kind by itself: see `in_place_of`."""
        return None

    @classmethod
    def in_place_of(cls, survey: "Survey") -> Self | None:
        """Describe a column that would be left out, if it is often empty."""
        found = cls(survey.name, survey.header, gaps=survey.gaps)
        gaps = found.parse(survey.cells, survey.locale)
        return found if gaps.sum() >= max(FEW_ROWS, _OFTEN * len(gaps)) else None

    @property
    def labels(self) -> list[str]:
        return [f"{self.title}: missing"]

    def parse(self, cells: Packed, locale: Locale) -> Floats:
        numerals = Numerals(cells, self.gaps, locale)
        if numerals.plain:
            return np.isnan(numerals.without_gaps(numerals.plain[0])).astype(float)
        return cells.coded.mapped(numerals.is_gap, float)
