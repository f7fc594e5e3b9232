"""Each kind of column has a file here, with one class. A new kind also needs its place in KINDS."""

from pokeclass.table.kinds.category import Category
from pokeclass.table.kinds.feature import Feature, Valued, note_unknown
from pokeclass.table.kinds.flag import Flag
from pokeclass.table.kinds.kind import Kind
from pokeclass.table.kinds.names import Name, NameList
from pokeclass.table.kinds.number import Number
from pokeclass.table.kinds.presence import Presence

__all__ = [
    "KINDS",
    "Category",
    "Feature",
    "Flag",
    "Kind",
    "Name",
    "NameList",
    "Number",
    "Presence",
    "Valued",
    "note_unknown",
]

# A column is of the first kind that recognises it. A category takes whatever is left.
_IN_ORDER: tuple[type[Kind], ...] = (Flag, Number, Presence, Name, Category)
KINDS: dict[str, type[Kind]] = {kind.KIND: kind for kind in _IN_ORDER}
