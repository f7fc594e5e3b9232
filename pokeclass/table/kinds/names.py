"""Names, such as a Pokémon's abilities, match whatever their case and punctuation."""

from dataclasses import replace
from typing import Self

from pokeclass.core.arrays import Floats
from pokeclass.core.training_set import CATEGORY, FLAG
from pokeclass.names import key
from pokeclass.table.coded import Column, Packed
from pokeclass.table.entries import Entries, vocabulary_of
from pokeclass.table.kinds.feature import Valued, note_unknown
from pokeclass.table.kinds.kind import Kind
from pokeclass.table.notation import Locale
from pokeclass.table.numbers import UNKNOWN, is_gap
from pokeclass.table.rows import Table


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


class Name(NameList, Kind):
    """Each cell holds at most one name. Model formats up to 3 read every category so."""

    KIND, COLUMN_KIND = "name", CATEGORY

    def parse(self, cells: Packed, locale: Locale) -> Column:
        return cells.coded.mapped(
            lambda text: () if is_gap(text) and text.lower() not in ("none", *UNKNOWN) else (text,)
        )
