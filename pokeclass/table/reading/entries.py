"""A format in which each row names its own fields becomes a sheet."""

from collections.abc import Mapping, Sequence
from itertools import chain, groupby

from pokeclass.messages import PokeclassError
from pokeclass.table.reading.delimited import grid_of_rows
from pokeclass.table.reading.sheet import Sheet, check_shape

Fields = Mapping[str, str | bool | float | None]


def from_entries(entries: Sequence[Fields], lines: Sequence[int], path: str) -> Sheet:
    """The headers are the fields' names, in the order of first use."""
    orders = [names for names, _ in groupby(map(list, entries))]
    headers = list(dict.fromkeys(chain.from_iterable(orders)))
    if not headers:
        raise PokeclassError(f"{path} holds no rows. Add some.")
    check_shape(len(entries), len(headers), path)
    # Most files give every entry the same fields in the same order, and need no look-ups.
    rows = (list(map(e.get, headers) if orders[1:] else e.values()) for e in entries)
    grid = grid_of_rows(rows, lines, path)
    return Sheet(headers, grid.columns(range(len(headers))), grid.lines)
