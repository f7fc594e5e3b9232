"""A long column of text is kept as a code for each row, so that each distinct text is read once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.table.numbers import other_mark

if TYPE_CHECKING:
    from pokeclass.table.reading.column import SheetColumn

Column = np.ndarray[Any, Any]
Chosen = Ints | Mask | slice

_GLANCE = 20


class Packed(ABC):
    """A column of this class makes an array of its cells only if someone asks for one."""

    # The kind that its file gives it: "number", "category", "text" or "unused".
    declared: str | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, rows: Chosen) -> Self: ...

    @property
    @abstractmethod
    def coded(self) -> "Coded": ...

    @cached_property
    def array(self) -> Column:
        return self.coded.mapped(lambda value: value)

    def plain_numbers(self, decimal: str) -> tuple[Floats, Sequence[str]] | None:
        """Return numbers that were parsed with the file, and the words that left NaN among them."""
        return None

    def texts_at(self, rows: Ints) -> list[str]:
        return list(self.coded[rows].array)


class Coded(Packed):
    """Row n holds `distinct[codes[n]]`. A value is listed once, and may be in no row."""

    def __init__(self, codes: Ints, distinct: Sequence[Any]) -> None:
        self.codes, self.distinct = codes, distinct

    @classmethod
    def of(cls, cells: Sequence[Any] | Column) -> "Coded":
        cells = cells.tolist() if isinstance(cells, np.ndarray) else cells
        codes = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
        return cls(np.fromiter(map(codes.__getitem__, cells), np.intp, len(cells)), list(codes))

    @classmethod
    def filled_with(cls, value: object, rows: int) -> "Coded":
        return cls(np.zeros(rows, dtype=np.intp), [value])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Chosen) -> Self:
        return type(self)(self.codes[rows], self.distinct)

    @property
    def coded(self) -> "Coded":
        return self

    @cached_property
    def counts(self) -> dict[Any, int]:
        """Count the rows of each value that some row has."""
        return dict(zip(self.used_values(), self._used[1].tolist(), strict=True))

    def used_values(self) -> list[Any]:
        """Return each value that some row has, in the order of `counts`."""
        return list(map(self.distinct.__getitem__, self._used[0].tolist()))

    def mapped(self, convert: Callable[[Any], object], dtype: type = object) -> Column:
        """Return an array of the converted cells, with one call for each distinct value."""
        return self.spread(np.fromiter(map(convert, self.counts), dtype, len(self.counts)))

    def spread(self, by_value: Column) -> Column:
        """Return an item for each row, given one for each value in the order of `counts`."""
        used = self._used[0]
        values = np.empty(used[-1] + 1 if len(used) else 0, by_value.dtype)
        values[used] = by_value
        return values[self.codes]

    def recoded(self, convert: Callable[[Any], object]) -> "Coded":
        """Return the converted cells as a column of this class."""
        new = Coded.of(list(map(convert, self.counts)))
        return Coded(self.spread(new.codes), new.distinct)

    def ranks(self) -> Ints:
        """Number the values from 0 in sorted order, and return each row's number."""
        ranks = {value: rank for rank, value in enumerate(sorted(self.counts))}
        return self.mapped(ranks.__getitem__, np.intp)

    def first_row(self, value: object) -> int:
        return int((self.codes == self.distinct.index(value)).argmax())

    @cached_property
    def _used(self) -> tuple[Ints, Ints]:
        rows = np.bincount(self.codes)
        return (used := np.flatnonzero(rows)), rows[used]


class Written(Packed):
    """Some rows of a sheet's column, which no kind has parsed yet.

    `convert` turns the whole column's distinct texts into the values that the cells are to have.
    """

    # Its file may have decimal commas. Parsing a whole column by the wrong mark is slow.
    may_have_commas = False

    def __init__(
        self,
        column: "SheetColumn",
        declared: str | None = None,
        convert: Callable[[list[str]], Sequence[Any]] = list,
    ) -> None:
        self._column, self.declared = column, declared
        self._rows: Ints | None = None
        self._whole = cache(lambda: Coded(column.written.codes, convert(column.written.distinct)))

    def __len__(self) -> int:
        return len(self._column if self._rows is None else self._rows)

    def __getitem__(self, rows: Chosen) -> Self:
        part = type(self)(self._column, self.declared)
        if self._rows is not None:
            part._rows = self._rows[rows]
        elif isinstance(rows, np.ndarray) and rows.dtype != bool:
            part._rows = np.asarray(rows, np.intp)
        else:
            part._rows = np.arange(len(self))[rows]
        part._whole, part.may_have_commas = self._whole, self.may_have_commas
        return part

    @cached_property
    def coded(self) -> Coded:
        return self._whole() if self._rows is None else self._whole()[self._rows]

    def plain_numbers(self, decimal: str) -> tuple[Floats, Sequence[str]] | None:
        if self.may_have_commas and self._shows_other_mark(decimal):
            return None
        if (found := self._column.numbers(decimal)) is None:
            return None
        values = found.values if self._rows is None else found.values[self._rows]
        return values, found.words.distinct

    def texts_at(self, rows: Ints) -> list[str]:
        return list(
            self._column.written_at(rows if self._rows is None else self._rows[rows]).cells()
        )

    def _shows_other_mark(self, decimal: str) -> bool:
        texts = self._column.written_at(np.arange(min(len(self._column), _GLANCE))).distinct
        return any(other_mark(decimal) in text and text[-1].isdigit() for text in texts)
