"""A folder gathers the PBS files, the names that they define, and the problems met in them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pokeclass.game.sources.essentials import pbs
from pokeclass.game.sources.essentials.keys import REAL_KEYS, key_meant
from pokeclass.game.sources.essentials.pbs import Section
from pokeclass.game.sources.essentials.text import read_pbs
from pokeclass.messages import PokeclassError, option
from pokeclass.names import label_key
from pokeclass.problems import Problem
from pokeclass.table.reading.text import Text

# A file adds to the longest base that its name starts with.
_BASES = ("pokemon_metrics", "pokemon_forms", "pokemon", "abilities", "moves", "types")
# Every answer depends on these files, so they must be text.
_ESSENTIAL = ("pokemon", "types")
# A file that repeats more IDs is a stale copy, and one problem.
_FEW_REPEATS = 5
_FILE_OF_KIND = {"type": "types", "move": "moves", "ability": "abilities", "pokemon": "pokemon"}

Parser = Callable[[Text, str], list[Section]]


@dataclass
class Folder:
    files: dict[str, Path]  # by name in lower case, without .txt
    encoding: str | None = None
    # The remaining fields hold what reading the files has turned up so far.
    names: dict[str, dict[str, str]] = field(default_factory=dict)  # by kind and ID
    problems: list[Problem] = field(default_factory=list)
    faults: dict[str, dict[str, str]] = field(default_factory=dict)  # as `Game.faults`
    missing: list[str] = field(default_factory=list)  # the bases whose own file defines nothing
    undefined: dict[str, None] = field(default_factory=dict)
    repeats: int = 0
    wrong_lines: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # for the note
    # For each encoding that was guessed: its files, each with a word as it was read.
    guessed: dict[str, dict[str, str]] = field(default_factory=dict)
    # Species and forms have the same real keys, so the species show the forms' layout too.
    _key_uses: dict[tuple[str, ...], Counter[str]] = field(default_factory=dict)

    @classmethod
    def find(cls, path: Path, encoding: str | None) -> "Folder | None":
        """Return the folder, or the PBS folder in it, whichever has a file of species."""
        try:
            places = [path, *(each for each in path.iterdir() if each.name.lower() == "pbs")]
            found = [_text_files(place) for place in places if place.is_dir()]
        except OSError as error:
            raise PokeclassError(f"Cannot read the folder {path}: {error.strerror}.") from error
        games = [files for files in found if "pokemon" in map(_base_of, files)]
        return cls(max(games, key=lambda files: "pokemon" in files), encoding) if games else None

    @property
    def game_name(self) -> str:
        home = next(iter(self.files.values())).parent.resolve()
        return (home.parent if home.name.lower() == "pbs" else home).name

    def read_species(self) -> list[Section]:
        """This comes first, since beside numbered species a file of another name is a backup."""
        own = self._parse("pokemon", pbs.sections)
        if next((section.title.isdigit() for section in own if section.title), False):
            self.files = {n: path for n, path in self.files.items() if _base_of(n) == n}
        return self._read("pokemon", own, pbs.sections)

    def read(self, base: str, parse: Parser = pbs.sections) -> list[Section]:
        """Return the sections of a file and of those that add to it."""
        return self._read(base, self._parse(base, parse), parse)

    def _read(self, base: str, own: list[Section], parse: Parser) -> list[Section]:
        if not any(section.title for section in own):
            self.missing.append(base)
        kept: dict[str, Section] = {}
        self._keep_new(base, own, kept)
        for name in sorted(self.files):
            if name != base and _base_of(name) == base:
                added = self._parse(name, parse)
                # A plugin's file or a page of notes may have such a name too.
                if any(_is_of(base, section) for section in added):
                    self._keep_new(base, added, kept)
        return list(kept.values())

    def read_machines(self) -> list[Section]:
        """Return the sections of the older tm.txt, where a move may be both a TM and a tutor's."""
        found = self._parse("tm", lambda text, path: pbs.sections(text, path, bare_key="species"))
        self._report_slips("tm", found)
        return [section for section in found if section.title]

    def _parse(self, name: str, parse: Parser) -> list[Section]:
        if (path := self.files.get(name)) is None:
            return []
        try:
            text = read_pbs(path, self.encoding)
        except PokeclassError as error:
            if name in _ESSENTIAL:
                raise
            self.problems.append(Problem(path.name, str(error), None, path.name))
            self.remarks.append(f"{path.name} cannot be read, and is left out")
            return []
        if text.is_guess:
            self.guessed.setdefault(text.encoding, {})[path.name] = text.foreign_word
        for line in text.bad_lines:
            wrong = f"It is not {text.encoding} text. Retype it, or give {option('encoding')}."
            self.add_wrong_line(Section("", str(path), line), line, wrong)
        return parse(text, str(path))

    def _keep_new(self, base: str, found: list[Section], kept: dict[str, Section]) -> None:
        """The first of two sections with equal IDs is kept."""
        new, again = list[Section](), list[Section]()
        for section in found:
            is_new = not section.title or kept.setdefault(_identity(section), section) is section
            (new if is_new else again).append(section)
        self._report_slips(base, new)
        self.repeats += len(again)
        if len(again) > _FEW_REPEATS:
            self.add_problem(again[0], "", f"This file repeats {len(again):,} IDs. Is it stale?")
            return
        for section in again:
            first = kept[_identity(section)]
            earlier = f"{Path(first.path).name}, line {first.line}"
            self.add_problem(section, "", f"Its ID {section.id} is already used in {earlier}.")

    def _report_slips(self, base: str, found: list[Section]) -> None:
        uses = self._key_uses.setdefault(REAL_KEYS.get(base, ()), Counter())
        uses.update(name for section in found for name in section.fields)
        reals = set(REAL_KEYS.get(base, ()))
        for section in found:
            for slip in section.slips:
                self.add_wrong_line(section, slip.line, slip.text)
            for line, written, _ in section.entries:
                if written not in reals and (
                    real := key_meant(written, base, section.fields, uses)
                ):
                    text = f"The game passes over its key {written}. Write {real}."
                    self.add_wrong_line(section, line, text)
                    if written.lower() != real.lower():
                        section.fields.pop(written.lower(), None)
                        section.misspelt[real.lower()] = pbs.Slip(line, text)

    def name_all(self, kind: str, found: list[Section]) -> list[str]:
        """Return each section's Name, with its ID if an earlier one has that name too."""
        names, taken = self.names.setdefault(kind, {}), set()
        for section in found:
            name = shown_name(section.fields.get("name", "") or section.id)
            names[section.id.upper()] = (
                f"{name} ({section.id})" if label_key(name) in taken else name
            )
            taken.add(label_key(name))
        return [names[section.id.upper()] for section in found]

    def resolve(self, kind: str, section: Section, field_key: str, its_id: str) -> str | None:
        """Return the name behind an ID. An ID that is not defined is a problem."""
        if (name := self.names[kind].get(its_id.upper())) is None:
            self.add_problem(section, field_key, undefined_text(kind, its_id))
            self.undefined[its_id] = None
        return name

    def add_problem(self, section: Section, field_key: str, text: str) -> None:
        self.problems.append(_problem(section, section.line_of(field_key), text))

    def add_wrong_line(self, section: Section, line: int, text: str) -> None:
        """Record a problem that the note counts."""
        self.problems.append(_problem(section, line, text))
        self.wrong_lines.append(self.problems[-1])

    def add_fault(self, kind: str, name: str, section: Section, line: int, text: str) -> None:
        """Record the error for any answer that depends on the thing of this name."""
        error = f"{section.path}, line {line}: {name}: {text} Correct the line."
        self.faults.setdefault(kind, {}).setdefault(name, error)


def shown_name(text: str) -> str:
    # A plain bar would part the name where lists are written as text.
    return text.replace("|", "\uff5c")


def undefined_text(kind: str, its_id: str) -> str:
    noun = "evolution" if kind == "pokemon" else kind
    return f"Its {noun} {its_id} is not in {_FILE_OF_KIND[kind]}.txt."


def _problem(section: Section, line: int, text: str) -> Problem:
    file = Path(section.path).name
    return Problem(section.fields.get("name") or section.id or file, text, line, file)


def _text_files(place: Path) -> dict[str, Path]:
    paths = sorted(place.iterdir())
    return {p.stem.lower(): p for p in paths if p.suffix.lower() == ".txt" and p.is_file()}


def _base_of(name: str) -> str:
    return next((base for base in _BASES if f"{name}_".startswith(f"{base}_")), name)


def _is_of(base: str, section: Section) -> bool:
    return any(real.lower() in section.fields for real in REAL_KEYS[base])


def _identity(section: Section) -> str:
    form = pbs.FORM.fullmatch(section.id)
    return (f"{form[1]}_{int(form[2])}" if form else section.id).upper()
