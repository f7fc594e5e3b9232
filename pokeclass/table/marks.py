"""A model file recognises rows that it does not hold by their marks, which are 48-bit hashes.

Model files of every format hold marks, so a row's mark must never change.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.table.coded import Coded

Marks = np.ndarray[tuple[Any, ...], np.dtype[np.uint64]]

# A row that cannot be marked has this.
NO_MARK = 0
_BYTES = 6
# Multiplying by this odd number spreads any change of a hash over its upper bits.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def marks_of(columns: Iterable[Floats | Coded], rows: int) -> Marks:
    marks, shifted = np.zeros((2, rows), dtype=np.uint64)
    for column in columns:
        if isinstance(column, Coded):
            bits = column.mapped(_hash, np.uint64)
        else:
            # Adding zero turns −0 into 0, and fmin gives every gap the bits of infinity.
            numbers = column + 0.0
            bits = np.fmin(numbers, np.inf, out=numbers).view(np.uint64)
        marks ^= bits
        marks ^= np.right_shift(bits, np.uint64(32), out=shifted)
        marks *= _MIXER
        marks ^= np.right_shift(marks, np.uint64(29), out=shifted)
    return np.asarray(marks >> np.uint64(64 - 8 * _BYTES))


def distinct(marks: Marks) -> Marks:
    """Return each mark once, in rising order, without NO_MARK."""
    ordered = np.sort(marks)
    return np.asarray(ordered[np.diff(ordered, prepend=np.uint64(NO_MARK)) != 0])


def are_among(marks: Marks, known: Marks) -> Mask:
    """`known` is in rising order."""
    if not len(known):
        return np.zeros(len(marks), dtype=bool)
    return np.asarray(known[np.searchsorted(known, marks) % len(known)] == marks)


def are_copies(marks: Marks, known: Marks) -> Mask:
    """Find the first of each mark's rows, as many as `known` has. `known` is in rising order."""
    order = np.argsort(marks, kind="stable")
    ordered, found = marks[order], np.empty(len(marks), dtype=bool)
    copies = np.searchsorted(known, ordered, "right") - np.searchsorted(known, ordered)
    found[order] = np.arange(len(marks)) - np.searchsorted(ordered, ordered) < copies
    return found


def as_bytes(marks: Marks) -> bytes:
    return marks.astype(">u8").view(np.uint8).reshape(-1, 8)[:, -_BYTES:].tobytes()


def from_bytes(content: bytes) -> Marks:
    """Raise ValueError unless the bytes are a whole number of marks."""
    padded = np.pad(np.frombuffer(content, np.uint8).reshape(-1, _BYTES), [(0, 0), (8 - _BYTES, 0)])
    return padded.view(">u8").ravel().astype(np.uint64)


def from_hex(texts: Sequence[str]) -> Marks:
    """An empty text becomes NO_MARK. Raise ValueError for one that is no mark."""
    return from_bytes(bytes.fromhex("".join([text or "00" * _BYTES for text in texts])))


def fingerprint(marks: Marks) -> str:
    """Hash a set of rows, whatever their order."""
    # Imported here, since most answers hash nothing and hashlib is slow to load.
    import hashlib

    return hashlib.sha256(as_bytes(np.sort(marks)).hex().encode()).hexdigest()


def _hash(cell: object) -> int:
    import hashlib

    return int.from_bytes(hashlib.blake2b(ascii(cell).encode(), digest_size=8).digest())
