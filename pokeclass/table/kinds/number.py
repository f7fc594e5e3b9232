"""A number is one column of the matrix. It may be written with marks, a sign or a unit."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.messages import option, quote, some
from pokeclass.reporting import note
from pokeclass.table.coded import Column, Packed
from pokeclass.table.identifiers import MANY_ROWS, count_distinct, numbers_identify_rows
from pokeclass.table.kinds.kind import BadCellError, Kind
from pokeclass.table.notation import Locale, Marks, Numerals
from pokeclass.table.numbers import (
    EITHER,
    LARGEST,
    NEGLIGIBLE,
    TOO_LARGE,
    Numeral,
    UnclearMarkError,
    is_gap,
    split_number,
)
from pokeclass.table.rows import Table

if TYPE_CHECKING:
    from pokeclass.table.kinds.survey import Survey

_LONGEST_SCALE = 24
_LOOKS_LIKE_A_CODE = r"-?9{2,}(\.9+)?|-9|-1"
_LACKS_PERCENT = "has no %, but the training rows are in %, so its unit is unclear"


@dataclass(frozen=True)
class Numeric(Kind):
    """The fields say how the training file wrote the column, which a short file may not show."""

    decimal: str = field(default="", kw_only=True)
    thousands: str = field(default="", kw_only=True)
    unit: str = field(default="", kw_only=True)  # a word such as kg
    # The percent and currency signs. Formats up to 4 did not keep them, and have None.
    signs: tuple[str, ...] | None = field(default=(), kw_only=True)
    # Had a training row held a word, the column would have been a category.
    has_few_values: bool = field(default=False, kw_only=True)

    SAVED: ClassVar[dict[str, Any]] = Kind.SAVED | {
        "decimal": str,
        "thousands": str,
        "unit": str,
        "signs": ([str], None),
        "has_few_values": bool,
    }
    DECLARED_AS = ("number",)
    IS_ORDERED = True

    @classmethod
    def written_as(cls, survey: "Survey") -> Self:
        decimal, thousands = survey.numerals.marks()
        return cls(
            survey.name,
            survey.header,
            gaps=survey.gaps,
            decimal=decimal,
            thousands=thousands,
            unit=survey.numerals.unit,
            signs=survey.numerals.signs,
            has_few_values=survey.has_few_values,
        )

    @property
    def marks(self) -> Marks:
        return Marks(self.decimal, self.thousands)

    def parse(self, cells: Packed, locale: Locale) -> Floats:
        numerals = Numerals(cells, self.gaps, locale, self.marks)
        if not numerals.plain:
            return numerals.without_gaps(self._from_texts(numerals))
        values = numerals.without_gaps(numerals.plain[0])
        sizes = np.abs(values)
        if (too_large := sizes > LARGEST).any():
            raise BadCellError(int(too_large.argmax()), TOO_LARGE)
        if "%" in (self.signs or ()) and (sizes > 0).any():
            raise self._wrong_unit(int((sizes > 0).argmax()), _LACKS_PERCENT)
        is_negligible = sizes < NEGLIGIBLE
        return np.where(is_negligible, 0.0, values) if sizes[is_negligible].any() else values

    def read_word(self, text: str) -> float | None:
        """Return the number that a word stands for, if it does."""
        return None

    def _from_texts(self, numerals: Numerals) -> Floats:
        cells, rows, unseen = numerals.cells.coded, numerals.locale.rows, list[str]()
        decimal = numerals.decimal
        # A value that is typed in, or stands among others with the sign, may go without it.
        may_omit_percent = "%" in numerals.signs or not rows.lines.any()

        def value(text: str) -> float:
            if text not in numerals.parts:
                return np.nan
            numeral = numerals.parts[text]
            if numeral is None or numeral.unit not in ("", self.unit):
                if (number := self.read_word(text)) is not None:
                    return number
                if self.has_few_values and not self.unit:
                    unseen.append(quote(text))
                    return np.nan
                wanted = f" in {self.unit}" * bool(self.unit)
                raise BadCellError(cells.first_row(text), f"is not a number{wanted}")
            if rows.decimal and rows.separator and numeral.decimal not in ("", EITHER, decimal):
                reason = f"does not fit {option('decimal', decimal)}"
                raise BadCellError(cells.first_row(text), reason, "Correct the cell or the option.")
            try:
                number = numeral.value(decimal)
            except ValueError as error:
                fix = f"Say which with {option('decimal', '.')} or {option('decimal', ',')}."
                row = cells.first_row(text)
                raise BadCellError(
                    row, str(error), fix * isinstance(error, UnclearMarkError)
                ) from None
            if reason := self._unit_fault(numeral, number, may_omit_percent):
                raise self._wrong_unit(cells.first_row(text), reason)
            return number

        values = cells.mapped(value, float)
        if unseen:
            note(f"No training row has this {self.title}, so it counts as a gap: {some(unseen)}.")
        return values

    def _unit_fault(self, numeral: Numeral, number: float, may_omit_percent: bool) -> str:
        """0.95 may be 95% or 0.95%, and €5 is not $5."""
        if self.signs is None or not number or numeral.sign in self.signs:
            return ""
        if not numeral.sign:
            is_clear = "%" not in self.signs or (may_omit_percent and abs(number) > 1)
            return "" if is_clear else _LACKS_PERCENT
        if self.signs or numeral.sign == "%":
            trained = f"are in {' and '.join(self.signs)}" if self.signs else "have no unit"
            return f"is in {numeral.sign}, but the training rows {trained}"
        return ""

    @staticmethod
    def _wrong_unit(row: int, reason: str) -> BadCellError:
        return BadCellError(row, reason, "Write the column as the training rows have it.")


class Number(Numeric):
    KIND = "number"

    @classmethod
    def recognise(cls, survey: "Survey") -> Self | None:
        """A stray word among many different numbers leaves them numbers, and is then refused."""
        if survey.declared or not (words := survey.numerals.words):
            return cls.written_as(survey)
        if survey.has_few_values:
            return None
        if len(words) > survey.numerals.most_strays:
            return cls.written_as(survey) if _are_mostly_measured(survey.uses) else None
        uses, texts = survey.uses, survey.numerals.parts
        word_rows, rows = (sum(map(uses.__getitem__, each)) for each in (words, texts))
        # Ranks such as 2 to 10, J, Q, K and A are a short scale on which words are common.
        is_scale = len(words) > 1 and len(texts) <= min(_LONGEST_SCALE, rows / 2)
        return cls.written_as(survey) if word_rows < rows * (0.1 if is_scale else 0.5) else None

    def identifies_rows(self, survey: "Survey") -> bool:
        is_bare = not (self.unit or self.signs or self.thousands or survey.numerals.words)
        return is_bare and numbers_identify_rows(survey.numbers, self.title, survey.rows_in_file)

    def filling(self, training: Table) -> float:
        known = training[self.name][self.is_known(training)]
        return float(np.median(known)) if len(known) else 0.0

    def doubts(self, training: Column | Packed) -> list[str]:
        """Point out a code such as 9999 that lies far from every measurement."""
        assert isinstance(training, np.ndarray)
        for end in (np.fmax.reduce(training), np.fmin.reduce(training)):
            if not re.fullmatch(_LOOKS_LIKE_A_CODE, code := f"{end:.15g}"):
                continue
            others = training[(training != end) & ~np.isnan(training)]
            if count_distinct(others) < MANY_ROWS / 2 or (training == end).sum() < 2:
                continue
            low, high = others.min(), others.max()
            if max(low - end, end - high) > high - low:
                return [
                    f"In {quote(self.title)}, {code} is far from the other values, {low:g} to "
                    f"{high:g}. If it marks a gap, give {option('gap', code)}."
                ]
        return []


def _are_mostly_measured(uses: Mapping[str, int]) -> bool:
    """Fractions that seldom repeat are no names, however many remarks such as <0.5 they have.

    Codes such as 250.01 are told from them by the letters that start some, as in V45.8.
    """
    first = [text for text in islice(uses, 10 * MANY_ROWS) if not is_gap(text)]
    if any(text[0].isupper() and not split_number(text) for text in first):
        return False
    fractions = sum(bool(n and n.decimal and not n.unit) for n in map(split_number, first))
    return 2 * fractions > len(first) and 2 * len(uses) > sum(uses.values())
