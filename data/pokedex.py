"""Showdown's entries of one generation become the rows of a table."""

import re
import unicodedata
from typing import Any

Entry = dict[str, Any]
Entries = dict[str, Entry]

LAST_OF_GENERATION = (151, 251, 386, 493, 649, 721, 809, 905, 1025)
LEGENDARY_TAGS = {"Sub-Legendary", "Restricted Legendary", "Mythical"}
OFFICIAL_NAMES = {"Nidoran-F": "Nidoran♀", "Nidoran-M": "Nidoran♂"}
# A learnset's codes mean by level (L), with a form (R), by machine (M) and from a tutor (T).
LEVEL_UP, TAUGHT = "LR", "MT"


def key(name: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFD", name.lower()))


def stats(entry: Entry) -> list[int]:
    return [entry["baseStats"][stat] for stat in ("hp", "atk", "def", "spa", "spd", "spe")]


class Pokedex:
    """A Pokédex holds one generation's entries, and turns each into a row."""

    def __init__(self, entries: Entries, learnsets: Entries, moves: Entries, generation: int):
        # Cosmetic forms have no number.
        self.entries = {name: entry for name, entry in entries.items() if "num" in entry}
        self.learnsets, self.moves, self.generation = learnsets, moves, generation

    def official(self) -> list[Entry]:
        last = LAST_OF_GENERATION[self.generation - 1]
        entries = [entry for entry in self.entries.values() if 1 <= entry["num"] <= last]
        return sorted(entries, key=lambda e: (e["num"], "forme" in e, e["name"]))

    def base(self, entry: Entry) -> Entry:
        base: Entry = self.entries[key(entry.get("baseSpecies") or entry["name"])]
        return base

    def family(self, entry: Entry) -> int:
        earlier = entry.get("prevo") or self.base(entry).get("prevo")
        return self.family(self.entries[key(earlier)]) if earlier else int(entry["num"])

    def learned(self, entry: Entry, ways: str) -> list[str]:
        """Return the moves learned in any of these ways, by level and then by name.

        They come from the latest generation in which the entry has level-up moves. A form with
        none adds what it has to the moves of the form that it comes from.
        """
        learnset = self.learnsets.get(key(entry["name"]), {}).get("learnset", {})
        sources = [
            (int(source[0]), source[1], int(source[2:]) if source[1] == "L" else 0, move)
            for move, its_sources in learnset.items()
            for source in its_sources
            if int(source[0]) <= self.generation and move in self.moves
        ]
        with_levels = [generation for generation, way, _, _ in sources if way == "L"]
        latest = max(with_levels or [source[0] for source in sources], default=0)
        own = sorted(
            (level, self.moves[move]["name"])
            for generation, way, level, move in sources
            if generation == latest and way in ways
        )
        inherited = []
        if "forme" in entry and not with_levels:
            # Galarian Darmanitan's Zen Mode comes from the Galarian form, not from the species.
            origin = entry.get("changesFrom") or entry.get("battleOnly")
            parent = self.entries[key(origin)] if isinstance(origin, str) else self.base(entry)
            inherited = self.learned(parent, ways)
        return list(dict.fromkeys([*(name for _, name in own), *inherited]))

    def row(self, entry: Entry) -> list[object]:
        number = entry["num"]
        name = unicodedata.normalize("NFC", entry["name"]).replace("\u2019", "'")
        return [
            number,
            OFFICIAL_NAMES.get(name, name),
            *[*entry["types"], ""][:2],
            sum(stats(entry)),
            *stats(entry),
            1 + sum(number > last for last in LAST_OF_GENERATION),
            bool(LEGENDARY_TAGS & set(self.base(entry).get("tags", ()))),
            self.family(entry),
            entry["heightm"],
            entry["weightkg"] or "",
            entry["color"],
            "|".join(entry["eggGroups"]),
            "|".join(dict.fromkeys(entry["abilities"].values())),
            "|".join(self.learned(entry, LEVEL_UP)),
            "|".join(self.learned(entry, TAUGHT)),
        ]
