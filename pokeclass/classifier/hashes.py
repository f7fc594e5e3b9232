"""Short hashes by which a model file recognises its training rows without holding them.

A row is its number and first type, with either its name or its features: names differ between
files, and stats and moves between generations.
"""

import hashlib
from collections.abc import Iterable, Sequence

from pokeclass.dex.table import Dex
from pokeclass.names import key


def name_hashes(rows: Dex) -> list[str]:
    hashes = _hashes(rows, [[key(name) for name in rows["name"]]])
    return [found if name else "" for name, found in zip(rows["name"], hashes, strict=True)]


def value_hashes(rows: Dex, features: Iterable[str]) -> list[str]:
    columns = (rows[feature] for feature in features)
    return _hashes(
        rows,
        [(sorted(map(key, v)) for v in c) if c.dtype == object else c.tolist() for c in columns],
    )


def fingerprint(hashes: Iterable[str]) -> str:
    return hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()


def _hashes(rows: Dex, columns: Sequence[Iterable[object]]) -> list[str]:
    texts = map(ascii, zip(rows["id"].tolist(), rows["type1"], *columns, strict=True))
    return [hashlib.blake2b(text.encode(), digest_size=6).hexdigest() for text in texts]
