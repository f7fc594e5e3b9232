"""One result in each of the three formats. Long ones are written as they are made."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from types import SimpleNamespace
from typing import TYPE_CHECKING, NamedTuple

from pokeclass.views.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

Row = dict[str, object]


class View(NamedTuple):
    """Each format is built only when it is asked for."""

    table: Callable[[], Iterable["RenderableType"]]
    json: Callable[[], Row | Iterable[Row]]
    csv: Callable[[], Iterable[Row]]
    notes: Sequence[str]


def json_lines(document: Row | Iterable[Row]) -> Iterator[str]:
    """One member or item to a line, which is both readable and quick to write."""
    encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode
    if isinstance(document, dict):
        lines, ends = (f"{encode(key)}: {encode(value)}" for key, value in document.items()), "{}"
    else:
        lines, ends = (encode(item) for item in document), "[]"
    yield f"{ends[0]}\n  {next(lines)}"
    yield from (f",\n  {line}" for line in lines)
    yield f"\n{ends[1]}\n"


def csv_lines(rows: Iterable[Row]) -> Iterator[str]:
    """Every row has the columns of the first."""
    first = next(rest := iter(rows))
    # A writer hands back whatever `write` does, so this one gives each line instead of storing it.
    writer = csv.writer(SimpleNamespace(write=str), lineterminator="\n")
    yield writer.writerow(map(_cell, first))
    yield from (writer.writerow(map(_cell, row.values())) for row in chain([first], rest))


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return str(value).lower() if value is True or value is False else value
    # A spreadsheet would run such a cell as a formula; the apostrophe marks it as text.
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
