"""A sum of ramps is a curve that is straight between its knots and flat beyond them."""

import numpy as np

from pokeclass.core.arrays import Floats

# The outer knots leave out this share of one ramp's rows, so that an outlier cannot stretch it.
_MARGIN = 0.1
_ROUNDS_OF_CAPPING = 50


def ramps(x: Floats, lows: Floats, highs: Floats) -> Floats:
    """Rise from 0 at the low to 1 at the high, in each column of x (n, d)."""
    return np.asarray(np.clip((x - lows) / (highs - lows), 0, 1))


def knots(values: Floats, count: int) -> Floats:
    """Return up to count + 1 of the values, rising, with about as many rows between each two.

    No single value counts for more than one ramp's share of the rows. A column that is mostly
    zero therefore spends its knots on the other values.
    """
    distinct, rows = np.unique(values, return_counts=True)
    if len(distinct) <= count + 1:
        return distinct
    weights = rows.astype(float)
    for _ in range(_ROUNDS_OF_CAPPING):
        if weights.max() <= (cap := weights.sum() / count):
            break
        weights = np.minimum(weights, cap)
    shares = np.clip(np.arange(count + 1), _MARGIN, count - _MARGIN) / count
    return np.unique(distinct[np.searchsorted(np.cumsum(weights), shares * weights.sum())])
