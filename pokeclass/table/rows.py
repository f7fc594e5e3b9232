"""A table is columns of known kinds, a label and perhaps groups, whatever its rows are about."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.messages import some_of
from pokeclass.table import marks
from pokeclass.table.coded import Chosen, Coded, Packed
from pokeclass.table.coded import Column as Column
from pokeclass.table.labels import AS_WRITTEN, Naming
from pokeclass.table.marks import Marks

if TYPE_CHECKING:
    from pokeclass.table.kinds.kind import Kind

# This stands for the path of a table that was given as a DataFrame.
FRAME = "the DataFrame"
_OWN = "own:"
_MOSTLY_DISTINCT = 0.995


def user_column(header: str) -> str:
    """Return the key of a file's column, which no key such as `name` or `label` can equal."""
    return _OWN + header


def user_header(key: str) -> str | None:
    """Return the header that `user_column` made this key from, if it did."""
    return key.removeprefix(_OWN) if key.startswith(_OWN) else None


def feature_names(features: Iterable[str]) -> list[str]:
    """Return the features as the user types them."""
    return [user_header(feature) or feature for feature in features]


def place(source: str, line: int) -> str:
    if line < 0:
        return f"entry {-line}"
    return f"row {line - 1}" if source == FRAME else f"line {line}"


class Memo(dict[Any, object]):
    """This is twice as quick as functools.cache, which counts for millions of cells."""

    def __init__(self, convert: Callable[[Any], object]) -> None:
        self._convert = convert

    def __missing__(self, cell: Any) -> object:
        return self.setdefault(cell, self._convert(cell))


def mapped(column: Column, convert: Callable[[Any], object], dtype: type = object) -> Column:
    """Convert each distinct cell once, since a long column has few of them."""
    return Coded.of(column).mapped(convert, dtype)


def numbered(values: Sequence[str]) -> Ints:
    """Give equal values one number, counting from 0 in sorted order."""
    return Coded.of(values).ranks()


@dataclass(frozen=True, repr=False)
class Table:
    """A column holds floats with NaN for a gap, or else objects with an empty one for a gap.

    Beside the features there may be the columns `label`, `id`, `name` and `group`. A column of the
    user's own holds its cells as they are written until `kinds` has its description.
    """

    source: str
    # Each row's line in its file; -n for the nth entry of JSON; 0 for a row that was typed in.
    lines: Ints
    columns: Mapping[str, Column | Packed]
    kinds: Mapping[str, "Kind"] = field(default_factory=dict, kw_only=True)
    # This is None if the rows have no IDs, or if their file gives the IDs no header.
    id_header: str | None = field(default=None, kw_only=True)
    # These help to read the file's numbers: what parts its cells, and what --decimal said of it.
    separator: str = field(default="", kw_only=True)
    decimal: str | None = field(default=None, kw_only=True)

    LABEL: ClassVar[str] = "label"
    SECOND_LABEL: ClassVar[str] = "second label"

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, key: str) -> Column:
        """A column that the table lacks is all gaps."""
        if key not in self.columns:
            return np.broadcast_to(np.array("", dtype=object), len(self))
        column = self.columns[key]
        return column.array if isinstance(column, Packed) else column

    def cells(self, key: str) -> Packed:
        """Return a column that does not hold floats, in the form that is quick for many rows."""
        if key not in self.columns:
            return Coded.filled_with("", len(self))
        column = self.columns[key]
        return column if isinstance(column, Packed) else Coded.of(column)

    def coded(self, key: str) -> Coded:
        return self.cells(key).coded

    def has(self, key: str) -> Mask:
        if isinstance(packed := self.columns.get(key), Packed):
            return packed.coded.mapped(lambda value: value not in ("", ()), bool)
        column = self[key]
        return column.astype(bool) if column.dtype == object else ~np.isnan(column)

    def take(self, rows: Chosen) -> Self:
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            # A slice copies nothing, and places are quicker than a mask for each column.
            rows = slice(None) if rows.all() else np.flatnonzero(rows)
        columns = {key: column[rows] for key, column in self.columns.items()}
        return replace(self, lines=self.lines[rows], columns=columns)

    def with_columns(self, **columns: Column | Packed) -> Self:
        return replace(self, columns={**self.columns, **columns})

    def without(self, keys: Collection[str]) -> Self:
        if not keys:
            return self
        return replace(self, columns={k: c for k, c in self.columns.items() if k not in keys})

    def blocks(self, size: int) -> Iterator[Self]:
        if len(self) <= size:
            return iter([self])
        ends = np.linspace(0, len(self), 1 - (-len(self) // size)).round().astype(int).tolist()
        return map(self.take, map(slice, ends, ends[1:]))

    @property
    def naming(self) -> Naming:
        return AS_WRITTEN

    @property
    def labels(self) -> Column:
        return self[self.LABEL]

    @property
    def second_labels(self) -> Column:
        """A row may belong to a second class, which then learns a little from it."""
        return self[self.SECOND_LABEL]

    def label_counts(self) -> dict[str, int]:
        """Count the rows of each label. Rows with none are counted under an empty text."""
        return self.coded(self.LABEL).counts

    def class_numbers(self, types: Sequence[str], second: bool = False) -> Ints:
        """Return the place in `types` of each row's label or second label, or else −1."""
        numbers = {name: number for number, name in enumerate(types)}
        labels = self.coded(self.SECOND_LABEL if second else self.LABEL)
        return labels.mapped(lambda label: numbers.get(label, -1), np.intp)

    def label_pairs(self) -> Coded:
        """Return each row's label and second label as a pair."""
        first, second = self.coded(self.LABEL), self.coded(self.SECOND_LABEL)
        pairs = [(a, b) for a in first.distinct for b in second.distinct]
        return Coded(first.codes * len(second.distinct) + second.codes, pairs)

    def both_labels(self) -> list[tuple[str, ...]]:
        """Return each row's one or two labels, and none if the first is unknown."""
        labels = self.label_pairs().mapped(lambda pair: tuple(filter(None, pair[0] and pair)))
        return list(labels.tolist())

    def ids(self) -> Sequence[int | str | None]:
        return list(self.coded("id").mapped(lambda n: None if n == "" else n).tolist())

    def id_numbers(self) -> Floats:
        """Return the IDs that are whole numbers, with NaN for any other."""
        return self.coded("id").mapped(lambda n: n if isinstance(n, int) else np.nan, float)

    def strata(self) -> Ints:
        """Number the sets of rows that each give the same share to a random split."""
        return self.coded("stratum" if "stratum" in self.columns else self.LABEL).ranks()

    def split_groups(self) -> Ints:
        """Number the groups that stay on one side of a split. A row with no group is its own."""
        if "group" not in self.columns:
            return np.arange(len(self))
        grouped = self.has("group")
        groups = np.cumsum(~grouped) - 1
        groups[grouped] = (~grouped).sum() + self.coded("group")[grouped].ranks()
        return groups

    def fold_groups(self) -> Ints:
        """Number the groups that stay in one fold of a cross-validation."""
        return self.split_groups()

    def marks_by_value(self, features: Iterable[str]) -> Marks:
        """Hash each row's label and features, so that a model file knows a row it does not hold."""
        return marks.marks_of(map(self._hashable, (self.LABEL, *features)), len(self))

    def marks_by_identity(self, features: Iterable[str]) -> Marks:
        """Hash each row with its ID. A row that has none gets NO_MARK."""
        if "id" not in self.columns:
            return np.full(len(self), marks.NO_MARK, dtype=np.uint64)
        return np.where(self.has("id"), self.marks_by_value([*features, "id"]), marks.NO_MARK)

    def marks_to_keep(self, features: Sequence[str], by_value: Marks) -> Marks:
        """Return the marks for a model file, in rising order. `by_value` has these rows' marks.

        Rows whose values often repeat are known only with their IDs, if they have those.
        """
        kept = marks.distinct(by_value)
        if len(kept) > _MOSTLY_DISTINCT * len(self):
            return kept
        with_ids = marks.distinct(self.marks_by_identity(features))
        return with_ids if len(with_ids) else kept

    def where(self, row: int) -> str:
        name = self["name"][row] if "name" in self.columns else ""
        if not self.lines[row]:
            return name or self.source
        return place(self.source, self.lines[row]) + (f" ({name})" if name else "")

    def locate(self, chosen: Mask) -> str:
        return some_of(map(self.where, np.flatnonzero(chosen).tolist()), int(chosen.sum()))

    def _hashable(self, key: str) -> Floats | Coded:
        column = self.columns.get(key)
        return (
            column if isinstance(column, np.ndarray) and column.dtype != object else self.coded(key)
        )
