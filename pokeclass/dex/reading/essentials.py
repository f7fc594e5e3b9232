"""Pokémon Essentials' pokemon.txt, with numbered sections or with named ones."""

import configparser
import re
from collections.abc import Iterator, Mapping

from pokeclass.dex.reading.sheet import Sheet, from_entries
from pokeclass.dex.reading.text import Text
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import key

_SECTION = r"\[([^\]\n]*)\]\s*(?:#.*)?"
START = re.compile(rf"{_SECTION}\n\w+\s*=")

_STATS = ("HP", "Attack", "Defense", "Speed", "Sp. Atk", "Sp. Def")


def read_essentials(text: Text, path: str) -> Sheet:
    parser = configparser.RawConfigParser(
        delimiters="=", inline_comment_prefixes="#", strict=False, allow_no_value=False
    )
    try:
        parser.read_file(_with_line_numbers(text), path)
    except configparser.Error as error:
        line = error.errors[0][0] if isinstance(error, configparser.ParsingError) else 1
        raise PokeclassError(
            f"{path}, line {line}: this is neither [SPECIES] nor Key = value. Correct the line."
        ) from error
    entries, lines = [], []
    for order, section in enumerate(parser.sections(), 1):
        line_text, _, name = section.partition(" ")
        fields = dict(parser.items(section))
        entries.append(_entry(name, order, fields, f"{path}, line {line_text}"))
        lines.append(int(line_text))
    _add_families(entries)
    return from_entries(entries, lines, path)


def _with_line_numbers(text: Text) -> Iterator[str]:
    """The parser keeps no line numbers, so each section's name carries its own."""
    for number, line in enumerate(map(str.strip, text.open()), 1):
        section = re.fullmatch(_SECTION, line)
        yield f"[{number} {section[1].strip()}]" if section else line


def _entry(section: str, order: int, fields: dict[str, str], place: str) -> dict[str, str]:
    """Fields that need no change keep their keys as headers, so any can be a feature."""
    if "," in section:
        raise PokeclassError(
            f"{place}: {quote(section)} is a form, which lists only what differs from its "
            "species. Give pokemon.txt."
        )
    fields.setdefault("internalname", section)
    entry = {"#": section if section.isdigit() else str(order), "name": fields["internalname"]}
    if stats := _items(fields.pop("basestats", "")):
        if len(stats) != len(_STATS):
            raise PokeclassError(f"{place}: BaseStats has {len(stats)} values. Give six.")
        entry |= zip(_STATS, stats, strict=True)
    if types := _items(fields.pop("types", "")):
        entry |= zip(("type1", "type2"), [*types, ""], strict=False)
    if "moves" in fields:
        fields["moves"] = "|".join(m for m in _items(fields["moves"]) if not m.strip("-").isdigit())
    # A game without breeding leaves the key out.
    fields.setdefault("egggroups", fields.pop("compatibility", ""))
    # This is the Pokédex's text, though its key reads like the number's.
    fields.pop("pokedex", None)
    return entry | fields


def _items(value: str) -> list[str]:
    return [item.strip() for item in value.split(",") if item.strip()]


def _add_families(entries: list[dict[str, str]]) -> None:
    """Evolutions name the next species, with two more values each. Relatives share a fold."""
    earlier = {
        key(later): key(entry["internalname"])
        for entry in entries
        for later in entry.get("evolutions", "").split(",")[::3]
    }
    for entry in entries:
        entry["family"] = _first_of_line(key(entry["internalname"]), earlier)


def _first_of_line(name: str, earlier: Mapping[str, str]) -> str:
    # No true line is this long, and a faulty one may be a circle.
    for _ in range(10):
        name = earlier.get(name, name)
    return name
