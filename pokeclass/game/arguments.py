"""The keywords of a public function become the source of a dex."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pokeclass import defaults
from pokeclass.arguments import file_keywords, headers_in, is_frame
from pokeclass.defaults import BUNDLED
from pokeclass.game.schema import FIELDS, DexSource
from pokeclass.game.sources import game_around, game_named, is_folder
from pokeclass.messages import PokeclassError, option
from pokeclass.names import choose
from pokeclass.reporting import note
from pokeclass.table.rows import FRAME


def with_open_game(table: Mapping[str, Any]) -> dict[str, Any]:
    """Put the game itself in place of its name. A folder that is given as data is a game too."""
    game, data, encoding = table.get("game"), table.get("data"), table.get("encoding")
    game = game_named(game, encoding) if isinstance(game, str) else game
    if isinstance(data, str) and data.lower() not in BUNDLED and is_folder(data):
        game = game or game_named(f"{data}/", encoding)
        if os.path.realpath(game.dex) != os.path.realpath(data) and data != game.dex:
            raise PokeclassError(
                f"{option('data', data)} is a game of its own, and {option('game')} says "
                f"{game.name}. Give one of the two."
            )
        data = game.dex
    return {**table, "game": game, "data": data}


def make_source(table: Mapping[str, Any], usual: DexSource) -> DexSource:
    """`usual` gives what the keywords leave out."""
    table = with_open_game(table)
    game, data, encoding = table["game"], table["data"], table.get("encoding")
    if table.get("label_file") is not None:
        raise PokeclassError(
            f"{option('label_file')} goes with a table of your own, and these rows are a Pokédex."
        )
    if game:
        # A model of the user's own table keeps to that table.
        usual = replace(usual, data=game.dex if usual.is_bundled else usual.data, game=game)
    source = replace(usual, columns=_mapping(table), split=table.get("split", usual.split))
    source = replace(
        source,
        drop=headers_in(table.get("drop")) or usual.drop,
        category=headers_in(table.get("category")) or usual.category,
        text=headers_in(table.get("words")) or usual.text,
        gap=table.get("gap") or usual.gap,
        likely_encoding=usual.encoding or usual.likely_encoding,
        above=usual.above if table.get("above") is None else table["above"],
        decimal=table.get("decimal") or (usual.decimal if data is None else None),
    )
    reads_no_text = is_frame(data) or (data.lower() in BUNDLED if data else usual.is_bundled)
    if encoding and reads_no_text and source.game.is_shipped:
        note(f"{option('encoding')} is for a file of text, and none is read, so it is not used.")
    if is_frame(data):
        return replace(source, **file_keywords(data, None))
    is_file = not (usual.is_bundled or usual.data == FRAME)
    if data is None or (is_file and os.path.realpath(data) == os.path.realpath(usual.data)):
        return replace(source, encoding=encoding or usual.encoding)
    if usual.game.is_shipped and (folder := game_around(data)):
        note(
            f"{data} is read by the rules of {usual.game.name}. For the types and moves that lie "
            f"beside it, use {option('game', folder)}."
        )
    return replace(
        source, **file_keywords(data.lower() if data.lower() in BUNDLED else data, encoding)
    )


def with_files(
    table: Mapping[str, Any], usual: DexSource, *files: object
) -> tuple[DexSource, list[DexSource]]:
    """Return the data and the files. The layout keywords describe the files if there are any."""
    if not (given := [file for file in files if file is not None]):
        return make_source(table, usual), []
    source = make_source({**with_open_game(table), "columns": None, "encoding": None}, usual)
    layout = {name: table.get(name) for name in ("columns", "encoding", "decimal")}
    return source, [make_source(layout | {"data": file}, source) for file in given]


def _mapping(table: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    keys = {column: column for column in FIELDS}
    mapping = [
        (choose(column, keys, f"{option('columns')} key"), header)
        for column, headers in (table.get("columns") or {}).items()
        for header in headers_in(headers)
    ]
    named = {"type1": table.get("label"), "family": table.get("group"), "id": table.get("id")}
    return (*mapping, *((column, header) for column, header in named.items() if header))


def lecture_source(table: Mapping[str, Any]) -> DexSource:
    table = with_open_game(table)
    game, label = table["game"], table.get("label")
    if table.get("above") is not None and not label:
        raise PokeclassError(f"{option('above')} cuts a number. Name one with {option('label')}.")
    is_numbered = not label and (game is None or game.is_shipped)
    split = defaults.SPLIT if is_numbered else defaults.SHARE
    return make_source(table, DexSource(defaults.DATA, split=split, label=label))
