"""The rows of a label file pair with the data's by their IDs, or else by their order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Ints
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.table.coded import Packed
from pokeclass.table.headers import Headers
from pokeclass.table.labels import exact_key
from pokeclass.table.reading.sheet import Sheet, Trained
from pokeclass.table.sheets import cells_at, find_id, open_sheet
from pokeclass.table.source import Source


class _Side(NamedTuple):
    """One of the two files."""

    sheet: Sheet
    headers: Headers

    def ids(self, place: int) -> list[str]:
        return list(cells_at(self.sheet, place).coded.mapped(exact_key).tolist())


def labels_beside(
    sheet: Sheet,
    headers: Headers,
    id_place: int | None,
    file: Source,
    name: str | None,
    is_remembered: bool,
    encoding: str | None = None,
) -> tuple[str, Packed]:
    """Return the label's header, and its cell for each row of the data."""
    side = _Side(*open_sheet(file, [name], Trained(encoding=encoding) if encoding else None))
    own = side.headers
    key_place, order = _pairing(_Side(sheet, headers), id_place, side, name)
    others = [header for header, place in own.places.items() if place != key_place]
    if len(others) > 1:
        unpaired = find_id(*side, {own.find(name or "")})
        others = [header for header in others if own.places[header] != unpaired]
    if name and len(others) > 1 and (own.find(name) or not is_remembered):
        others = [own.require(name)]
    if len(others) > 1 and own.is_headed:
        raise PokeclassError(
            f"{own.source} has the columns {some(list(map(quote, others)))}. "
            f"Name the one with the labels with {option('label', 'HEADER')}."
        )
    found = others[-1] if others else own.require("last")
    is_named = name and not name.isdigit()
    has_own_header = own.is_headed and (
        not name or not is_named or own.find(name) or name == "last"
    )
    header = found if has_own_header else str(name) if is_named else "label"
    return header, cells_at(side.sheet, own.places[found])[order]


def _pairing(
    data: _Side, id_place: int | None, labels: _Side, name: str | None
) -> tuple[int | None, Ints]:
    """Return the place of the label file's IDs if they are used, and each data row's row there."""
    rows, label_rows = len(data.sheet.lines), len(labels.sheet.lines)
    counts = (
        f"{data.headers.source} has {rows:,} rows and {labels.headers.source} has {label_rows:,}"
    )
    mismatch = None
    for ours, theirs, is_binding in _id_columns(data, id_place, labels, name):
        our_ids, their_ids = data.ids(ours), labels.ids(theirs)
        if our_ids == their_ids:
            return theirs, np.arange(rows)
        if (paired := len(set(our_ids) & set(their_ids))) == rows == label_rows:
            places = dict(zip(their_ids, range(rows), strict=True))
            return theirs, np.fromiter(map(places.__getitem__, our_ids), np.intp, rows)
        header = labels.headers.written[theirs]
        # An index that only counts the lines says no more than their order does.
        is_index = not header or not (paired or data.headers.find(header))
        only_counts = is_index and (_counts_lines(our_ids) or _counts_lines(their_ids))
        # Most cells of two columns agree by chance only if one of them counts the lines.
        are_ids = len(set(our_ids)) == rows and (ours == id_place or not _counts_lines(their_ids))
        is_binding = is_binding or (are_ids and 2 * paired > min(rows, label_rows))
        if is_binding and not only_counts and not mismatch:
            by = quote(header) if header and labels.headers.is_headed else f"column {theirs + 1}"
            mismatch = f"only {paired:,} pair by {by if header else 'their index'}"
            if data.headers.find(header):
                break
    if mismatch:
        raise PokeclassError(f"{counts}, but {mismatch}. Give each row's ID once in each.")
    # pandas writes an unnamed Series under the header 0, which looks like one more label.
    has_zero = not labels.headers.is_headed and label_rows == rows + 1 and labels.ids(0)[0] == "0"
    if label_rows != rows + has_zero:
        raise PokeclassError(f"{counts}. With no ID column in both, they must be as long.")
    return None, np.arange(rows) + has_zero


def _id_columns(
    data: _Side, id_place: int | None, labels: _Side, name: str | None
) -> Iterator[tuple[int, int, bool]]:
    """Yield the pairs of places that may hold the same IDs, and whether they then must."""
    own = labels.headers
    if len(own.written) < 2:
        return
    label = own.find(name or "")
    shared = {h: data.headers.find(h) for h in own.places if own.is_headed and h != label}
    shared = {header: ours for header, ours in shared.items() if ours and len(own.places) > 1}
    if shared:
        theirs = find_id(*labels, own.places.keys() - shared.keys())
        header = next((h for h in shared if own.places[h] == theirs), next(iter(shared)))
        yield data.headers.places[str(shared[header])], own.places[header], True
    theirs = find_id(*labels, {label})
    if id_place is not None and theirs is not None:
        # The index of pandas is not the same thing as a column of IDs, and need not match one.
        is_alike = bool(own.written[theirs]) == bool(data.headers.written[id_place])
        yield id_place, theirs, is_alike
    theirs, tried = theirs or 0, dict.fromkeys([id_place or 0, 0])
    yield from ((ours, theirs, False) for ours in tried)
    # The data may have the same IDs under another header, in any place.
    if len(known := set(ids := labels.ids(theirs))) == len(ids) and not _counts_lines(ids):
        for ours in range(len(data.headers.written)):
            (first,) = cells_at(data.sheet, ours).texts_at(np.zeros(1, np.intp))
            if ours not in tried and exact_key(first) in known:
                yield ours, theirs, False


def _counts_lines(ids: list[str]) -> bool:
    return any(ids == list(map(str, range(first, first + len(ids)))) for first in (0, 1))
