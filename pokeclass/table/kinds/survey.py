"""A survey holds what the kinds look at in a column's training rows, each worked out once."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.table.coded import Packed
from pokeclass.table.identifiers import count_distinct, is_code_header
from pokeclass.table.notation import Locale, Numerals
from pokeclass.table.numbers import EMPTY, NOT_AVAILABLE, is_gap, split_number
from pokeclass.table.rows import user_header

# A column has few values if it has no more than this, and they repeat.
_FEW_VALUES = 12
_SAMPLE = 50
_AMOUNT = r"[-+]?\W?\d[\d.,]*( ?[^\W\d]{1,3}| [^\W\d]+| ?[^\w\s])|[^\w\s#]\d[\d.,]*|\d+(:\d\d)+"
# Numbers within this share of each other may differ by rounding alone, unless they are whole.
_ROUNDING = 1e-15


@dataclass(frozen=True)
class Survey:
    name: str
    header: str
    cells: Packed
    locale: Locale
    rows_in_file: int
    declared: str | None = None  # the kind that the user or the file gave it
    gaps: tuple[str, ...] = ()  # what the user said marks a gap

    @cached_property
    def numerals(self) -> Numerals:
        return Numerals(self.cells, self.gaps, self.locale)

    @cached_property
    def uses(self) -> dict[str, int]:
        """Count the rows of each text that is no gap. This is slow for many distinct numbers."""
        gaps = {*EMPTY, *NOT_AVAILABLE, *(word.casefold() for word in self.gaps)}
        return {t: n for t, n in self.cells.coded.counts.items() if t.casefold() not in gaps}

    @cached_property
    def numbers(self) -> Floats:
        """Return the numbers among the cells, without the gaps, words and whatever is unclear."""
        numerals = self.numerals
        if numerals.plain:
            values = numerals.plain[0]
        else:
            decimal = numerals.decimal

            def value(text: str) -> float:
                try:
                    return numeral.value(decimal) if (numeral := split_number(text)) else np.nan
                except ValueError:
                    return np.nan

            values = numerals.read(value)
        values = numerals.without_gaps(values)
        return values[~np.isnan(values)] if np.isnan(values.sum()) else values

    @cached_property
    def filled(self) -> int:
        return len(self.numbers) if self.numerals.plain else sum(self.uses.values())

    @cached_property
    def has_few_values(self) -> bool:
        most = min(_FEW_VALUES, self.filled / 2)
        if not self.numerals.plain:
            return len(self.uses) <= most
        return all(count_distinct(part) <= most for part in (self.numbers[:_SAMPLE], self.numbers))

    @property
    def may_hold_codes(self) -> bool:
        """Tell whether a word among the column's numbers would be one more value, and no slip."""
        if self.has_few_values:
            return True
        return is_code_header(self.header) and not (self.numerals.signs or (self.numbers % 1).any())

    @property
    def has_unread_amounts(self) -> bool:
        """Tell whether most cells are amounts such as 809K, 5 lb or 38:15, which name no row."""
        first = list(islice(self.uses, _SAMPLE))
        amounts = sum(bool(re.fullmatch(_AMOUNT, text)) for text in first)
        return 2 * amounts > len(first) and not is_code_header(self.header)

    @property
    def is_first(self) -> bool:
        columns = self.locale.rows.columns
        return self.name == next(filter(user_header, columns), self.name)

    @property
    def varies(self) -> bool:
        if not self.numerals.plain:
            return len(self.cells.coded.counts) > 1 and not all(map(is_gap, self.uses))
        numbers = self.numbers
        if not len(numbers) or len(numbers) < len(self.cells):
            return bool(len(numbers))
        # Shares that sum to 1 differ in their last bits, which a fit would magnify into evidence.
        return bool(np.ptp(numbers) > min(_ROUNDING * abs(numbers[0]), 0.5))
