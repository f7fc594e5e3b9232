"""The bundled tables and a game's own species are clean, so they need no pandas and no checks."""

import csv
from collections.abc import Mapping, Sequence
from functools import partial
from math import nan
from pathlib import Path
from sys import intern
from typing import TYPE_CHECKING, Any

import numpy as np

from pokeclass.core.lazy import Lazy
from pokeclass.defaults import BUNDLED
from pokeclass.game.dex import Dex, as_column
from pokeclass.game.files import data_file
from pokeclass.game.rules import Game
from pokeclass.game.schema import FIELDS
from pokeclass.names import key
from pokeclass.table.rows import Column

if TYPE_CHECKING:
    from pokeclass.game.species import Species

# Moves come last, and are most of a file. Every other cell ends within this many characters, so a
# whole line is parsed only for a row whose moves are used.
_BEFORE_MOVES = 180
# A game has these columns only if one of its species has a value in them.
_OPTIONAL_KINDS = ("number", "category")


def read_bundled(name: str, game: Game) -> Dex:
    """Return every known column. The cells of a column are parsed when it is first used."""
    if name == game.dex and game.species:
        return _dex_of_species(game)
    lines = bundled_file(name).read_text("utf-8").splitlines()
    header, *starts = csv.reader(line[:_BEFORE_MOVES] for line in lines)
    headers = ["id", *map(key, header[1:])]
    places = {column: headers.index(key(column)) for column in FIELDS if key(column) in headers}
    texts = {
        column: lines[1:] if FIELDS[column].kind == "moves" else [row[place] for row in starts]
        for column, place in places.items()
    }
    sources = {column: np.array(cells, dtype=object) for column, cells in texts.items()}
    return Dex(
        name, np.arange(len(starts)) + 2, Lazy(sources, partial(_parse_column, places)), game
    )


def bundled_file(name: str) -> Path:
    return data_file(f"{name}.csv" if name in BUNDLED else f"{name}/national.csv")


def dex_of(game: Game) -> Dex:
    return read_bundled(game.dex, game)


def species_cells(game: Game) -> Sequence[dict[str, str]]:
    """Return the species as text under headers, so that a game's own keys can be features."""
    columns = _species_columns(game)
    return [
        {column: _as_text(values[row]) for column, values in columns.items()}
        | {header: text for header, text in species.extras.items() if header not in FIELDS}
        for row, species in enumerate(game.species)
    ]


def _parse_column(places: Mapping[str, int], column: str, texts: Column) -> Column:
    # A row that is asked for many times is parsed once.
    kind, distinct = FIELDS[column].kind, list(set(texts))
    cells = (row[places[column]] for row in csv.reader(distinct)) if kind == "moves" else distinct
    values = {text: _parse_cell(kind, cell) for text, cell in zip(distinct, cells, strict=True)}
    return as_column(column, [values[text] for text in texts.tolist()])


def _parse_cell(kind: str, text: str) -> object:
    if kind == "text":
        return text
    if kind == "flag":
        return float(text == "True")
    if kind in ("id", "number"):
        return float(text) if text else nan
    # Rows share one string for each move, which spares memory and hashing.
    return tuple(map(intern, text.split("|"))) if text else ()


def _dex_of_species(game: Game) -> Dex:
    columns = {name: as_column(name, values) for name, values in _species_columns(game).items()}
    # The rows are counted as entries, since they may come from several files.
    entries = -1 - np.arange(len(game.species))
    return Dex(game.dex, entries, Lazy(columns, _as_it_is), game)


def _as_it_is(column: str, values: Column) -> Column:
    return values


def _species_columns(game: Game) -> dict[str, list[Any]]:
    rows = list(map(_row_of, game.species))
    return {
        column: [nan if row[column] is None else row[column] for row in rows]
        for column in rows[0]
        if FIELDS[column].kind not in _OPTIONAL_KINDS
        or any(row[column] not in (None, ()) for row in rows)
    }


def _row_of(species: "Species") -> dict[str, Any]:
    first, second = (*species.types, "", "")[:2]
    return {
        "id": species.number,
        "name": species.name,
        "type1": first,
        "type2": second,
        "type3": "|".join(species.types[2:] + species.unknown_types),
        "family": species.family,
        **species.stats._asdict(),
        "height": species.height,
        "weight": species.weight,
        "color": (species.color,) if species.color else (),
        "egg_groups": species.egg_groups,
        "abilities": species.abilities,
        "moves": species.moves,
        "taught_moves": species.taught_moves,
    }


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.15g}"
    return "|".join(value) if isinstance(value, tuple) else str(value)
