"""A feature turns one column of a table into columns of numbers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.training_set import NUMBER
from pokeclass.messages import quote, some_of
from pokeclass.names import nearest
from pokeclass.reporting import note
from pokeclass.table.rows import Table, user_header


@dataclass(frozen=True, repr=False)
class Feature:
    """Unless a kind says otherwise, a feature is one column that holds the table's value."""

    name: str
    title: str
    vocabulary: tuple[str, ...] | None = None

    KIND: ClassVar[str] = "text"
    COLUMN_KIND: ClassVar[int] = NUMBER
    # The items in its cells belong to classes themselves, so it has its own `reason` for each.
    IS_SORTED_BY_CLASS: ClassVar[bool] = False

    def learn(self, training: Table) -> Self:
        return self

    @property
    def labels(self) -> list[str]:
        """Name each of the feature's columns."""
        return [self.title]

    @property
    def short_name(self) -> str:
        return user_header(self.name) or self.name

    def is_given(self, rows: Table) -> bool:
        """A question may leave a feature out altogether, which is not the same as a gap in it."""
        return self.name in rows.columns

    def is_known(self, rows: Table) -> Mask:
        return rows.has(self.name)

    def is_unseen(self, rows: Table) -> Mask:
        """Tell which rows hold a value that training never saw, and so give no evidence."""
        return np.zeros(len(rows), dtype=bool)

    def filling(self, training: Table) -> float:
        """Return what the feature's columns hold in a row with a gap."""
        return 0.0

    def encode(self, rows: Table) -> Floats:
        """Return (n, columns). The encoder overwrites the rows that are not known."""
        return rows[self.name][:, None]

    def value_in(self, rows: Table, row: int) -> float | str | None:
        """Return a row's value as the user knows it, or None for a gap or an unseen value."""
        value = rows[self.name][row] if self.is_given(rows) else None
        if isinstance(value, tuple):
            return ", ".join(value) or None
        return float(value) if isinstance(value, np.number) and not np.isnan(value) else None

    def as_shown(self, encoded: float) -> float:
        return encoded

    def warn_unknown_values(self, rows: Table) -> None:
        """Point out values that are ignored, and look like mistakes."""

    def reason(self, rows: Table, row: int, label: str, is_for: bool) -> str | None:
        """Say what in this row speaks for a class, or against it."""
        return None

    def gap_hint(self, rows: Table) -> str:
        """Say why filled cells among these rows with gaps were of no use, if there are any."""
        return ""


class Valued(Feature):
    """A feature of this kind has a 0/1 column for each value that training rows have."""

    @property
    def labels(self) -> list[str]:
        return [f"{self.title}: {value}" for value in self.vocabulary or ()]

    def values_in(self, rows: Table, row: int) -> Sequence[str]:
        return list(rows[self.name][row])

    def value_in(self, rows: Table, row: int) -> str | None:
        return ", ".join(self.values_in(rows, row)) or None


def note_unknown(unknown: Sequence[str], known: Collection[str], fault: str) -> None:
    def described(name: str) -> str:
        near = nearest(name, known)
        return f"{quote(name)} (did you mean {near}?)" if near else quote(name)

    if unknown:
        note(f"{fault}, so it is ignored: {some_of(map(described, unknown), len(unknown))}.")
