"""A game comes from one of the sources that are listed here.

To add a source, write a module with a function that returns a `Game` of typed `Species`, and add
a line to `SOURCES`.
"""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pokeclass.game.rules import Game
from pokeclass.game.sources import essentials, official
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import suggestion


class Source(NamedTuple):
    takes: str  # for the message about an unknown game
    # It is given the user's text and encoding, and returns None if the text is not for it.
    open: Callable[[str, str | None], Game | None]


# The first source that knows the text opens it, so a game's folder may be called Emerald.
SOURCES = [
    Source("gen1 to gen9", official.open_generation),
    Source(
        "a Pokémon Essentials folder with pokemon.txt or PBS/pokemon.txt", essentials.open_folder
    ),
    Source("a title such as firered", official.open_title),
]


def game_named(text: str, encoding: str | None = None) -> Game:
    for source in SOURCES:
        if game := source.open(text, encoding):
            return game if game.dex else replace(game, dex=text)
    *others, last = (source.takes for source in SOURCES)
    cause = f"Unknown game {quote(text)}.{suggestion(text, official.titles())}"
    if is_folder(text):
        cause = f"The folder {Path(text)} holds no game."
    raise PokeclassError(f"{cause} Give {', '.join(others)}, or {last}.")


def is_folder(text: str) -> bool:
    # Unlike Path.is_dir, this takes any text, and does not take an empty one for this folder.
    return os.path.isdir(text)  # noqa: PTH112


def game_around(path: str) -> str | None:
    """Return the folder of a pokemon.txt that has its game's types beside it."""
    folder, is_species = Path(path).parent, re.fullmatch(r"(?i)pokemon.*\.txt", Path(path).name)
    return str(folder) if is_species and os.path.isfile(folder / "types.txt") else None  # noqa: PTH113
