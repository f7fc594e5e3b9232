"""`review` decides whether its rows are a dex or a plain table, and has them reviewed."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from pokeclass.api.subjects import is_plain_table, training_source
from pokeclass.arguments import Data, RoleKeywords, RowKeywords, is_frame, public
from pokeclass.messages import PokeclassError, option, some
from pokeclass.reviews.result import Review
from pokeclass.table.source import TableSource

_SPECIES_FILES = ("pokemon.txt", "PBS/pokemon.txt")


class ReviewKeywords(RowKeywords, RoleKeywords, total=False):
    """A review judges every row, so it takes the keywords of training without `split`."""

    label: str | int | None
    label_file: "Data | None"


@public()
def review(
    *pokemon: int | str | Iterable[int | str],
    top: int = 10,
    all: bool = False,
    seed: int = 0,
    strict: bool = False,
    **table: Unpack[ReviewKeywords],
) -> Review:
    """Find the misfits with their reasons, how far to trust them, the balance, and problems.

    With names or numbers, only those rows are reported, whether they fit or not.
    Otherwise a game with rows of its own shows only their misfits, unless `all` is set.
    With `strict`, a problem raises PokeclassError.
    """
    if any(map(is_frame, pokemon)):
        raise PokeclassError(f"Give names or numbers here, and a DataFrame as {option('data')}.")
    reviewed = _of_table if is_plain_table(table) else _of_dex
    if table.get("game") is None and table.get("data") is None:
        _refuse_paths(map(str, pokemon))
    found = reviewed(table, seed, list(map(str, pokemon)))
    if strict and found.problems:
        raise PokeclassError(some([f"{each.name}: {each.problem}" for each in found.problems]))
    return replace(found, top=top, all=all)


def _refuse_paths(names: Iterable[str]) -> None:
    """A designer may type the game or the table where a Pokémon's name goes."""
    for name in names:
        # A folder of sprites may be called Onix, so a bare folder counts only if it holds a game.
        is_game = any(os.path.lexists(f"{name}/{file}") for file in _SPECIES_FILES)
        if is_game or ("." in name and os.path.lexists(name)):
            keyword = "game" if is_game else "data"
            raise PokeclassError(
                f"{name} is no Pokémon. To review it, give {option(keyword, name)}."
            )


def _of_table(table: ReviewKeywords, seed: int, names: list[str]) -> Review:
    from pokeclass.reviews.table_review import review_table

    source = training_source(table)
    assert isinstance(source, TableSource)
    return review_table(source, seed, names)


def _of_dex(table: ReviewKeywords, seed: int, names: list[str]) -> Review:
    from pokeclass.game.arguments import make_source
    from pokeclass.game.schema import DexSource
    from pokeclass.reviews.dex_review import review_dex

    label = table.get("label")
    usual = DexSource("national", label=None if label is None else str(label))
    return review_dex(make_source(table, usual), seed, names)
