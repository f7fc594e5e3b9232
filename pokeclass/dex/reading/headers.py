"""Which header holds which column."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pokeclass.dex.schema import LISTS, Columns
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.names import key, suggestion

# Spellings after `_spelling`. Those in an earlier group win over those in a later one.
_ALIASES = {
    "id": (
        "pokedexnumber pokedexno pokedexnum pokedexid nationalnumber nationalno nationalid "
        "nationaldex nationaldexnumber nationalpokedexnumber natdex ndex dex dexnumber dexno "
        "dexnum dexid speciesid",
        "number no num nr pokedex pokemonnumber pokemonno",
        "id pokemonid",
    ),
    "name": ("name pokemonname englishname nameenglish nameen", "pokemon identifier", "species"),
    "type1": ("type1 typei typeone primarytype firsttype maintype", "type types typing"),
    "type2": ("type2 typeii typetwo secondarytype secondtype othertype",),
    "family": ("family familyid evolutionfamily evolutionchainid",),
    "total": ("total bst totalpoints stattotal statstotal totalstats tot",),
    "hp": ("hp hitpoints health healthpoints",),
    "attack": ("attack atk att",),
    "defense": ("defense defence def",),
    "sp_atk": (
        "spatk spattack spatt specialattack specialatk spcatk specatk spa satk sattack attacksp",
    ),
    "sp_def": (
        "spdef spdefense spdefence specialdefense specialdefence specialdef spcdef specdef sdef "
        "sdefense defensesp",
        "spd",
    ),
    "speed": ("speed spe", "spd"),
    "legendary": ("legendary islegendary",),
    "height": ("height heightm heightmeters heightmetres",),
    "weight": ("weight weightkg weightkilograms",),
    "color": ("color colour primarycolor pokedexcolor",),
    "egg_groups": ("egggroups egggroup eggtype",),
    "abilities": (
        "abilities ability abilityi abilityii abilityhidden abilitieshidden hiddenability",
    ),
    "moves": ("moves move movesseen levelupmoves",),
    "taught_moves": ("taughtmoves tutormoves tmmoves machinemoves",),
}
_RANKS = {
    column: {alias: rank for rank, group in enumerate(groups) for alias in group.split()}
    for column, groups in _ALIASES.items()
}
_NUMBERED_LIST = re.compile(r"^((?:egg|abilit|move)\D*?)(?:number)?\d+$")
_KNOWN = {alias for ranks in _RANKS.values() for alias in ranks}


def _spelling(header: str) -> str:
    spelling = re.sub("^base|base$", "", key(header.replace("#", "number")))
    return _NUMBERED_LIST.sub(r"\1", spelling)


def likeness(row: Sequence[str], given: Columns) -> tuple[int, int]:
    """How many known headers a row holds, then how many cells it fills."""
    spellings = {_spelling(cell) for cell in row if cell.strip()}
    known = len(spellings & (_KNOWN | {_spelling(header) for _, header in given}))
    # One known word may be a title, such as "Pokemon".
    return known if known > 1 else 0, sum(bool(cell.strip()) for cell in row)


@dataclass(frozen=True)
class Headers:
    source: str
    found: Sequence[str]

    def advice(self, column: str) -> str:
        found = some([quote(header) for header in self.found if header], most=60)
        mapping = option("columns", {column: "HEADER"})
        return f"Headers found: {found}. Name the right one with {mapping}."

    def match(
        self, given: Columns, remembered: Columns, used: Collection[str]
    ) -> dict[str, list[int]]:
        """The positions of each column. Only a list, such as abilities, has more than one."""
        positions = self._mapped(remembered) | self._mapped(given)
        for column, header in given:
            if not self._named(header):
                raise PokeclassError(
                    f"{self.source} has no header {quote(header)}."
                    f"{suggestion(header, self.found)} {self.advice(column)}"
                )
        taken = {position for found in positions.values() for position in found}
        free = {p: _spelling(header) for p, header in enumerate(self.found) if p not in taken}
        for column, ranks in _RANKS.items():
            ranked = {p: ranks[spelling] for p, spelling in free.items() if spelling in ranks}
            if ranked and column not in positions:
                positions[column] = [p for p in ranked if ranked[p] == min(ranked.values())]

        claims = [position for found in positions.values() for position in found]
        clear = {}
        for column, found in positions.items():
            is_shared = any(claims.count(p) > 1 and p not in taken for p in found)
            if not is_shared and (len(found) == 1 or column in LISTS):
                clear[column] = found
            elif column in used:
                raise self._ambiguous(column, found)
        return clear

    def _ambiguous(self, column: str, positions: list[int]) -> PokeclassError:
        headers = " and ".join(quote(self.found[position]) for position in positions)
        doubt = "could each be" if len(positions) > 1 else "could be another column as well as"
        return PokeclassError(
            f"{self.source} is ambiguous: {headers} {doubt} {column}. {self.advice(column)}"
        )

    def _named(self, header: str) -> list[int]:
        exact = [p for p, found in enumerate(self.found) if found == header.strip()]
        return exact or [p for p, found in enumerate(self.found) if key(found) == key(header)]

    def _mapped(self, mapping: Columns) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for column, header in mapping:
            if found := self._named(header):
                positions.setdefault(column, []).extend(found)
        return positions
