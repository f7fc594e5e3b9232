"""The lines of `battle` come from a prompt at a terminal, or from a pipe."""

import codecs
import os
import re
import sys
from collections.abc import Callable, Iterator
from io import BufferedReader
from itertools import takewhile
from typing import TextIO, cast

from pokeclass.battles.fight import Battle
from pokeclass.battles.notebook import encoding_of
from pokeclass.battles.words import WORDS
from pokeclass.cli import terminal
from pokeclass.display.output import printable
from pokeclass.messages import PokeclassError
from pokeclass.names import key

_PROMPT = "> "
_ENDINGS = ("quit", "exit")
_BYTES_PER_READ = 2**20


def typed_lines(battle: Battle) -> Iterator[str]:
    """Prompt until the player quits. Ctrl-C drops the line that is being typed."""
    screen = _editing_screen()
    ask = _line_editor(battle, screen) if screen else _ask_plainly
    usage = ", ".join(f"{word} {rest}".strip() for word, rest in WORDS.items())
    end = "Ctrl-Z" if sys.platform == "win32" and not screen else "Ctrl-D"
    keys = f"{'Tab completes a name. ' if screen else ''}To end, say quit or press {end}."
    entered = "help"
    while True:
        # A paste brings several lines at once.
        for line in filter(str.strip, entered.splitlines()):
            if (word := line.strip().lower()) in _ENDINGS:
                return
            if word in ("help", "?"):
                terminal.tell("Say", f"{usage}. {keys}")
            else:
                yield line
        try:
            entered = ask()
        except KeyboardInterrupt:
            entered = ""
        except EOFError:
            return


def _editing_screen() -> TextIO | None:
    """Return the terminal on which prompt_toolkit can edit a line, if there is one."""
    if os.environ.get("TERM", "").lower() in ("dumb", "unknown"):
        return None
    # On Windows it draws on the console of standard output, whatever stream it is given.
    streams = [sys.__stdout__] if sys.platform == "win32" else [sys.__stderr__, sys.__stdout__]
    return next((stream for stream in streams if stream and stream.isatty()), None)


def _ask_plainly() -> str:
    # The prompt is no result, so it goes where notes do.
    sys.stderr.write(_PROMPT)
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line


def _line_editor(battle: Battle, screen: TextIO) -> Callable[[], str]:
    """Return a prompt with history and completion."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import CompleteEvent, Completer, Completion
    from prompt_toolkit.document import Document
    from prompt_toolkit.output import create_output

    class Names(Completer):
        def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
            word, space, rest = document.text_before_cursor.lstrip().partition(" ")
            start = re.split("[,=|;(/]", rest)[-1].lstrip() if space else word
            names = battle.completions(word.lower(), rest) if space else list(WORDS)
            for name in dict.fromkeys(filter(None, names)):
                if key(name).startswith(key(start)):
                    yield Completion(printable(name), -len(start))

    session: PromptSession[str] = PromptSession(
        _PROMPT, completer=Names(), complete_while_typing=False, output=create_output(screen)
    )
    return session.prompt


def piped_lines(encoding: str | None) -> Iterator[str]:
    """Yield each line as soon as it comes, since a program may be waiting for its answer."""
    return takewhile(lambda line: line.strip().lower() not in _ENDINGS, _split_lines(encoding))


def _split_lines(encoding: str | None) -> Iterator[str]:
    unfinished = ""
    for text in _piped_text(encoding):
        *lines, unfinished = (unfinished + text).split("\n")
        yield from (line.removeprefix("\ufeff") for line in lines)
    if unfinished:
        yield unfinished.removeprefix("\ufeff")


def _piped_text(encoding: str | None) -> Iterator[str]:
    """The first piece that is not plain ASCII tells the encoding of the rest."""
    decoder = None
    while sys.stdin and (piece := cast(BufferedReader, sys.stdin.buffer).read1(_BYTES_PER_READ)):
        is_wide = b"\0" in piece
        if decoder is None and (is_wide or not piece.isascii()):
            # A piece may end in the middle of a character, but a line does not.
            sample = piece if is_wide else (piece.rpartition(b"\n")[0] or piece) + b"\n"
            if (found := encoding_of(sample, encoding)) is None:
                raise PokeclassError("Standard input is not text. Pipe in the lines of a battle.")
            decoder = codecs.getincrementaldecoder(found)("replace")
        yield decoder.decode(piece) if decoder else piece.decode()
