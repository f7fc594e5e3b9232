"""A history holds each accepted line with the state that it led to, so that `undo` can go back."""

from dataclasses import dataclass

from pokeclass.battles.lines import Referee
from pokeclass.battles.state import State
from pokeclass.battles.words import is_question, parse_line
from pokeclass.battles.world import World
from pokeclass.messages import PokeclassError
from pokeclass.reporting import collecting_notes, note


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """A history never changes. Each line makes a new one that points to the one before."""

    state: State
    line: str = ""
    before: "History | None" = None
    length: int = 0

    def after(self, line: str, referee: Referee) -> "History":
        """Return the history with one more line, or raise PokeclassError if it is refused."""
        word, text = parse_line(line)
        if is_question(word, text):
            return self
        if word != "undo":
            state = referee.after(self.state, word, text)
            return History(state, f"{word} {text}".strip(), self, self.length + 1)
        if self.before is None:
            raise PokeclassError("There is no line to take back.")
        note(f"Took back: {self.line}")
        return self.before


class Replay:
    """Notes are replayed line by line, and those of every release must open whole.

    A line has today's meaning. But an earlier release accepted lines that today's meaning rules
    out, such as `me torchic` after `party combusken`. Such a line and all before it are then
    read literally, as that release read them.
    """

    def __init__(self, world: World, start: History) -> None:
        self.given_any_ability: list[str] = []
        self._world, self._history = world, start
        # The literal reading is seldom needed, so it lags behind by these lines.
        self._literal, self._unread = start, list[tuple[str, bool]]()

    def add(self, line: str, is_lenient: bool) -> History:
        """Return the history after this line. `is_lenient` is as in `Referee`."""
        unread = [(line, is_lenient)]
        try:
            self._history = self._after(self._history, unread, is_literal=False)
            self._unread += unread
        except PokeclassError as error:
            try:
                self._literal = self._after(self._literal, self._unread + unread, is_literal=True)
            except PokeclassError:
                raise error from None
            self._history, self._unread = self._literal, []
        return self._history

    def _after(self, history: History, lines: list[tuple[str, bool]], is_literal: bool) -> History:
        with collecting_notes():
            for line, is_lenient in lines:
                referee = Referee(self._world, is_lenient, is_literal, self.given_any_ability)
                history = history.after(line, referee)
        return history
