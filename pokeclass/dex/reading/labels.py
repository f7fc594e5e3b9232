"""Types, however a file lays them out, as a first and a second type with one spelling each."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from pokeclass.dex.reading.cells import is_blank, names
from pokeclass.dex.schema import MOST_TYPES, STATS
from pokeclass.dex.table import Column, Dex, as_column
from pokeclass.game.types import standard_types
from pokeclass.messages import PokeclassError, count, option, quote, some
from pokeclass.names import key, nearest, spellings
from pokeclass.reporting import note

_NEAR_MISS = 0.8


def tidy_types(dex: Dex) -> Dex:
    if "type1" not in dex.columns:
        return dex
    has_one_column = "type2" not in dex.columns
    dex = _split_cells(dex)
    if has_one_column and not dex.has("type2").any():
        dex = _merge_rows(dex)
    labels = {*dex["type1"], *dex["type2"]} - {""}
    spelling = spellings(labels) | spellings(standard_types())
    if (total := len({key(label) for label in labels})) > MOST_TYPES:
        raise PokeclassError(
            f"{dex.source} has {total:,} types, over the limit of {MOST_TYPES}. "
            f"Check the type column, or name the right one with "
            f"{option('columns', {'type1': 'HEADER'})}."
        )
    respelled = {label: spelling[key(label)] for label in labels} | {"": ""}
    first, second = (_mapped(dex[column], respelled) for column in ("type1", "type2"))
    dex = dex.with_columns(type1=first, type2=np.where(second == first, "", second))
    note(*_doubtful_types(dex))
    return dex


def _mapped(labels: Iterable[str], mapping: dict[str, str]) -> Column:
    return as_column("type1", [mapping[label] for label in labels])


def _listed(cell: str) -> list[str]:
    if cell.startswith(("['", '["')):
        return list(names(cell)) or [""]
    return re.split(r"(?<=\w) *[/,;|+&] *(?=\w)", cell)


def _split_cells(dex: Dex) -> Dex:
    """Grass/Poison, ['Grass', 'Poison'] or Grass Poison in the first type's column."""
    parts = {cell: _listed(cell) for cell in set(dex["type1"])}
    whole = {key(label) for label in [*standard_types(), *parts]}
    pairs = {cell: words for cell in parts if len(words := re.split("[ -]", cell)) == 2}
    pairs = {cell: words for cell, words in pairs.items() if len(parts[cell]) == 1}
    # A space parts two types only if the words are mostly types, unlike those of "Dark Matter".
    if 2 * sum({key(word) for word in words} <= whole for words in pairs.values()) > len(pairs):
        parts |= pairs
    first = {cell: found[0] for cell, found in parts.items()}
    second = {c: "" if len(p) == 1 or is_blank(p[1]) else p[1] for c, p in parts.items()}
    type2 = np.where(dex.has("type2"), dex["type2"], _mapped(dex["type1"], second))
    return dex.with_columns(type1=_mapped(dex["type1"], first), type2=type2)


def _merge_rows(dex: Dex) -> Dex:
    """Two rows with the same number, name and stats are one Pokémon, first type first."""
    if not (identified := dex.has("id") | dex.has("name")).any():
        return dex
    identity = [column for column in ("id", "name", *STATS) if column in dex.columns]
    frame = pd.DataFrame({column: dex[column] for column in identity})
    groups = frame.groupby(identity, dropna=False, sort=False).ngroup().to_numpy()
    paired = np.flatnonzero(identified & (np.bincount(groups)[groups] == 2))
    first, second = paired[np.argsort(groups[paired], kind="stable")].reshape(-1, 2).T
    # Such files give some single types twice. Where most pairs do, they are just repeated rows.
    if 2 * (dex["type1"][first] != dex["type1"][second]).sum() <= len(first):
        return dex
    types = dex["type2"].copy()
    types[first] = dex["type1"][second]
    note(
        f"{len(first):,} Pokémon take two rows, one for each type. "
        f"They were merged, first type first, which leaves {len(dex) - len(first):,}."
    )
    return dex.with_columns(type2=types).take(np.delete(np.arange(len(dex)), second))


def _doubtful_types(dex: Dex) -> list[str]:
    uses = Counter([*dex["type1"], *dex["type2"]])
    doubts = []
    for label in sorted(set(uses) - {"", *standard_types()}):
        near = nearest(label, standard_types(), _NEAR_MISS)
        if near or uses[label] == 1:
            row = int(((dex["type1"] == label) | (dex["type2"] == label)).argmax())
            reason = f"is close to {near}" if near else "is used only once"
            doubts.append(f"{quote(label)} on {dex.where(row)} {reason}")
    if not doubts:
        return []
    return [f"{count(len(doubts), 'unusual type')} kept as written: {some(doubts)}."]
