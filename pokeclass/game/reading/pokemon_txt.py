"""Pokémon Essentials' pokemon.txt on its own. `folder.py` reads a whole game."""

from pathlib import Path

from pokeclass.game.schema import FIELDS
from pokeclass.game.sources.essentials import pbs
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.reporting import note
from pokeclass.table.reading.sheet import Sheet, from_entries
from pokeclass.table.reading.text import Text

_OF_SPECIES = {"types", "type1", "basestats", "moves", "abilities", "evolutions", "height", "color"}


def read_essentials(text: Text, path: str) -> Sheet:
    species, folder = pbs.sections(text, path), Path(path).parent
    keys = {name for section in species for name in section.fields} - {"name", "internalname"}
    if keys and not keys & _OF_SPECIES:
        raise PokeclassError(
            f"{path} holds no species, since no section has Types or BaseStats. "
            f"Give pokemon.txt, or the whole folder as {option('game', str(folder))}."
        )
    if untyped := [section.id for section in species if not pbs.types_of(section)]:
        note(f"With no Types, these are Normal, as in the game: {some(untyped)}.")
    if crowded := [section.id for section in species if len(pbs.types_of(section)) > 2]:
        note(f"A third type counts in matchups, but no model reads it: {some(crowded)}.")
    families = pbs.families([(section.id, pbs.evolutions(section)) for section in species])
    entries = list(map(_entry, species, range(1, len(species) + 1), families))
    return from_entries(entries, [section.line for section in species], path)


def _entry(species: pbs.Section, order: int, family: str) -> dict[str, str]:
    """Fields that need no change keep their keys as headers, so any can be a feature."""
    if pbs.FORM.fullmatch(species.title):
        raise species.error(
            "",
            f"{quote(species.title)} is a form, which lists only what differs from its species. "
            f"Give pokemon.txt, or the whole folder as {option('game')}.",
        )
    entry = {"#": species.title if species.title.isdigit() else str(order), "name": species.id}
    entry |= {FIELDS[stat].title: value for stat, value in pbs.stats_of(species).items()}
    first, second, *more = [*(pbs.types_of(species) or ["NORMAL"]), ""]
    fields = species.fields | {"internalname": species.id, "type1": first, "type2": second}
    if any(more):
        fields["type3"] = "|".join(filter(None, more))
    if "moves" in fields:
        fields["moves"] = "|".join(pbs.level_up_moves(species))
    # A game without breeding leaves the key out.
    fields.setdefault("egggroups", fields.pop("compatibility", ""))
    # Pokedex is the entry's text, though its key reads like the number's.
    kept = {k: value for k, value in fields.items() if k not in ("pokedex", "basestats", "types")}
    return entry | kept | {"family": family}
