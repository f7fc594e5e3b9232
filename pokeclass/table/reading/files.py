"""A file of any format becomes a sheet."""

from collections.abc import Sequence
from pathlib import Path

from pokeclass.table.reading import delimited, json_records
from pokeclass.table.reading.sheet import Sheet
from pokeclass.table.reading.text import read_bytes, read_text
from pokeclass.table.reading.workbook import read_workbook


def read_table(path: str, encoding: str | None = None, expected: Sequence[str] = ()) -> Sheet:
    """Read a table of anything. The `expected` headers help to find the header row."""

    def likeness(row: Sequence[str]) -> tuple[int, int]:
        filled = [cell.strip() for cell in row if cell.strip()]
        named = {header for header in expected if not header.isdigit()}
        return len(named.intersection(filled)), len(filled)

    if path.lower().endswith((".xlsx", ".xlsm")):
        return read_workbook(read_bytes(Path(path)), path, likeness)
    text = read_text(Path(path), encoding)
    if json_records.START.match(text.open().read(1000).lstrip()):
        return json_records.read_json(text, path, likeness)
    return delimited.read_delimited(text, delimited.separator_of(text, likeness)[0], path, likeness)
