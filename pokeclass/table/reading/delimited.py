"""Text whose cells are parted by a separator is cut into rows and cells.

Whatever its quotes and spaces, it is first rewritten as regular CSV, line for line. Most files
already are, and are not copied.
"""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pokeclass.table.reading.grid import Grid
from pokeclass.table.reading.records import LINE_FEED, QUOTE, Records, places_of

SEPARATORS = ",;\t|"
# This separator stands for any run of spaces and tabs.
SPACES = " "
# No text holds this separator, so each line is one cell.
NO_SEPARATOR = "\x1f"

# Excel's first line `sep=;` names the separator.
SEPARATOR_LINE = re.compile(rb'(?:\xef\xbb\xbf)?"?sep=([\t -!#-~])"?[,;\t ]*(?=[\r\n])', re.I)
_LONE_RETURN = re.compile(rb"\r(?!\n)")


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    has_escapes: bool = False  # a quote within a cell is written \" and not ""


def read_grid(content: bytes, dialect: Dialect, path: str) -> Grid:
    """Cut UTF-8 into rows."""
    if b"\r" in content and _LONE_RETURN.search(content):
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Files that were joined end to end each bring their byte-order mark.
    if content.startswith(BOM_UTF8):
        content = content.replace(b"\n" + BOM_UTF8, b"\n")
    if hint := SEPARATOR_LINE.match(content):
        content = content[hint.end() :]
    if dialect.separator == SPACES:
        content = _single_spaces(content.removeprefix(BOM_UTF8))
    is_usual = dialect.quote == '"' and not dialect.has_escapes
    if not is_usual or (quotes := _regular_quotes(content, dialect.separator)) is None:
        content = _requoted(content.removeprefix(BOM_UTF8), dialect)
        quotes = places_of(content, QUOTE)
    records = Records(content, dialect.separator, quotes, path)
    return Grid(records, np.arange(len(records.widths)), records.lines)


def grid_of_rows(rows: Iterable[Sequence[Any]], lines: Sequence[int], path: str) -> Grid:
    """Make a grid of rows of equal length, for a format that has no separator. None is empty."""
    content = io.BytesIO()
    content.writelines(map(_regular_line, rows))
    grid = read_grid(content.getvalue(), Dialect(NO_SEPARATOR), path)
    return Grid(grid.records, np.arange(len(lines)), np.asarray(lines, np.intp), is_text=False)


def _regular_line(cells: Sequence[Any]) -> bytes:
    try:
        line = NO_SEPARATOR.join(cells)
    except TypeError:
        return _regular_line(["" if cell is None else str(cell) for cell in cells])
    is_plain = line and '"' not in line and "\n" not in line and "\r" not in line
    if not is_plain or line.count(NO_SEPARATOR) >= len(cells):
        line = NO_SEPARATOR.join('"' + cell.replace('"', '""') + '"' for cell in cells)
    return f"{line}\n".replace("\0", "").encode(errors="replace")


def _regular_quotes(content: bytes, separator: str) -> np.ndarray | None:
    """Return the places of the quotes if each opens a cell, closes one or is doubled."""
    quotes = places_of(content, QUOTE)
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
        breaks = places_of(content, LINE_FEED)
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
