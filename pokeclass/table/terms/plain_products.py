"""The product of two numbers in their own units, as a textbook writes an interaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.training_set import NUMBER
from pokeclass.messages import PokeclassError, quote
from pokeclass.table.kinds import Valued
from pokeclass.table.numbers import LARGEST
from pokeclass.table.terms.base import FeatureColumn, PlainColumns, Terms


@dataclass(frozen=True)
class PlainProducts(Terms):
    pairs: tuple[tuple[int, ...], ...]

    KIND, COLUMN_KIND = "plain_products", NUMBER
    FIELDS: ClassVar[dict[str, Any]] = {"pairs": [[int]]}

    @classmethod
    def learn(cls, names: Sequence[tuple[str, str]], plain: PlainColumns) -> Self:
        """`names` holds pairs of the names of features, each a number or a flag."""
        features = [column.feature for column in plain.columns]
        known = [feature.name for feature in features]
        # A feature's own column comes before its gap flag, which has the same name.
        pairs = tuple(tuple(map(known.index, pair)) for pair in names)
        for pair in pairs:
            product = "*".join(features[j].title for j in pair)
            for feature in (features[j] for j in pair if isinstance(features[j], Valued)):
                raise PokeclassError(
                    f"{quote(product)} needs two numbers, and {feature.title} is not a number."
                )
            # A model file with a larger number is taken for a damaged one.
            if np.abs(np.prod(plain.x[:, list(pair)], axis=1)).max() > LARGEST:
                raise PokeclassError(
                    f"{quote(product)} goes beyond {LARGEST:g}. Give its columns a larger unit."
                )
        return cls(pairs)

    @property
    def sources(self) -> tuple[tuple[int, ...], ...]:
        return self.pairs

    def labels(self, plain: Sequence[FeatureColumn]) -> list[str]:
        return ["*".join(plain[j].label for j in pair) for pair in self.pairs]

    def write(self, x: Floats, out: Floats) -> None:
        for place, pair in enumerate(self.pairs):
            out[:, place] = np.prod(x[:, list(pair)], axis=1)
