"""Results go to standard output; notes, progress and errors go to standard error."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Any, NoReturn, TextIO, cast

import typer

from pokeclass.display.output import csv_lines, json_lines, printable
from pokeclass.messages import PokeclassError
from pokeclass.reporting import collecting_notes
from pokeclass.results import Result
from pokeclass.table.reading.text import as_text

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.segment import Segment


_PIECES_PER_WRITE = 200

# This takes a progress bar off the screen. It is told whether the bar may come back.
clear_line: ContextVar[Callable[[bool], None] | None] = ContextVar("clear_line", default=None)


class _Stream:
    """This wraps standard output or error, so that Typer's help also survives a closed pipe."""

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream
        # Rich draws in ASCII under a narrow code page, which every reader of the output can show.
        self.encoding = getattr(stream, "encoding", None) or "utf-8"
        # A terminal that cannot show a character gets a question mark. A file loses nothing.
        is_redirected = stream is not None and not stream.isatty()
        self.reconfigure(errors="replace", encoding="utf-8" if is_redirected else None)

    def __getattr__(self, name: str) -> Any:
        # With no buffer to reach for, Typer has to come through `write`.
        return getattr(None if name == "buffer" else self.stream or io.StringIO(), name)

    def reconfigure(self, **settings: Any) -> None:
        if isinstance(self.stream, io.TextIOWrapper):
            self.stream.reconfigure(**settings)

    def write(self, text: str) -> int:
        if self.stream is None:
            return len(text)
        if (clear := clear_line.get()) and self.stream.isatty():
            # More work may follow a note, but a bar must not break into a result.
            clear(self is cast(object, sys.stderr) and text.endswith("\n"))
        try:
            self.stream.write(text)
            self.stream.flush()
        except OSError as error:
            # Python flushes again at exit, and would complain about the same stream.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())
            # A reader that has seen enough, such as `head`, is no fault. Windows says EINVAL.
            if error.errno not in (errno.EPIPE, errno.EINVAL) and self is cast(object, sys.stdout):
                raise PokeclassError(f"Cannot write the result: {error.strerror}.") from error
        return len(text)


@contextmanager
def guarded_streams() -> Iterator[None]:
    out, err = (cast(TextIO, _Stream(stream)) for stream in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        yield


def unguarded(stream: TextIO) -> TextIO:
    return (stream.stream if isinstance(stream, _Stream) else None) or stream


def tell(kind: str, message: str) -> None:
    sys.stderr.write(f"{kind}: {printable(message)}\n")


def tell_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        tell("Note", note)


def show(
    result: Result,
    output_format: str,
    tables: Callable[[], Iterable["RenderableType"]],
    credit: str = "",
) -> None:
    """Write a result after its notes. Notes that arise while it is streamed come after it."""
    told = result.all_notes()
    tell_notes(told)
    with collecting_notes() as later:
        try:
            if output_format == "table":
                draw(chain(tables(), ["", printable(credit)] if credit else []))
            else:
                _write_data(result, output_format)
        finally:
            tell_notes(note for note in (*result.all_notes(), *later) if note not in told)


def _write_data(result: Result, output_format: str) -> None:
    # Data is the same bytes in any locale and on any system.
    cast(_Stream, sys.stdout).reconfigure(encoding="utf-8", newline="\n", errors="replace")
    if output_format == "json":
        _write(json_lines(result.as_json()))
    else:
        _write(csv_lines(result.as_blocks(), is_guarded=output_format == "submission"))


def draw(parts: Iterable["RenderableType"]) -> None:
    """Rich writes whatever has a style, since a legacy Windows console takes no escape codes."""
    from rich.console import Console
    from rich.segment import Segments
    from rich.text import Text

    console = Console(markup=False, emoji=False, highlight=False)
    for are_plain, group in groupby(parts, lambda part: isinstance(part, str)):
        if are_plain:
            # A long table comes as plain lines, which Rich would take a hundred times as long on.
            _write(f"{line}".rstrip() + "\n" for line in group)
            continue
        for part in group:
            # Lines are left whole, so that a path can be copied and a phrase found by grep.
            shown = part if isinstance(part, Text) else Segments(_trimmed(console, part))
            console.print(shown, soft_wrap=True)


def _trimmed(console: "Console", part: "RenderableType") -> Iterator["Segment"]:
    """Render a part without the spaces that pad the ends of its lines."""
    from rich.segment import Segment

    for line in console.render_lines(part, pad=False):
        while line and not line[-1].text.strip():
            line.pop()
        yield from line[:-1]
        yield from (Segment(last.text.rstrip(), last.style) for last in line[-1:])
        yield Segment.line()


def _write(pieces: Iterator[str]) -> None:
    while text := "".join(islice(pieces, _PIECES_PER_WRITE)):
        sys.stdout.write(text)


def fall_short(message: str) -> NoReturn:
    tell("Not met", message)
    raise typer.Exit(3)


def with_input(words: list[str] | None) -> list[str]:
    """Replace each - with the lines of standard input."""
    queries = [
        query for word in words or () for query in (_read_lines() if word == "-" else [word])
    ]
    if words and not queries:
        raise PokeclassError("Nothing was given to answer: standard input is empty.")
    return queries


def _read_lines() -> list[str]:
    if sys.stdin is None:
        raise PokeclassError(
            "Standard input is closed. Pipe the names in, or give them in place of -."
        )
    try:
        text = as_text(sys.stdin.buffer.read())
    except OSError as error:
        raise PokeclassError(f"Cannot read standard input: {error.strerror}.") from error
    if text is None:
        raise PokeclassError("Standard input is not text. Pipe in one name or number on each line.")
    return [line for line in text.open().read().splitlines() if line.strip()]
