"""The prompt of `battle` at a terminal, with history and completion."""

import re
import sys
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.output import create_output

from pokeclass.battles.fight import WORDS, Battle
from pokeclass.cli import terminal
from pokeclass.display.output import printable
from pokeclass.names import key


class _Names(Completer):
    def __init__(self, battle: Battle) -> None:
        self.battle = battle

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        word, space, rest = document.text_before_cursor.lstrip().partition(" ")
        start = re.split("[,=|;]", rest)[-1].lstrip() if space else word
        after = "=" if re.search("=[^,|;]*$", rest) else word.lower()
        names = self.battle.completions(after) if space else list(WORDS)
        for name in dict.fromkeys(filter(None, names)):
            if key(name).startswith(key(start)):
                yield Completion(printable(name), -len(start))


def typed_lines(battle: Battle) -> Iterator[str]:
    """Until Ctrl-D. Ctrl-C drops the line that is being typed."""
    # The prompt is no result, so it goes where notes do.
    session: PromptSession[str] = PromptSession(
        "> ",
        completer=_Names(battle),
        complete_while_typing=False,
        output=create_output(sys.__stderr__),
    )
    usage = ", ".join(f"{word} {rest}".strip() for word, rest in WORDS.items())
    line = "help"
    while line.strip().lower() not in ("quit", "exit"):
        if line.strip().lower() in ("help", "?"):
            terminal.tell("Say", f"{usage}. Tab completes a name, and Ctrl-D ends.")
        elif line:
            yield from line.splitlines()
        try:
            line = session.prompt()
        except KeyboardInterrupt:
            line = ""
        except EOFError:
            return
