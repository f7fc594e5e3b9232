"""A Pokémon Essentials game is read from the text files of its PBS folder.

`text` reads a file, `pbs` parses it, `keys` knows the real keys, and `folder` gathers the files
and their problems. `rules` makes the game from `chart`, `moves` and `species`, which uses
`evolution`.
"""

import os
from pathlib import Path

from pokeclass.game.rules import Game


def open_folder(text: str, encoding: str | None = None) -> Game | None:
    if not os.path.isdir(text):  # noqa: PTH112
        return None
    # These are imported here, so that a command in an official game does not wait for them.
    from pokeclass.game.sources.essentials.folder import Folder
    from pokeclass.game.sources.essentials.rules import read_game

    folder = Folder.find(Path(text), encoding)
    return read_game(folder, str(Path(text))) if folder else None
