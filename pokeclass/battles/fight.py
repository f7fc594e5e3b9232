"""A battle that remembers: it takes one line at a time, and keeps the lines in its notes."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Self, Unpack

from pokeclass.arguments import RowKeywords, public
from pokeclass.battles.attacks import RESULT_WORDS
from pokeclass.battles.damage import RESULTS
from pokeclass.battles.history import History, Replay
from pokeclass.battles.lines import Referee
from pokeclass.battles.notebook import CUT_SHORT, DAMAGE, Notebook
from pokeclass.battles.run_options import (
    Randomizer,
    check_agreement,
    differences,
    find_options,
    is_gone,
    options_line,
    read_options,
    stands_for,
)
from pokeclass.battles.state import State
from pokeclass.battles.turn import Outlook, Turn, listed_party, met_foes
from pokeclass.battles.words import WORDS, is_question, parse_line
from pokeclass.battles.world import World
from pokeclass.game.arguments import make_source, with_open_game
from pokeclass.game.schema import DexSource
from pokeclass.messages import PokeclassError, count, option, quote, some
from pokeclass.names import key
from pokeclass.reporting import collecting_notes, note

# A multiplier such as 0.25 or 1/2 starts like this, and none ends so.
_TORN_NUMBER = re.compile(r"[=\s]x?(\d\.|1/|0\.[12]|0\.12)$")


class Battle:
    """`say` takes the lines of `pokeclass battle`. The notes are locked until `close`."""

    def __init__(self, world: World) -> None:
        self.notes: list[str] = []
        self._world, self._referee = world, Referee(world)
        self._history = History(State(world.blank("")))
        self._notebook: Notebook | None = None
        self._unwritten: list[str] = []

    def say(self, line: str) -> Turn:
        """Answer a line. A refused one raises PokeclassError and changes nothing."""
        if not isinstance(line, str) or len(line.strip().splitlines()) > 1:
            raise PokeclassError("A battle takes one line of text at a time.")
        word, text = parse_line(line)
        with collecting_notes() as notes:
            history = self._history.after(line, self._referee)
            world, state = self._world, history.state
            outlook = Outlook(world, state)
            turn = Turn(
                state.foe.name or None,
                outlook.batch(),
                notes,
                outlook.party(),
                foes=met_foes(world, state) if word == "foes" else None,
                members=listed_party(world, state) if (word, text) == ("party", "") else None,
            )
        if self._notebook and not is_question(word, text):
            self._notebook.add(*self._unwritten, line.strip())
            self._unwritten = []
        self._history = history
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
        return self._history.length > 0

    def completions(self, word: str, typed: str = "") -> list[str]:
        """Return the names that may come next, after a line's word and what was typed since."""
        game, state = self._world.game, self._history.state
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
        return f"<Battle: {count(self._history.length, 'line')} in {self._world.game.name}>"

    def _replay(self, notebook: Notebook, lines: Sequence[str]) -> None:
        options = find_options(lines)
        replay = Replay(self._world, self._history)
        for place, (line, following) in enumerate(zip(lines, [*lines[1:], None], strict=True)):
            if following == CUT_SHORT:
                continue
            is_notes = self.has_begun or bool(options)
            may_be_torn = following is None and is_notes
            try:
                if DAMAGE in line and not line.lstrip().startswith("#"):
                    raise PokeclassError(f"It is not {notebook.encoding} text.")
                if may_be_torn and self._only_seems_whole(line):
                    self._pass_over(notebook, line)
                    continue
                self._history = replay.add(line, is_lenient=not options or place <= options[0])
            except PokeclassError as error:
                if not (may_be_torn and self._is_unfinished(line)):
                    fix = _fix(self._world, has_options=bool(options)) if is_notes else ""
                    raise notebook.refusal(f"line {place + 1}: {error}{fix}") from error
                self._pass_over(notebook, line)
        if names := list(dict.fromkeys(replay.given_any_ability)):
            note(
                f"In {notebook.path}, the hits on {some(names)} need an ability that the dex does "
                f"not list. If they are random, add --random-abilities to its line of options."
            )

    def _pass_over(self, notebook: Notebook, line: str) -> None:
        start = line.partition(DAMAGE)[0].strip()
        again = f" Say {quote(start)} again, in full." if start else ""
        note(f"The last line of {notebook.path} was cut short, so it is passed over.{again}")
        self._unwritten.append(CUT_SHORT)

    def _only_seems_whole(self, line: str) -> bool:
        """Half of a name would pass for a label, and half of 0.5 for an immunity."""
        word, _, typed = line.strip().lower().partition(" ")
        if word == "party" and not typed:
            return True
        if word != "foe" or typed.isdigit():
            return word == "hit" and bool(_TORN_NUMBER.search(typed))
        is_known = self._world.find_row(typed) or self._history.state.find_species(typed)
        return not is_known and self._is_unfinished(line)

    def _is_unfinished(self, line: str) -> bool:
        """Tell the start of a line from a whole one, which may only be wrong for these options."""
        word, _, typed = line.strip().lower().partition(" ")
        if DAMAGE in line or (word == "party" and "=" not in typed):
            return True
        if not typed:
            return any(known.startswith(word) for known in WORDS)
        last = re.split("/" if word == "type" else "[,|;]", typed)[-1]
        start, lacks_result = key(last.rpartition("=")[2]), word == "hit" and "=" not in last
        is_result = word == "hit" and not lacks_result
        # A hit may have a space in place of its =, as in "rock su" for "rock super".
        endings = (key(last[gap.end() :]) for gap in re.finditer(" ", last) if lacks_result)
        if any(w.startswith(end) and w != end for end in endings for w in RESULT_WORDS):
            return True
        if is_result and start in RESULT_WORDS:
            return False
        names = map(key, RESULT_WORDS if is_result else self.completions(word, typed))
        return any(name.startswith(start) and (name != start or lacks_result) for name in names)


def _fix(world: World, has_options: bool) -> str:
    options = f", or give the {option('game')} and {option('random_types', True)} of its run"
    is_changeable = not (world.game.is_shipped and world.source.is_bundled)
    changed = " The game's files may have changed since it was said." if is_changeable else ""
    return f"{changed} Correct or remove that line{'' if has_options else options}."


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
    keywords = keywords | {"columns": keywords.get("columns") or None}
    return {name: v for name, v in keywords.items() if v is not None and v is not False}


def _world(keywords: dict[str, Any]) -> World:
    # With no table to read, an encoding is that of the notes or of the piped lines.
    keywords = _given(with_open_game(keywords))
    unused = {"encoding": None} if "data" not in keywords else {}
    return World(make_source(keywords | unused, DexSource("national")), Randomizer.of(keywords))


def _resumed(notebook: Notebook, given: dict[str, Any]) -> Battle:
    """Replay the notes under the options that they hold, or else take up the given ones."""
    lines = notebook.read(given.get("encoding"))
    places, held = find_options(lines), dict[str, Any]()
    for place in places:
        with _blaming(where := f"{notebook.path}, line {place + 1}"):
            held |= read_options(lines[place], notebook.path)
    if places:
        has_lines = any(line.strip()[:1] not in ("", "#") for line in lines)
        keywords, is_new = _stored(held, where, given, has_lines)
    else:
        keywords, is_new = _given(with_open_game(given)), True
    lines = notebook.read(keywords.get("encoding"))
    if "encoding" not in keywords:
        notebook.note_doubts(lines)
    fight = Battle(world := _world(keywords))
    fight._replay(notebook, lines)
    for name in ("game", "data"):
        if is_gone(held.get(name)):
            _check_successor(world, fight._history.state, where, held[name])
            is_new = True
    if is_new:
        fight._unwritten.append(options_line(keywords, world.game, notebook.path))
    # A player who only forgot the options can still give them, until a line is added without.
    if is_new and given.keys() - {"encoding"}:
        notebook.add(*fight._unwritten)
        fight._unwritten = []
    else:
        notebook.add()
        if fight.has_begun and not places:
            note(
                f"{notebook.path} holds no options, so it is read as {world.game.name} with no "
                "randomizer, and the next line stores that. If the run had options, give them "
                "first, or edit the stored line."
            )
    fight._notebook = notebook
    return fight


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except PokeclassError as error:
        raise PokeclassError(f"{place}: {error}") from error


def _stored(
    held: dict[str, Any], place: str, given: dict[str, Any], has_lines: bool
) -> tuple[dict[str, Any], bool]:
    """Return the run's keywords, and whether the given ones changed a run that had no lines."""
    stored = held | {name: given[name] for name in ("encoding", "columns") if name in given}
    given = _given(with_open_game({"encoding": stored.get("encoding")} | given))
    stored |= {name: given[name] for name in given if stands_for(given[name], stored.get(name))}
    with _blaming(place):
        for name in ("game", "data"):
            if is_gone(stored.get(name)):
                raise PokeclassError(
                    f"{stored[name]} has moved or is gone. Give its new place as {option(name)}."
                )
        stored = _given(with_open_game({"game": "gen9"} | stored))
    if not has_lines and differences(given, stored):
        return stored | given, True
    check_agreement(given, stored, place)
    return given | stored, False


def _check_successor(world: World, state: State, place: str, gone: str) -> None:
    """A game changes while it is made, so only the run's species can tell it from another."""
    said = [s.name for s in state.all_species().values()] + [m.name for m in state.party.values()]
    names = [name for name in dict.fromkeys(said) if name]
    if names and not any(map(world.find_row, names)):
        raise PokeclassError(
            f"{place}, holds a run in {gone}, and what you gave in its place has none of the "
            f"run's species: {some(names)}. If it is the right one, edit that line."
        )
    note(f"{gone} is gone, so the run goes on with what you gave, and its notes now hold that.")
