"""Regular CSV is kept as its bytes and the place of each cell. Strings are made only on demand."""

from codecs import BOM_UTF8
from collections.abc import Iterable

import numpy as np
import pandas as pd

from pokeclass.core.arrays import Ints, Mask
from pokeclass.table.limits import MOST_CELLS
from pokeclass.table.reading.column import FEW, Texts, numbered
from pokeclass.table.reading.sheet import check_shape, too_many_cells

LINE_FEED, QUOTE = ord("\n"), ord('"')
# A cell that holds nothing else has this for its first and last byte.
EMPTY = 0

_IS_PADDING = np.isin(np.arange(256), list(b' \t\r"'))
# Work on this many bytes stays in the processor's cache.
_BLOCK = 2**18
# Cells up to this long are compared as 8-byte integers.
_SHORT = 32
_FIRST_BYTES = np.array([2 ** (8 * size) - 1 for size in range(9)], dtype=np.uint64)


class Records:
    """`quotes` holds the place of every quote in `content`."""

    def __init__(self, content: bytes, separator: str, quotes: np.ndarray, path: str) -> None:
        self.content, self.separator = content, separator
        self._bytes = np.frombuffer(content, np.uint8)
        # Cell n lies between the edges n and n + 1.
        self._edges, self._has_digit, breaks = _scan(content, separator, path)
        ends, inner = breaks, breaks[:0]
        if (is_quoted := _between(self._edges, quotes)) is not None:
            inner, ends = self._edges[is_quoted], breaks[quotes.searchsorted(breaks) % 2 == 0]
            self._edges, self._has_digit = self._edges[~is_quoted], self._has_digit[~is_quoted]
        self._firsts = np.append(0, self._edges.searchsorted(ends))
        bounds = self._edges[self._firsts]
        self.starts, self.stops = bounds[:-1] + 1, bounds[1:]
        self.widths = np.diff(self._firsts)
        self.width = int(self.widths.max(initial=1))
        check_shape(len(self.widths), self.width, path)
        self.lines = breaks.searchsorted(self.starts) + 1
        # A quoted cell may run over several lines, and its row then has this many more.
        self.extra_lines = breaks.searchsorted(self.stops) + 1 - self.lines
        self.quoted_separators = np.diff(inner.searchsorted(bounds)) - self.extra_lines
        self._rows: dict[int, list[str]] = {}

    def line(self, row: int) -> bytes:
        return self.content[self.starts[row] : self.stops[row]]

    def row(self, row: int) -> list[str]:
        """Return as many cells as are written in a row."""
        if row not in self._rows:
            line = self.line(row)
            if b'"' in line:
                edges = self._edges[self._firsts[row] : self._firsts[row + 1] + 1]
                self._rows[row] = list(map(_cell_text, self._strings(edges[:-1] + 1, edges[1:])))
            else:
                self._rows[row] = list(map(str.strip, line.decode().split(self.separator)))
        return self._rows[row]

    def texts(self, column: int, rows: Ints) -> Texts:
        if not len(rows):
            return Texts(rows, [])
        codes, written = self.as_written(column, rows)
        is_quoted = '"' in "".join(written)
        return Texts.merging(codes, map(_cell_text if is_quoted else str.strip, written))

    def as_written(self, column: int, rows: Ints) -> tuple[Ints, list[str]]:
        """Return codes and distinct cells, which still have their quotes and padding."""
        starts, stops = self._bounds(column, rows)
        codes, firsts = self._distinct(starts, stops)
        return codes, self._strings(starts[firsts], stops[firsts])

    def distinct_rows(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return a code for each of these rows, and one row for each code."""
        codes, firsts = self._distinct(self.starts[rows], self.stops[rows])
        return codes, rows[firsts]

    def is_quoted(self, rows: Ints) -> Mask:
        """Tell which rows start with a quote."""
        return np.asarray(self._bytes.take(self.starts[rows], mode="clip") == QUOTE)

    def first_bytes(self, column: int, rows: Ints) -> np.ndarray:
        starts, stops = self._bounds(column, rows)
        return self._outer_bytes(starts, stops - starts, 1)

    def last_bytes(self, column: int, rows: Ints) -> np.ndarray:
        starts, stops = self._bounds(column, rows)
        return self._outer_bytes(stops - 1, stops - starts, -1)

    def ends_in_digit(self, column: int, rows: Ints) -> Mask:
        """Tell quickly which cells end in a bare digit. A row that is too short may say either."""
        return self._has_digit[column + 1 :].take(self._firsts[rows], mode="clip")

    def _outer_bytes(self, places: np.ndarray, sizes: np.ndarray, step: int) -> np.ndarray:
        """Step inwards from each place to the first byte that is no padding or quote."""
        if not len(self._bytes):
            return np.zeros(len(places), np.uint8)
        found: np.ndarray = self._bytes.take(places, mode="clip") * (sizes > 0)
        padded, depth = np.flatnonzero(_IS_PADDING[found]), 0
        while len(padded) and (depth := depth + 1) < 1000:
            inner = self._bytes.take(places[padded] + step * depth, mode="clip")
            found[padded] = inner * (sizes[padded] > depth)
            padded = padded[_IS_PADDING[found[padded]]]
        return found

    def _bounds(self, column: int, rows: Ints) -> tuple[np.ndarray, np.ndarray]:
        """Return where a column's cells start and stop. A short row has an empty cell."""
        cells = self._firsts[rows] + column
        stops = self._edges.take(cells + 1, mode="clip")
        starts = self._edges.take(cells, mode="clip") + 1
        return np.where(column < self.widths[rows], starts, stops), stops

    def _distinct(self, starts: np.ndarray, stops: np.ndarray) -> tuple[Ints, Ints]:
        """Number the distinct stretches of bytes, and return one use of each too."""
        longest = int((stops - starts).max(initial=0))
        if len(starts) < FEW:
            codes = numbered(self._slices(starts, stops))[0]
        elif longest > _SHORT:
            codes = pd.factorize(np.fromiter(self._slices(starts, stops), object, len(starts)))[0]
        else:
            codes = np.zeros(len(starts), np.intp)
            for offset in range(0, longest, 8):
                own, distinct = pd.factorize(self._integers(starts + offset, stops))
                codes = pd.factorize(codes * len(distinct) + own)[0] if offset else own
        uses = np.empty(codes.max(initial=-1) + 1, np.intp)
        uses[codes] = np.arange(len(codes))
        return codes, uses

    def _integers(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """Read the first 8 bytes of each stretch as one integer, with zeros past its end."""
        last = len(self.content) - 8
        integers = np.ndarray(last + 1, "<u8", self.content, strides=(1,))
        places = np.minimum(starts, last)
        shifted = integers[places] >> (8 * (starts - places)).astype(np.uint64)
        masked: np.ndarray = shifted & _FIRST_BYTES[np.clip(stops - starts, 0, 8)]
        return masked

    def _slices(self, starts: np.ndarray, stops: np.ndarray) -> Iterable[bytes]:
        return map(self.content.__getitem__, map(slice, starts.tolist(), stops.tolist()))

    def _strings(self, starts: np.ndarray, stops: np.ndarray) -> list[str]:
        return b"\0".join(self._slices(starts, stops)).decode().split("\0")[: len(starts)]


def places_of(content: bytes, byte: int) -> np.ndarray:
    # Often only the header is quoted.
    codes = np.frombuffer(content, np.uint8)[: content.rfind(byte) + 1]
    found = [
        np.flatnonzero(codes[start : start + _BLOCK] == byte).astype(np.int32) + start
        for start in range(0, len(codes), _BLOCK)
    ]
    return np.concatenate([np.empty(0, np.int32), *found])


def _scan(content: bytes, separator: str, path: str) -> tuple[np.ndarray, Mask, np.ndarray]:
    """Return the edges of cells, whether a digit stands before each, and those that end a line."""
    codes, size = np.frombuffer(content, np.uint8), min(len(content), MOST_CELLS) + 2
    # Only the part that is filled takes memory.
    edges, has_digit = np.empty(size, np.int32), np.empty(size, bool)
    edges[0], done = len(BOM_UTF8) * content.startswith(BOM_UTF8) - 1, 1
    breaks = [edges[:0]]
    for start in range(0, len(codes), _BLOCK):
        block = codes[start : start + _BLOCK]
        is_break = block == LINE_FEED
        found = np.flatnonzero((block == ord(separator)) | is_break)
        if (end := done + len(found)) >= size:
            raise too_many_cells(path)
        edges[done:end] = found
        edges[done:end] += start
        before = codes[start - 1 :] if start else np.append(block[:1], block)
        has_digit[done:end] = before.take(found, mode="clip") - ord("0") < 10
        breaks.append(np.flatnonzero(is_break).astype(np.int32) + start)
        done = end
    if not content.endswith(b"\n"):
        edges[done], has_digit[done] = len(content), content[-1:].isdigit()
        breaks.append(edges[done : (done := done + 1)])
    return edges[:done], has_digit[:done], np.concatenate(breaks)


def _between(marks: np.ndarray, quotes: np.ndarray) -> np.ndarray | None:
    """Tell which marks lie between a pair of quotes, or return None if none does."""
    first, end = marks.searchsorted(quotes[::2]), marks.searchsorted(quotes[1::2])
    if not (holds_marks := first < end).any():
        return None
    steps = np.zeros(len(marks) + 1, np.int8)
    steps[first[holds_marks]] += 1
    steps[end[holds_marks]] -= 1
    return steps[:-1].cumsum(dtype=np.int8) > 0


def _cell_text(written: str) -> str:
    text = written.strip()
    if text.startswith('"'):
        return text[1:-1].replace('""', '"').replace("\r\n", "\n").strip()
    return text
