"""Species, forms, moves and abilities have other names in other languages, tools and games."""

import json
import re
from collections.abc import Iterator

import sources
from pokedex import Entry, Pokedex, key

Table = tuple[list[str], list[list[str]]]

LANGUAGES = ["zh-hans", "zh-hant", "ja", "ko", "fr", "de", "es", "ru", "th"]
# For two of these Showdown picks one of two Mega forms, and Mélo is Cleffa in French.
GUESSES = {"megacharizard", "megamewtwo", "melo"}
# Showdown's list lacks these spellings of older games, of PokéAPI and of Pokémon Essentials.
# A name that several share stands for them all.
MORE_ALIASES = {
    "ability": {
        "asone": "As One (Glastrier)|As One (Spectrier)",
        "asonechillingneigh": "As One (Glastrier)",
        "asonegrimneigh": "As One (Spectrier)",
        "embodyaspect": "Embody Aspect (Teal)|Embody Aspect (Cornerstone)|"
        "Embody Aspect (Hearthflame)|Embody Aspect (Wellspring)",
    },
    "move": {"smellingsalt": "Smelling Salts"},
    "pokemon": {
        "basculegionfemale": "Basculegion-F",
        "basculegionmale": "Basculegion",
        "darmanitangalarstandard": "Darmanitan-Galar",
        "frillishmale": "Frillish",
        "indeedeefemale": "Indeedee-F",
        "indeedeemale": "Indeedee",
        "jellicentmale": "Jellicent",
        "mausholdfamilyoffour": "Maushold",
        "mausholdfamilyofthree": "Maushold",
        "miniorredmeteor": "Minior-Meteor",
        "oinkolognefemale": "Oinkologne-F",
        "oinkolognemale": "Oinkologne",
        "pyroarmale": "Pyroar",
        "squawkabillygreenplumage": "Squawkabilly",
        "taurospaldeaaquabreed": "Tauros-Paldea-Aqua",
        "taurospaldeablazebreed": "Tauros-Paldea-Blaze",
        "taurospaldeacombatbreed": "Tauros-Paldea-Combat",
    },
}


def forms(dex: Pokedex, national: list[list[object]]) -> Table:
    """Return the forms that have no row. Today's need their own types or abilities to be listed."""
    rows = {str(row[1]): row for row in national}
    return ["Name", "Like", "Type 1", "Type 2", "Abilities"], [
        [name, like, *map(str, row[2:4]), str(row[18])]
        for name, (like, row) in _forms_left_out(dex, rows)
        if dex.generation < 9 or (row[2:4], row[18]) != (rows[like][2:4], rows[like][18])
    ]


def tables(dex: Pokedex, national: list[list[object]]) -> dict[str, Table]:
    """Return the tables by their file names."""
    rows = {str(row[1]): row for row in national}
    meant = {name: name for name in rows} | {n: like for n, (like, _) in _forms_left_out(dex, rows)}
    meant |= {name: name for name, *_ in forms(dex, national)[1]}
    return {
        "species-names.csv": (["Name", *LANGUAGES], _species_names(national)),
        "aliases.csv": (["Kind", "Alias", "Name"], _aliases(dex, meant)),
    }


def _species_names(national: list[list[object]]) -> list[list[str]]:
    english = {row[0]: str(row[1]) for row in reversed(national)}
    files = (sources.npm_file(sources.SPECIES_NAMES, f"data/{code}.json") for code in LANGUAGES)
    names = zip(*map(json.loads, files), strict=True)
    rows = [[english[number], *its_names] for number, its_names in enumerate(names, 1)]
    # The source gives Porygon2 the Thai name of Porygon.
    rows[233 - 1][1 + LANGUAGES.index("th")] += "2"
    return rows


def _forms_left_out(
    dex: Pokedex, rows: dict[str, list[object]]
) -> Iterator[tuple[str, tuple[str, list[object]]]]:
    """Yield each form's name, the name of the row that is most like it, and its own row."""
    for row in map(dex.row, dex.official()):
        if row[1] not in rows:
            alike = [name for name, r in rows.items() if (r[0], r[5:11]) == (row[0], row[5:11])]
            like = max(alike, key=lambda name: rows[name][2:4] == row[2:4])
            yield str(row[1]), (like, row)


def _aliases(dex: Pokedex, meant: dict[str, str]) -> list[list[str]]:
    pokemon = {key(entry["name"]): meant[str(dex.row(entry)[1])] for entry in dex.official()}
    known = {
        "ability": {key(a): a for entry in dex.official() for a in entry["abilities"].values()},
        "move": {key(m["name"]): m["name"] for m in dex.moves.values() if m["num"] > 0},
        "pokemon": pokemon,
    }
    found = {("pokemon", key(name)): like for name, like in meant.items() if name != like}
    for entry in dex.official():
        found |= {("pokemon", key(name)): pokemon[key(entry["name"])] for name in _looks(entry)}
    # The rest are romanised Japanese names, many of which look like slips of English ones.
    showdown = sources.npm_file(sources.SHOWDOWN, "data/aliases.ts").split("// Japanese names")[0]
    for alias, name in re.findall(r'^\t"?(\w+)"?: "(.+)",', showdown, re.MULTILINE):
        for kind, names in known.items():
            if key(name) in names and alias not in names and alias not in GUESSES:
                found.setdefault((kind, alias), names[key(name)])
    for kind, aliases in MORE_ALIASES.items():
        found |= {(kind, alias): name for alias, name in aliases.items()}
    return sorted([kind, alias, name] for (kind, alias), name in found.items())


def _looks(entry: Entry) -> list[str]:
    """Return the default form's full name, and the forms that differ only in looks."""
    default = [f"{entry['name']}-{entry['baseForme']}"] if entry.get("baseForme") else []
    return [*default, *entry.get("cosmeticFormes", ())]
