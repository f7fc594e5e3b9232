"""One result in each of the three formats."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pokeclass.views.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

Row = dict[str, object]


class View(NamedTuple):
    """Each format is built only when it is asked for."""

    table: Callable[[], Iterable["RenderableType"]]
    json: Callable[[], object]
    csv: Callable[[], Sequence[Row]]
    notes: Sequence[str]


def to_json(document: object) -> str:
    """One member or item to a line, which is both readable and quick to write."""
    encode = json.JSONEncoder(allow_nan=False).encode
    if isinstance(document, dict):
        lines, ends = [f"{encode(key)}: {encode(value)}" for key, value in document.items()], "{}"
    else:
        assert isinstance(document, list)
        lines, ends = [encode(item) for item in document], "[]"
    return f"{ends[0]}\n  " + ",\n  ".join(lines) + f"\n{ends[1]}\n"


def to_csv(rows: Sequence[Row]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    # A spreadsheet would run such a cell as a formula; the apostrophe marks it as text.
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
