"""Rows to a matrix. The vocabulary comes from training rows alone; NaN marks what is missing."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.samples import CATEGORY, FLAG, NUMBER
from pokeclass.dex import game
from pokeclass.dex.schema import LISTS, MOST_COLUMNS, TITLES
from pokeclass.dex.table import Dex
from pokeclass.messages import PokeclassError, quote, some_of
from pokeclass.names import key, nearest, spellings

Lists = Collection[tuple[str, ...]]

# The features that become one 0/1 column for each value, and what one value is called.
NOUNS = {"color": "color", "egg_groups": "egg group", "abilities": "ability"}
_KINDS = {"legendary": FLAG, "egg_groups": FLAG, "abilities": FLAG, "color": CATEGORY}
_FAULTS = {"moves": "No such move is known", "abilities": "No such ability is known"}
# Attacks follow a Pokémon's type more closely than status moves do, and the strongest most of all.
_STATUS_WEIGHT, _STRONGEST_WEIGHT = 0.5, 1.5


@dataclass(frozen=True)
class Column:
    feature: str
    label: str


@dataclass(frozen=True)
class Encoder:
    features: tuple[str, ...]
    vocabulary: dict[str, tuple[str, ...]]

    @classmethod
    def learn(cls, rows: Dex, features: tuple[str, ...]) -> "Encoder":
        encoder = cls(features, {f: vocabulary_of(rows[f]) for f in features if f in NOUNS})
        check_width(len(encoder.columns))
        return encoder

    @property
    def columns(self) -> list[Column]:
        return [Column(name, label) for name in self.features for label in self._labels(name)]

    @property
    def kinds(self) -> Ints:
        return np.array([_KINDS.get(column.feature, NUMBER) for column in self.columns])

    def encode(self, rows: Dex) -> Floats:
        return np.hstack([self._block(rows, feature) for feature in self.features])

    def _labels(self, feature: str) -> list[str]:
        if feature in NOUNS:
            return [f"{NOUNS[feature]}: {value}" for value in self.vocabulary[feature]]
        if feature == "moves":
            return [f"share of {name} moves" for name in game.standard_types()]
        return [TITLES[feature]]

    def _block(self, rows: Dex, feature: str) -> Floats:
        if feature in NOUNS:
            block = tally(rows[feature], self.vocabulary[feature])
        elif feature == "moves":
            counts = move_counts(rows["moves"], _STATUS_WEIGHT, _STRONGEST_WEIGHT)
            # The square root evens out the spread of small and large shares.
            block = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), _STATUS_WEIGHT))
        else:
            return rows[feature][:, None]
        block[~is_known(rows, feature)] = np.nan
        return block


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise PokeclassError(
            f"The features expand to {columns:,} columns, over the limit of {MOST_COLUMNS:,}. "
            "Leave out the one with the most distinct values."
        )


def is_known(rows: Dex, feature: str) -> Mask:
    if feature != "moves":
        return rows.has(feature)
    moves = game.moves()
    return np.array([any(key(name) in moves for name in names) for names in rows[feature]], bool)


def vocabulary_of(lists: Lists) -> tuple[str, ...]:
    return tuple(name for _, name in sorted(spellings(chain.from_iterable(lists)).items()))


def tally(lists: Lists, vocabulary: Sequence[str]) -> Floats:
    """(n, len(vocabulary)): how often each list holds each value. Other values are passed over."""
    places = {key(value): place for place, value in enumerate(vocabulary)}
    values = list(chain.from_iterable(lists))
    place_of = {value: places.get(key(value), -1) for value in set(values)}
    columns = np.array([place_of[value] for value in values], dtype=np.intp)
    rows = np.repeat(np.arange(len(lists)), [len(its_values) for its_values in lists])
    counts = np.zeros((len(lists), len(vocabulary)))
    np.add.at(counts, (rows[columns >= 0], columns[columns >= 0]), 1.0)
    return counts


def move_counts(lists: Lists, status_weight: float = 1.0, strongest_weight: float = 1.0) -> Floats:
    """(n, 18): how many of each list's moves have each standard type."""
    rows = []
    for moves in map(game.known_moves, lists):
        counts = dict.fromkeys(game.standard_types(), 0.0)
        top_power = max((move.power for move in moves), default=0)
        for move in moves:
            as_attack = strongest_weight if move.power == top_power else 1.0
            counts[move.type] += as_attack if move.is_attack else status_weight
        rows.append(list(counts.values()))
    return np.array(rows).reshape(-1, len(game.standard_types()))


def unknown_values(
    rows: Dex, features: Iterable[str], vocabulary: Mapping[str, Sequence[str]]
) -> list[str]:
    """Notes on values that neither the game nor the training rows have: likely slips."""
    notes = []
    for feature in features:
        if feature not in LISTS:
            continue
        known = list(vocabulary.get(feature, ()))
        if feature == "moves":
            known = [move.name for move in game.moves().values()]
        elif feature == "abilities":
            known += game.abilities()
        keys = {key(name) for name in known}
        if unknown := [name for name in vocabulary_of(rows[feature]) if key(name) not in keys]:
            described = some_of((_with_suggestion(name, known) for name in unknown), len(unknown))
            fault = _FAULTS.get(feature) or f"No training row has this {NOUNS[feature]}"
            notes.append(f"{fault}, so it is ignored: {described}.")
    return notes


def _with_suggestion(name: str, known: Iterable[str]) -> str:
    near = nearest(name, known)
    return f"{quote(name)} (did you mean {near}?)" if near else quote(name)
