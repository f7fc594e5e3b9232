"""Rows in the clean schema. Free of pandas, so that typed-in stats need not load it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Any

import numpy as np

from pokeclass.core.arrays import Ints, Mask
from pokeclass.core.lazy import Lazy
from pokeclass.game.rules import Game
from pokeclass.game.schema import FIELDS, FRAME, LISTS, STATS, is_text
from pokeclass.messages import some_of

Column = np.ndarray[Any, Any]


def as_column(key: str, values: Sequence[object]) -> Column:
    is_object = is_text(key) or key in LISTS
    return np.fromiter(values, dtype=object if is_object else float, count=len(values))


def blank(key: str) -> object:
    """What an empty cell holds."""
    return "" if is_text(key) else () if key in LISTS else np.nan


def place(source: str, line: int) -> str:
    if line < 0:
        return f"entry {-line}"
    return f"row {line - 1}" if source == FRAME else f"line {line}"


@dataclass(frozen=True)
class Dex:
    source: str
    # Each row's line in its file; -n for the nth entry of JSON; 0 for a row that was typed in.
    lines: Ints
    # If lazy, a column is parsed only for the rows that are still there when it is first used.
    columns: Mapping[str, Column]
    game: Game

    @classmethod
    def typed_in(cls, values: Mapping[str, object], game: Game) -> "Dex":
        columns = {key: as_column(key, [value]) for key, value in values.items()}
        return cls("the description", np.zeros(1, dtype=np.intp), columns, game)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, key: str) -> Column:
        if key == "total":
            return np.asarray(np.sum([self[stat] for stat in STATS], axis=0))
        if key in self.columns:
            return self.columns[key]
        if key not in FIELDS and not is_text(key):
            raise KeyError(key)
        return as_column(key, [blank(key)]).repeat(len(self))

    def has(self, key: str) -> Mask:
        column = self[key]
        return column.astype(bool) if column.dtype == object else ~np.isnan(column)

    def take(self, rows: Ints | Mask) -> "Dex":
        def taken(columns: Mapping[str, Column]) -> dict[str, Column]:
            return {key: column[rows] for key, column in columns.items()}

        if isinstance(lazy := self.columns, Lazy):
            lazy = Lazy(taken(lazy.sources), lazy.make, taken(lazy.made))
            return replace(self, lines=self.lines[rows], columns=lazy)
        return replace(self, lines=self.lines[rows], columns=taken(self.columns))

    def only(self, keys: Collection[str]) -> "Dex":
        """Of a lazy table: without its other columns, which are then never parsed."""
        lazy = self.columns
        assert isinstance(lazy, Lazy)
        texts = {key: text for key, text in lazy.sources.items() if key in keys}
        return replace(self, columns=Lazy(texts, lazy.make))

    def with_columns(self, **columns: Column) -> "Dex":
        return replace(self, columns={**self.columns, **columns})

    def blocks(self, size: int) -> Iterator["Dex"]:
        if len(self) <= size:
            return iter([self])
        return map(self.take, np.array_split(np.arange(len(self)), -(-len(self) // size)))

    def typings(self) -> list[tuple[str, ...]]:
        """Each row's one or two types, and none if the first is unknown."""
        pairs = zip(self["type1"], self["type2"], strict=True)
        return [
            (first, second) if first and second else (first,) if first else ()
            for first, second in pairs
        ]

    def whole_typings(self) -> list[tuple[str, ...]]:
        """With the third types that some fan games have."""
        if "type3" not in self.columns:
            return self.typings()
        more = (filter(None, cell.split("|")) for cell in self["type3"])
        return [(*typing, *rest) for typing, rest in zip(self.typings(), more, strict=True)]

    def numbers(self) -> list[int | None]:
        return [None if isnan(number) else int(number) for number in self["id"].tolist()]

    def where(self, row: int) -> str:
        name = self.columns["name"][row] if "name" in self.columns else ""
        if not self.lines[row]:
            return name or self.source
        return place(self.source, self.lines[row]) + (f" ({name})" if name else "")

    def locate(self, chosen: Mask) -> str:
        return some_of(map(self.where, np.flatnonzero(chosen).tolist()), int(chosen.sum()))


def respelled(dex: Dex, types: Iterable[str]) -> Dex:
    """With its types written as in `types`, whose language or letter case may be another."""
    type_key = dex.game.type_key
    spelling = {type_key(name): name for name in types}
    changed = {}
    for key in ("type1", "type2"):
        labels = {label: spelling.get(type_key(label), label) for label in set(dex[key]) - {""}}
        if any(label != wanted for label, wanted in labels.items()):
            changed[key] = as_column(key, [labels.get(label, "") for label in dex[key]])
    return dex.with_columns(**changed) if changed else dex
