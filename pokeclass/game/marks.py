"""A model file recognises the Pokémon that it was trained on by short hashes.

A row is its number and first type, with either its name or its features: names differ between
files, and stats and moves between generations.
"""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from pokeclass.names import key
from pokeclass.table.rows import Column, Table


def name_hashes(rows: Table) -> list[str]:
    names = rows["name"].tolist()
    hashes = _hashes(rows, [map(ascii, map(key, names))])
    return [found if name else "" for name, found in zip(names, hashes, strict=True)]


def value_hashes(rows: Table, features: Iterable[str]) -> list[str]:
    return _hashes(rows, [_texts(rows[feature]) for feature in features])


def _texts(column: Column) -> Iterable[str]:
    if column.dtype == object:
        return map(_list_text, column.tolist())
    # Numbers are compared by their bits, which tell 0.0 from -0.0 as the text does.
    distinct, places = np.unique(column.view(np.int64), return_inverse=True)
    return map(list(map(ascii, distinct.view(float).tolist())).__getitem__, places.tolist())


@lru_cache(maxsize=2**13)
def _list_text(values: str | tuple[str, ...]) -> str:
    return ascii(values if isinstance(values, str) else sorted(map(key, values)))


def _hashes(rows: Table, columns: Sequence[Iterable[str]]) -> list[str]:
    """Hash each row as Python writes a tuple. Model files hold these, so this never changes."""
    cells = zip(_texts(rows["id"]), map(ascii, rows["type1"]), *columns, strict=True)
    texts = (f"({', '.join(row)})".encode() for row in cells)
    return [hashlib.blake2b(text, digest_size=6).hexdigest() for text in texts]
