"""A game comes from one of these sources."""

import os
import re
from pathlib import Path

from pokeclass.game.rules import Game
from pokeclass.game.sources.official import generation_named, official, titles
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import key, suggestion


def is_folder(text: str) -> bool:
    # Unlike Path.is_dir, this takes any text, and does not take an empty one for this folder.
    return os.path.isdir(text)  # noqa: PTH112


def game_around(path: str) -> str | None:
    """The folder of a pokemon.txt that has its game's types beside it."""
    folder, is_species = Path(path).parent, re.fullmatch(r"(?i)pokemon.*\.txt", Path(path).name)
    return str(folder) if is_species and os.path.isfile(folder / "types.txt") else None  # noqa: PTH113


def game_named(text: str, encoding: str | None = None) -> Game:
    """A generation or a folder. A game's folder that is called Emerald is not Generation III."""
    generation = generation_named(text)
    is_game = is_folder(text) and any(
        Path(text, pbs, "pokemon.txt").is_file() for pbs in ("", "PBS")
    )
    if generation and (key(text).startswith("gen") or not is_game):
        return official(generation)
    if not is_folder(text):
        raise PokeclassError(
            f"Unknown game {quote(text)}.{suggestion(text, titles())} Give gen1 to gen9, a title "
            "such as firered, or the folder of a Pokémon Essentials game."
        )
    from pokeclass.game.sources.essentials.rules import read_game

    return read_game(str(Path(text)))
