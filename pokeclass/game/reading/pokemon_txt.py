"""A lone pokemon.txt of Pokémon Essentials is read as a table, without the rest of its game."""

from pathlib import Path

from pokeclass.game.schema import FIELDS
from pokeclass.game.sources.essentials import pbs
from pokeclass.game.sources.essentials.evolution import families
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.reporting import note
from pokeclass.table.reading.entries import from_entries
from pokeclass.table.reading.sheet import Sheet
from pokeclass.table.reading.text import Text

_OF_SPECIES = {"types", "type1", "basestats", "moves", "abilities", "evolutions", "height", "color"}


def read_essentials(text: Text, path: str) -> Sheet:
    found, folder = pbs.sections(text, path), Path(path).parent
    species = [section for section in found if section.title]
    keys = {name for section in species for name in section.fields} - {"name", "internalname"}
    if keys and not keys & _OF_SPECIES:
        raise PokeclassError(
            f"{path} holds no species, since no section has Types or BaseStats. "
            f"Give pokemon.txt, or the whole folder as {option('game', str(folder))}."
        )
    _check_slips(sorted(slip for section in found for slip in section.slips), path)
    if untyped := [section.id for section in species if not pbs.type_ids(section)]:
        note(f"With no Types, these are Normal, as in the game: {some(untyped)}.")
    if crowded := [section.id for section in species if len(pbs.type_ids(section)) > 2]:
        note(f"A third type counts in matchups, but no model reads it: {some(crowded)}.")
    links = [(s.id, [later.species for later in pbs.evolutions(s)]) for s in species]
    entries = list(map(_entry, species, range(1, len(species) + 1), families(links)))
    return from_entries(entries, [section.line for section in species], path)


def _check_slips(slips: list[pbs.Slip], path: str) -> None:
    """A table has no list of problems, so a broken line is an error, as it is in CSV."""
    if broken := next((slip for slip in slips if not slip.is_legal), None):
        raise PokeclassError(
            f"{path}, line {broken.line}: {broken.text[0].lower()}{broken.text[1:]} "
            f"Correct the line, or give the whole folder as {option('game')}."
        )
    if slips:
        note(f"{path} repeats a key, first on line {slips[0].line}. The later value counts.")


def _entry(species: pbs.Section, order: int, family: str) -> dict[str, str]:
    """Fields that need no change keep their keys as headers, so that any can be a feature."""
    if pbs.FORM.fullmatch(species.title):
        raise PokeclassError(
            f"{species.path}, line {species.line}: {quote(species.title)} is a form, which lists "
            "only what differs from its species. "
            f"Give pokemon.txt, or the whole folder as {option('game')}."
        )
    if (stats := species.items("basestats")) and len(stats) != len(pbs.STAT_ORDER):
        raise PokeclassError(
            f"{species.path}, line {species.line_of('basestats')}: "
            f"BaseStats has {len(stats)} values. Give six."
        )
    entry = {"#": species.title if species.title.isdigit() else str(order), "name": species.id}
    entry |= {FIELDS[stat].title: value for stat, value in zip(pbs.STAT_ORDER, stats, strict=False)}
    first, second, *more = [*(pbs.type_ids(species) or ["NORMAL"]), ""]
    fields = species.fields | {"internalname": species.id, "type1": first, "type2": second}
    if any(more):
        fields["type3"] = "|".join(filter(None, more))
    if "moves" in fields:
        fields["moves"] = "|".join(pbs.without_levels(species.items("moves")))
    # A game without breeding leaves the key out.
    fields.setdefault("egggroups", fields.pop("compatibility", ""))
    # Pokedex is the entry's text, though its key reads like the number's.
    kept = {k: value for k, value in fields.items() if k not in ("pokedex", "basestats", "types")}
    return entry | kept | {"family": family}
