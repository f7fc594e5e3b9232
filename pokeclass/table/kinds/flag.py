"""A flag is yes or no, written as words or as 1 and 0."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.training_set import FLAG
from pokeclass.table.cells import yes_or_no
from pokeclass.table.kinds.number import Numeric
from pokeclass.table.rows import Table

if TYPE_CHECKING:
    from pokeclass.table.kinds.survey import Survey

# The letters f and n both say no, but a column that has both is a category.
_LETTERS = ({"y", "n"}, {"t", "f"})
_SAMPLE = 50


@dataclass(frozen=True, repr=False)
class Flag(Numeric):
    """A flag was 0 or 1 in every training row. Any other number counts as what it is."""

    # The training file's words for 0 and for 1, if it had words.
    spellings: tuple[str, ...] | None = field(default=None, kw_only=True)

    KIND, COLUMN_KIND = "flag", FLAG
    SAVED: ClassVar[dict[str, Any]] = Numeric.SAVED | {"spellings": ([str], None)}

    @classmethod
    def recognise(cls, survey: "Survey") -> Self | None:
        spellings = None
        if survey.gaps and not survey.numerals.plain and _are_yes_or_no(survey):
            # T may mark a trace of rain in one column, and still be true in this one.
            survey = replace(survey, gaps=()) if survey.numerals.words else survey
        if not survey.numerals.words:
            is_flag = are_zero_or_one(survey.numbers) and _are_all_clear(survey)
        elif is_flag := not survey.declared and _are_yes_or_no(survey):
            commonest = {
                yes_or_no(text): text for text in sorted(survey.uses, key=survey.uses.__getitem__)
            }
            spellings = commonest[0], commonest[1]
        if not is_flag:
            return None
        return replace(cls.written_as(survey), has_few_values=True, spellings=spellings)

    def value_in(self, rows: Table, row: int) -> float | str | None:
        value = super().value_in(rows, row)
        return self.spellings[value == 1] if self.spellings and value in (0, 1) else value

    def check(self) -> None:
        if self.spellings is not None and len(self.spellings) != 2:
            raise ValueError("a flag needs two spellings")

    def read_word(self, text: str) -> float | None:
        with suppress(ValueError):
            return yes_or_no(text)
        return None

    def filling(self, training: Table) -> float:
        """Return the commoner value, or 0 if they are level."""
        return float((training[self.name] == 1).sum() > (training[self.name] == 0).sum())


def are_zero_or_one(values: Floats) -> bool:
    """Gaps are passed over."""
    parts = values[:_SAMPLE], values
    return all(((part == 0) | (part == 1) | np.isnan(part)).all() for part in parts)


def _are_all_clear(survey: "Survey") -> bool:
    """A cell such as 1,234 has no value while its mark is unclear, and is neither 0 nor 1."""
    numerals = survey.numerals
    if numerals.plain or survey.gaps:
        return True
    return len(survey.numbers) == sum(map(survey.uses.__getitem__, numerals.texts))


def _are_yes_or_no(survey: "Survey") -> bool:
    """With gaps too, the three are the values of a category."""
    try:
        answers = set(map(yes_or_no, survey.cells.coded.counts))
    except ValueError:
        return False
    letters = {text.lower() for text in survey.uses if len(text) == 1 and text.isalpha()}
    return answers == {0, 1} and any(letters <= pair for pair in _LETTERS)
