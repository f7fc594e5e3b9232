"""A battle that remembers: it takes one line at a time, and keeps the lines in its notes."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, Self, Unpack

from pokeclass.arguments import RowKeywords, public
from pokeclass.battles.damage import RESULTS
from pokeclass.battles.lines import WORDS, Referee, parse_line
from pokeclass.battles.notebook import Notebook
from pokeclass.battles.run_options import (
    Randomizer,
    check_agreement,
    find_options,
    options_line,
    read_options,
    stands_for,
)
from pokeclass.battles.state import State
from pokeclass.battles.turn import Outlook, Turn, met_foes
from pokeclass.battles.world import World
from pokeclass.game.arguments import make_source, with_open_game
from pokeclass.game.schema import DexSource
from pokeclass.messages import PokeclassError, count, option, some
from pokeclass.names import key
from pokeclass.reporting import collecting_notes, note

# This follows a line that a crash left unfinished, since the line itself is never changed.
_CUT_SHORT = "# pokeclass: the line above was cut short"


class Battle:
    """`say` takes the lines of `pokeclass battle`. The notes are locked until `close`."""

    def __init__(self, world: World) -> None:
        self.notes: list[str] = []
        self._world, self._referee = world, Referee(world)
        self._history = [State(world.blank(""))]
        self._notebook: Notebook | None = None
        self._unwritten: list[str] = []

    def say(self, line: str) -> Turn:
        """A refused line raises PokeclassError and changes nothing. An empty one only answers."""
        if not isinstance(line, str) or len(line.strip().splitlines()) > 1:
            raise PokeclassError("A battle takes one line of text at a time.")
        word, text = parse_line(line)
        with collecting_notes() as notes:
            state = self._after(word, text, self._referee)
            outlook = Outlook(self._world, state)
            foes = met_foes(self._world, state) if word == "foes" else None
            turn = Turn(state.foe.name or None, outlook.batch(), notes, outlook.party(), foes)
        if self._notebook and word not in ("", "foes"):
            self._notebook.add(*self._unwritten, line.strip())
            self._unwritten = []
        self._keep(word, state)
        return turn

    def close(self) -> None:
        """Let another process open the notes."""
        if self._notebook:
            self._notebook.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def has_begun(self) -> bool:
        return len(self._history) > 1

    def completions(self, word: str, typed: str = "") -> list[str]:
        """Return the names that may come next, after a line's word and what was typed since."""
        game, state = self._world.game, self._history[-1]
        party = [member.name for member in state.party.values()]
        if word == "hit" and re.search("=[^,|;]*$", typed):
            return list(RESULTS)
        if word in ("foe", "party") and not re.search("[=(]", typed):
            known = party if word == "party" else [s.name for s in state.all_species().values()]
            return [*known, *self._world.index.names]
        names = {
            "saw mine": game.moves,
            "party": game.moves if "=" in typed else game.types,
            "hit": [*game.types, *game.moves],
            "item": game.items,
            "ability my-ability": game.abilities,
            "tera type": game.types,
            "me": party,
        }
        return [name for words in names if word in words.split() for name in names[words]]

    def __repr__(self) -> str:
        return f"<Battle: {count(len(self._history) - 1, 'line')} in {self._world.game.name}>"

    def _after(self, word: str, text: str, referee: Referee) -> State:
        if word == "undo" and not self.has_begun:
            raise PokeclassError("There is no line to take back.")
        if word in ("", "foes", "undo"):
            return self._history[-2 if word == "undo" else -1]
        return referee.after(self._history[-1], word, text)

    def _keep(self, word: str, state: State) -> None:
        if word == "undo":
            self._history.pop()
        elif word not in ("", "foes"):
            self._history.append(state)

    def _replay(self, notebook: Notebook, lines: Sequence[str]) -> None:
        options, lenient = find_options(lines), Referee(self._world, is_lenient=True)
        for place, (line, following) in enumerate(zip(lines, [*lines[1:], None], strict=True)):
            referee = lenient if options is None or place < options else self._referee
            try:
                with collecting_notes():
                    word, text = parse_line("" if following == _CUT_SHORT else line)
                    self._keep(word, self._after(word, text, referee))
            except PokeclassError as error:
                is_notes = self.has_begun or options is not None
                if not (following is None and is_notes and self._is_unfinished(line)):
                    fix = _fix(has_options=options is not None) if is_notes else ""
                    raise notebook.refusal(f"line {place + 1}: {error}{fix}") from error
                note(f"The last line of {notebook.path} was cut short, so it is passed over.")
                self._unwritten.append(_CUT_SHORT)
        if names := list(dict.fromkeys(lenient.given_any_ability)):
            note(
                f"In {notebook.path}, the hits on {some(names)} need an ability that the dex does "
                f"not list. If abilities were drawn, add --random-abilities to its line of options."
            )

    def _is_unfinished(self, line: str) -> bool:
        """Tell the start of a line from a whole one, which may only be wrong for these options."""
        word, _, typed = line.strip().lower().partition(" ")
        if not typed:
            return any(known.startswith(word) for known in WORDS)
        last = re.split("[,|;]", typed)[-1]
        start, lacks_result = key(last.rpartition("=")[2]), word == "hit" and "=" not in last
        names = map(key, self.completions(word, typed))
        return any(name.startswith(start) and (name != start or lacks_result) for name in names)


def _fix(has_options: bool) -> str:
    options = f", or give the {option('game')} and {option('random_types', True)} of its run"
    return f" Correct or remove that line{'' if has_options else options}."


@public()
def battle(
    notes: str | os.PathLike[str] | None = None,
    *,
    random_types: bool = False,
    themed_moves: bool = False,
    follow_evolutions: bool = False,
    random_abilities: bool = False,
    **table: Unpack[RowKeywords],
) -> Battle:
    """Begin a battle. `notes` is a file that keeps its options and lines, and is replayed first."""
    switches = Randomizer(random_types, themed_moves, follow_evolutions, random_abilities)
    given = _given({**table, **switches._asdict()})
    if notes is None:
        return Battle(_world(given))
    with ExitStack() as on_error:
        notebook = Notebook(os.fspath(notes))
        on_error.callback(notebook.close)
        fight = _resumed(notebook, given)
        on_error.pop_all()
    return fight


def _given(keywords: dict[str, Any]) -> dict[str, Any]:
    return {name: v for name, v in keywords.items() if v is not None and v is not False}


def _world(keywords: dict[str, Any]) -> World:
    # With no table to read, an encoding is that of the notes or of the piped lines.
    keywords = _given(with_open_game(keywords))
    unused = {"encoding": None} if "data" not in keywords else {}
    return World(make_source(keywords | unused, DexSource("national")), Randomizer.of(keywords))


def _resumed(notebook: Notebook, given: dict[str, Any]) -> Battle:
    """Replay the notes under the options that they hold, or else take up the given ones."""
    lines = notebook.read(given.get("encoding"), errors="replace")
    place = find_options(lines)
    if place is None:
        keywords = _given(with_open_game(given))
    else:
        keywords = _stored(notebook, lines[place], f"{notebook.path}, line {place + 1}", given)
    lines = notebook.read(keywords.get("encoding"))
    fight = Battle(world := _world(keywords))
    fight._replay(notebook, lines)
    if place is None:
        fight._unwritten.append(options_line(keywords, world.game, notebook.path))
    # A player who only forgot the options can still give them, until a line is added without.
    if given:
        notebook.add(*fight._unwritten)
        fight._unwritten = []
    else:
        notebook.add()
    fight._notebook = notebook
    return fight


def _stored(notebook: Notebook, line: str, place: str, given: dict[str, Any]) -> dict[str, Any]:
    """Return the keywords that the notes hold, if the given ones agree with them."""
    try:
        stored = read_options(line, notebook.path)
    except PokeclassError as error:
        raise PokeclassError(f"{place}: {error}") from error
    stored |= {name: given[name] for name in ("encoding", "columns") if name in given}
    given = _given(with_open_game({"encoding": stored.get("encoding")} | given))
    stored |= {name: given[name] for name in given if stands_for(given[name], stored.get(name))}
    try:
        stored = _given(with_open_game({"game": "gen9"} | stored))
    except PokeclassError as error:
        raise PokeclassError(f"{place}: {error}") from error
    check_agreement(given, stored, place)
    return given | stored
