"""Meet an unknown Pokémon, or prepare for a known one."""

from collections.abc import Iterable, Mapping
from typing import Any

from pokeclass.answers.predictions import Stats
from pokeclass.api.arguments import ColumnMap, Data, is_frame, make_source, public
from pokeclass.api.asking import Answers
from pokeclass.api.tabular import Tabular
from pokeclass.battle.attacks import MyMoves
from pokeclass.battle.matchups import Matchup, matchups_of
from pokeclass.battle.opponents import known_opponents
from pokeclass.classifier.settings import Names, split_names
from pokeclass.classifier.splits import Split
from pokeclass.dex.loading import load
from pokeclass.dex.reading.cells import current_names, typed_measure, typed_stats
from pokeclass.dex.table import Dex
from pokeclass.messages import PokeclassError, option, some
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
def scout(
    *,
    moves: Names = (),
    ability: Names = (),
    hits: Mapping[str, str | float] | Names = (),
    my_moves: Names = (),
    stats: Stats | None = None,
    color: str | None = None,
    height: float | str | None = None,
    weight: float | str | None = None,
    egg_groups: Names = (),
    file: "Data | None" = None,
    data: Data = "national",
    split: Split = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Answers:
    """Likely typings and the best attacks, from any mix of what was seen or from a file of rows."""
    from pokeclass.answers.scouting import scouted
    from pokeclass.battle.scout import OBSERVABLE, SHIPPED_SOURCE, Scout, shipped_scout

    lists = {"moves": moves, "abilities": ability, "color": color, "egg_groups": egg_groups}
    measures = {"height": height, "weight": weight}
    seen: dict[str, object] = {
        **{n: items for n, v in lists.items() if (items := current_names(n, split_names(v or ())))},
        **{name: typed_measure(v, name) for name, v in measures.items() if v is not None},
        **({} if stats is None else typed_stats(stats)),
        **({"hits": hits} if hits else {}),
    }
    mine = _my_moves(my_moves)
    if (bool(seen) and file is not None) or not (seen or mine or file is not None):
        example = f"{option('moves', 'surf')} or {option('hits', {'fire': 'super'})}"
        raise PokeclassError(f"Give either what was seen (such as {example}) or {option('file')}.")
    if file is None:
        rows, source = Dex.typed_in(seen), make_source(data, columns, encoding)
        shared = source.columns
    else:
        own = make_source(file, columns, encoding)
        rows, source = load(own, wanted=(*OBSERVABLE, "hits")), make_source(data, None, None)
        shared = own.columns
    is_shipped = source == SHIPPED_SOURCE and split is None
    return Answers.of(
        scouted(shipped_scout() if is_shipped else Scout.train(source, split, shared), rows, mine)
    )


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
    tables = [table for table in (*filter(is_frame, pokemon), file) if table is not None]
    files = [make_source(table, columns, encoding) for table in tables]
    source = make_source(data, *((None, None) if files else (columns, encoding)))
    queries = [query for query in pokemon if not is_frame(query)]
    mine = _my_moves(my_moves)
    parts = known_opponents(queries, source, files, split_names(ability or ()))
    return Matchups(found for rows in parts for found in matchups_of(rows, mine))


def _my_moves(names: Names) -> MyMoves | None:
    given = split_names(names or ())
    return MyMoves.named(given) if given else None
