"""A dex holds rows of Pokémon. It needs no pandas, so typed-in stats are answered quickly."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.lazy import Lazy
from pokeclass.defaults import STATS
from pokeclass.game.marks import name_hashes, value_hashes
from pokeclass.game.rules import Game
from pokeclass.game.schema import FIELDS, LISTS, is_text
from pokeclass.table.coded import Chosen
from pokeclass.table.marks import Marks, distinct, from_hex
from pokeclass.table.rows import Column, Table, numbered


def as_column(key: str, values: Sequence[object]) -> Column:
    is_object = is_text(key) or key in LISTS
    return np.fromiter(values, dtype=object if is_object else float, count=len(values))


def blank(key: str) -> object:
    """Return what an empty cell of this column holds."""
    return "" if is_text(key) else () if key in LISTS else np.nan


@dataclass(frozen=True, repr=False)
class Dex(Table):
    """A dex is a table whose label is the first type, and whose known columns have fixed kinds.

    If its columns are lazy, each is parsed only for the rows that are left when it is first used.
    """

    game: Game

    LABEL: ClassVar[str] = "type1"
    SECOND_LABEL: ClassVar[str] = "type2"

    @classmethod
    def typed_in(cls, values: Mapping[str, object], game: Game) -> "Dex":
        columns = {key: as_column(key, [value]) for key, value in values.items()}
        return cls("the description", np.zeros(1, dtype=np.intp), columns, game)

    def __getitem__(self, key: str) -> Column:
        if key == "total":
            return np.asarray(np.sum([self[stat] for stat in STATS], axis=0))
        if key in self.columns:
            return super().__getitem__(key)
        if key not in FIELDS and not is_text(key):
            raise KeyError(key)
        return as_column(key, [blank(key)]).repeat(len(self))

    def take(self, rows: Chosen) -> Self:
        def taken(columns: Mapping[str, Any]) -> dict[str, Any]:
            return {key: column[rows] for key, column in columns.items()}

        if isinstance(lazy := self.columns, Lazy):
            lazy = Lazy(taken(lazy.sources), lazy.make, taken(lazy.made))
            return replace(self, lines=self.lines[rows], columns=lazy)
        return replace(self, lines=self.lines[rows], columns=taken(self.columns))

    def only(self, keys: Collection[str]) -> "Dex":
        """Drop the other columns of a lazy dex, which are then never parsed."""
        lazy = self.columns
        assert isinstance(lazy, Lazy)
        texts = {key: text for key, text in lazy.sources.items() if key in keys}
        return replace(self, columns=Lazy(texts, lazy.make))

    @property
    def naming(self) -> Game:
        return self.game

    def typings(self) -> list[tuple[str, ...]]:
        return self.both_labels()

    def ids(self) -> list[int | None]:
        return self.numbers()

    def id_numbers(self) -> Floats:
        return self["id"]

    def split_groups(self) -> Ints:
        """Features play no part, so that every model and feature set is tested on the same rows."""
        rows = zip(self["name"], self.lines, strict=True)
        return self._families([name or f"{line:012}" for name, line in rows])

    def fold_groups(self) -> Ints:
        """A fold keeps a family together, or else a species, or else the rows with equal values."""
        if (self.has("family") | self.has("id")).all():
            return self._families([""] * len(self))
        columns = (
            map(str, super(Dex, self).__getitem__(column)) for column in sorted(self.columns)
        )
        return self._families(list(map(" ".join, zip(*columns, strict=True))))

    def _families(self, otherwise: Sequence[str]) -> Ints:
        rows = zip(self["family"], self.numbers(), otherwise, strict=True)
        return numbered(
            [
                f"family {family}" if family else other if number is None else f"number {number}"
                for family, number, other in rows
            ]
        )

    def marks_by_value(self, features: Iterable[str]) -> Marks:
        return from_hex(value_hashes(self, features))

    def marks_by_identity(self, features: Iterable[str]) -> Marks:
        """A Pokémon is known by its name whatever its features are."""
        return from_hex(name_hashes(self))

    def marks_to_keep(self, features: Sequence[str], by_value: Marks) -> Marks:
        return distinct(np.append(by_value, self.marks_by_identity(features)))

    def whole_typings(self) -> list[tuple[str, ...]]:
        """Return the typings with the third types that some fan games have."""
        if "type3" not in self.columns:
            return self.typings()
        more = (filter(None, cell.split("|")) for cell in self["type3"])
        return [(*typing, *rest) for typing, rest in zip(self.typings(), more, strict=True)]

    def numbers(self) -> list[int | None]:
        return [None if isnan(number) else int(number) for number in self["id"].tolist()]


def respelled(dex: Dex, types: Iterable[str]) -> Dex:
    """Write the dex's types as `types` has them, whose language or letter case may differ."""
    type_key = dex.game.type_key
    spelling = {type_key(name): name for name in types}
    changed = {}
    for key in ("type1", "type2"):
        labels = {label: spelling.get(type_key(label), label) for label in set(dex[key]) - {""}}
        if any(label != wanted for label, wanted in labels.items()):
            changed[key] = as_column(key, [labels.get(label, "") for label in dex[key]])
    return dex.with_columns(**changed) if changed else dex


def game_of(rows: Table) -> Game:
    """A feature of Pokémon is only ever given a dex."""
    assert isinstance(rows, Dex)
    return rows.game
