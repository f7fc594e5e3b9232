"""Prepare for known opponents: names, numbers, typings or the rows of files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any, Unpack

import numpy as np

from pokeclass.api.arguments import Data, Table, is_frame, public, with_files
from pokeclass.combat.attacks import MyMoves, RankedMove
from pokeclass.combat.matchups import exact_matchups, exactly_ranked, note_limits
from pokeclass.dex.loading import load
from pokeclass.dex.lookup import look_up
from pokeclass.dex.schema import Source
from pokeclass.dex.table import Dex, as_column
from pokeclass.features.kinds import note_unknown
from pokeclass.game.rules import Game
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.names import Names, nearest, split_names, suggestion
from pokeclass.reporting import collecting_notes, note
from pokeclass.results import Result, Row

_COLUMNS = ("name", "type1", "type2", "abilities")


@dataclass(frozen=True)
class Matchup:
    name: str
    typing: list[str]
    ability: str | None  # the one that was given, or the only one that the species has
    matchups: dict[str, float] = field(repr=False)
    my_moves: list[RankedMove] | None = None


class Matchups(Result, list[Matchup]):
    """A list, with `notes`."""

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
            yield {**row, **m.matchups, **({"best_move": m.my_moves[0].move} if m.my_moves else {})}

    def __repr__(self) -> str:
        return f"<Matchups: {some([matchup.name for matchup in self])}>"


@public()
def matchup(
    *pokemon: Any,
    ability: str | None = None,
    my_moves: Names = (),
    file: "Data | None" = None,
    **table: Unpack[Table],
) -> Matchups:
    """Exact multipliers against names, numbers or typings. With none, the type chart."""
    source, files = with_files(table, Source("national"), *filter(is_frame, pokemon), file)
    queries = [query for query in pokemon if not is_frame(query)]
    mine = MyMoves.named(split_names(my_moves or ()), source.game)
    parts = _opponents(queries, source, files, split_names(ability or ()))
    return Matchups(found for rows in parts for found in _matchups(rows, mine))


def _matchups(rows: Dex, mine: MyMoves | None) -> list[Matchup]:
    game = rows.game
    note_limits(rows, game.type_attacks + (mine.attacks if mine else ()))
    return [
        Matchup(
            name or "/".join(typing),
            list(typing),
            game.find_ability(abilities[0]) if len(abilities) == 1 else None,
            exact_matchups(game, typing, abilities),
            exactly_ranked(game, mine, typing, abilities) if mine else None,
        )
        for name, typing, abilities in zip(
            rows["name"], rows.typings(), rows["abilities"], strict=True
        )
    ]


def _opponents(
    queries: Sequence[str], source: Source, files: Sequence[Source], ability: Sequence[str]
) -> list[Dex]:
    """In the order given. With nothing given, each single type."""
    game, parts = source.game, []
    for are_typings, group in groupby(
        queries or ([] if files else game.types), partial(_is_typing, game)
    ):
        alike = list(group)
        parts.append(_of_typings(alike, source) if are_typings else _looked_up(source, alike))
    parts += [_of_file(file, source) for file in files]
    for rows in parts:
        if not (typed := rows.has("type1")).all():
            raise PokeclassError(
                f"{rows.source} gives no type for {rows.locate(~typed)}. Fill it in, or use scout."
            )
        unknown = sorted(
            {a for held in set(rows["abilities"]) for a in held if not game.find_ability(a)}
        )
        note_unknown(unknown, game.abilities, "No such ability is known")
    return [_with_ability(rows, ability) for rows in parts] if ability else parts


def _is_typing(game: Game, query: str) -> bool:
    return "/" in query or all(map(game.find_type, query.replace(",", " ").split() or [""]))


def _of_typings(queries: list[str], source: Source) -> Dex:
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


def _looked_up(source: Source, queries: list[str]) -> Dex:
    with collecting_notes():
        dex = load(source, ["type1"], _COLUMNS)
    try:
        return look_up(dex, queries)
    except PokeclassError as error:
        near = [t for query in queries if (t := nearest(query, dex.game.types, 0.75))]
        raise PokeclassError(
            f"{error}" + "".join(f" Or the type {t}?" for t in near[:1])
        ) from error


def _of_file(file: Source, source: Source) -> Dex:
    """A table of names alone gets its types from the data."""
    rows = load(file, (), _COLUMNS)
    if "type1" in rows.columns or not rows.has("name").all():
        return rows
    found = _looked_up(source, rows["name"].tolist())
    return found.with_columns(
        abilities=np.where(rows.has("abilities"), rows["abilities"], found["abilities"])
    )


def _with_ability(rows: Dex, given: Sequence[str]) -> Dex:
    if len(given) > 1:
        raise PokeclassError(f"A Pokémon has one ability at a time. Give {option('ability')} once.")
    if (ability := rows.game.find_ability(given[0])) is None:
        raise PokeclassError(
            f"Unknown ability {quote(given[0])}.{suggestion(given[0], rows.game.abilities)}"
        )
    held = zip(rows["name"], rows["abilities"], strict=True)
    if others := [name for name, own in held if name and own and ability not in own]:
        note(f"{ability} is not an ability of {some(others)}. It is counted all the same.")
    return rows.with_columns(abilities=as_column("abilities", [(ability,)] * len(rows)))
