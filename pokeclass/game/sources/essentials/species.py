"""The species and forms of a PBS folder become the rows of a game's dex."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pokeclass.game.sources.essentials import evolution, pbs
from pokeclass.game.sources.essentials.evolution import Stage
from pokeclass.game.sources.essentials.folder import Folder, shown_name
from pokeclass.game.sources.essentials.pbs import Evolution, Section
from pokeclass.game.sources.essentials.sections import SpeciesReader
from pokeclass.game.sources.official import official
from pokeclass.game.species import Species
from pokeclass.game.spellings import REGION_ADJECTIVES, form_words, type_key
from pokeclass.messages import PokeclassError, quote, some
from pokeclass.names import label_key

# Other files name a form like this, and so may a game's own compiler.
_FORM_ID = re.compile(r"(.+)_(\d{1,9})")
_NUMBER = re.compile(r"\d{1,15}")


class Roster(NamedTuple):
    species: tuple[Species, ...]
    items: dict[str, dict[str, str]]  # as `Game.items`


def read_roster(reader: SpeciesReader, found: list[Section]) -> Roster:
    """`found` holds the sections of pokemon.txt and of the files that add to it."""
    folder = reader.folder
    sections = _sections_by_stage(folder, found)
    folder.name_all("pokemon", [section for (_, form), section in sections.items() if not form])
    reader.find_move_lists(sections.values())
    evolutions = {stage: list(_evolutions(folder, s)) for stage, s in sections.items()}
    own = _read_stages(reader, sections, _families(evolutions))
    # A form that is only a look shares the row of its species.
    row_of = {
        s: s if _battle_facts(own[s]) != _battle_facts(own[s[0], 0]) else (s[0], 0) for s in own
    }
    megas = {stage for stage, section in sections.items() if section.fields.get("megastone")}
    earlier = evolution.earlier_stages(evolutions, {stage for stage in megas if stage[1]})
    faults, rows = folder.faults.get("pokemon", {}), []
    items = {item: dict[str, str]() for item in official().items}
    for stage, species in own.items():
        base = own[stage[0], 0]
        has_row = row_of[stage] == stage or faults.get(species.name) != faults.get(base.name)
        if has_row:
            before = own[row_of[earlier[stage]]].name if stage in earlier else ""
            whole = evolution.with_inherited_moves(stage, own, earlier)
            rows.append(replace(whole, earlier_stage=before))
        name = species.name if has_row else base.name
        for spelling in _form_spellings(species, base):
            folder.names["pokemon"].setdefault(spelling, name)
        if stage[1] and stage in megas:
            stone = sections[stage].fields["megastone"]
            items.setdefault(official().find_item(stone) or stone, {})[base.name] = name
    _remark_on_typings(folder, sections, rows)
    return Roster(tuple(rows), items)


def _sections_by_stage(folder: Folder, found: list[Section]) -> dict[Stage, Section]:
    """Return the species in their order, each followed by its forms."""
    ids = {section.id.upper() for section in found}
    by_species: dict[str, dict[int, Section]] = {}
    forms = folder.read("pokemon_forms") or folder.read("pokemonforms")
    for section in found:
        if (parts := pbs.FORM.fullmatch(section.title)) and parts[1].upper() in ids:
            text = f"[{section.title}] is a form. Move it to the file of forms."
            folder.add_wrong_line(section, section.line, text)
            forms.append(section)
        else:
            by_species[section.id.upper()] = {0: section}
    if not by_species:
        raise PokeclassError(f"{folder.game_name} holds no Pokémon. Add some to pokemon.txt.")
    for form in forms:
        parts = pbs.FORM.fullmatch(form.title) or _FORM_ID.fullmatch(form.title)
        if not (parts and int(parts[2])):
            # The slip of a lost [ID] line is recorded already.
            if not form.doubt:
                text = f"{quote(form.title)} is no form. Write it like [VULPIX,1]."
                folder.add_wrong_line(form, form.line, text)
        elif parts[1].upper() in by_species:
            by_species[parts[1].upper()].setdefault(int(parts[2]), form)
        else:
            folder.add_problem(form, "", "It is a form of a species that is not in pokemon.txt.")
            folder.undefined[form.title] = None
    return {(its_id, n): s for its_id, its in by_species.items() for n, s in its.items()}


def _evolutions(folder: Folder, section: Section) -> Iterator[Evolution]:
    """Yield the evolutions into species that are defined, with their IDs in upper case."""
    for later, method in pbs.evolutions(section):
        if later.upper() not in folder.names["pokemon"] and (form := _FORM_ID.fullmatch(later)):
            later = form[1] if form[1].upper() in folder.names["pokemon"] else later
        if folder.resolve("pokemon", section, "evolutions", later):
            yield Evolution(later.upper(), method)


def _families(evolutions: dict[Stage, list[Evolution]]) -> dict[str, str]:
    later: dict[str, list[str]] = {}
    for (its_id, _), its_own in evolutions.items():
        later.setdefault(its_id, []).extend(each.species for each in its_own)
    return dict(zip(later, evolution.families(list(later.items())), strict=True))


def _read_stages(
    reader: SpeciesReader, sections: dict[Stage, Section], families: dict[str, str]
) -> dict[Stage, Species]:
    names, own, order = reader.folder.names["pokemon"], dict[Stage, Species](), 0
    taken = set(map(label_key, names.values()))
    for (its_id, form), section in sections.items():
        if form:
            base = own[its_id, 0]
            name = _form_name(section.fields.get("formname", ""), form, base.name, taken)
            taken.add(label_key(name))
            named = replace(section, fields={"name": name} | section.fields)
            own[its_id, form] = reader.form(named, form, name, base)
        else:
            order += 1
            number = int(section.title) if _NUMBER.fullmatch(section.title) else order
            species = reader.species(section, number, names[its_id])
            own[its_id, 0] = replace(species, family=families[its_id])
    return own


def _form_name(form_name: str, number: int, species: str, taken: set[str]) -> str:
    """Wash Rotom names its species, while Alolan needs it in front."""
    is_whole = re.search(rf"(?<![A-Za-z]){re.escape(species)}(?![a-z])", form_name)
    name = shown_name(form_name if is_whole else f"{species}-{form_name or number}")
    return f"{species}-{number}" if label_key(name) in taken else name


def _form_spellings(form: Species, base: Species) -> list[str]:
    """A form is also found by its ID, and as other tools write it, such as Rotom-Wash."""
    its_id, number, form_name, *_ = form.origin
    if not number:
        return []
    spellings = [f"{its_id}_{number}", form.name, f"{base.name}-{form_name or number}"]
    if words := "-".join(form_words(form_name, base.name)):
        spellings += [f"{base.name}-{words}", f"{its_id}-{words}", f"{words} {base.name}"]
        spellings.append(f"{REGION_ADJECTIVES.get(words.title(), words)} {base.name}")
    return spellings


def _battle_facts(species: Species) -> object:
    """Return the facts in which a form must differ from its species to have a row."""
    return species.types, species.stats, species.abilities, species.moves


def _remark_on_typings(folder: Folder, sections: dict[Stage, Section], rows: list[Species]) -> None:
    names = folder.names["pokemon"]
    if untyped := [names[i] for (i, form), s in sections.items() if not (form or pbs.type_ids(s))]:
        folder.remarks.append(f"with no Types, these are Normal, as in the game: {some(untyped)}")
    types = {type_key(spelling) for pair in folder.names["type"].items() for spelling in pair}
    if hidden := [f"{r.name} is #{r.number}" for r in rows if type_key(r.name) in types]:
        folder.remarks.append(f"a type has its name, so give matchup its number: {some(hidden)}")
    if crowded := [row.name for row in rows if len(row.types) > 2]:
        folder.remarks.append(
            f"a third type counts in matchups, but no model reads it: {some(crowded)}"
        )
