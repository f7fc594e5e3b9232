"""A pair is the product of two factors: flags, numbers as a whole, and ramps of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask, row_blocks
from pokeclass.core.ramps import knots
from pokeclass.learn.best.design import Run
from pokeclass.table.terms.base import PlainColumns
from pokeclass.table.terms.pairs import Pairs

Pair = tuple[int, int]

_RAMPS = 8
# A search keeps to so many factors. In a wide table it takes whole columns, and a few ramps.
_FACTORS, _MOST_WHOLE, _FEWEST_RAMPS = 300, 600, 120
_LEAST_VARIANCE = 1e-6


@dataclass(frozen=True)
class Factors:
    """Every array has an entry for each factor."""

    unpaired: Pairs
    units: Floats  # these give a number as a whole a fair coin's spread
    is_whole: Mask
    features: Ints
    # Two factors of one group never meet. A category's values are a group. A number's ramps are
    # not, so that their products can bend its effect in a table that is too wide for curves.
    groups: Ints

    @classmethod
    def of(cls, plain: PlainColumns) -> "Factors":
        """At least one column must vary."""
        found: list[tuple[int, float, float, bool]] = []
        for j in np.flatnonzero(plain.varies).tolist():
            ends = knots(plain.x[:, j], _RAMPS).tolist() if plain.is_number[j] else [0.0, 1.0]
            found.append((j, ends[0], ends[-1], True))
            found += [(j, *span, False) for span in pairwise(ends) if len(ends) > 2]
        columns, lows, highs, is_whole = zip(*found, strict=True)
        uncentred = Pairs(columns, lows, highs, (0.0,) * len(found), ())
        means, squares = np.zeros((2, len(found)))
        for rows in row_blocks(len(plain.x), len(found)):
            block = uncentred.factors(plain.x[rows])
            means += block.sum(axis=0) / len(plain.x)
            squares += (block**2).sum(axis=0) / len(plain.x)
        deviations = np.sqrt(np.maximum(squares - means**2, _LEAST_VARIANCE))
        is_number, features = plain.is_number.take(columns), plain.owners.take(columns)
        return cls(
            replace(uncentred, centres=tuple(means.tolist())),
            np.where(is_number & is_whole, 2 * deviations, 1),
            np.array(is_whole),
            features,
            np.where(is_number, -1 - np.arange(len(found)), features),
        )

    def worth_searching(self, feature_sizes: Floats) -> Ints:
        """Return factors in rising order. XOR shows in neither column alone, so weak ones count."""
        order = np.argsort(-feature_sizes[self.features], kind="stable")
        whole = order[self.is_whole[order]][:_MOST_WHOLE]
        ramps = order[~self.is_whole[order]][: max(_FACTORS - len(whole), _FEWEST_RAMPS)]
        return np.sort(np.append(whole, ramps))

    def values(self, x: Floats, among: Ints) -> Floats:
        """Map plain columns (n, d) to these factors, in their units."""
        some = self.unpaired.with_pairs([(factor, factor) for factor in among.tolist()])
        values = np.empty((len(x), len(among)), np.float32)
        for rows in row_blocks(*values.shape):
            values[rows] = some.factors(x[rows]) / self.units[among]
        return values

    def run(self, pairs: Sequence[Pair], x: Floats) -> Run:
        terms = self.unpaired.with_pairs(pairs)
        return Run.of(terms, x, 1 / self.units[np.array(pairs)].prod(axis=1))
