"""Text whose cells are parted by a separator is read as a grid."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import pandas as pd

from pokeclass.messages import PokeclassError
from pokeclass.table.limits import MOST_BYTES
from pokeclass.table.reading.grid import Grid
from pokeclass.table.reading.sheet import check_shape
from pokeclass.table.reading.text import Text, pieces

SEPARATORS = ",;\t|"
# This separator stands for any run of spaces and tabs.
SPACES = " "
# No text holds this separator, so each line is one cell.
NO_SEPARATOR = "\x1f"

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    escape: str | None = None

    def rows(self, lines: Iterable[str]) -> "csv.Reader":  # type: ignore[name-defined]
        if self.separator == SPACES:
            lines = map(_plain_spaces, lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
        )


@contextmanager
def long_cells() -> Iterator[None]:
    """Lift the csv module's limit on a cell only for a while, since the whole process shares it."""
    before = csv.field_size_limit(MOST_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def declared_separator(text: Text) -> str | None:
    """Return the separator that a first line such as Excel's `sep=;` names."""
    hint = _EXCEL_HINT.fullmatch(text.open().readline())
    return hint[1] if hint and hint[1].isascii() and hint[1] != '"' else None


def read_grid(text: Text, dialect: Dialect, path: str) -> Grid:
    content = _plain_content(text, dialect)
    if dialect.quote.encode() in content or dialect.separator == SPACES:
        with long_cells():
            shapes = np.fromiter(_parse_shapes(content, dialect), dtype=(np.intp, 4))
        lines, last_lines, swallowed, widths = shapes.reshape(-1, 4).T
    else:
        # Without quotes a line is a row, and counting is much quicker than parsing.
        widths = _count_cells(content, dialect.separator)
        lines = last_lines = np.arange(len(widths)) + 1
        swallowed = np.zeros_like(lines)
    if not widths.any():
        return Grid.of_rows({})
    check_shape(len(lines), widths.max(), path)
    try:
        cells = pd.read_csv(
            io.BytesIO(content),
            sep=dialect.separator,
            quotechar=dialect.quote,
            escapechar=dialect.escape,
            names=range(widths.max()),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        ).set_axis(lines)
    except ValueError as error:
        raise PokeclassError(
            f"{path} is not a readable table ({str(error).strip()}). "
            f"Look for an unclosed quote, from line {lines[-1]} on."
        ) from error
    return Grid(cells.to_numpy(), lines, last_lines, swallowed, widths)


def _plain_spaces(line: str) -> str:
    return line.replace("\t", " ").strip() + "\n"


def _plain_content(text: Text, dialect: Dialect) -> bytes:
    """Return UTF-8 in which every line ends in a line feed and keeps its number."""
    stream, content, piece = text.open(), io.BytesIO(), ""
    if declared_separator(text):
        content.write(stream.readline()[-1].encode())
    for piece in map(_plain_spaces, stream) if dialect.separator == SPACES else pieces(stream):
        content.write(piece.encode(errors="replace"))
    if not piece.endswith("\n"):
        content.write(b"\n")
    return content.getvalue()


def _count_cells(content: bytes, separator: str) -> np.ndarray:
    mark = ord(separator)
    return np.fromiter(
        (line.count(mark) + (len(line) > 1) for line in io.BytesIO(content)), np.intp
    )


def _parse_shapes(content: bytes, dialect: Dialect) -> Iterator[tuple[int, int, int, int]]:
    """Yield what pandas does not tell of each row, in the order of a grid's arrays."""
    rows, last = dialect.rows(Text(content, "utf-8").open()), 0
    for row in rows:
        first, last = last + 1, rows.line_num
        joined = (cell for cell in row if "\n" in cell) if last > first else ()
        yield first, last, sum(cell.count(dialect.separator) for cell in joined), len(row)
