"""Prepare for known opponents: names, numbers, typings or the rows of files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any, Unpack

import numpy as np

from pokeclass.arguments import Data, RowKeywords, is_frame, public
from pokeclass.battles.attacks import (
    MyMoves,
    RankedMove,
    note_unmodelled,
    parse_name,
    parse_situation,
    parse_tera,
)
from pokeclass.battles.damage import Situation
from pokeclass.battles.known import (
    exact_matchups,
    exactly_ranked,
    known_rows,
    note_limits,
    note_unknown_items,
)
from pokeclass.game.arguments import with_files
from pokeclass.game.dex import Dex, as_column
from pokeclass.game.loading import load
from pokeclass.game.lookup import in_battle_forms, look_up
from pokeclass.game.rules import Game
from pokeclass.game.schema import DexSource
from pokeclass.game.sources.official import lacks, note_unknown_in, unknown_in
from pokeclass.game.spellings import standard_type
from pokeclass.messages import PokeclassError, option, some
from pokeclass.names import Names, nearest, split_names
from pokeclass.reporting import collecting_notes, note
from pokeclass.results import Result, Row

_COLUMNS = ("name", "type1", "type2", "abilities", "item", "team")


@dataclass(frozen=True)
class Matchup:
    name: str
    typing: list[str]
    ability: str | None  # the one that was given, or the only one that the species has
    matchups: dict[str, float] = field(repr=False)
    my_moves: list[RankedMove] | None = None
    game: str = "gen9"
    item: str | None = None
    tera: str | None = None
    my_ability: str | None = None
    team: str | None = None


class Matchups(Result, list[Matchup]):
    """This is a list that also has `notes`."""

    def __init__(self, matchups: Iterable[Matchup] = ()) -> None:
        super().__init__(matchups)
        self.notes: list[str] = []

    def as_json(self) -> Iterator[Row]:
        for matchup in self:
            document = dict(vars(matchup))
            if (moves := document.pop("my_moves")) is not None:
                document["my_moves"] = list(map(vars, moves))
            yield document

    def as_rows(self) -> Iterator[Row]:
        for m in self:
            row = {"name": m.name, "typing": "|".join(m.typing), "ability": m.ability}
            best = {"best_move": m.my_moves[0].move} if m.my_moves else {}
            yield {**row, **m.matchups, **best, "game": m.game, "item": m.item, "team": m.team}

    def __repr__(self) -> str:
        return f"<Matchups: {some([matchup.name for matchup in self])}>"


@public()
def matchup(
    *pokemon: Any,
    ability: str | None = None,
    my_moves: Names = (),
    item: str | None = None,
    my_ability: str | None = None,
    tera: str | None = None,
    file: "Data | None" = None,
    **table: Unpack[RowKeywords],
) -> Matchups:
    """Give exact multipliers against names, numbers or typings, or else the type chart."""
    source, files = with_files(table, DexSource("national"), *filter(is_frame, pokemon), file)
    game, queries = source.game, [query for query in pokemon if not is_frame(query)]
    mine, situation = MyMoves.named(my_moves or (), game), parse_situation(game, item, my_ability)
    if tera is not None:
        situation = situation._replace(types=parse_tera(tera, game))
        tera = "".join(situation.types) or "Stellar"
    found = Matchups()
    for rows in _opponents(queries, source, files):
        rows = _as_in_battle(rows, split_names(ability or ()), situation.item)
        found += _matchups(rows, mine, situation, tera)
    return found


def _matchups(
    rows: Dex, mine: MyMoves | None, situation: Situation, tera: str | None
) -> Iterator[Matchup]:
    game, known = rows.game, list(filter(None, known_rows(rows, situation)))
    attacks = game.type_attacks + (mine.attacks if mine else ())
    note_limits(rows, attacks, situation)
    for abilities, its in dict.fromkeys(known):
        ability = abilities[0] if len(abilities) == 1 else None
        note_unmodelled(game, attacks, its._replace(ability=ability, types=()))
    facts = zip(rows["name"], rows.whole_typings(), rows["abilities"], rows["team"], strict=True)
    for (name, typing, held, team), exact in zip(facts, known, strict=True):
        yield Matchup(
            name or "/".join(typing),
            list(typing),
            game.find_ability(held[0]) if len(held) == 1 else None,
            exact_matchups(game, exact),
            exactly_ranked(game, mine, exact) if mine else None,
            game.name,
            exact.situation.item,
            tera,
            situation.my_ability,
            team or None,
        )


def _opponents(queries: Sequence[str], source: DexSource, files: Sequence[DexSource]) -> list[Dex]:
    """Return the opponents in the order given, or each single type if none is given."""
    game, parts = source.game, []
    if not (queries or files):
        return [_of_typings(list(game.types), source)]
    for are_typings, group in groupby(queries, partial(_is_typing, game)):
        alike = list(group)
        parts.append(_of_typings(alike, source) if are_typings else _looked_up(source, alike))
    parts += [_of_file(file, source) for file in files]
    for rows in parts:
        if not (typed := rows.has("type1") | rows.has("type3")).all():
            raise PokeclassError(
                f"{rows.source} gives no type for {rows.locate(~typed)}. Fill it in, or use scout."
            )
        listed = {name for held in set(rows["abilities"]) for name in held}
        unknown = sorted(name for name in listed if not game.find_ability(name))
        note_unknown_in(game, "ability", unknown, game.abilities)
        note_unknown_items(rows)
    return parts


def _is_typing(game: Game, query: str) -> bool:
    words = query.replace(",", " ").split() or [""]
    is_official = game.is_shipped and all(map(standard_type, words))
    return bool(
        "/" in query or is_official or game.find_type(query) or all(map(game.find_type, words))
    )


def _of_typings(queries: list[str], source: DexSource) -> Dex:
    game, labels = source.game, list(source.game.types)
    if not source.is_bundled:
        with collecting_notes():
            dex = load(source, ["type1"])
        labels += sorted(t for t in {*dex["type1"], *dex["type2"]} if t and not game.find_type(t))
    typings = [(*game.choose_typing(query, labels), "")[:2] for query in queries]
    first, second = (as_column("type1", column) for column in zip(*typings, strict=True))
    return Dex(
        "the typings", np.zeros(len(first), dtype=np.intp), {"type1": first, "type2": second}, game
    )


def _looked_up(source: DexSource, queries: list[str]) -> Dex:
    with collecting_notes():
        dex = load(source, ["type1"], _COLUMNS)
    try:
        return look_up(dex, queries)
    except PokeclassError as error:
        if len(queries) == 1 and lacks(dex.game, "type", queries[0]):
            raise unknown_in(dex.game, "type", queries[0], ()) from error
        near = [t for query in queries if (t := nearest(query, dex.game.types, 0.75))]
        raise PokeclassError(
            f"{error}" + "".join(f" Or the type {t}?" for t in near[:1])
        ) from error


def _of_file(file: DexSource, source: DexSource) -> Dex:
    """A table of names alone gets its types from the data."""
    rows = load(file, (), _COLUMNS)
    if "type1" in rows.columns or not rows.has("name").all():
        return rows
    found = _looked_up(source, rows["name"].tolist())
    return found.with_columns(
        abilities=np.where(rows.has("abilities"), rows["abilities"], found["abilities"]),
        **{column: rows[column] for column in ("item", "team") if column in rows.columns},
    )


def _as_in_battle(rows: Dex, given: Sequence[str], item: str | None) -> Dex:
    """Apply the ability and the item that were given, and the forms that those make."""
    if len(given) > 1:
        raise PokeclassError(f"A Pokémon has one ability at a time. Give {option('ability')} once.")
    own = rows["abilities"]
    if given:
        ability = parse_name("ability", given[0], rows.game)
        rows = rows.with_columns(abilities=as_column("abilities", [(ability,)] * len(rows)))
    if item:
        rows = rows.with_columns(item=as_column("item", [item] * len(rows)))
    rows = in_battle_forms(rows)
    held = zip(rows["name"], own, rows["abilities"], strict=True)
    if given and (
        others := [
            n for n, its, now in held if n and its and now == (ability,) and ability not in its
        ]
    ):
        note(f"{ability} is not an ability of {some(others)}. It is counted all the same.")
    return rows
