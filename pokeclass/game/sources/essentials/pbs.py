"""The text of Pokémon Essentials' PBS files: sections of Key = value, and older lines of CSV."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pokeclass.messages import PokeclassError, quote
from pokeclass.names import key
from pokeclass.reporting import note
from pokeclass.table.reading.text import Text

START = re.compile(r"(\[[^\]\n]*\].*\n)+\w+\s*=|\[\w+\]\s*\Z")
_HEADER = re.compile(r"\[\s*([^\]]+?)\s*\]")
# VULPIX-1, VULPIX,1 or VULPIX 1
FORM = re.compile(r"(.+?)\s*[-,\s]\s*(\d+)")
# Speed is fourth.
_STATS = ("hp", "attack", "defense", "speed", "sp_atk", "sp_def")


@dataclass
class Section:
    title: str
    path: str
    line: int
    # Both by the key in lower case.
    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.fields.get("internalname") or self.title

    def items(self, *keys: str) -> list[str]:
        parts = (part for name in keys for part in self.fields.get(name, "").split(","))
        return list(filter(None, map(str.strip, parts)))

    def error(self, name: str, fault: str) -> PokeclassError:
        return PokeclassError(f"{self.path}, line {self.lines.get(name, self.line)}: {fault}")


def lines_of(text: Text) -> Iterator[tuple[int, str]]:
    """Without comments and empty lines."""
    for number, line in enumerate(text.open(), 1):
        if (line := line.partition("#")[0].strip()) and line[0] != ";":
            yield number, line


def sections(text: Text, path: str, bare_key: str = "") -> list[Section]:
    """Lines with no key are broken, unless they go under `bare_key`."""
    found: list[Section] = []
    repeated: list[tuple[Section, int]] = []
    for number, line in lines_of(text):
        if line[0] == "[" and (header := _HEADER.fullmatch(line)):
            found.append(Section(header[1], path, number))
            continue
        name, equals, value = (bare_key, "=", line) if bare_key else line.partition("=")
        if not (found and equals and (name := name.strip().lower())) or line[0] == "[":
            raise PokeclassError(
                f"{path}, line {number}: this is neither [ID] nor Key = value. Correct the line."
            )
        section, value = found[-1], value.strip()
        if name == "evolution":
            # One line to each, and the method's parameter may be left out.
            name, value = "evolutions", ",".join([*value.split(","), "", ""][:3])
            value = ",".join(filter(None, (value, section.fields.get(name))))
        elif name == bare_key:
            value = f"{section.fields.get(name, '')},{value}"
        elif name in section.fields and section.fields[name] != value:
            if name in ("name", "internalname") or (repeated and repeated[-1][0] is section):
                raise PokeclassError(
                    f"{path}, line {number}: [{section.title}] has {quote(line)} beside an earlier "
                    "value. Add the [ID] line that is lost above it, or remove the line."
                )
            repeated.append((section, number))
        section.fields[name], section.lines[name] = value, number
    if repeated:
        note(f"{path} repeats a key, first on line {repeated[0][1]}. The later value counts.")
    return found


def records(text: Text, path: str, keys: Sequence[str], needed: int) -> list[Section]:
    """In either layout. `keys` name the cells of a line of CSV, after its number and its ID."""
    if next(lines_of(text), (0, "["))[1].startswith("["):
        return sections(text, path)
    found = []
    for number, line in lines_of(text):
        cells = next(csv.reader([line], skipinitialspace=True, escapechar="\\"))
        if len(cells) < 2 + needed or not cells[0].strip().isdigit():
            raise PokeclassError(
                f"{path}, line {number}: this is not number,ID,{','.join(keys[:needed])}. "
                "Correct the line."
            )
        fields = dict(zip(keys, map(str.strip, cells[2:]), strict=False))
        found.append(Section(cells[1].strip(), path, number, fields))
    return found


def types_of(species: Section) -> list[str]:
    return list(dict.fromkeys(species.items("types") or species.items("type1", "type2", "type3")))


def stats_of(species: Section) -> dict[str, str]:
    if (stats := species.items("basestats")) and len(stats) != len(_STATS):
        raise species.error("basestats", f"BaseStats has {len(stats)} values. Give six.")
    return dict(zip(_STATS, stats, strict=False))


def level_up_moves(species: Section) -> list[str]:
    return [item for item in species.items("moves") if not item.strip("-").isdigit()]


def evolutions(species: Section) -> list[str]:
    """Each next species comes with a method and its parameter."""
    return list(filter(None, map(str.strip, species.fields.get("evolutions", "").split(",")[::3])))


def families(links: Sequence[tuple[str, list[str]]]) -> list[str]:
    """From each ID and what it evolves into, the key of the first of its line."""
    earlier: dict[str, str] = {}

    def first(name: str) -> str:
        while name in earlier:
            name = earlier[name]
        return name

    for name, later in links:
        for other in map(key, later):
            if first(other) != first(key(name)):
                earlier[first(other)] = first(key(name))
    return [first(key(name)) for name, _ in links]
