"""A file of any format becomes a sheet. Its content tells the format, since endings vary."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pokeclass.table.reading.arff import is_arff, read_arff
from pokeclass.table.reading.delimited import read_grid
from pokeclass.table.reading.dialects import find_dialect
from pokeclass.table.reading.json_records import (
    is_json,
    json_grid,
    json_sheet,
    parse_json,
)
from pokeclass.table.reading.layout import find_table
from pokeclass.table.reading.sheet import Sheet, Trained
from pokeclass.table.reading.text import ZIP_START, decode, read_bytes, shown_name


def read_table(
    path: str,
    encoding: str | None = None,
    expected: Sequence[str] = (),
    trained: Trained | None = None,
) -> Sheet:
    """Read a table of anything, from standard input if the path is `-`.

    `expected` holds headers that the user or a model named, which help to find the header row.
    They may also be places, or be absent from the file.
    """
    content, name = read_bytes(Path(path)), shown_name(path)
    likeness = partial(_likeness, expected=frozenset(expected))
    if content.startswith(ZIP_START):
        from pokeclass.table.reading.workbook import read_workbook

        return find_table(read_workbook(content, name, likeness), expected, name)
    text = decode(content, name, encoding)
    if is_arff(text):
        return read_arff(text, name)
    if is_json(text) or re.search(r"\.jsonl?(\.gz)?$", path, re.IGNORECASE):
        top = parse_json(text, name)
        grid = json_grid(top, name)
        return json_sheet(top, name, likeness) if grid is None else find_table(grid, expected, name)
    dialect = find_dialect(text, expected)
    sheet = find_table(read_grid(text, dialect, name), expected, name)
    return sheet._replace(separator=dialect.separator, encoding=text.encoding)


def _likeness(row: Sequence[str], expected: frozenset[str]) -> tuple[int, int]:
    filled = [cell.strip() for cell in row if cell.strip()]
    return sum(not cell.isdigit() for cell in expected.intersection(filled)), len(filled)
