"""Each kind of column has a file here, with one class. A new kind also needs its place in KINDS.

A kind that Pokémon's own columns do without is imported when first asked for, to keep start-up
quick. Code that runs at every start compares `KIND` with its name, and does not import the class.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pokeclass.table.kinds.feature import Feature, Valued, note_unknown
from pokeclass.table.kinds.flag import Flag
from pokeclass.table.kinds.kind import Kind
from pokeclass.table.kinds.names import Name, NameList
from pokeclass.table.kinds.number import Number

if TYPE_CHECKING:
    from pokeclass.table.kinds.category import Category
    from pokeclass.table.kinds.date import Date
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
    "kind_named",
    "note_unknown",
]

# A column is of the first kind that recognises it. A category takes whatever is left.
# Dates and words come first, since they can tell from a few cells, and numbers look at them all.
KINDS = ("date", "words", "flag", "number", "presence", "name", "category")


def kind_named(kind: str) -> type[Kind]:
    """Return the class of one of KINDS. The kind `date` is the class Date in date.py."""
    name = kind.title()
    found: type[Kind] = globals().get(name) or getattr(import_module(f"{__name__}.{kind}"), name)
    return found


if not TYPE_CHECKING:

    def __getattr__(name: str) -> type[Kind]:
        if not (name.istitle() and name.lower() in KINDS):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return kind_named(name.lower())
