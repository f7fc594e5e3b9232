"""Chosen pairs let one feature's effect depend on another, without all of the products."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.ramps import ramps
from pokeclass.core.training_set import NUMBER
from pokeclass.table.terms.base import FeatureColumn, Terms
from pokeclass.table.terms.curves import ramp_label


@dataclass(frozen=True)
class Pairs(Terms):
    """Each column is the product of two factors. `best` chooses them, since that takes labels.

    A factor is a plain column's ramp from 0 at its low to 1 at its high, less its training mean.
    A flag is its own ramp from 0 to 1.
    """

    columns: tuple[int, ...]
    lows: tuple[float, ...]
    highs: tuple[float, ...]
    centres: tuple[float, ...]
    pairs: tuple[tuple[int, ...], ...]  # places among the factors

    KIND = "pairs"
    FIELDS: ClassVar[dict[str, Any]] = {
        "columns": [int],
        "lows": [float],
        "highs": [float],
        "centres": [float],
        "pairs": [[int]],
    }

    def with_pairs(self, pairs: Sequence[tuple[int, ...]]) -> Self:
        """Return these pairs of the factors, and keep only the factors that they use."""
        used = sorted({factor for pair in pairs for factor in pair})
        places = {factor: place for place, factor in enumerate(used)}
        return type(self)(
            tuple(self.columns[factor] for factor in used),
            tuple(self.lows[factor] for factor in used),
            tuple(self.highs[factor] for factor in used),
            tuple(self.centres[factor] for factor in used),
            tuple(tuple(places[factor] for factor in pair) for pair in pairs),
        )

    def without_unused(self, weights: Floats) -> tuple[Self, Floats]:
        """Drop the pairs whose weights (k, pairs) are all 0, from both."""
        used = np.flatnonzero(weights.any(axis=0))
        return self.with_pairs([self.pairs[place] for place in used]), weights[:, used]

    @property
    def sources(self) -> list[tuple[int, ...]]:
        return [tuple(self.columns[factor] for factor in pair) for pair in self.pairs]

    def labels(self, plain: Sequence[FeatureColumn]) -> list[str]:
        names = [
            ramp_label(plain[j], low, high)
            if plain[j].feature.COLUMN_KIND == NUMBER
            else plain[j].label
            for j, low, high in zip(self.columns, self.lows, self.highs, strict=True)
        ]
        return [f"{names[first]} × {names[second]}, centred" for first, second in self.pairs]

    def factors(self, x: Floats) -> Floats:
        """Map the plain columns (n, d) to the factors (n, f)."""
        risen = ramps(x[:, list(self.columns)], np.array(self.lows), np.array(self.highs))
        return np.asarray(risen - self.centres)

    def write(self, x: Floats, out: Floats) -> None:
        factors = self.factors(x)
        first, second = np.array(self.pairs, dtype=np.intp).reshape(-1, 2).T
        np.multiply(factors[:, first], factors[:, second], out=out)

    def fits(self, width: int) -> bool:
        count = len(self.columns)
        return (
            count == len(self.lows) == len(self.highs) == len(self.centres)
            and bool(np.less(self.lows, self.highs).all())
            and all(0 <= column < width for column in self.columns)
            and all(len(pair) == 2 and 0 <= min(pair) <= max(pair) < count for pair in self.pairs)
        )
