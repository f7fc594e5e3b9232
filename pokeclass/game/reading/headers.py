"""A file's headers are matched to the columns of a dex, however they are spelt."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from pokeclass.defaults import FEATURE_SETS, STATS
from pokeclass.game.files import translated_terms
from pokeclass.game.schema import FEATURES, POOLED, Columns
from pokeclass.game.spellings import standard_type
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.names import key, label_key, suggestion
from pokeclass.table.rows import user_header

# Aliases are spelt as `_spelling` leaves them. Those in an earlier group win over later ones.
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
    "type3": ("type3 thirdtype",),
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
    "height": ("height heightmeters heightmetres",),
    "weight": ("weight weightkilograms",),
    "color": ("color colour primarycolor pokedexcolor",),
    "egg_groups": ("egggroups egggroup eggtype egg",),
    "abilities": (
        "abilities ability abilityi abilityii abilityhidden abilitieshidden hiddenability "
        "hiddenabilities",
    ),
    "moves": ("moves move movesseen levelupmoves",),
    "taught_moves": ("taughtmoves tutormoves tmmoves machinemoves",),
    "hits": ("hits",),
    "item": ("item helditem",),
    "team": ("team",),
}
# These columns must be unambiguous even when unused, since they tell which Pokémon a row is.
_IDENTIFYING = ("id", "type1", "type2")
_ENDINGS = {r"(number)?\d+$": POOLED, "m$": ("height",), "kg$": ("weight",)}
# Japanese players write the six stats with these letters, which count only all together.
_LETTERS = dict(zip("habcds", STATS, strict=True))
# Nested JSON, and tables made from it, have headers such as baseStats.hp.
_PARENT = re.compile(r"^(?:base)?[ _]?(?:stats?|profile)?\.", re.IGNORECASE)
_TYPE_PREFIX = re.compile(r"^(is|type ?\d?|type_\d)[ _.:=-]*|[ _-]type$", re.IGNORECASE)


@cache
def _ranks() -> dict[str, dict[str, int]]:
    """Translations come last, so that a table in two languages is read in English."""
    translated = translated_terms("header-names.csv")
    ranks = {}
    for column, groups in _ALIASES.items():
        english = {alias: rank for rank, group in enumerate(groups) for alias in group.split()}
        ranks[column] = dict.fromkeys(map(key, translated.get(column, ())), len(groups)) | english
    return ranks


@cache
def _known() -> set[str]:
    return {alias for ranks in _ranks().values() for alias in ranks}


@lru_cache(maxsize=2**12)
def _spelling(header: str) -> str:
    plain = key(re.sub(r"#(?!\s*\d)", "number", _PARENT.sub("", header.strip())))
    spelling = re.sub("^base|base$", "", plain)
    # Lists may take several numbered columns, and a measure may name its unit.
    for ending, columns in _ENDINGS.items():
        if any((stem := re.sub(ending, "", spelling)) in _ranks()[c] for c in columns):
            return stem
    return spelling


def _spellings(headers: Sequence[str]) -> list[str]:
    spellings = list(map(_spelling, headers))
    if set(_LETTERS) <= set(spellings):
        return [key(_LETTERS.get(spelling, spelling)) for spelling in spellings]
    return spellings


class DexSynonyms:
    """The reader finds a dex's separator and header by these: the known headers and the `named`."""

    def __init__(self, named: Collection[str]) -> None:
        self._named = set(map(_spelling, named))
        self._known = _known() | self._named

    def knows(self, header: str) -> bool:
        return _spelling(header) in self._known

    def likeness(self, row: Sequence[str]) -> tuple[int, int]:
        """Count the known headers in a row, and then the cells that it fills."""
        filled = [cell for cell in row if cell.strip()]
        spellings = set(_spellings(filled))
        # A header that the user named needs no second one beside it to be believed.
        known = len(spellings & self._known) + bool(filled[1:] and spellings & self._named)
        # An index has no header, yet the rows below fill its column.
        index = next(p for p, cell in enumerate(row) if cell.strip()) if len(filled) > 1 else 0
        # One known word may be a title, such as "Pokemon".
        return known if known > 1 else 0, len(filled) + index


@dataclass(frozen=True)
class Headers:
    source: str
    found: Sequence[str]
    is_headed: bool = True

    def advice(self, column: str) -> str:
        if not self.is_headed:
            return (
                "It has no header row: its first row holds values. Add a line that names the "
                "columns."
            )
        mapping = option("columns", {column: "HEADER"})
        return f"Headers found: {self._listed()}. Name the right one with {mapping}."

    def match(
        self, given: Columns, remembered: Columns, used: Collection[str], is_of_pokemon: bool = True
    ) -> dict[str, list[int]]:
        """Return each column's positions. Only a list, such as abilities, has more than one."""
        positions = self._mapped(remembered) | self._mapped(given)
        for column, header in given:
            if column not in POOLED and len({h for c, h in given if c == column}) > 1:
                raise PokeclassError(
                    f"{option('columns')} gives {column} more than one header. Keep one: only "
                    f"{', '.join(POOLED)} can be joined from several."
                )
            if not self._named(header):
                raise PokeclassError(
                    f"{self.source} has no header {quote(header)}."
                    f"{suggestion(header, self.found)} {self.advice(column)}"
                )
        taken = {position for found in positions.values() for position in found}
        free = {p: spelling for p, spelling in enumerate(_spellings(self.found)) if p not in taken}
        for column, ranks in _ranks().items():
            ranked = {p: ranks[spelling] for p, spelling in free.items() if spelling in ranks}
            is_wanted = is_of_pokemon or column not in ("type2", "type3")
            if ranked and is_wanted and column not in positions:
                positions[column] = [p for p in ranked if ranked[p] == min(ranked.values())]

        claims = [position for found in positions.values() for position in found]
        clear = {}
        for column, found in positions.items():
            is_shared = any(claims.count(p) > 1 and p not in taken for p in found)
            if not is_shared and (len(found) == 1 or column in POOLED):
                clear[column] = found
            elif column in used or (is_of_pokemon and column in _IDENTIFYING):
                raise self._ambiguous(column, found)
        for column in used:
            if found := self._named(user_header(column)):
                if len(found) > 1:
                    raise PokeclassError(
                        f"{self.source} is ambiguous: {len(found)} headers read "
                        f"{quote(self.found[found[0]])}. Rename all but one."
                    )
                clear[column] = found
        return clear

    def lacking(self, columns: Sequence[str]) -> str:
        """Say why these columns were not found, and what to do."""
        if not self.is_headed:
            return f"{self.source} cannot be read. {self.advice(columns[0])}"
        if header := next(filter(None, map(user_header, columns)), None):
            choices = {key(name): name for name in [*self.found, *FEATURES, *FEATURE_SETS]}
            hint = suggestion(header, choices.values())
            return (
                f"Unknown feature {quote(header)}.{hint} Choose from: "
                f"{', '.join([*FEATURE_SETS, *FEATURES])}, or a header of {self.source}: "
                f"{self._listed()}."
            )
        per_type = [h for h in self.found if standard_type(_TYPE_PREFIX.sub("", h))]
        if "type1" in columns and len(per_type) > 1:
            return (
                f"{self.source} has one column per type ({some(list(map(quote, per_type)))}), "
                "which does not say which type is first. Add the columns Type 1 and Type 2."
            )
        if (listed := self.stat_list()) and set(columns) & set(STATS):
            return (
                f"{self.source} gives the stats as one list, {quote(listed)}, whose order "
                "is unknown. "
                'Name each one, as in "stats": {"hp": 45, "attack": 49, ...}, or give '
                "each a column."
            )
        message = f"{self.source} has no column for {', '.join(columns)}. {self.advice(columns[0])}"
        if "type1" in columns:
            message += (
                f" To predict another column from the rest, give {option('label', 'HEADER')}."
            )
        if not "".join(self.found).isascii():
            message += f" If those headers look garbled, give {option('encoding')}."
        if "id" in columns and "type1" not in columns:
            splits = f"{option('split', '30%')} or {option('split', None)}"
            message += f" With no Pokédex number to split on, use {splits}."
        return message

    def without(self, header: str) -> str:
        hint = suggestion(header, self.found)
        return (
            f"{self.source} has no column {quote(header)}.{hint} Headers found: {self._listed()}."
        )

    def stat_list(self) -> str | None:
        return next(
            (header for header in self.found if key(header) in ("stats", "basestats")), None
        )

    def _listed(self) -> str:
        return some([quote(header) for header in self.found if header], most=60)

    def _ambiguous(self, column: str, positions: list[int]) -> PokeclassError:
        headers = " and ".join(quote(self.found[position]) for position in positions)
        doubt = "could each be" if len(positions) > 1 else "could be another column as well as"
        return PokeclassError(
            f"{self.source} is ambiguous: {headers} {doubt} {column}. {self.advice(column)}"
        )

    def _named(self, header: str | None) -> list[int]:
        for spell in (str.strip, label_key, key) if header else ():
            if named := [p for p, h in enumerate(self.found) if spell(h) == spell(header or "")]:
                return named
        return []

    def _mapped(self, mapping: Columns) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for column, header in dict.fromkeys(mapping):
            if found := self._named(header):
                positions.setdefault(column, []).extend(found)
        return positions


def has_features(headers: Sequence[str], feature_set: str) -> bool:
    """Tell whether most features of a set, such as stats, have a column under these headers."""
    wanted, found = FEATURE_SETS[feature_set], set(_spellings(headers))
    return 2 * sum(bool(found & _ranks()[name].keys()) for name in wanted) >= len(wanted)
