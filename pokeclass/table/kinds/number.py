"""A number is one column of the matrix. It may be written with marks, a sign or a unit."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.messages import option, quote, some
from pokeclass.reporting import note
from pokeclass.table.coded import Column, Packed
from pokeclass.table.identifiers import (
    MANY_ROWS,
    count_distinct,
    is_code_header,
    numbers_identify_rows,
)
from pokeclass.table.kinds.kind import BadCellError, Kind
from pokeclass.table.notation import Locale, Marks, Numerals
from pokeclass.table.numbers import (
    EITHER,
    LARGEST,
    NEGLIGIBLE,
    TOO_LARGE,
    Numeral,
    UnclearMarkError,
    split_number,
)
from pokeclass.table.rows import Table

if TYPE_CHECKING:
    from pokeclass.table.kinds.survey import Survey

_LONGEST_SCALE = 24
_LACKS_PERCENT = "has no %, but the training rows are in %, so its unit is unclear"


@dataclass(frozen=True, repr=False)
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
            has_few_values=survey.may_hold_codes,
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

        def has_other_mark(numeral: Numeral) -> bool:
            is_given = bool(rows.decimal and rows.separator)
            return is_given and numeral.decimal not in ("", EITHER, decimal)

        def may_be_wrong(numeral: Numeral) -> bool:
            has_other_unit = numeral.unit not in ("", self.unit) or self._unit_fault(
                numeral, 1, False
            )
            return bool(has_other_unit) or has_other_mark(numeral)

        def value(text: str) -> float:
            numeral = split_number(text)
            if numeral is None or numeral.unit not in ("", self.unit):
                if (number := self.read_word(text)) is not None:
                    return number
                if self.has_few_values and not self.unit:
                    unseen.append(quote(text))
                    return np.nan
                wanted = f" in {self.unit}" * bool(self.unit)
                raise BadCellError(cells.first_row(text), f"is not a number{wanted}")
            if has_other_mark(numeral):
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

        values = numerals.read(value, may_be_wrong)
        if unseen:
            note(f"No training row has this {self.title}, so it counts as a gap: {some(unseen)}.")
        return values

    def _unit_fault(self, numeral: Numeral, number: float, may_omit_percent: bool) -> str:
        """0.95 may be 95% or 0.95%, and €5 is not $5."""
        if self.signs is None or not number or numeral.sign in self.signs[:1]:
            return ""
        if numeral.sign in self.signs:
            return f"is in {numeral.sign}, but other cells are in {self.signs[0]}"
        if not numeral.sign:
            is_clear = "%" not in self.signs or (may_omit_percent and abs(number) > 1)
            return "" if is_clear else _LACKS_PERCENT
        if self.signs or numeral.sign == "%":
            trained = f"are in {' and '.join(self.signs)}" if self.signs else "have no unit"
            return f"is in {numeral.sign}, but the training rows {trained}"
        return ""

    def _wrong_unit(self, row: int, reason: str) -> BadCellError:
        if len(self.signs or ()) > 1:
            fix = f"Write the column in one unit, or train with {option('drop', self.title)}."
            return BadCellError(row, reason, fix)
        return BadCellError(row, reason, "Write the column as the training rows have it.")


class Number(Numeric):
    KIND = "number"
    LOOKS_LIKE_A_GAP = r"-?9{2,}(\.9+)?|-9|-1"

    @classmethod
    def recognise(cls, survey: "Survey") -> Self | None:
        """A stray word among many different numbers leaves them numbers, and is then refused."""
        numerals = survey.numerals
        if survey.declared or not (words := numerals.words):
            are_offers = not survey.declared and len(numerals.signs) > 1 and survey.has_few_values
            return None if are_offers else cls.written_as(survey)
        if survey.has_few_values:
            return None
        if _are_mostly_measured(survey):
            return cls.written_as(survey)
        if len(words) > numerals.most_strays or survey.may_hold_codes or _are_codes(survey):
            return None
        uses, texts = survey.uses, numerals.texts
        word_rows, rows = (sum(map(uses.__getitem__, each)) for each in (words, texts))
        # Ranks such as 2 to 10, J, Q, K and A are a short scale on which words are common.
        is_scale = len(words) > 1 and len(texts) <= min(_LONGEST_SCALE, rows / 2)
        return cls.written_as(survey) if word_rows < rows * (0.1 if is_scale else 0.5) else None

    def identifies_rows(self, survey: "Survey") -> bool:
        is_bare = not (self.unit or self.signs or self.thousands or survey.numerals.words)
        return is_bare and numbers_identify_rows(
            survey.numbers, self.title, survey.rows_in_file, survey.is_first
        )

    def filling(self, training: Table) -> float:
        known = training[self.name][self.is_known(training)]
        return float(np.median(known)) if len(known) else 0.0

    def doubts(self, training: Column | Packed) -> list[str]:
        """Point out a code such as 9999 that lies far from every measurement."""
        assert isinstance(training, np.ndarray)
        for end in (np.fmax.reduce(training), np.fmin.reduce(training)):
            code = "" if np.isnan(end) else self._told(end, 15)
            if not re.fullmatch(self.LOOKS_LIKE_A_GAP, code):
                continue
            others = training[(training != end) & ~np.isnan(training)]
            if count_distinct(others) < MANY_ROWS / 2 or (training == end).sum() < 2:
                continue
            low, high = others.min(), others.max()
            if max(low - end, end - high) > high - low:
                return [
                    f"In {quote(self.title)}, {code} is far from the other values, "
                    f"{self._told(low)} to {self._told(high)}. "
                    f"If it marks a gap, give {option('gap', code)}."
                ]
        return []

    def _told(self, value: float, digits: int = 6) -> str:
        return f"{value:.{digits}g}"


def _are_mostly_measured(survey: "Survey") -> bool:
    """Fractions that seldom repeat are no names, however many remarks such as <0.5 they have.

    Codes such as 250.01 are told from them by the letters that start some, as in V45.8.
    """
    first = dict(islice(survey.uses.items(), 10 * MANY_ROWS))
    if any(re.match(r"[A-Z]+\d", text) for text in first) or is_code_header(survey.header):
        return False
    fractions = [text for text in first if (n := split_number(text)) and n.decimal and not n.unit]
    rows = sum(map(first.__getitem__, fractions))
    return 2 * len(fractions) > len(first) and 2 * len(fractions) > rows


def _are_codes(survey: "Survey") -> bool:
    """Tell whether a few words among whole numbers show them to be codes.

    Several such as V70 do. So does a letter that repeats among 1, 2, 3 and so on, as grade K does.
    """
    words, uses = survey.numerals.words, survey.uses
    if len(words) > 1 and all(re.fullmatch(r"[A-Z]\d\d+", word) for word in words):
        return not (survey.numbers % 1).any()
    if not all(re.fullmatch(r"\d*[A-Z]", word) and uses[word] > 1 for word in words):
        return False
    numbers = np.unique(
        [int(text) if text.isdecimal() else 0 for text in uses if text not in words]
    )
    return bool(len(numbers) and numbers[0] == 1 and numbers[-1] <= 1.25 * len(numbers))
