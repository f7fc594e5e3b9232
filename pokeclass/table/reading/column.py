"""A sheet's column gives its cells as numbers or as written, and makes each form on demand."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from pokeclass.core.arrays import Floats, Ints

T = TypeVar("T")

# For fewer cells than this, Python is quicker than pandas.
FEW = 100
# A column with more different words than this is not worth reading as plain numbers.
# A word is a cell that is no plain number and does not end in a digit.
MOST_WORDS = 20
PLAIN_NUMBER = {
    mark: re.compile(rf"[-+]?(\d++[{mark}]?\d*+|[{mark}]\d++)([eE][-+]?\d+)?", re.ASCII)
    for mark in ".,"
}


def numbered(values: Iterable[T]) -> tuple[Ints, list[T]]:
    """Return a code for each value, and the distinct values in the order of first use."""
    found: dict[T, int] = {}
    return np.array([found.setdefault(value, len(found)) for value in values], np.intp), list(found)


class Texts(NamedTuple):
    """Cell n holds `distinct[codes[n]]`. Each text is stripped, is used, and is listed once."""

    codes: Ints
    distinct: list[str]

    @classmethod
    def merging(cls, codes: Ints, texts: Iterable[str]) -> "Texts":
        """Build from a list in which a text may come twice, or be unused."""
        if len(codes) < FEW:
            return cls(*numbered(map(list(texts).__getitem__, codes.tolist())))
        merged, distinct = pd.factorize(np.fromiter(texts, dtype=object))
        own, used = pd.factorize(merged[codes])
        return cls(own, distinct[used].tolist())

    def cells(self) -> np.ndarray:
        """Return an object array with the text of every row."""
        cells: np.ndarray = np.array(self.distinct, dtype=object)[self.codes]
        return cells


class Numbers(NamedTuple):
    """`values` is NaN where a cell is empty or holds a word, and `words` has just those cells."""

    values: Floats
    words: Texts


class SheetColumn:
    """`write` returns the texts of the given rows.

    `parse` takes a decimal mark, and is a quicker way to the numbers. It may give up with None.
    """

    def __init__(
        self,
        size: int,
        write: Callable[[Ints], Texts],
        parse: Callable[[str], Numbers | None] | None = None,
    ) -> None:
        self._size, self._write = size, write
        self._parse = parse or (lambda _: None)
        self._numbers: dict[str, Numbers | None] = {}

    @classmethod
    def of(cls, texts: Texts) -> "SheetColumn":
        codes, distinct = texts
        return cls(len(codes), lambda rows: Texts.merging(codes[rows], distinct))

    def __len__(self) -> int:
        return self._size

    @cached_property
    def written(self) -> Texts:
        """Every cell as it is written. This is slow only for many distinct texts."""
        return self._write(np.arange(self._size))

    def written_at(self, rows: Ints) -> Texts:
        """Return some cells as they are written, at the cost of those alone."""
        return self._write(rows)

    def numbers(self, decimal: str = ".") -> Numbers | None:
        """Return the column if it holds plain numbers such as -1.5e3, and at most a few words.

        Whether a word is a gap, and whether 2.350 means 2350, is for the caller to decide.
        None proves nothing: `written` may still show numbers, such as $3 or 1,200.
        """
        if decimal not in self._numbers:
            self._numbers[decimal] = self._parse(decimal) or self._from_written(decimal)
        return self._numbers[decimal]

    def _from_written(self, decimal: str) -> Numbers | None:
        """A few cells often rule the column out, and spare writing all of a long one."""
        some = self._write(np.arange(0, self._size, self._size // 9 + 1)).distinct
        if any(_is_other_numeral(text, decimal) for text in some):
            return None
        return _from_texts(self.written, decimal)

    def mapped(self, change: Callable[[str], str]) -> "SheetColumn":
        """Return the column with its texts changed. `change` must leave a number as it is."""

        def changed(texts: Texts) -> Texts:
            return Texts.merging(texts.codes, map(change, texts.distinct))

        def parse(mark: str) -> Numbers | None:
            own = self._parse(mark)
            return own and Numbers(own.values, changed(own.words))

        return SheetColumn(self._size, lambda rows: changed(self._write(rows)), parse)

    def take(self, rows: Ints) -> "SheetColumn":
        """Return these rows as a column, with an empty cell for each −1."""

        def write(chosen: Ints) -> Texts:
            is_own = rows[chosen] >= 0
            own = self._write(rows[chosen][is_own])
            codes = np.full(len(chosen), -1)
            codes[is_own] = own.codes
            return Texts.merging(codes, [*own.distinct, ""])

        def parse(mark: str) -> Numbers | None:
            if (own := self._parse(mark)) is None:
                return None
            values = np.append(own.values, np.nan)[rows]
            return Numbers(values, write(np.flatnonzero(np.isnan(values))))

        return SheetColumn(len(rows), write, parse)


def _is_other_numeral(text: str, decimal: str) -> bool:
    return text[-1:].isdigit() and not PLAIN_NUMBER[decimal].fullmatch(text)


def _from_texts(texts: Texts, decimal: str) -> Numbers | None:
    """Parse each distinct text once."""
    plain, values, words = PLAIN_NUMBER[decimal], np.full(len(texts.distinct), np.nan), 0
    for code, text in enumerate(texts.distinct):
        if plain.fullmatch(text):
            values[code] = float(text.replace(",", "."))
        elif _is_other_numeral(text, decimal) or (words := words + 1) > MOST_WORDS:
            return None
    if words == len(values) or np.isinf(values).any():
        return None
    values = values[texts.codes]
    return Numbers(values, Texts.merging(texts.codes[np.isnan(values)], texts.distinct))
