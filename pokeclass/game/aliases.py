"""Older, shorter and simulator spellings. They are loaded only once a plain look-up has failed."""

from functools import cache
from typing import Literal

from pokeclass.game.files import data_rows
from pokeclass.names import key


@cache
def _aliases() -> dict[tuple[str, str], str]:
    return {(kind, alias): name for kind, alias, name in data_rows("aliases.csv")[1:]}


def meant_by(kind: Literal["ability", "move", "pokemon"], alias: str) -> list[str]:
    """The current names. Only a name that several share, such as As One, gives more than one."""
    names = _aliases().get((kind, key(alias)))
    return names.split("|") if names else []
