"""The files of a PBS folder, the names that they define, and the problems met in them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pokeclass.game.rules import Move, Problem
from pokeclass.game.sources.essentials import pbs
from pokeclass.game.sources.essentials.pbs import Section
from pokeclass.game.sources.official import official
from pokeclass.messages import PokeclassError
from pokeclass.names import key
from pokeclass.table.reading.text import Text, read_text

# The longest base that a file's name starts with is the one that it adds to.
_BASES = ("pokemon_metrics", "pokemon_forms", "pokemon", "abilities", "moves", "types")
# A file that repeats more IDs is a stale copy, and one problem.
_FEW_REPEATS = 5


@dataclass
class Folder:
    """The files, and what reading them has turned up so far."""

    files: dict[str, Path]  # by name in lower case, without .txt
    names: dict[str, dict[str, str]] = field(default_factory=dict)  # by kind and ID
    problems: list[Problem] = field(default_factory=list)
    undefined: dict[str, None] = field(default_factory=dict)
    repeats: int = 0

    def read(self, base: str, parse: Callable[[Text, str], list[Section]]) -> list[Section]:
        """Of a file and those that add to it. The first of two equal IDs is kept."""
        kept: dict[str, Section] = {}
        for name, path in sorted(self.files.items()):
            if (
                name != base
                and next((b for b in _BASES if f"{name}_".startswith(f"{b}_")), "") != base
            ):
                continue
            found = parse(read_text(path), str(path))
            again = [s for s in found if kept.setdefault(_identity(s), s) is not s]
            self.repeats += len(again)
            for section in again if len(again) <= _FEW_REPEATS else ():
                first = kept[_identity(section)]
                earlier = f"{Path(first.path).name}, line {first.line}"
                self.add_problem(section, "", f"Its ID {section.id} is already used in {earlier}.")
            if len(again) > _FEW_REPEATS:
                self.add_problem(
                    again[0], "", f"This file repeats {len(again):,} IDs. Is it stale?"
                )
        return list(kept.values())

    def name_all(self, kind: str, found: list[Section]) -> list[str]:
        """Each one's Name, with its ID if an earlier one has that name too."""
        names, taken = self.names.setdefault(kind, {}), set()
        for section in found:
            # A bar would part the name in a list.
            name = section.fields.get("name", "").replace("|", "\uff5c") or section.id
            names[section.id.upper()] = f"{name} ({section.id})" if key(name) in taken else name
            taken.add(key(name))
        return [names[section.id.upper()] for section in found]

    def resolve(self, kind: str, section: Section, field_key: str, its_id: str) -> str | None:
        """The name behind an ID. One that is not defined is a problem."""
        if (name := self.names[kind].get(its_id.upper())) is None:
            noun, file = {"pokemon": ("evolution", kind), "ability": (kind, "abilities")}.get(
                kind, (kind, f"{kind}s")
            )
            self.add_problem(section, field_key, f"Its {noun} {its_id} is not in {file}.txt.")
            self.undefined[its_id] = None
        return name

    def type_named(self, section: Section, field_key: str, its_id: str) -> str | None:
        """With no types.txt to say otherwise, a new ID is a type that does normal damage."""
        if "types" not in self.files and its_id.upper() not in self.names["type"]:
            self.resolve("type", section, field_key, its_id)
            self.names["type"][its_id.upper()] = its_id.title()
        return self.resolve("type", section, field_key, its_id)

    def add_problem(self, section: Section, field_key: str, text: str) -> None:
        name, line = section.fields.get("name") or section.id, section.lines.get(field_key)
        self.problems.append(Problem(name, text, line or section.line, Path(section.path).name))


def _identity(section: Section) -> str:
    form = pbs.FORM.fullmatch(section.id)
    return (f"{form[1]}_{int(form[2])}" if form else section.id).upper()


def pbs_files(folder: Path) -> dict[str, Path]:
    """Of the folder or of the PBS folder in it, whichever has a pokemon.txt."""
    try:
        for place in (folder, *(path for path in folder.iterdir() if path.name.lower() == "pbs")):
            texts = (path for path in place.iterdir() if path.suffix.lower() == ".txt")
            if "pokemon" in (files := {p.stem.lower(): p for p in texts if p.is_file()}):
                return _without_backups(files)
    except OSError as error:
        raise PokeclassError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    raise PokeclassError(f"{folder} has no pokemon.txt or PBS/pokemon.txt. Give a game's folder.")


def _without_backups(files: dict[str, Path]) -> dict[str, Path]:
    """Only the newest layout has added files. Beside numbered sections they are backups."""
    _, start = next(pbs.lines_of(read_text(files["pokemon"])), (0, ""))
    is_older = start.strip("[] ").isdigit()
    return {n: path for n, path in files.items() if not is_older or "_" not in n or n in _BASES}


def official_move(folder: Folder, its_id: str) -> Move | None:
    """If the game has its type."""
    move = official().find_move(its_id)
    its_type = move and folder.names["type"].get(move.type.upper())
    return move._replace(type=its_type) if move and its_type else None
