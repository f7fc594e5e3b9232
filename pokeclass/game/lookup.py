"""Find Pokémon by number, or by a name in any language or tool's spelling."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pokeclass.game.bundled import dex_of
from pokeclass.game.dex import Dex, as_column
from pokeclass.game.rules import Form, Game
from pokeclass.game.sources.official import official
from pokeclass.game.spellings import REGION_ADJECTIVES, meant_by, translations
from pokeclass.messages import PokeclassError, option, quote
from pokeclass.names import key, label_key, suggestion
from pokeclass.reporting import note

# Phones put these after ♀ and ♂.
_EMOJI_MARKS = re.compile("[\ufe0e\ufe0f]")
_MOST_SUGGESTED = 4
_NUMBER = re.compile(r"#?(-?\d{1,15})")
_FORM = re.compile("-|mega|primal", re.IGNORECASE)
_WORD_FOR_FORM = re.compile(r"\W+(forme?|mode|style|cloak|size)\W*$", re.IGNORECASE)


class Match(NamedTuple):
    row: int
    form: Form | None = None  # what differs from that row


class Index:
    def __init__(self, dex: Dex) -> None:
        self.dex = dex
        self.names: list[str] = dex["name"].tolist()

    def find(self, query: str) -> Match | None:
        """The table's own names come first, so that no alias can hide one of them."""
        query = _EMOJI_MARKS.sub("", query)
        if number := _NUMBER.fullmatch(query):
            # A fan game may call a species 151, and #151 is then the number.
            if self.dex.game.species and query in self.names:
                return Match(self.names.index(query))
            row = self.by_number.get(int(number[1]))
            return None if row is None else Match(row)
        for name in _readings(query, self.dex.game):
            if (row := self._row_of(name)) is not None:
                return Match(row)
            if (form := self.dex.game.find_form(name)) and (like := self.find(form.like)):
                return Match(like.row, form)
        return None

    def _row_of(self, name: str) -> int | None:
        if (row := self.by_name.get(key(name))) is None:
            return self.by_spoken_name.get(key(name))
        if label_key(self.names[row]) == label_key(name):
            return row
        # Plus+ and Plus- have one key, so the name as it was typed decides.
        return self._by_exact_name.get((key(name), label_key(name)), row)

    @cached_property
    def _by_exact_name(self) -> dict[tuple[str, str], int]:
        """Hold the rows whose key an earlier row has taken."""
        named = reversed(list(enumerate(self.names)))
        hidden = ((row, name) for row, name in named if self.by_name.get(key(name)) != row)
        return {(key(name), label_key(name)): row for row, name in hidden}

    @cached_property
    def by_number(self) -> dict[int | None, int]:
        """A number finds its first row, unless a later row's name is a part of that row's."""
        rows: dict[int | None, int] = {}
        for row, number in enumerate(self.dex.numbers()):
            name, earlier = self.names[row], self.names[rows.setdefault(number, row)]
            if name and name != earlier and name in earlier:
                rows[number] = row
        return rows

    @cached_property
    def by_name(self) -> dict[str, int]:
        named = reversed(list(enumerate(self.names)))
        return {key(_EMOJI_MARKS.sub("", name)): row for row, name in named if name}

    @cached_property
    def by_spoken_name(self) -> dict[str, int]:
        named = reversed(list(enumerate(self.names)))
        return {key(spoken): row for row, name in named for spoken in _spoken(name)}


def _spoken(name: str) -> Iterator[str]:
    """Charizard-Mega-X is also Mega Charizard X, and Vulpix-Alola is Alolan Vulpix."""
    # The lecture's own file writes CharizardMega Charizard X.
    if glued := re.search("(?<=[a-z])(Mega|Primal) .*", name):
        yield glued[0]
    if "-" in name:
        species, form, *rest = name.split("-")
        for prefix in {form, REGION_ADJECTIVES.get(form, form)}:
            yield " ".join([prefix, species, *rest])


def _readings(query: str, game: Game) -> Iterator[str]:
    """Yield what a name may stand for, each followed by the row that has it as an ID."""
    for spelling in _spellings(query):
        yield spelling
        yield from filter(None, [game.species_with_id(spelling)])


def _spellings(query: str) -> Iterator[str]:
    """Yield the cheapest spellings first, since each later step may load a file."""
    yield query
    name = _WORD_FOR_FORM.sub("", query)
    yield name
    yield from (meant := meant_by("pokemon", query) or meant_by("pokemon", name))
    for spelling in (name, *meant):
        yield from translations(spelling)
    # The species of a form may be in another language, as in Glurak-Mega-X.
    species, _, form = name.partition("-")
    for english in translations(species)[:1]:
        if form and key(english) != key(species):
            yield from _spellings(f"{english}-{form}")


def look_up(
    dex: Dex, queries: Sequence[str], noun: str = "Pokémon", offers_builtin: bool = False
) -> Dex:
    """A form with no row, such as Arceus-Fire, gets its own name, types and abilities."""
    index = Index(dex)
    matches = []
    for query in map(str.strip, queries):
        if (match := index.find(query)) is None:
            raise _not_found(query, index, noun, offers_builtin)
        matches.append(match)
    return matched_rows(dex, matches)


def matched_rows(dex: Dex, matches: Sequence[Match]) -> Dex:
    rows = dex.take(np.array([match.row for match in matches], dtype=np.intp))
    if not (forms := {row: form for row, (_, form) in enumerate(matches) if form}):
        return rows
    columns = {c: rows[c].tolist() for c in ("name", "type1", "type2", "abilities")}
    for row, form in forms.items():
        values = form.name, form.type1, form.type2, form.abilities
        for column, value in zip(columns.values(), values, strict=True):
            column[row] = value
    return rows.with_columns(**{c: as_column(c, columns[c]) for c in columns if c in dex.columns})


def battle_form(index: Index, name: str, item: str, abilities: tuple[str, ...]) -> Dex | None:
    """Return the row of the species, or of the form that its item gives, with its ability.

    A team lists the ability that a species has before it becomes a Mega or Primal form.
    """
    game = index.dex.game
    if (match := index.find(name)) is None:
        return None
    row = matched_rows(index.dex, [match])
    forms = game.items.get(game.find_item(item) or "", {})
    formed = next(
        (
            index.find(f)
            for holder, f in forms.items()
            if label_key(holder) == label_key(row["name"][0])
        ),
        None,
    )
    row = matched_rows(index.dex, [formed]) if formed else row
    _refuse_broken_typings(row)
    own, before = row["abilities"][0], index.dex["abilities"][index.by_number[row.numbers()[0]]]
    given = tuple(filter(None, map(game.find_ability, abilities)))
    is_outdated = own and given and set(given) <= set(before) and not set(given) <= set(own)
    if is_outdated and (formed or len(own) == 1):
        if given[1:]:
            return row
        # A fan game's Mega may keep a hidden ability too, but a regular one becomes its first.
        note(f"{row['name'][0]} has its own ability, {own[0]}, in place of {given[0]}.")
        abilities = own[:1]
    return row.with_columns(abilities=as_column("abilities", [abilities or own]))


def in_battle_forms(rows: Dex) -> Dex:
    """Only a row with an item, or with one ability and the name of a form, can change."""
    _refuse_broken_typings(rows)
    facts = list(zip(rows["name"], rows["item"], rows["abilities"], strict=True))
    is_team = "team" in rows.columns
    open_facts = {f for f in facts if f[1] or is_team or (len(f[2]) == 1 and _FORM.search(f[0]))}
    if not open_facts:
        return rows
    index = Index(dex_of(rows.game))
    forms = {
        fact: battle_form(index, *fact)
        for fact in dict.fromkeys(facts)
        if fact in open_facts and fact[0]
    }
    columns = {c: rows[c].copy() for c in ("name", "type1", "type2", "abilities")}
    for place, fact in enumerate(facts):
        if form := forms.get(fact):
            # A file's own types hold, unless the item makes it another form.
            is_other = index.find(form["name"][0]) != index.find(fact[0])
            for column in columns if is_other else ["abilities"]:
                columns[column][place] = form[column][0]
    return rows.with_columns(**columns)


def _refuse_broken_typings(rows: Dex) -> None:
    faults = rows.game.faults.get("pokemon")
    if faults and rows.source == rows.game.dex and (broken := set(rows["name"]) & set(faults)):
        raise PokeclassError(faults[min(broken)])


def _not_found(query: str, index: Index, noun: str, offers_builtin: bool) -> PokeclassError:
    message = f"No {noun} {quote(query)} in {index.dex.source}."
    if noun != "Pokémon" and not (any(index.names) or any(index.by_number)):
        fix = f"{option('stats')} or {option('file')}"
        return PokeclassError(f"{message} Its rows have no names or numbers, so use {fix}.")
    game = index.dex.game
    if noun == "Pokémon" and game.is_shipped and Index(dex_of(game)).find(query) is not None:
        if offers_builtin:
            fix = option("builtin", True)
            return PokeclassError(f"{message} The built-in model has it, and all types: add {fix}.")
        fix = option("data", game.dex)
        return PokeclassError(f"{message} The {game.dex} data set has it: add {fix}.")
    if not _NUMBER.fullmatch(query) and Index(dex_of(official())).find(query) is not None:
        return PokeclassError(f"{game.name} has no Pokémon {quote(query)}.")
    numbers = [number for number in index.by_number if number is not None]
    if numbers and _NUMBER.fullmatch(query):
        return PokeclassError(f"{message} Its numbers run from {min(numbers)} to {max(numbers)}.")
    spellings = index.by_spoken_name | index.by_name
    starts = {row for spelling, row in spellings.items() if spelling.startswith(key(query))}
    if 0 < len(starts) <= _MOST_SUGGESTED:
        hint = f" Did you mean {' or '.join(index.names[row] for row in sorted(starts))}?"
    else:
        hint = suggestion(query, filter(None, index.names))
    if game.species and not game.is_fresh:
        hint += f" A saved model knows species that were added later only with {option('game')}."
    return PokeclassError(f"{message}{hint} A name with spaces needs quotes.")
