"""A folder's types.txt gives its types and their chart."""

from dataclasses import dataclass, field

from pokeclass.game.sources.essentials.folder import Folder, shown_name
from pokeclass.game.sources.essentials.pbs import Section
from pokeclass.game.sources.official import official
from pokeclass.messages import PokeclassError
from pokeclass.table.limits import MOST_CLASSES

# The game takes the first of these lists that holds the attacking type.
_MULTIPLIERS = {"Weaknesses": 2.0, "Resistances": 0.5, "Immunities": 0.0}
_TRUE = ("true", "yes", "y", "1")


@dataclass
class Chart:
    folder: Folder
    is_official: bool
    pseudo_types: list[str] = field(default_factory=list)
    # These go by attacking and defending type. Every other pair does normal damage.
    multipliers: dict[tuple[str, str], float] = field(default_factory=dict)

    def type_named(self, section: Section, field_key: str, its_id: str) -> str | None:
        """With no types.txt to say otherwise, a new ID is a type that does normal damage."""
        names = self.folder.names["type"]
        if self.is_official and its_id.upper() not in names:
            # The kit's own pseudo-type is in no official chart.
            if its_id.upper() == "QMARKS":
                self.pseudo_types.append(its_id.title())
            else:
                self.folder.resolve("type", section, field_key, its_id)
            names[its_id.upper()] = shown_name(its_id.title())
            _check_count(len(names), section)
        return self.folder.resolve("type", section, field_key, its_id)

    def table(self) -> dict[str, dict[str, float]]:
        every = list(self.folder.names["type"].values())
        return {a: {d: self.multipliers.get((a, d), 1.0) for d in every} for a in every}


def read_chart(folder: Folder) -> Chart:
    found = folder.read("types")
    chart = Chart(folder, "types" in folder.missing)
    pseudo = [s for s in found if s.fields.get("ispseudotype", "").lower() in _TRUE]
    if found:
        _check_count(max(len(found) - len(pseudo), len(pseudo)), found[-1])
    if chart.is_official:
        folder.names["type"] = {name.upper(): name for name in official().types}
    names = folder.name_all("type", found)
    ids = folder.names["type"]
    if chart.is_official:
        chart.multipliers = {
            (ids[attack.upper()], ids[defender.upper()]): multiplier
            for attack, row in official().chart.items()
            for defender, multiplier in row.items()
        }
    chart.pseudo_types = [ids[section.id.upper()] for section in pseudo]
    for section, defender in zip(found, names, strict=True):
        for attack, its_list in _lists_by_attack(folder, section).items():
            chart.multipliers[attack, defender] = _MULTIPLIERS[its_list]
    return chart


def _lists_by_attack(folder: Folder, section: Section) -> dict[str, str]:
    lists: dict[str, str] = {}
    for its_list in _MULTIPLIERS:
        field_key = its_list.lower()
        for its_id in section.items(field_key):
            attack = folder.resolve("type", section, field_key, its_id)
            if attack and (first := lists.setdefault(attack, its_list)) != its_list:
                text = f"{its_id} is under both {first} and {its_list}. The game goes by {first}."
                folder.add_wrong_line(section, section.line_of(field_key), text)
    return lists


def _check_count(types: int, last: Section) -> None:
    if types > MOST_CLASSES:
        raise PokeclassError(
            f"{last.path} brings the game to {types:,} types, over the limit of {MOST_CLASSES}. "
            "Keep fewer types."
        )
