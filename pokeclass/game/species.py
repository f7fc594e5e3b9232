"""Species' names in ten languages, and the forms that have no row of their own."""

from functools import cache
from typing import NamedTuple

from pokeclass.game.files import data_rows
from pokeclass.names import key


class Form(NamedTuple):
    name: str
    like: str  # the row with the same stats
    type1: str
    type2: str
    abilities: str  # joined with |


@cache
def _forms() -> dict[str, Form]:
    return {key(row[0]): Form(*row) for row in data_rows("forms.csv")[1:]}


def find_form(name: str) -> Form | None:
    """A form that differs from a bundled row in its types or abilities alone."""
    return _forms().get(key(name))


@cache
def _languages() -> dict[str, list[str]]:
    return {key(name): row for row in data_rows("species-names.csv")[1:] for name in row}


def translations(name: str) -> list[str]:
    """The species' name in every language, English first. Empty if no species has this name."""
    return _languages().get(key(name), [])
