"""However a file lays types out, they become a first and a second with one spelling each."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from pokeclass.defaults import STATS
from pokeclass.game.dex import Dex, as_column
from pokeclass.game.reading.cells import is_nothing, names
from pokeclass.game.rules import Game
from pokeclass.messages import PokeclassError, count, option, quote, some
from pokeclass.names import key, label_key, nearest
from pokeclass.reporting import note
from pokeclass.table.limits import MOST_CLASSES
from pokeclass.table.rows import Column

_NEAR_MISS = 0.8
# A table of cars may have an hp and a speed, and one of patients a label Normal.
_FEWEST_SIGNS_OF_POKEMON = 3
_BETWEEN_TYPES = re.compile(r"(?<=\w) *[/,;|+&\uff0c\uff0f\u3001\u30fb] *(?=\w|-+$)")


def is_pokemon(dex: Dex) -> bool:
    """Tell whether the stats or the labels show a table of Pokémon, and not of flowers or loans."""
    if len(set(STATS) & set(dex.columns)) >= _FEWEST_SIGNS_OF_POKEMON:
        return True
    words = {word for cell in {*dex["type1"], *dex["type2"]} for word in re.findall(r"\w+", cell)}
    standard = set(map(dex.game.find_type, words)) - {None}
    pairs = (parts for cell in set(dex["type1"]) if len(parts := _BETWEEN_TYPES.split(cell)) > 1)
    is_paired = any(dex.game.find_type(part) for parts in pairs for part in parts)
    is_mostly = 2 * len(standard) > len(set(map(dex.game.type_key, words)))
    return is_paired or is_mostly or len(standard) >= _FEWEST_SIGNS_OF_POKEMON


def tidy_types(dex: Dex, has_types: bool) -> Dex:
    if "type1" not in dex.columns:
        return dex
    has_one_column = "type2" not in dex.columns
    dex = _split_cells(dex, has_types)
    if has_types and has_one_column and not dex.has("type2").any():
        dex = _merge_rows(dex)
    labels = {*dex["type1"], *dex["type2"]} - {""}
    spelling = _one_spelling(labels, has_types, dex.game) | {"": ""}
    if (total := len(set(spelling.values())) - 1) > MOST_CLASSES:
        raise PokeclassError(
            f"{dex.source} has {total:,} {'types' if has_types else 'labels'}, over the limit of "
            f"{MOST_CLASSES}. Check that column, or name the right one with "
            f"{option('label', 'HEADER')}."
        )
    first, second = (_mapped(dex[column], spelling) for column in ("type1", "type2"))
    dex = dex.with_columns(type1=first, type2=np.where(second == first, "", second))
    if "type3" in dex.columns:
        thirds = {cell: "" if _is_no_type(cell, has_types) else cell for cell in set(dex["type3"])}
        thirds = {cell: dex.game.find_type(name) or name for cell, name in thirds.items()}
        dex = dex.with_columns(type3=_mapped(dex["type3"], thirds))
    note(*(_doubtful_types(dex) if has_types else _doubtful_labels(dex)))
    return dex


def _one_spelling(labels: Collection[str], has_types: bool, game: Game) -> dict[str, str]:
    """Spell each label as the game does, or else as its first form in alphabetical order."""
    groups: dict[str, list[str]] = {}
    for label in sorted(labels):
        whole = re.sub(r"^(-?\d+)\.0+$", r"\1", label)
        groups.setdefault(game.type_key(label) if has_types else label_key(whole), []).append(label)
    spelling: dict[str, str] = {}
    for group in groups.values():
        words, official = {key(label): label for label in group}, game.find_type(group[0]) or ""
        chosen = (
            official if key(official) in words or (official and not game.is_shipped) else group[0]
        )
        if len(words) > 1:
            note(f"{some(list(map(quote, words.values())))} are read as one type, {chosen}.")
        spelling |= dict.fromkeys(group, chosen)
    return spelling


def _mapped(labels: Iterable[str], mapping: dict[str, str]) -> Column:
    return as_column("type1", [mapping[label] for label in labels])


def _listed(cell: str, has_types: bool) -> list[str]:
    if cell.startswith(("['", '["')):
        return list(names(cell)) or [""]
    return _BETWEEN_TYPES.split(cell) if has_types else [cell]


def _is_no_type(cell: str, has_types: bool) -> bool:
    """Among names of types, a zero fills a gap. Among other labels it is one of them."""
    return is_nothing(cell) or (has_types and cell.lower() in ("0", "0.0", "0,0", "false"))


def _split_cells(dex: Dex, has_types: bool) -> Dex:
    """Split Grass/Poison, ['Grass', 'Poison'] or Grass Poison in the first type's column."""
    parts = {cell: _listed(cell, has_types) for cell in set(dex["type1"])}
    whole = {*dex.game.types, *map(dex.game.type_key, parts)}
    pairs = {cell: words for cell in parts if len(words := re.split("[ -]", cell)) == 2}
    pairs = {cell: words for cell, words in pairs.items() if len(parts[cell]) == 1 and all(words)}
    # A space parts two types only if the words are mostly types, unlike those of "Dark Matter".
    of_types = sum(set(map(dex.game.type_key, words)) <= whole for words in pairs.values())
    if has_types and 2 * of_types > len(pairs):
        parts |= pairs
    if crowded := [quote(cell) for cell in sorted(parts) if len(parts[cell]) > 2]:
        note(f"Only the first two types are read of {some(crowded)}.")
    first = {cell: found[0] for cell, found in parts.items()}
    second = {
        c: "" if len(p) == 1 or _is_no_type(p[1], has_types) else p[1] for c, p in parts.items()
    }
    given = _mapped(
        dex["type2"], {c: "" if _is_no_type(c, has_types) else c for c in set(dex["type2"])}
    )
    type2 = np.where(given != "", given, _mapped(dex["type1"], second))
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


def _doubtful_labels(dex: Dex) -> list[str]:
    """Punctuation tells labels apart, but in a single row it is more likely a slip."""
    uses = Counter(filter(None, dex["type1"]))
    usual = {key(label): label for label in uses if uses[label] > 1}
    slips = [quote(label) for label in uses if uses[label] == 1 and key(label) in usual]
    return [f"Used once, and much like another label, but kept: {some(slips)}."] if slips else []


def _doubtful_types(dex: Dex) -> list[str]:
    uses = Counter([*dex["type1"], *dex["type2"]])
    doubts = []
    for label in sorted(label for label in uses if label and not dex.game.find_type(label)):
        near = nearest(label, dex.game.types, _NEAR_MISS)
        if near or uses[label] == 1:
            row = int(((dex["type1"] == label) | (dex["type2"] == label)).argmax())
            reason = f"is close to {near}" if near else "is used only once"
            doubts.append(f"{quote(label)} on {dex.where(row)} {reason}")
    if not doubts:
        return []
    return [f"{count(len(doubts), 'unusual type')} kept as written: {some(doubts)}."]
