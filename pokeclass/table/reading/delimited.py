"""Text whose cells are parted by a separator is cut into rows and cells.

Whatever its quotes and spaces, it is first rewritten as regular CSV, line for line. Most files
already are, and are not copied.
"""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pokeclass.messages import PokeclassError
from pokeclass.table.limits import MOST_CELLS
from pokeclass.table.reading.grid import Grid
from pokeclass.table.reading.records import LINE_FEED, QUOTE, Records
from pokeclass.table.reading.sheet import check_shape

SEPARATORS = ",;\t|"
# This separator stands for any run of spaces and tabs.
SPACES = " "
# No text holds this separator, so each line is one cell.
NO_SEPARATOR = "\x1f"

# Excel's first line `sep=;` names the separator.
SEPARATOR_LINE = re.compile(rb'(?:\xef\xbb\xbf)?"?sep=([\t -!#-~])"?[,;\t ]*(?=[\r\n])', re.I)
_LONE_RETURN = re.compile(rb"\r(?!\n)")
# Work on this many bytes stays in the processor's cache.
_BLOCK = 2**18


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    has_escapes: bool = False  # a quote within a cell is written \" and not ""


def read_grid(content: bytes, dialect: Dialect, path: str) -> Grid:
    """Cut UTF-8 into rows."""
    if b"\r" in content and _LONE_RETURN.search(content):
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if hint := SEPARATOR_LINE.match(content):
        content = content[hint.end() :]
    if dialect.separator == SPACES:
        content = _single_spaces(content.removeprefix(BOM_UTF8))
    is_usual = dialect.quote == '"' and not dialect.has_escapes
    if not is_usual or (quotes := _regular_quotes(content, dialect.separator)) is None:
        content = _requoted(content.removeprefix(BOM_UTF8), dialect)
        quotes = _places(content, QUOTE, path)
    marks = _places(content, ord(dialect.separator), path, LINE_FEED)
    records = Records(content, dialect.separator, marks, quotes)
    check_shape(len(records.widths), records.width, path)
    return Grid(records, np.arange(len(records.widths)), records.lines)


def grid_of_rows(rows: Iterable[Sequence[str]], lines: Sequence[int], path: str) -> Grid:
    """Make a grid of rows of equal length, for a format that has no separator."""
    content = io.BytesIO()
    content.writelines(map(regular_line, rows))
    grid = read_grid(content.getvalue(), Dialect(NO_SEPARATOR), path)
    return Grid(grid.records, np.arange(len(lines)), np.asarray(lines, np.intp), is_text=False)


def regular_line(cells: Sequence[str], separator: str = NO_SEPARATOR) -> bytes:
    line = separator.join(cells)
    if not line or line.count(separator) >= len(cells) or any(map(line.__contains__, '"\r\n')):
        line = separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
    return line.replace("\0", "").encode(errors="replace") + b"\n"


def _places(
    content: bytes | memoryview, byte: int, path: str, other: int | None = None
) -> np.ndarray:
    """Return the places of a byte, or of either of two."""
    codes, found, total = np.frombuffer(content, np.uint8), [np.empty(0, np.int32)], 0
    for start in range(0, len(codes), _BLOCK):
        block = codes[start : start + _BLOCK]
        is_found = block == byte if other is None else (block == byte) | (block == other)
        found.append(np.flatnonzero(is_found).astype(np.int32) + start)
        if (total := total + len(found[-1])) > MOST_CELLS:
            raise PokeclassError(
                f"{path} is over the limit of {MOST_CELLS:,} cells. "
                "Remove the rows or columns that are not needed."
            )
    return np.concatenate(found)


def _regular_quotes(content: bytes, separator: str) -> np.ndarray | None:
    """Return the places of the quotes if each opens a cell, closes one or is doubled."""
    # Often only the header is quoted.
    quotes = _places(memoryview(content)[: content.rfind(b'"') + 1], QUOTE, "The file")
    if len(quotes) % 2:
        return None
    codes, edges = np.frombuffer(content, np.uint8), list(f'{separator}"\r\n'.encode())
    opening, closing = quotes[::2], quotes[1::2]
    before = codes[opening[opening > len(BOM_UTF8) * content.startswith(BOM_UTF8)] - 1]
    after = codes[closing[closing < len(codes) - 1] + 1]
    if not (np.isin(before, edges).all() and np.isin(after, edges).all()):
        return None
    # Between tabs, quotes are often plain text, and two lone ones could join rows by chance.
    if separator == "\t" and len(quotes):
        breaks = _places(content, LINE_FEED, "The file")
        if (breaks.searchsorted(opening) != breaks.searchsorted(closing)).any():
            return None
    return quotes


def _requoted(content: bytes, dialect: Dialect) -> bytes:
    """Rewrite quotes regularly. A quote is plain text unless a pair encloses a whole cell."""
    mark, quote = re.escape(dialect.separator), dialect.quote
    # If the lines are even without any quotes, then no cell runs over several.
    counts = {
        line.count(dialect.separator.encode()) for line in content.split(b"\n") if line.strip()
    }
    stop = r"\n" if len(counts) == 1 and counts != {0} else ""
    plain, escaped = (
        (rf"[^{quote}\\{stop}]++", r"|\\.") if dialect.has_escapes else (f"[^{quote}{stop}]++", "")
    )
    padding = "" if dialect.separator == SPACES else " *+"
    cell = re.compile(
        rf"(?<![^{mark}\n]){padding}(?:"
        rf"{quote}((?:{plain}|{quote}{quote}{escaped})*+){quote}{padding}(?![^{mark}\r\n])"
        rf'|("[^"\n]*+"[^{mark}\r\n]*+|[^{mark}\n"]*+"[^{mark}\r\n]*+))'.encode()
    )
    inner = re.compile(rf"{quote}({quote})".encode() + rb"|\\([\\'\"])" * dialect.has_escapes)

    def regular(found: re.Match[bytes]) -> bytes:
        text = found[2] or inner.sub(lambda pair: pair[0][1:], found[1])
        return b'"%s"' % text.replace(b'"', b'""')

    return cell.sub(regular, content)


def _single_spaces(content: bytes) -> bytes:
    """Leave one space between cells, and none around a line. Quoted text keeps its own."""
    content = content.replace(b"\r\n", b"\n").replace(b"\t", b" ")
    if b'"' in content:
        content = re.sub(rb'(?<![^ \n])("[^"\n]*")|( ) +', rb"\1\2", content)
    else:
        codes = np.frombuffer(b" " + content, np.uint8)
        is_space = codes == ord(" ")
        content = codes[1:][~(is_space[1:] & is_space[:-1])].tobytes()
    return content.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")
