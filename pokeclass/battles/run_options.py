"""One line of the notes holds the options of a run."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from pokeclass.defaults import BUNDLED
from pokeclass.game.rules import Game
from pokeclass.messages import PokeclassError, option, quote

# It is a comment, so that every release can read the file.
_START = "# pokeclass options:"
_ANY_START = re.compile(r"\s*#\s*pokeclass\s+options\s*:", re.IGNORECASE)


class Randomizer(NamedTuple):
    """These settings of the randomizer made the game. An unchanged game has none."""

    random_types: bool = False
    themed_moves: bool = False
    follow_evolutions: bool = False
    random_abilities: bool = False

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Randomizer":
        given = cls(*(bool(keywords.get(name)) for name in cls._fields))
        return given._replace(random_types=any(given[:3]))


def options_line(keywords: Mapping[str, Any], game: Game, notes: str) -> str:
    """Write the keywords of `battle` as options. Paths start from the folder of the notes."""
    words = ["--game", game.name if game.is_shipped else _relative(game.dex, notes)]
    if isinstance(data := keywords.get("data"), str) and data != game.dex:
        words += ["--data", data.lower() if data.lower() in BUNDLED else _relative(data, notes)]
    for column, headers in (keywords.get("columns") or {}).items():
        for header in [headers] if isinstance(headers, str) else headers:
            words += ["--column", f"{column}={header}"]
    if encoding := keywords.get("encoding"):
        words += ["--encoding", encoding]
    words += [_flag(name) for name, is_on in Randomizer.of(keywords)._asdict().items() if is_on]
    return f"{_START} {shlex.join(words)}"


def is_options(line: str) -> bool:
    return bool(_ANY_START.match(line))


def find_options(lines: Sequence[str]) -> list[int]:
    """Return the places of the lines that hold options. Each adds to the earlier ones."""
    return [place for place, line in enumerate(lines) if is_options(line)]


def read_options(line: str, notes: str) -> dict[str, Any]:
    """Return the keywords of `battle` that a line of options stands for."""
    switches = {_flag(name): name for name in Randomizer._fields}
    keywords: dict[str, Any] = {}
    try:
        given = shlex.split(_ANY_START.sub("", line, count=1))
        words = (part for w in given for part in (w.split("=", 1) if w[:2] == "--" else [w]))
        for word in words:
            if word in switches:
                keywords[switches[word]] = True
            elif word == "--column":
                column, _, header = next(words).partition("=")
                keywords.setdefault("columns", {}).setdefault(column, []).append(header)
            elif word in ("--game", "--data", "--encoding"):
                keywords[word.removeprefix("--")] = _absolute(next(words), notes)
            else:
                raise PokeclassError(f"{quote(word)} is not an option of battle. Correct it.")
    except (ValueError, StopIteration) as error:
        raise PokeclassError("The last option is incomplete. Correct it.") from error
    return keywords


def is_gone(stored: object) -> bool:
    """Tell whether a stored option names a folder or a file that is no longer there."""
    return _is_path(stored) and not Path(str(stored)).exists()


def _is_path(stored: object) -> bool:
    return isinstance(stored, str) and Path(stored).is_absolute()


def stands_for(given: object, stored: object) -> bool:
    """Tell whether a given folder or file is the stored one, or replaces one that has moved."""
    is_path = isinstance(given, str) or (isinstance(given, Game) and not given.is_shipped)
    if not (is_path and _is_path(stored)):
        return False
    return is_gone(stored) or _identity(cast(Game | str, given)) == _identity(str(stored))


def differences(given: Mapping[str, Any], stored: Mapping[str, Any]) -> list[str]:
    """Return the given options that the stored ones contradict. Each game is a `Game`."""
    held = Randomizer.of(stored)._asdict()
    differing = [option(name, True) for name in held if given.get(name) and not held[name]]
    differing += [
        option(name, _identity(given[name]))
        for name in ("game", "data")
        if isinstance(given.get(name), str | Game)
        and _identity(given[name]) != _identity(stored.get(name) or stored["game"])
        and _identity(given[name]) != stored["game"].dex
    ]
    return differing


def check_agreement(given: Mapping[str, Any], stored: Mapping[str, Any], place: str) -> None:
    if differing := differences(given, stored):
        held = Randomizer.of(stored)._asdict()
        run = [option(name, _identity(stored[name])) for name in ("game", "data") if name in stored]
        run += [option(name, True) for name in held if held[name]]
        raise PokeclassError(
            f"{place}, holds a run with {' '.join(run)}, but you gave {' '.join(differing)}. "
            "Leave that out or, to change the run, edit that line."
        )


def _identity(place: Game | str) -> str:
    """Return what is the same however a game or a table is named."""
    if isinstance(place, Game):
        if place.is_shipped:
            return place.name
        place = place.dex
    if place.lower() in BUNDLED:
        return place.lower()
    path = Path(place).resolve()
    return str(path.parent if path.name.lower() == "pbs" else path)


def _flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def _relative(path: str, notes: str) -> str:
    """A run that is moved together with its game still finds it. The slash marks a path."""
    try:
        relative = os.path.relpath(Path(path).resolve(), Path(notes).resolve().parent)
    except ValueError:  # Windows has no way from one drive to another.
        return Path(path).resolve().as_posix()
    return ("" if relative.startswith(f"..{os.sep}") else "./") + Path(relative).as_posix()


def _absolute(value: str, notes: str) -> str:
    if "/" not in value:
        return value
    return os.path.normpath(Path(notes).resolve().parent / value)
