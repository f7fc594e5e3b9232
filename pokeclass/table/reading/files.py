"""A file of any format becomes a sheet. Its content tells the format, since endings vary."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from pokeclass.table.reading.arff import is_arff, read_arff
from pokeclass.table.reading.clues import Clues
from pokeclass.table.reading.delimited import read_grid
from pokeclass.table.reading.dialects import find_dialect, has_known_header
from pokeclass.table.reading.json_records import is_json, json_grid, json_sheet, parse_json
from pokeclass.table.reading.layout import find_table
from pokeclass.table.reading.sheet import Sheet, Trained
from pokeclass.table.reading.text import (
    ZIP_START,
    Text,
    decode,
    note_doubts,
    read_bytes,
    shown_name,
)

# A subject may have formats of its own. Given a text and its name, it gives None for any other.
OwnFormats = Callable[[Text, str], Sheet | None]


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
    return read_sheet(path, encoding, Clues(expected, trained))


def read_sheet(
    path: str, encoding: str | None, clues: Clues, own_formats: OwnFormats = lambda *_: None
) -> Sheet:
    content, name = read_bytes(Path(path)), shown_name(path)
    if content.startswith(ZIP_START):
        from pokeclass.table.reading.workbook import read_workbook

        return find_table(read_workbook(content, name, clues.likeness), clues, name)
    text = decode(content, name, encoding, clues.trained.encoding if clues.trained else None)
    note_doubts(text, name)
    sheet = own_formats(text, name) or _read_text(text, name, clues)
    return sheet._replace(encoding=text.encoding)


def _read_text(text: Text, name: str, clues: Clues) -> Sheet:
    if is_arff(text):
        return read_arff(text, name)
    if is_json(text):
        return _read_json(text, name, clues)
    # Broken JSON is better reported as such than as a table of one column.
    if re.search(r"\.jsonl?(\.gz)?$", name, re.IGNORECASE) and not has_known_header(text, clues):
        return _read_json(text, name, clues)
    return find_table(read_grid(text.content, find_dialect(text, clues), name), clues, name)


def _read_json(text: Text, name: str, clues: Clues) -> Sheet:
    top = parse_json(text, name)
    grid = json_grid(top, name)
    return json_sheet(top, name, clues.likeness) if grid is None else find_table(grid, clues, name)
