"""Results go to standard output; notes, progress and errors go to standard error."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn, TextIO

import typer

from pokeclass.messages import PokeclassError
from pokeclass.views.output import View, to_csv, to_json
from pokeclass.views.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType


def prepare() -> None:
    """A terminal that cannot show a character gets a question mark."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def write(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # Python flushes again at exit, and would complain about the same stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader that has seen enough, such as `head`, is no fault.
        if not isinstance(error, BrokenPipeError):
            raise PokeclassError(f"Cannot write the result: {error.strerror}.") from error


def tell(kind: str, message: str) -> None:
    write(f"{kind}: {printable(message)}\n", sys.stderr)


def tell_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        tell("Note", note)


def show(view: View, output_format: str) -> None:
    tell_notes(view.notes)
    if output_format == "table":
        draw(view.table())
        return
    # Data is the same bytes in any locale and on any system.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    write(to_json(view.json()) if output_format == "json" else to_csv(view.csv()))


def draw(parts: Iterable["RenderableType"]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(markup=False, emoji=False, highlight=False)
    with console.capture() as capture:
        for part in parts:
            # Lines are left whole, so that a path can be copied and a phrase found by grep.
            console.print(part, soft_wrap=isinstance(part, str | Text))
    write("".join(f"{line.rstrip()}\n" for line in capture.get().splitlines()))


def fall_short(message: str) -> NoReturn:
    tell("Not met", message)
    raise typer.Exit(3)


def read_lines() -> list[str]:
    try:
        lines = sys.stdin.read().removeprefix("\ufeff").splitlines()
    except UnicodeDecodeError as error:
        raise PokeclassError(f"Standard input is not {error.encoding} text. Convert it.") from error
    return [line for line in lines if line.strip()]


@contextmanager
def progress_bar(is_long: bool) -> Iterator[Callable[[str, float], None]]:
    if not (is_long and sys.stderr.isatty()):
        yield lambda task, share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        job = bar.add_task("Reading", total=1)
        yield lambda task, share: bar.update(job, description=task, completed=share)
