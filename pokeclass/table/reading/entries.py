"""A format in which each row names its own fields becomes a sheet."""

from collections.abc import Mapping, Sequence
from itertools import chain

from pokeclass.messages import PokeclassError
from pokeclass.table.reading.delimited import grid_of_rows
from pokeclass.table.reading.sheet import Sheet, check_shape

Fields = Mapping[str, str | bool | float | None]


def from_entries(entries: Sequence[Fields], lines: Sequence[int], path: str) -> Sheet:
    """The headers are the fields' names, in the order of first use."""
    headers = list(dict.fromkeys(chain.from_iterable(dict.fromkeys(map(tuple, entries)))))
    if not headers:
        raise PokeclassError(f"{path} holds no rows. Add some.")
    check_shape(len(entries), len(headers), path)
    grid = grid_of_rows((list(map(entry.get, headers)) for entry in entries), lines, path)
    return Sheet(headers, grid.columns(range(len(headers))), grid.lines)
