"""A feature turns one column of a table into columns of numbers."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.training_set import CATEGORY, FLAG, NUMBER
from pokeclass.messages import quote, some_of
from pokeclass.names import key, nearest
from pokeclass.reporting import note
from pokeclass.table.entries import Entries, vocabulary_of
from pokeclass.table.labels import Matcher, usual_spellings
from pokeclass.table.numbers import is_empty
from pokeclass.table.rows import Table, mapped, user_header

# A category keeps a column for no more values than this, the commonest.
MOST_VALUES = 200
_UNSEEN, _GAP = -1, -2
_NOT_AVAILABLE = ("na", "n/a", "<na>", "null")


@dataclass(frozen=True)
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

    def filling(self, training: Table) -> float:
        """Return what the feature's columns hold in a row with a gap."""
        return 0.0

    def encode(self, rows: Table) -> Floats:
        """Return (n, columns). The encoder overwrites the rows that are not known."""
        return rows[self.name][:, None]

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


class Number(Feature):
    KIND = "number"

    def filling(self, training: Table) -> float:
        known = training[self.name][self.is_known(training)]
        return float(np.median(known)) if len(known) else 0.0


class Flag(Feature):
    """A flag was 0 or 1 in every training row. Any other number counts as what it is."""

    KIND, COLUMN_KIND = "flag", FLAG

    def filling(self, training: Table) -> float:
        return float((training[self.name] == 1).sum() > (training[self.name] == 0).sum())


class Valued(Feature):
    """A feature of this kind has a 0/1 column for each value that training rows have."""

    @property
    def labels(self) -> list[str]:
        return [f"{self.title}: {value}" for value in self.vocabulary or ()]

    def values_in(self, rows: Table, row: int) -> Sequence[str]:
        return list(rows[self.name][row])


class Category(Valued):
    """Each cell is one text, which counts as it is written."""

    KIND, COLUMN_KIND = "category", CATEGORY

    def learn(self, training: Table) -> Self:
        uses = Counter(training[self.name].tolist())
        # Among codes such as EU and AS, NA is North America.
        are_codes = sum(bool(re.fullmatch("[A-Z]{2}", text)) for text in uses) > max(
            len(uses) / 2, 2
        )
        uses = Counter(
            {t: n for t, n in uses.items() if not _is_gap(t) or (are_codes and t == "NA")}
        )
        rows: Counter[str] = Counter()
        for text, value in usual_spellings(uses).items():
            rows[value] += uses[text]
        kept = sorted(rows, key=lambda value: (-rows[value], value))[:MOST_VALUES]
        if len(kept) < len(rows):
            note(
                f"{quote(self.title)} has {len(rows):,} values, so only the commonest "
                f"{MOST_VALUES} are told apart."
            )
        return replace(self, vocabulary=tuple(sorted(kept)))

    def is_known(self, rows: Table) -> Mask:
        return np.asarray(self._places(rows) != _GAP)

    def encode(self, rows: Table) -> Floats:
        return np.asarray(self._places(rows)[:, None] == np.arange(len(self.vocabulary or ())))

    def values_in(self, rows: Table, row: int) -> Sequence[str]:
        value = self._matcher.find(rows[self.name][row])
        return [value] if value else []

    def warn_unknown_values(self, rows: Table) -> None:
        if len(known := self.vocabulary or ()) < MOST_VALUES:
            texts = set(rows[self.name].tolist())
            unknown = sorted(text for text in texts if self._place(text) == _UNSEEN)
            note_unknown(unknown, known, f"No training row has this {self.title}")

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.vocabulary or ())

    @cached_property
    def _numbers(self) -> dict[str | None, int]:
        return {value: place for place, value in enumerate(self.vocabulary or ())}

    def _place(self, text: str) -> int:
        value = text if text in self._numbers else self._matcher.find(text)
        return self._numbers.get(value, _GAP if _is_gap(text) else _UNSEEN)

    def _places(self, rows: Table) -> Ints:
        return mapped(rows[self.name], self._place, np.intp)


class NameList(Valued):
    """Each cell is a tuple of names, which match whatever their case and punctuation."""

    KIND, COLUMN_KIND = "list", FLAG

    def learn(self, training: Table) -> Self:
        return replace(self, vocabulary=vocabulary_of(training[self.name]))

    def encode(self, rows: Table) -> Floats:
        return Entries.among(rows[self.name], self.vocabulary or ()).sums()

    def unknown_names(self, rows: Table) -> list[str]:
        known = self.vocabulary or ()
        unknown = [name for name in vocabulary_of(rows[self.name]) if name not in known]
        keys = set(map(key, known if unknown else ()))
        return [name for name in unknown if key(name) not in keys]

    def warn_unknown_values(self, rows: Table) -> None:
        fault = f"No training row has this {self.title}"
        note_unknown(self.unknown_names(rows), self.vocabulary or (), fault)


class Name(NameList):
    """Each cell holds at most one name."""

    KIND, COLUMN_KIND = "name", CATEGORY


KINDS: dict[str, type[Feature]] = {kind.KIND: kind for kind in (Number, Flag, Category, Name)}


def own_feature(name: str, kind: str, vocabulary: tuple[str, ...] | None = None) -> Feature:
    return KINDS[kind](name, user_header(name) or name, vocabulary)


def learn_own_feature(name: str, training: Table) -> Feature:
    """A column shows its kind by what it was parsed into."""
    column, kind = training[name], "category"
    if column.dtype != object:
        kind = "flag" if ((column == 0) | (column == 1) | np.isnan(column)).all() else "number"
    return own_feature(name, kind).learn(training)


def note_unknown(unknown: Sequence[str], known: Collection[str], fault: str) -> None:
    def described(name: str) -> str:
        near = nearest(name, known)
        return f"{quote(name)} (did you mean {near}?)" if near else quote(name)

    if unknown:
        note(f"{fault}, so it is ignored: {some_of(map(described, unknown), len(unknown))}.")


def _is_gap(text: str) -> bool:
    return is_empty(text) or text.lower() in _NOT_AVAILABLE
