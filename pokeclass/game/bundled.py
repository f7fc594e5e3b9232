"""The bundled tables, and a game's own. They are clean, so they need neither pandas nor checks."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import nan
from pathlib import Path
from sys import intern

import numpy as np

from pokeclass.core.lazy import Lazy
from pokeclass.game.dex import Column, Dex, as_column
from pokeclass.game.files import data_file
from pokeclass.game.rules import Game
from pokeclass.game.schema import BUNDLED, FIELDS
from pokeclass.names import key


def read_bundled(name: str, game: Game) -> Dex:
    """Every known column. Each is parsed only when it is used."""
    if name == game.dex and game.species:
        return _of_species(game)
    header, *lines = bundled_file(name).read_bytes().splitlines()
    headers = ["id", *map(key, header.decode().split(",")[1:])]
    places = {column: headers.index(key(column)) for column in FIELDS if key(column) in headers}
    texts = dict.fromkeys(places, np.array(lines, dtype=object))
    return Dex(name, np.arange(len(lines)) + 2, Lazy(texts, partial(_parse, places)), game)


def bundled_file(name: str) -> Path:
    return data_file(f"{name}.csv" if name in BUNDLED else f"{name}/national.csv")


def dex_of(game: Game) -> Dex:
    return read_bundled(game.dex, game)


def _of_species(game: Game) -> Dex:
    texts = {
        column: np.array([row.get(column, "") for row in game.species], dtype=object)
        for column in FIELDS
        if any(column in row for row in game.species) and column not in ("item", "team")
    }
    # Counted as entries, since they come from several files.
    lines = -1 - np.arange(len(game.species))
    return Dex(game.dex, lines, Lazy(texts, _parse_cells), game)


def _parse_cells(column: str, texts: Column) -> Column:
    return as_column(column, [_value(FIELDS[column].kind, text) for text in texts])


def _parse(places: Mapping[str, int], column: str, lines: Column) -> Column:
    kind, place = FIELDS[column].kind, places[column]
    # No cell holds a comma or a quote. A row that is asked for many times is parsed once.
    values = {
        line: _value(kind, line.split(b",", place + 1)[place].decode()) for line in set(lines)
    }
    return as_column(column, [values[line] for line in lines.tolist()])


def _value(kind: str, text: str) -> object:
    if kind == "text":
        return text
    if kind == "flag":
        return float(text == "True")
    if kind in ("id", "number"):
        return float(text) if text else nan
    # Rows share one string for each move, which spares memory and hashing.
    return tuple(map(intern, text.split("|"))) if text else ()


def species_cells(game: Game) -> Sequence[Mapping[str, str]]:
    """Return the species as text under headers, so that a game's own keys can be features."""
    return game.species
