"""Rich building blocks. All text goes through `plain`, so none of it is read as markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from pokeclass.views.text import printable

_BAR_WIDTH = 30


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def table(
    headers: Sequence[str],
    rows: Iterable[Sequence[RenderableType]],
    left: Sequence[int] = (0,),
    tight: bool = False,
) -> Table:
    """Columns are right-aligned, but for those in `left`. Long cells fold; none is cut."""
    grid = Table(
        box=None if tight else box.SIMPLE_HEAD,
        show_header=any(headers),
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, 1),
    )
    for place, header in enumerate(headers):
        grid.add_column(
            plain(header), justify="left" if place in left else "right", overflow="fold"
        )
    for row in rows:
        grid.add_row(*(plain(cell) if isinstance(cell, str) else cell for cell in row))
    return grid


@dataclass(frozen=True)
class Bar:
    share: float
    color: str

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(4, _BAR_WIDTH)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        length = round(self.share * min(options.max_width, _BAR_WIDTH))
        yield Text(("#" if options.ascii_only else "█") * length, self.color)
