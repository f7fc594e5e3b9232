"""Prepare for a known Pokémon."""

from collections.abc import Iterable
from typing import Any

from pokeclass.api.arguments import ColumnMap, Data, is_frame, make_source, public, sources
from pokeclass.api.tabular import Tabular
from pokeclass.battle.attacks import MyMoves
from pokeclass.battle.matchups import Matchup, matchups_of
from pokeclass.battle.opponents import known_opponents
from pokeclass.messages import some
from pokeclass.names import Names, split_names
from pokeclass.views.matchups import matchup_row
from pokeclass.views.output import Row


class Matchups(Tabular, list[Matchup]):
    """A list, with `notes`."""

    def __init__(self, matchups: Iterable[Matchup] = ()) -> None:
        super().__init__(matchups)
        self.notes: list[str] = []

    def _rows(self) -> list[Row]:
        return [matchup_row(matchup) for matchup in self]

    def __repr__(self) -> str:
        return f"<Matchups: {some([matchup.name for matchup in self])}>"


@public()
def matchup(
    *pokemon: Any,
    ability: str | None = None,
    my_moves: Names = (),
    file: "Data | None" = None,
    data: Data = "national",
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Matchups:
    """Exact multipliers against names, numbers or typings. With none, the type chart."""
    source, files = sources(
        make_source, [*filter(is_frame, pokemon), file], data, columns, encoding
    )
    queries = [query for query in pokemon if not is_frame(query)]
    mine = MyMoves.named(split_names(my_moves or ()))
    parts = known_opponents(queries, source, files, split_names(ability or ()))
    return Matchups(found for rows in parts for found in matchups_of(rows, mine))
