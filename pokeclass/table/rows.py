"""A table is columns of known kinds, a label and perhaps groups, whatever its rows are about."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Ints, Mask
from pokeclass.messages import some_of
from pokeclass.table.labels import AS_WRITTEN, Naming

Column = np.ndarray[Any, Any]

# This stands for the path of a table that was given as a DataFrame.
FRAME = "the DataFrame"
_OWN = "own:"
_MOSTLY_DISTINCT = 0.995
# Multiplying by this odd number spreads any change of a hash over its upper bits.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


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
    return np.fromiter(map(Memo(convert).__getitem__, column.tolist()), dtype, len(column))


def numbered(values: Sequence[str]) -> Ints:
    """Give equal values one number, counting from 0 in sorted order."""
    numbers = {value: number for number, value in enumerate(sorted(set(values)))}
    return np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))


@dataclass(frozen=True)
class Table:
    """A column holds floats with NaN for a gap, or else objects with an empty one for a gap.

    Beside the features there may be the columns `label`, `id`, `name` and `group`.
    """

    source: str
    # Each row's line in its file; -n for the nth entry of JSON; 0 for a row that was typed in.
    lines: Ints
    columns: Mapping[str, Column]
    id_header: str | None = field(default=None, kw_only=True)

    LABEL: ClassVar[str] = "label"

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, key: str) -> Column:
        """A column that the table lacks is all gaps."""
        return self.columns[key] if key in self.columns else np.full(len(self), "", dtype=object)

    def has(self, key: str) -> Mask:
        column = self[key]
        return column.astype(bool) if column.dtype == object else ~np.isnan(column)

    def take(self, rows: Ints | Mask) -> Self:
        columns = {key: column[rows] for key, column in self.columns.items()}
        return replace(self, lines=self.lines[rows], columns=columns)

    def with_columns(self, **columns: Column) -> Self:
        return replace(self, columns={**self.columns, **columns})

    def blocks(self, size: int) -> Iterator[Self]:
        if len(self) <= size:
            return iter([self])
        return map(self.take, np.array_split(np.arange(len(self)), -(-len(self) // size)))

    @property
    def naming(self) -> Naming:
        return AS_WRITTEN

    @property
    def labels(self) -> Column:
        return self[self.LABEL]

    @property
    def second_labels(self) -> Column:
        """A row may belong to a second class, which then learns a little from it."""
        return np.full(len(self), "", dtype=object)

    def both_labels(self) -> list[tuple[str, ...]]:
        """Return each row's one or two labels, and none if the first is unknown."""
        pairs = zip(self.labels.tolist(), self.second_labels.tolist(), strict=True)
        return [(a, b) if a and b else (a,) if a else () for a, b in pairs]

    def ids(self) -> Sequence[int | str | None]:
        return [None if value == "" else value for value in self["id"].tolist()]

    def split_groups(self) -> Ints:
        """Number the groups that stay on one side of a split. A row with no group is its own."""
        grouped = self.has("group")
        groups = np.cumsum(~grouped) - 1
        groups[grouped] = (~grouped).sum() + numbered(self["group"][grouped].tolist())
        return groups

    def fold_groups(self) -> Ints:
        """Number the groups that stay in one fold of a cross-validation."""
        return self.split_groups()

    def value_marks(self, features: Iterable[str]) -> list[str]:
        """Hash each row's label and features, so that a model file knows a row it does not hold."""
        marks = np.zeros(len(self), dtype=np.uint64)
        for column in (self.labels, *(self[feature] for feature in features)):
            if column.dtype == object:
                bits = mapped(column, _hash, np.uint64)
            else:
                # Adding zero turns −0 into 0, and every gap gets the same bits.
                bits = np.where(np.isnan(column), np.inf, column + 0.0).view(np.uint64)
            marks = (marks ^ bits ^ (bits >> np.uint64(32))) * _MIXER
            marks ^= marks >> np.uint64(29)
        digits = marks.astype(">u8").tobytes().hex()
        return [digits[start : start + 12] for start in range(0, len(digits), 16)]

    def identity_marks(self, features: Iterable[str]) -> list[str]:
        """Hash each row with its ID, or give an empty text for a row that has none."""
        marks = self.value_marks([*features, "id"]) if "id" in self.columns else [""] * len(self)
        return ["" if n is None else mark for mark, n in zip(marks, self.ids(), strict=True)]

    def kept_marks(self, features: Sequence[str]) -> set[str]:
        """Rows whose values often repeat are known only with their IDs, if they have those."""
        by_values = set(self.value_marks(features))
        if len(by_values) > _MOSTLY_DISTINCT * len(self):
            return by_values
        return set(self.identity_marks(features)) - {""} or by_values

    def where(self, row: int) -> str:
        name = self.columns["name"][row] if "name" in self.columns else ""
        if not self.lines[row]:
            return name or self.source
        return place(self.source, self.lines[row]) + (f" ({name})" if name else "")

    def locate(self, chosen: Mask) -> str:
        return some_of(map(self.where, np.flatnonzero(chosen).tolist()), int(chosen.sum()))


def fingerprint(marks: Iterable[str]) -> str:
    # Imported here, since most answers hash nothing and hashlib is slow to load.
    import hashlib

    return hashlib.sha256("".join(sorted(marks)).encode()).hexdigest()


def _hash(cell: object) -> int:
    import hashlib

    return int.from_bytes(hashlib.blake2b(ascii(cell).encode(), digest_size=8).digest())
