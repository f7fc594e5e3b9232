"""Tables are built from these blocks. Text goes through `plain`, so none is read as markup."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.measure import Measurement
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pokeclass.display.output import printable
from pokeclass.results import Row

PAGE_WIDTH = 80
_BAR_WIDTH = 30
_MOST_RICH_ROWS = 100


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def table(
    headers: Sequence[str | Text],
    rows: Iterable[Sequence[RenderableType]],
    left: Sequence[int] = (0,),
    tight: bool = False,
) -> RenderableType:
    """Columns hold numbers, which are right-aligned and never broken, but for those in `left`.

    Text folds; none is cut. Columns that still do not fit go on below, beside the first again.
    """
    cells = [[plain(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    return _Table([plain(h) if isinstance(h, str) else h for h in headers], cells, left, tight)


def long_table(
    headers: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[int]
) -> Iterator[RenderableType]:
    """Empty columns are left out. Rich takes a millisecond a row, so many rows are just padded."""
    kept = [place for place in range(len(headers)) if any(row[place] for row in rows)]
    if len(rows) <= _MOST_RICH_ROWS:
        left = [new for new, place in enumerate(kept) if place not in right]
        yield table([headers[p] for p in kept], ([row[p] for p in kept] for row in rows), left)
        return
    widths = {
        p: max(cell_len(printable(t)) for t in {headers[p], *(row[p] for row in rows)})
        for p in kept
    }

    @lru_cache(maxsize=4096)
    def padded(text: str, place: int) -> str:
        text = printable(text)
        gap = " " * (widths[place] - cell_len(text))
        return gap + text if place in right else text + gap

    for row in (headers, *rows):
        yield "  ".join(padded(row[place], place) for place in kept)


def rows_table(rows: Sequence[Row]) -> Iterator[RenderableType]:
    """Show the rows of a CSV file as they are, with numbers to the right."""
    right = [place for place, cell in enumerate(rows[0].values()) if not isinstance(cell, str)]
    return long_table(list(rows[0]), [[*map(str, row.values())] for row in rows], right)


@dataclass(frozen=True, eq=False, repr=False)
class _Table:
    headers: list[Text]
    rows: Sequence[Sequence[RenderableType]]
    left: Sequence[int]
    tight: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        sizes = [self._measure(place, console, options) for place in range(len(self.headers))]
        gap = 1 if self.tight else 2
        room = options.max_width + gap
        parts = [[0]]
        for place in range(1, len(sizes)):
            needed = sum(sizes[each].minimum + gap for each in [*parts[-1], place])
            if needed > room and len(parts[-1]) > 1:
                parts.append([0])
            parts[-1].append(place)
        for part in parts:
            widths = {place: sizes[place].maximum for place in part}
            for _ in range(sum(widths.values()) + gap * len(part) - room):
                widths[max(part, key=lambda place: widths[place] - sizes[place].minimum)] -= 1
            if part is not parts[0]:
                yield ""
            yield self._part(widths, sizes)

    def _measure(self, place: int, console: Console, options: ConsoleOptions) -> Measurement:
        """Return the width that a column needs, and the width at which nothing in it folds."""
        column = [self.headers[place], *(row[place] for row in self.rows)]
        header, *cells = (Measurement.get(console, options, cell) for cell in column)
        full = max(size.maximum for size in (header, *cells))
        word = max(size.minimum for size in (header, *cells))
        # The first column names the rows, so it is the last to fold.
        least = min(word if place else full, options.max_width // 4)
        if place not in self.left:
            least = max([least, *(size.maximum for size in cells)])
        return Measurement(least, full)

    def _part(self, widths: dict[int, int], sizes: list[Measurement]) -> Table:
        grid = Table(
            box=None if self.tight else box.SIMPLE_HEAD,
            show_header=any(self.headers),
            show_edge=False,
            pad_edge=False,
            padding=(0, 0, 0, 1),
        )
        for place, width in widths.items():
            folds = width < sizes[place].maximum
            grid.add_column(
                self.headers[place],
                justify="left" if place in self.left else "right",
                overflow="fold",
                max_width=width if folds else None,
                no_wrap=not folds,
            )
        for row in self.rows:
            grid.add_row(*(row[place] for place in widths))
        return grid


@dataclass(frozen=True, eq=False, repr=False)
class Bar:
    share: float
    color: str

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(4, _BAR_WIDTH)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        length = round(self.share * min(options.max_width, _BAR_WIDTH))
        yield Text(("#" if options.ascii_only else "█") * length, self.color)


def folded(text: str, indent: int, style: str = "") -> RenderableType:
    """Break prose at the edge of the page."""
    return Padding(plain(text, style), (0, 0, 0, indent), expand=False)
