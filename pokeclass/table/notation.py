"""A column's cells are read as numbers together, since they settle what a comma or point means."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.table.coded import Packed
from pokeclass.table.number_shapes import NumberShapes
from pokeclass.table.numbers import (
    EITHER,
    Numeral,
    is_gap,
    other_mark,
    parse_number,
    split_number,
)
from pokeclass.table.rows import Table, user_header

_SAMPLE, _FEW_STRAY_WORDS = 32, 5
# Where these currencies are used, a comma parts thousands.
_COMMA_CURRENCIES = ("$", "£", "¥", "₹", "₩", "USD", "GBP", "JPY", "CNY", "INR", "Rs", "Rs.")


class Marks(NamedTuple):
    """A column was seen to use these marks. One that it was not seen to use is empty."""

    decimal: str = ""
    thousands: str = ""

    def decimal_for(self, mark: str) -> str:
        """Return the decimal mark, if it is known what `mark` does in this column."""
        return mark if mark == self.decimal else other_mark(mark) * (mark == self.thousands)


class Locale:
    """A locale is what a whole file shows of its decimal mark. Most files are never asked."""

    def __init__(self, rows: Table, trained: Mapping[str, Marks] | None = None) -> None:
        self.rows, self._trained = rows, trained or {}

    @property
    def shown(self) -> str:
        """Return the decimal mark of the file's measurements, if they agree on one."""
        return _only(self._by_column.values())

    @property
    def changed(self) -> str:
        """Return the mark that columns now show in place of the one that they were trained with."""
        was = {name: m.decimal_for(".") or m.decimal_for(",") for name, m in self._trained.items()}
        shown = self._by_column if was else {}
        return _only(mark for name, mark in shown.items() if was.get(name, "") not in ("", mark))

    @cached_property
    def _by_column(self) -> dict[str, str]:
        rows = self.rows
        names = (name for name in rows.columns if user_header(name) and name not in rows.kinds)
        marks = {name: Numerals(rows.cells(name), (), self).witness() for name in names}
        return {name: mark for name, mark in marks.items() if mark}


class _Plain(NamedTuple):
    """The reader has parsed a column with this mark as the decimal one."""

    values: Floats
    mark: str
    # A sample of the cells. It is empty if the values themselves prove the mark, or none has it.
    sample: list[Numeral]
    is_proved: bool


class Numerals:
    """The cells of one column, seen as numbers.

    `gaps` has further words that mark gaps, and `trained` the marks of the training file's column.
    """

    def __init__(
        self, cells: Packed, gaps: Collection[str], locale: Locale, trained: Marks | None = None
    ) -> None:
        self.cells, self.locale, self._trained = cells, locale, trained or Marks()
        self._gaps = {word.casefold() for word in gaps}

    @cached_property
    def plain(self) -> tuple[Floats, str] | None:
        """Return the numbers and any decimal mark in them, if no cell needs to be read as text."""
        if (found := self._parsed) is None:
            return None
        if not any(numeral.decimal for numeral in found.sample):
            return found.values, found.mark * found.is_proved
        return (found.values, found.mark) if self._decimal_of(found.sample) == found.mark else None

    @cached_property
    def texts(self) -> list[str]:
        """Return each distinct text that is no gap."""
        return self._texts_where(~self._shapes.is_gap)

    def read(
        self, by_itself: Callable[[str], float], is_odd: Callable[[Numeral], object] | None = None
    ) -> Floats:
        """Return each row's number, or NaN for a gap.

        `by_itself` reads the texts that cannot be read together, such as words, and odd numbers.
        """
        shapes = self._shapes
        values = shapes.values(self.decimal)
        if is_odd:
            values[shapes.where(is_odd)] = np.nan
        is_left = np.isnan(values) & ~shapes.is_gap
        values[is_left] = list(map(by_itself, self._texts_where(is_left)))
        return self.cells.coded.spread(values)

    @cached_property
    def unit(self) -> str:
        """Return the word that every number is written with, as in 70.5 kg, if there is one."""
        if self.plain or not self._are_all_numerals:
            return ""
        return _only(numeral.unit for numeral in self._numerals())

    @cached_property
    def words(self) -> list[str]:
        """Return the texts that are neither numbers nor gaps, or enough to be no mere strays."""
        if self.plain or self.unit:
            return []
        if self._many_words:
            return self._many_words
        return self._texts_where(~(self._shapes.is_gap | self._shapes.where(lambda n: not n.unit)))

    @property
    def most_strays(self) -> int:
        """With more different words than this among its numbers, a column holds codes."""
        return max(_FEW_STRAY_WORDS, len(self.cells.coded.counts) // 100)

    @cached_property
    def _many_words(self) -> list[str]:
        """A column of names or sentences shows what it is in its first texts."""
        first = islice(self.cells.coded.counts, 2 * self.most_strays + _SAMPLE)
        words = [text for text in first if not (split_number(text) or self.is_gap(text))]
        return words if len(words) > self.most_strays else []

    @cached_property
    def signs(self) -> tuple[str, ...]:
        """Return the percent and currency signs, with that of the most texts first."""
        signs = set() if self.plain else {n.sign for n in self._numerals()} - {""}
        uses = {s: self._shapes.where(partial(_has_sign, s)).sum() for s in sorted(signs)}
        return tuple(sorted(uses, key=uses.__getitem__, reverse=True))

    def is_gap(self, text: str) -> bool:
        return is_gap(text) or (bool(self._gaps) and text.casefold() in self._gaps)

    def marks(self) -> Marks:
        """Say which marks the column uses, as far as that can be told."""
        if given := self.locale.rows.decimal:
            return Marks(given, other_mark(given))
        if self.plain:
            return Marks(self.plain[1])
        if not (decimal := self.decimal):
            return Marks()
        used = "".join(numeral.digits for numeral in self._numerals())
        return Marks(*(mark * (mark in used) for mark in (decimal, other_mark(decimal))))

    @cached_property
    def decimal(self) -> str:
        """Return the decimal mark by which to read cells such as 1,234, or "" if nothing tells."""
        return self._decimal_of(list(self._numerals()))

    def witness(self) -> str:
        """Return the decimal mark that this column proves for its file, if it does."""
        if (found := self._parsed) and not found.sample:
            sample = found.values[~np.isnan(found.values)][: 8 * _SAMPLE].tolist()
            return found.mark * any(n % 1 and not _may_be_list(repr(n)) for n in sample)
        if not found and not self._are_all_numerals:
            return ""
        # Texts of one shape, as 1,2 and 6,3 are, differ in whether they may be lists.
        short = () if found else (split_number(text) for text in self.texts if len(text) == 3)
        numerals = found.sample if found else [*self._numerals(), *filter(None, short)]
        marked = (n for n in numerals if n.decimal not in ("", EITHER))
        separator = self.locale.rows.separator
        return _only(
            n.decimal for n in marked if n.sign or n.unit or not _may_be_list(n.digits, separator)
        )

    def without_gaps(self, values: Floats) -> Floats:
        """Put NaN in place of the numbers that the user named as gaps, however they are written."""
        for word in self._gaps:
            with suppress(ValueError):
                if (is_named := values == parse_number(word, ".")).any():
                    values = np.where(is_named, np.nan, values)
        return values

    def _numerals(self) -> Iterator[Numeral]:
        """Return one number of each shape."""
        return filter(None, self._shapes.numerals)

    def _texts_where(self, chosen: Mask) -> list[str]:
        return list(compress(self.cells.coded.counts, chosen.tolist()))

    @cached_property
    def _shapes(self) -> NumberShapes:
        texts = list(self.cells.coded.counts)
        if self._gaps:
            texts = ["" if text.casefold() in self._gaps else text for text in texts]
        return NumberShapes(texts)

    @cached_property
    def _are_all_numerals(self) -> bool:
        return not self._many_words and bool((self._shapes.is_gap | self._shapes.where(bool)).all())

    @cached_property
    def _parsed(self) -> _Plain | None:
        rows = self.locale.rows
        for mark in (rows.decimal, ".") if rows.decimal else ".,":
            is_overruled = rows.separator and rows.decimal not in (None, mark)
            if is_overruled or (found := self.cells.plain_numbers(mark)) is None:
                continue
            values, words = found
            if not all(map(self.is_gap, words)):
                return None
            if any(map(_proves_its_mark, values[:_SAMPLE].tolist())):
                return _Plain(values, mark, [], is_proved=True)
            if rows.decimal or (mark == "." and not rows.separator):
                return _Plain(values, mark, [], bool((np.floor(values) < values).any()))
            texts = set(self.cells.texts_at(_telling_rows(values)))
            return _Plain(values, mark, list(filter(None, map(split_number, texts))), False)
        return None

    def _decimal_of(self, numerals: list[Numeral]) -> str:
        """Weigh the evidence for a decimal mark.

        Its order is: the user's word, the column's own cells, a file that has changed its marks
        since training, the training file, the other columns, and how the marks are usually used.
        """
        if given := self.locale.rows.decimal:
            return given
        proved = {numeral.decimal for numeral in numerals} - {"", EITHER}
        unclear = [numeral for numeral in numerals if numeral.decimal == EITHER]
        if proved or not unclear:
            return _only(proved)
        if not (mark := _only(numeral.digits[-4] for numeral in unclear)):
            return ""
        return (
            self.locale.changed
            or self._trained.decimal_for(mark)
            or self.locale.shown
            or self._by_usage(mark, numerals, unclear)
        )

    def _by_usage(self, mark: str, numerals: list[Numeral], unclear: list[Numeral]) -> str:
        """Settle a column in which every mark has three digits after it, or return ""."""
        separator = self.locale.rows.separator
        has_hundreds = any(re.fullmatch(r"-?\d{3}", n.digits) for n in numerals)
        # Whoever pads 2.35 to 2.350 would pad 450 too.
        is_grouped = has_hundreds and any(numeral.digits.endswith("0") for numeral in unclear)
        signs = {numeral.sign for numeral in unclear} - {"", "%"}
        if mark == ",":
            is_usual = (has_hundreds and separator != ";") or signs & {*_COMMA_CURRENCIES}
            return "." if is_grouped or is_usual else ""
        is_doubtful = is_grouped or separator == ";" or bool(signs - {*_COMMA_CURRENCIES})
        is_doubtful = is_doubtful or self._trained == Marks(thousands=",")
        return "" if separator and is_doubtful else "."


def _proves_its_mark(value: float) -> bool:
    """Tell whether a number cannot be written as one to three digits, a mark and three more."""
    return value % 1 > 0 and (not 1 < abs(value) < 1000 or round(value, 3) != value)


def _telling_rows(values: Floats) -> Ints:
    """Choose a few rows that are likeliest to show whether a mark parts thousands."""
    sizes = np.abs(values)
    is_fraction, is_round = np.floor(sizes) < sizes, sizes.round(2) == sizes
    kinds = is_fraction, is_fraction & is_round, ~is_fraction & (sizes >= 100) & (sizes < 1000)
    # 1.000 is a whole number in either reading, and would be the smallest.
    smallest = [np.where(sizes >= 1, sizes, np.inf).argmin()]
    spaced = np.arange(0, len(values), 1 + len(values) // _SAMPLE)
    return np.concatenate([*(np.flatnonzero(k)[:_SAMPLE] for k in kinds), spaced, smallest])


def _has_sign(sign: str, numeral: Numeral) -> bool:
    return numeral.sign == sign


def _only(marks: Iterable[str]) -> str:
    """Return the one text that all are, or else an empty one."""
    return found.pop() if len(found := set(marks)) == 1 else ""


def _may_be_list(digits: str, separator: str = "") -> bool:
    """A survey's choices 1,2 and a section 1.2 say nothing of the file's decimal mark."""
    if not (found := re.fullmatch(r"([1-9])([.,])([1-9])", digits)):
        return False
    # A decimal comma is rare where commas part the cells, so there choices may come in any order.
    return found[1] != found[3] if found[2] == separator else found[1] < found[3]
