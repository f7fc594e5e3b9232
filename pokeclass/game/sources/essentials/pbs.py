"""A PBS file holds sections of Key = value or, in the older layout, lines of CSV.

Nothing here refuses a file. A line that is wrong is read as it was meant if that is plain, is
passed over if not, and is recorded as a slip either way.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pokeclass.game.sources.essentials.keys import EVERY_KEY, PICTURE_KEYS, TYPE_KEYS
from pokeclass.messages import quote
from pokeclass.names import key
from pokeclass.table.reading.text import Text

START = re.compile(r"(\[[^\]\n]*\].*\n)+\w+\s*=|\[\w+\]\s*\Z")
# A form is written VULPIX-1, VULPIX,1 or VULPIX 1.
FORM = re.compile(r"(.*[^-,\s])[-,\s]+(\d{1,9})")
# Speed is the fourth of BaseStats.
STAT_ORDER = ("hp", "attack", "defense", "speed", "sp_atk", "sp_def")
_HEADER = re.compile(r"\[([^\]]*)\]")
_BROKEN_HEADER = re.compile(r"\[+([\w, -]+)(?:\]\s*[^\w\s].*|[)}\[])?|(\w+(?:[,-]\d+)?)\]")
_WITHOUT_EQUALS = re.compile(r"(\w+)[\s:-]+(.*)")
_LIST_OF_IDS = re.compile(r"[A-Z\d_,\s-]+")
# Pasting files together, or adding 8-bit text to one, leaves a byte-order mark in these forms.
_MARKS = "\ufeffï»¿"
_NAME_KEYS = ("name", "internalname", "formname")

Line = tuple[int, str]


class Slip(NamedTuple):
    line: int
    text: str
    is_legal: bool = False  # to the game's compiler


class Entry(NamedTuple):
    line: int
    key: str  # as it is written
    value: str


@dataclass
class Section:
    """A section with no title holds only slips, such as the lines above the first [ID]."""

    title: str
    path: str
    line: int
    entries: list[Entry] = field(default_factory=list)
    # Both of these go by the key in lower case.
    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    slips: list[Slip] = field(default_factory=list)
    # This slip leaves it open which values are the section's own.
    doubt: Slip | None = None
    # These slips are misspelt keys, by the real key in lower case.
    misspelt: dict[str, Slip] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.fields.get("internalname") or self.title

    def items(self, *keys: str) -> list[str]:
        text = ",".join([self.fields.get(name, "") for name in keys])
        return list(filter(None, map(str.strip, text.split(","))))

    def line_of(self, field_key: str) -> int:
        return self.lines.get(field_key, self.line)


class Evolution(NamedTuple):
    species: str
    method: str

    @property
    def happens(self) -> bool:
        """The method None only ties a species to its family."""
        return self.method.lower() != "none"


def lines_of(text: Text) -> Iterator[Line]:
    """Yield the numbered lines, without comments and empty lines."""
    for number, line in enumerate(text.open(), 1):
        if (line := line.partition("#")[0].lstrip(_MARKS).strip()) and line[0] != ";":
            yield number, line


def sections(text: Text, path: str, bare_key: str = "") -> list[Section]:
    """With a `bare_key`, as tm.txt needs, every line of a section adds to that key's list."""
    found = [Section("", path, 1)]
    for number, line in lines_of(text):
        if opened := _opened_by(line, path, number):
            found.append(opened)
        elif not found[-1].title:
            found[-1].slips.append(Slip(number, f"{quote(line)} is under no [ID] line."))
        elif bare_key:
            found[-1].entries.append(Entry(number, bare_key, line))
        else:
            _add_line(found[-1], number, line)
    return [_with_fields(part, bare_key) for whole in found for part in _split_at_lost_ids(whole)]


def _opened_by(line: str, path: str, number: int) -> Section | None:
    if line[0] != "[" and line[-1] != "]":
        return None
    if header := _HEADER.fullmatch(line):
        return Section(header[1].strip(), path, number)
    if header := _BROKEN_HEADER.fullmatch(line):
        title = (header[1] or header[2]).strip()
        slip = Slip(number, f"{quote(line)} should be [{title}].")
        return Section(title, path, number, slips=[slip])
    return None


def _add_line(section: Section, number: int, line: str) -> None:
    name, equals, value = map(str.strip, line.partition("="))
    if equals and name:
        section.entries.append(Entry(number, name, value))
        return
    section.slips.append(Slip(number, f"This is neither [ID] nor Key = value: {quote(line)}."))
    last = section.entries[-1] if section.entries else Entry(0, "", "")
    if last.key and "," in (last.value[-1:], line[0]) and _LIST_OF_IDS.fullmatch(line):
        section.entries[-1] = last._replace(value=last.value + line)
    elif (meant := _WITHOUT_EQUALS.fullmatch(line)) and meant[1].lower() in EVERY_KEY:
        # The second line of a Pokédex entry may also start with a word such as "Moves".
        is_new = all(entry.key.lower() != meant[1].lower() for entry in section.entries)
        section.entries += [Entry(number, meant[1], meant[2])] * is_new


def _split_at_lost_ids(section: Section) -> Iterator[Section]:
    """A second name, among other keys that repeat, starts a section whose [ID] line is lost."""
    while (start := _second_name(section.entries)) is not None:
        first, rest = section.entries[start], section.entries[start:]
        slip = Slip(first.line, f"The [ID] line above {first.key} = {first.value} is lost.")
        section.entries, section.doubt = section.entries[:start], section.doubt or slip
        yield section
        title = key(first.value).upper()
        section = Section(title, section.path, first.line, rest, slips=[slip], doubt=slip)
    yield section


def _second_name(entries: Sequence[Entry]) -> int | None:
    if len({entry.key for entry in entries}) == len(entries):
        return None
    seen: dict[str, str] = {}
    for place, (_, name, value) in enumerate(entries):
        if seen.setdefault(name.lower(), value) != value and name.lower() in _NAME_KEYS:
            later = (entries[n].key.lower() for n in range(place + 1, len(entries)))
            if any(each in seen and each != "evolution" for each in later):
                return place
    return None


def _with_fields(section: Section, bare_key: str) -> Section:
    fields = section.fields
    for number, written, value in section.entries:
        if (name := written.lower()) == "evolution":
            # Each evolution has a line, and the method's parameter may be left out.
            name, value = "evolutions", ",".join([*value.split(","), "", ""][:3])
            value = ",".join(filter(None, (value, fields.get(name))))
        elif name == bare_key:
            value = f"{fields.get(name, '')},{value}"
        # A game's own key may be meant to repeat.
        elif name not in EVERY_KEY and name in fields:
            value = f"{fields[name]},{value}"
        elif fields.get(name, value) != value and name not in PICTURE_KEYS:
            _add_repeat(section, number, written)
        fields[name], section.lines[name] = value, number
    return section


def _add_repeat(section: Section, number: int, written: str) -> None:
    """A form needs no name, so a repeated key may be the only sign that its [ID] line is lost."""
    earlier = section.lines[written.lower()]
    later_keys = (entry.key.lower() for entry in section.entries if entry.line > earlier)
    if FORM.fullmatch(section.title) and any(name in TYPE_KEYS for name in later_keys):
        text = f"Its {written} is also on line {earlier}, so an [ID] line may be lost between them."
        section.doubt = section.doubt or Slip(number, text)
    else:
        text = f"Its {written} replaces the one on line {earlier}."
    section.slips.append(Slip(number, text, is_legal=True))


def records(text: Text, path: str, keys: Sequence[str]) -> list[Section]:
    """Read either layout. `keys` name the cells of a line of CSV, after its number and its ID."""
    lines = list(lines_of(text))
    if sum(line[0] == "[" for _, line in lines) >= sum(line[0].isdigit() for _, line in lines):
        return sections(text, path)
    # Only a description can be so long, and the csv module would refuse it.
    shortened = (line[: csv.field_size_limit() - 1] for _, line in lines)
    rows = [next(csv.reader([line], skipinitialspace=True, escapechar="\\")) for line in shortened]
    usual = Counter(min(len(row), 2 + len(keys)) for row in rows).most_common()
    width = max(usual, key=lambda pair: pair[::-1])[0]
    return [_record(line, row, path, keys, width) for line, row in zip(lines, rows, strict=True)]


def _record(line: Line, cells: list[str], path: str, keys: Sequence[str], width: int) -> Section:
    (number, text), cells = line, list(map(str.strip, cells))
    if len(cells) < 3 or not (cells[0].isdigit() and cells[1]):
        slip = Slip(number, f"{quote(text)} does not start with a number, an ID and a name.")
        return Section("", path, number, slips=[slip])
    record = Section(cells[1], path, number, fields=dict(zip(keys, cells[2:], strict=False)))
    if len(cells) < width:
        record.slips.append(Slip(number, f"Its line has {len(cells)} fields, and needs {width}."))
    return record


def type_ids(species: Section) -> list[str]:
    return list(dict.fromkeys(species.items("types") or species.items(*TYPE_KEYS[1:])))


def is_level(item: str) -> bool:
    return item.strip("-").isdigit()


def are_levels_and_moves(items: Sequence[str]) -> bool:
    return not len(items) % 2 and all(map(is_level, set(items[::2])))


def without_levels(items: Sequence[str]) -> list[str]:
    return [item for item in items if not is_level(item)]


def evolutions(species: Section) -> list[Evolution]:
    """Each next species comes with a method and its parameter."""
    parts = [*map(str.strip, species.fields.get("evolutions", "").split(",")), ""]
    return [Evolution(*pair) for pair in zip(parts[::3], parts[1::3], strict=False) if pair[0]]
