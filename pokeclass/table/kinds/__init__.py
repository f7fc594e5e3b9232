"""Each kind of column has a file here, with one class. A new kind also needs its place in KINDS."""

from pokeclass.table.kinds.category import Category
from pokeclass.table.kinds.date import Date
from pokeclass.table.kinds.feature import Feature, Valued, note_unknown
from pokeclass.table.kinds.flag import Flag
from pokeclass.table.kinds.kind import Kind
from pokeclass.table.kinds.names import Name, NameList
from pokeclass.table.kinds.number import Number
from pokeclass.table.kinds.presence import Presence
from pokeclass.table.kinds.words import Words

__all__ = [
    "KINDS",
    "Category",
    "Date",
    "Feature",
    "Flag",
    "Kind",
    "Name",
    "NameList",
    "Number",
    "Presence",
    "Valued",
    "Words",
    "note_unknown",
]

# A column is of the first kind that recognises it. A category takes whatever is left.
# Dates and words come first, since they can tell from a few cells, and numbers look at them all.
_IN_ORDER: tuple[type[Kind], ...] = (Date, Words, Flag, Number, Presence, Name, Category)
KINDS: dict[str, type[Kind]] = {kind.KIND: kind for kind in _IN_ORDER}
