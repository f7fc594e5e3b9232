"""The bundled tables. Their layout is known and clean, so they need neither pandas nor checks."""

from collections.abc import Collection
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


def _parse(column: str, texts: Column) -> Column:
    # A row may be asked for many times, and its copies then share one value.
    values = {text: _value(FIELDS[column].kind, text) for text in set(texts)}
    return as_column(column, [values[text] for text in texts])


def _value(kind: str, text: str) -> object:
    if kind == "text":
        return text
    if kind == "flag":
        return float(text == "True")
    if kind in ("id", "number"):
        return float(text) if text else nan
    return tuple(text.split("|")) if text else ()
