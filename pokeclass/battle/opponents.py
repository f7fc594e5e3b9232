"""Known opponents, as rows: from names, numbers, typings or files."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from pokeclass.dex.loading import load
from pokeclass.dex.lookup import look_up
from pokeclass.dex.schema import BUNDLED, Source
from pokeclass.dex.table import Dex, as_column
from pokeclass.features.kinds import note_unknown
from pokeclass.game.abilities import abilities, find_ability
from pokeclass.game.types import choose_typing, standard_type, standard_types
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.names import nearest, suggestion
from pokeclass.reporting import collecting_notes, note

_COLUMNS = ("name", "type1", "type2", "abilities")


def known_opponents(
    queries: Sequence[str], source: Source, files: Sequence[Source], ability: Sequence[str]
) -> list[Dex]:
    """In the order given. With nothing given, each single type."""
    parts = []
    for are_typings, group in groupby(queries or ([] if files else standard_types()), _is_typing):
        alike = list(group)
        parts.append(_of_typings(alike, source) if are_typings else _looked_up(source, alike))
    parts += [_of_file(file, source) for file in files]
    for rows in parts:
        if not (typed := rows.has("type1")).all():
            raise PokeclassError(
                f"{rows.source} gives no type for {rows.locate(~typed)}. Fill it in, or use scout."
            )
        unknown = sorted(
            {a for held in set(rows["abilities"]) for a in held if not find_ability(a)}
        )
        note_unknown(unknown, abilities(), "No such ability is known")
    return [_with_ability(rows, ability) for rows in parts] if ability else parts


def _is_typing(query: str) -> bool:
    return "/" in query or all(map(standard_type, query.replace(",", " ").split() or [""]))


def _of_typings(queries: list[str], source: Source) -> Dex:
    labels = standard_types()
    if source.data not in BUNDLED:
        with collecting_notes():
            dex = load(source, ["type1"])
        labels += sorted(t for t in {*dex["type1"], *dex["type2"]} if t and not standard_type(t))
    typings = [(*choose_typing(query, labels), "")[:2] for query in queries]
    first, second = (as_column("type1", column) for column in zip(*typings, strict=True))
    return Dex(
        "the typings", np.zeros(len(first), dtype=np.intp), {"type1": first, "type2": second}
    )


def _looked_up(source: Source, queries: list[str]) -> Dex:
    with collecting_notes():
        dex = load(source, ["type1"], _COLUMNS)
    try:
        return look_up(dex, queries)
    except PokeclassError as error:
        near = [t for query in queries if (t := nearest(query, standard_types(), 0.75))]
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
    if (ability := find_ability(given[0])) is None:
        raise PokeclassError(
            f"Unknown ability {quote(given[0])}.{suggestion(given[0], abilities())}"
        )
    held = zip(rows["name"], rows["abilities"], strict=True)
    if others := [name for name, own in held if name and own and ability not in own]:
        note(f"{ability} is not an ability of {some(others)}. It is counted all the same.")
    return rows.with_columns(abilities=as_column("abilities", [(ability,)] * len(rows)))
