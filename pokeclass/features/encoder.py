"""Features side by side. Vocabularies come from training rows alone; NaN marks what is missing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.training_set import CATEGORY
from pokeclass.dex.schema import FIELDS, MOST_COLUMNS, own_header
from pokeclass.dex.table import Dex
from pokeclass.features.kinds import Category, Feature, Flag, List, Number
from pokeclass.features.moves import Moves
from pokeclass.messages import PokeclassError

_CELLS_PER_BLOCK = 2**20

KINDS = {kind.KIND: kind for kind in (Feature, Number, Flag, Category, List, Moves)}


def feature_named(
    name: str, vocabulary: tuple[str, ...] | None = None, own_kind: str = "text"
) -> Feature:
    kind, title = FIELDS.get(name) or (own_kind, own_header(name) or name)
    return KINDS.get(kind, Feature)(name, title, vocabulary)


def learn_feature(name: str, training: Dex) -> Feature:
    """A column of the user's own shows its kind by what it was parsed into."""
    column = training[name]
    kind = "category"
    if column.dtype != object:
        kind = "flag" if np.isin(column, (0, 1)).all() else "number"
    return feature_named(name, own_kind=kind).learn(training)


class FeatureColumn(NamedTuple):
    feature: Feature
    label: str


@dataclass(frozen=True)
class Encoder:
    features: tuple[Feature, ...]

    @classmethod
    def learn(cls, training: Dex, names: Iterable[str]) -> "Encoder":
        encoder = cls(tuple(learn_feature(name, training) for name in names))
        check_width(len(encoder.columns))
        return encoder

    @property
    def columns(self) -> list[FeatureColumn]:
        return [
            FeatureColumn(feature, label) for feature in self.features for label in feature.labels
        ]

    @property
    def kinds(self) -> Ints:
        kinds = np.array([feature.COLUMN_KIND for feature in self.features])
        kinds[kinds == CATEGORY] += np.arange((kinds == CATEGORY).sum())
        return kinds.repeat([len(feature.labels) for feature in self.features])

    @property
    def own_kinds(self) -> dict[str, str]:
        return {f.name: f.KIND for f in self.features if own_header(f.name)}

    def encode(self, rows: Dex) -> Floats:
        x = np.empty((len(rows), len(self.columns)))
        ends = np.cumsum([len(feature.labels) for feature in self.features])
        start = 0
        for part in rows.blocks(_CELLS_PER_BLOCK // (x.shape[1] or 1)):
            blocks = np.split(x[start : start + len(part)], ends[:-1], axis=1)
            for feature, block in zip(self.features, blocks, strict=True):
                block[:] = feature.encode(part)
                block[~feature.is_known(part)] = np.nan
            start += len(part)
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
