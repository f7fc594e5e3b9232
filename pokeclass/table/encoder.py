"""Features side by side. Vocabularies come from training rows alone; NaN marks what is missing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.training_set import CATEGORY
from pokeclass.game.dex import Dex
from pokeclass.game.move_features import Moves
from pokeclass.game.schema import FIELDS, LISTS, user_header
from pokeclass.messages import PokeclassError, count, quote
from pokeclass.table.features import Category, Feature, Flag, List, Number
from pokeclass.table.limits import MOST_COLUMNS

_CELLS_PER_BLOCK = 2**20

KINDS = {kind.KIND: kind for kind in (Feature, Number, Flag, Category, List, Moves)}


def feature_named(
    name: str,
    vocabulary: tuple[str, ...] | None = None,
    user_kind: str = "text",
    move_types: tuple[str, ...] = (),
) -> Feature:
    kind, title = FIELDS.get(name) or (user_kind, user_header(name) or name)
    if kind == Moves.KIND:
        return Moves(name, title, vocabulary, move_types)
    return KINDS.get(kind, Feature)(name, title, vocabulary)


def learn_feature(name: str, training: Dex) -> Feature:
    """A column of the user's own shows its kind by what it was parsed into."""
    column = training[name]
    kind = "category"
    if column.dtype != object:
        kind = "flag" if np.isin(column, (0, 1)).all() else "number"
    return feature_named(name, user_kind=kind).learn(training)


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
    def user_kinds(self) -> dict[str, str]:
        return {f.name: f.KIND for f in self.features if user_header(f.name)}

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


@dataclass(frozen=True)
class Gaps:
    """False if there are none. As text, a sentence that says where they are."""

    rows: Dex
    lacking: dict[str, Mask]
    label: str | None = None  # the header that stands for the first type

    @classmethod
    def of(cls, rows: Dex, features: Iterable[str], label: str | None = None) -> "Gaps":
        lacking = {name: ~feature_named(name).is_known(rows) for name in features}
        return cls(rows, {name: mask for name, mask in lacking.items() if mask.any()}, label)

    @property
    def incomplete(self) -> Mask:
        none = np.zeros(len(self.rows), bool)
        return np.asarray(np.logical_or.reduce([none, *self.lacking.values()]))

    @property
    def cause(self) -> str:
        if not (unknown := self._unknown_moves()):
            return "an empty cell"
        cells = sum(int(mask.sum()) for mask in self.lacking.values())
        return "no known move" if len(unknown) == cells else "an empty cell or no known move"

    def _unknown_moves(self) -> list[str]:
        """The first of each list that is filled, yet of no use."""
        moves = (self.rows[name][mask] for name, mask in self.lacking.items() if name in LISTS)
        return [names[0] for lists in moves for names in lists if names]

    def __bool__(self) -> bool:
        return bool(self.lacking)

    def __str__(self) -> str:
        together: dict[bytes, list[str]] = {}
        for feature, lacking in self.lacking.items():
            together.setdefault(lacking.tobytes(), []).append(feature)
        parts, titles = [], {"type1": self.label, "total": "total (computed from the six stats)"}
        for features in together.values():
            lacking = self.lacking[features[0]]
            where = f" in {count(lacking.sum(), 'row')}: {self.rows.locate(lacking)}"
            names = (titles.get(name) or user_header(name) or name for name in features)
            parts.append(", ".join(names) + ("" if lacking.all() else where))
        text = f"Missing: {'; '.join(parts)}."
        if unknown := self._unknown_moves():
            cause = (
                ": moves need English names"
                if (game := self.rows.game).is_latest
                else f" in {game.name}"
            )
            text += f" A move such as {quote(unknown[0])} is unknown{cause}."
        return text
