"""Features side by side. Vocabularies come from training rows alone; NaN marks what is missing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.dex.schema import FIELDS, MOST_COLUMNS
from pokeclass.dex.table import Dex
from pokeclass.features.kinds import Category, Feature, Flag, List, Number
from pokeclass.features.moves import Moves
from pokeclass.messages import PokeclassError

_KINDS = {"number": Number, "flag": Flag, "category": Category, "list": List, "moves": Moves}


def feature_named(name: str, vocabulary: tuple[str, ...] | None = None) -> Feature:
    kind, title = FIELDS[name]
    return _KINDS.get(kind, Feature)(name, title, vocabulary)


class Column(NamedTuple):
    feature: Feature
    label: str


@dataclass(frozen=True)
class Encoder:
    features: tuple[Feature, ...]

    @classmethod
    def learn(cls, training: Dex, names: Iterable[str]) -> "Encoder":
        encoder = cls(tuple(feature_named(name).learn(training) for name in names))
        check_width(len(encoder.columns))
        return encoder

    @property
    def columns(self) -> list[Column]:
        return [Column(feature, label) for feature in self.features for label in feature.labels]

    @property
    def kinds(self) -> Ints:
        return np.array([column.feature.COLUMN_KIND for column in self.columns])

    def encode(self, rows: Dex) -> Floats:
        x = np.empty((len(rows), len(self.columns)))
        ends = np.cumsum([len(feature.labels) for feature in self.features])
        for feature, block in zip(self.features, np.split(x, ends[:-1], axis=1), strict=True):
            block[:] = feature.encode(rows)
            block[~feature.is_known(rows)] = np.nan
        return x

    def note_slips(self, rows: Dex) -> None:
        for feature in self.features:
            feature.note_slips(rows)


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise PokeclassError(
            f"The features expand to {columns:,} columns, over the limit of {MOST_COLUMNS:,}. "
            "Leave out the one with the most distinct values."
        )
