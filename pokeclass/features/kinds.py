"""What every feature can do, and the plain kinds: number, flag, category and list."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.training_set import CATEGORY, FLAG, NUMBER
from pokeclass.dex.table import Dex
from pokeclass.features.lists import Entries, vocabulary_of
from pokeclass.game.abilities import abilities, find_ability
from pokeclass.messages import quote, some_of
from pokeclass.names import key, nearest
from pokeclass.reporting import note


@dataclass(frozen=True)
class Feature:
    """Unless a kind says otherwise: one column, which holds the table's value."""

    name: str
    title: str
    vocabulary: tuple[str, ...] | None = None

    KIND: ClassVar[str] = "text"
    COLUMN_KIND: ClassVar[int] = NUMBER

    def learn(self, training: Dex) -> Self:
        return self

    @property
    def labels(self) -> list[str]:
        """One for each column."""
        return [self.title]

    def is_known(self, rows: Dex) -> Mask:
        return rows.has(self.name)

    def encode(self, rows: Dex) -> Floats:
        """(n, columns). The encoder blanks the rows that are not known."""
        return rows[self.name][:, None]

    def as_shown(self, encoded: float) -> float:
        return encoded

    def note_slips(self, rows: Dex) -> None:
        """Point out values that are ignored, and look like mistakes."""


class Number(Feature):
    KIND = "number"


class Flag(Feature):
    KIND, COLUMN_KIND = "flag", FLAG


class List(Feature):
    """A 0/1 column for each value that a training row has."""

    KIND, COLUMN_KIND = "list", FLAG

    def learn(self, training: Dex) -> Self:
        return replace(self, vocabulary=vocabulary_of(training[self.name]))

    @property
    def labels(self) -> list[str]:
        return [f"{self.title}: {value}" for value in self.vocabulary or ()]

    def encode(self, rows: Dex) -> Floats:
        return Entries.among(rows[self.name], self.vocabulary or ()).sums()

    def note_slips(self, rows: Dex) -> None:
        known, fault = list(self.vocabulary or ()), f"No training row has this {self.title}"
        unknown = [name for name in vocabulary_of(rows[self.name]) if name not in known]
        keys = set(map(key, known if unknown else ()))
        unknown = [name for name in unknown if key(name) not in keys]
        if unknown and self.name == "abilities":
            unknown = [name for name in unknown if not find_ability(name)]
            known, fault = known + abilities(), "No such ability is known"
        note_unknown(unknown, known, fault)


class Category(List):
    KIND, COLUMN_KIND = "category", CATEGORY


def note_unknown(unknown: Sequence[str], known: Collection[str], fault: str) -> None:
    if unknown:
        described = some_of((_with_suggestion(name, known) for name in unknown), len(unknown))
        note(f"{fault}, so it is ignored: {described}.")


def _with_suggestion(name: str, known: Iterable[str]) -> str:
    near = nearest(name, known)
    return f"{quote(name)} (did you mean {near}?)" if near else quote(name)
