"""A designer's own rows are told from stock ones by finding their twins in the official games."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import isnan
from typing import NamedTuple

from pokeclass.defaults import STATS
from pokeclass.game.bundled import dex_of
from pokeclass.game.dex import Dex
from pokeclass.game.lookup import Index, matched_rows
from pokeclass.game.rules import LATEST, Game
from pokeclass.game.sources.official import official
from pokeclass.game.species import Origin, Species, Stats
from pokeclass.game.spellings import (
    REGION_ADJECTIVES,
    form_words,
    standard_type,
    translations,
)
from pokeclass.names import key
from pokeclass.reviews.result import Own

# Essentials spells these two IDs in a way of its own.
_KIT_IDS = {"nidoranfe": "nidoranf", "nidoranma": "nidoranm"}
# Essentials also gives these species a form of its pseudo-type.
_KIT_UNKNOWN_FORMS, _KIT_PSEUDO_TYPE = ("Arceus", "Silvally"), "QMARKS"
# The community's Gen 9 Pack has official forms that the dex lacks. Revavroom 1 to 5 are the
# Starmobiles, each with a type and an ability, and Ogerpon 4 to 11 repeat its four masks.
_STARMOBILES = {
    1: ("Fire", "Speed Boost"),
    2: ("Fairy", "Misty Surge"),
    3: ("Fighting", "Stamina"),
    4: ("Poison", "Toxic Debris"),
    5: ("Dark", "Intimidate"),
}
_MASKS = ("Ogerpon", "Ogerpon-Wellspring", "Ogerpon-Hearthflame", "Ogerpon-Cornerstone")


@dataclass(frozen=True, eq=False)
class Twin:
    """A twin is an official species or form, as it was in one generation."""

    name: str
    number: int
    typing: frozenset[str]
    stats: tuple[float, ...]
    abilities: frozenset[str]
    # This row holds its moves.
    dex: Dex
    row: int

    @property
    def has_forms(self) -> bool:
        return len({twin.name for twin in _stock().by_number[self.number]}) > 1


class Standing(NamedTuple):
    own: Own | None = None
    twins: Sequence[Twin] = ()


class _Facts(NamedTuple):
    """These are a row's facts, in the official games' own names."""

    typing: frozenset[str]
    stats: tuple[float | None, ...]
    abilities: frozenset[str] = frozenset()


def standings(rows: Dex) -> list[Standing]:
    game = rows.game
    if rows.source != game.dex:
        return _of_table(rows)
    return [Standing()] * len(rows) if game.is_shipped else list(_of_species(game))


def are_official_stats(stats: Sequence[float]) -> bool:
    return tuple(stats) in _stock().by_stats


def _standing(typing: frozenset[str], twins: Sequence[Twin]) -> Standing:
    if same := [twin for twin in twins if twin.typing == typing]:
        return Standing(None, same)
    return Standing("retyped" if twins else "new", twins)


def _official_types(game: Game) -> dict[str, str]:
    """Map the game's types to the official ones of their IDs, whatever they are called."""
    ids = {name: name for name in game.chart} | {n: i for i, n in game.ids.get("type", {}).items()}
    return {name: standard_type(i) or standard_type(name) or i for name, i in ids.items()}


def _of_species(game: Game) -> Iterator[Standing]:
    types, stock = _official_types(game), _stock()
    abilities = {n: official().find_ability(i) or i for i, n in game.ids.get("ability", {}).items()}
    stones = {form: item for item, forms in game.items.items() for form in forms.values()}
    bases = {each.origin.id: each for each in game.species if not each.origin.form}

    def facts(species: Species) -> _Facts:
        typing = frozenset(types.get(name, name) for name in species.types)
        return _Facts(
            typing, species.stats, frozenset(abilities.get(a, a) for a in species.abilities)
        )

    for species in game.species:
        base, own = bases.get(species.origin.id, species), facts(species)
        twins = stock.with_id(species.origin.id or species.name, base.stats)
        if twins and species.origin.form:
            every = stock.by_number[twins[0].number]
            twins = _forms_of_pack(species.origin, own, every)
            twins = twins or _forms_named(species, base, stones.get(species.name, ""), every)
            twins = twins or _forms_like(species.origin.form, own, facts(base), every)
        # A misspelt type is a problem, and no new typing.
        is_misspelt = species.unknown_types and any(own.typing < twin.typing for twin in twins)
        yield Standing(None, twins) if is_misspelt else _standing(own.typing, twins)


def _forms_of_pack(origin: Origin, own: _Facts, every: Sequence[Twin]) -> list[Twin]:
    """Return the form of the Gen 9 Pack that has this form's number and typing."""
    species, twins = every[0], []
    if species.name == _MASKS[0] and origin.form < 3 * len(_MASKS):
        twins = [twin for twin in every if twin.name == _MASKS[origin.form % len(_MASKS)]]
    elif species.name == "Revavroom" and origin.form in _STARMOBILES:
        its_type, ability = _STARMOBILES[origin.form]
        # The pack gives them no names, so one with a name must have the ability too.
        if not origin.form_name or ability in own.abilities:
            twins = [replace(species, typing=frozenset([its_type]))]
    return [twin for twin in twins if twin.typing == own.typing]


def _forms_named(form: Species, base: Species, stone: str, every: Sequence[Twin]) -> list[Twin]:
    """Return the official form that has this form's name or Mega Stone."""
    english, given = every[0].name, official().items.get(stone, {}).values()
    words = set(form_words(form.origin.form_name.replace(base.name, " "), english))
    named = [twin for twin in every if words and set(form_words(twin.name, english)) == words]
    return named or [twin for twin in every if twin.name in given]


def _forms_like(number: int, own: _Facts, base: _Facts, every: Sequence[Twin]) -> list[Twin]:
    """A form whose name is translated or left out is known by its number and its facts.

    Essentials numbers a species' official forms from 1, and repeats a few of them. Six stats
    of its own tell a form, but a typing is easily met by chance, so other facts must bear it out.
    """
    forms = len({twin.name for twin in every if not twin.name.endswith("Gmax")}) - 1
    species = [twin for twin in every if twin.name == every[0].name]
    differs = [mine != its for mine, its in zip(own, base, strict=True)]

    def is_like(twin: Twin) -> bool:
        agrees = twin.typing == own.typing, twin.stats == own.stats, own.abilities <= twin.abilities
        is_numbered = number <= forms and twin.name != every[0].name
        if differs[1] and agrees[1]:
            return agrees[0] or is_numbered
        gains_ability = bool((own.abilities - base.abilities) & twin.abilities)
        if not (differs[0] or differs[1]):
            return number <= 2 * forms and agrees[2]
        # What an official form shares with its species may have been changed for both.
        keeps_stats = not differs[1] and any(twin.stats == each.stats for each in species)
        keeps_abilities = not differs[2] and any(
            twin.abilities == each.abilities for each in species
        )
        stats_fit = agrees[1] or keeps_stats
        if not (agrees[0] and differs[0]):
            return is_numbered and gains_ability and agrees[2] and (agrees[0] or stats_fit)
        if gains_ability:
            return is_numbered or (stats_fit and number <= 2 * forms)
        abilities_fit = keeps_abilities or (agrees[2] and bool(own.abilities))
        return number <= 2 * forms and stats_fit and abilities_fit

    return list(filter(is_like, every))


def _of_table(rows: Dex) -> list[Standing]:
    """A table has no IDs, so its names decide. A row with no name is nobody's."""
    game, types, uses = rows.game, _official_types(rows.game), Counter(rows["name"])

    def official_name(label: str) -> str:
        return types.get(game.find_type(label) or "") or standard_type(label) or label

    @cache
    def standing(name: str, number: int | None, labels: tuple[str, ...], stats: Stats) -> Standing:
        if not (name and labels):
            return Standing()
        facts = _Facts(frozenset(map(official_name, labels)), stats)
        twins = _twins_by_name(name, facts) or _twins_by_facts(name, number, facts)
        if (found := _standing(facts.typing, twins)).own != "retyped":
            return found
        # Some tables call every form by its species' name.
        every = _stock().by_number[twins[0].number]
        others = [t for t in every if uses[name] > 1 or twins[0].stats != t.stats == stats]
        return _standing(facts.typing, [*twins, *others])

    columns = ([None if isnan(n) else n for n in rows[stat].tolist()] for stat in STATS)
    lines = rows["name"], rows.numbers(), rows.whole_typings(), map(Stats, *columns)
    return list(map(standing, *lines))


def _twins_by_name(name: str, facts: _Facts) -> Sequence[Twin]:
    stock = _stock()
    if (twins := stock.named(name)) or name.isdigit() or not (match := stock.index.find(name)):
        return twins
    twins = stock.named(matched_rows(stock.index.dex, [match])["name"][0])
    # A nickname such as Doom finds Houndoom, so the facts must bear out a single word.
    agrees = any(facts.typing == twin.typing or facts.stats == twin.stats for twin in twins)
    return twins if agrees or re.search(r"\W", name) else []


def _twins_by_facts(name: str, number: int | None, facts: _Facts) -> Sequence[Twin]:
    """Tables misspell names, and write forms in many ways, such as DeoxysAttack Forme."""
    stock = _stock()
    if not any(facts.stats):
        species = (twins[0].number for twins in map(stock.named, name.split()) if twins)
        return [twin for n in species for twin in stock.by_number[n] if twin.typing == facts.typing]
    return [
        twin
        for twin in stock.by_stats.get(facts.stats, ())
        if (twin.number, twin.typing) == (number, facts.typing)
        or any(key(spelling) in key(name) for spelling in stock.names_of(twin.number))
    ]


class _Stock:
    """The stock is every species and form of every generation, the latest first."""

    def __init__(self) -> None:
        self.by_number: dict[int, list[Twin]] = {}
        self.by_stats: dict[tuple[float | None, ...], list[Twin]] = {}
        self._by_key: dict[str, list[Twin]] = {}
        self._by_short_key: dict[str, list[Twin]] = {}
        for generation in range(LATEST, 0, -1):
            for twin in _twins_in(official(generation)):
                self.by_number.setdefault(twin.number, []).append(twin)
                self.by_stats.setdefault(twin.stats, []).append(twin)
                whole, short = _spellings(twin.name)
                for spelling in whole:
                    self._by_key.setdefault(key(spelling), []).append(twin)
                for spelling in short:
                    self._by_short_key.setdefault(key(spelling), []).append(twin)

    def with_id(self, its_id: str, stats: Stats) -> list[Twin]:
        """An ID such as GLURAK or AMUK may be a new species', so its stats must bear it out."""
        if twins := self._by_key.get(_KIT_IDS.get(key(its_id), key(its_id))):
            return twins
        twins = self.named(its_id)
        return twins if any(twin.stats == stats for twin in twins) else []

    def named(self, text: str) -> list[Twin]:
        """Return the twins of an ID, or of a name in any language."""
        found = self._by_key.get(_KIT_IDS.get(key(text), key(text)))
        found = found or self._by_short_key.get(key(text))
        return found or self._by_key.get(key(next(iter(translations(text)), "")), [])

    def names_of(self, number: int) -> list[str]:
        return translations(self.by_number[number][0].name)

    @cached_property
    def index(self) -> Index:
        return Index(dex_of(official()))


@cache
def _stock() -> _Stock:
    return _Stock()


def _twins_in(game: Game) -> Iterator[Twin]:
    dex, rows = dex_of(game), dict[str, Twin]()
    stats = zip(*(dex[stat].tolist() for stat in STATS), strict=True)
    facts = zip(dex["name"], dex["id"], dex.typings(), stats, dex["abilities"], strict=True)
    for row, (name, number, typing, its_stats, abilities) in enumerate(facts):
        rows[name] = Twin(
            name, int(number), frozenset(typing), its_stats, frozenset(abilities), dex, row
        )
    yield from rows.values()
    for form in game.forms:
        types = frozenset(filter(None, (form.type1, form.type2)))
        yield replace(
            rows[form.like], name=form.name, typing=types, abilities=frozenset(form.abilities)
        )
    for name in filter(rows.__contains__, _KIT_UNKNOWN_FORMS):
        yield replace(rows[name], name=f"{name}-Unknown", typing=frozenset([_KIT_PSEUDO_TYPE]))


def _spellings(name: str) -> tuple[list[str], list[str]]:
    """Some games make a regional form a species, as ALOLANVULPIX or, for short, AVULPIX."""
    if not (parts := re.fullmatch(f"(.+)-({'|'.join(REGION_ADJECTIVES)})", name)):
        return [name], []
    species, region = parts.groups()
    return [name, REGION_ADJECTIVES[region] + species], [region[0] + species, species + region[0]]
