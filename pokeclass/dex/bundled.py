"""The bundled tables. Their layout is known and clean, so they need neither pandas nor checks."""

from collections.abc import Collection, Mapping
from functools import partial
from math import nan

import numpy as np

from pokeclass.dex.schema import CONTEXT, FIELDS
from pokeclass.dex.table import Column, Dex, LazyColumns, as_column
from pokeclass.game.files import data_file
from pokeclass.names import key


def read_bundled(name: str, used: Collection[str], mapped: Collection[str] = ()) -> Dex | None:
    """None if one of the `mapped` headers occurs, which gives a column another meaning."""
    header, *lines = data_file(f"{name}.csv").read_bytes().splitlines()
    headers = ["id", *map(key, header.decode().split(",")[1:])]
    if set(map(key, mapped)) & {"#", *headers[1:]}:
        return None
    places = {
        column: headers.index(key(column))
        for column in FIELDS
        if key(column) in headers and (column in used or column in CONTEXT)
    }
    texts = dict.fromkeys(places, np.array(lines, dtype=object))
    return Dex(name, np.arange(len(lines)) + 2, LazyColumns(texts, partial(_parse, places)))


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
    return tuple(text.split("|")) if text else ()
