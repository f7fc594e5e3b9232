"""Cross-validation folds are seeded, and keep groups together."""

import random

import numpy as np

from pokeclass.core.arrays import Ints, order_by_class


def assign_folds(groups: Ints, y: Ints, folds: int, seed: int) -> Ints:
    """Return each row's fold. `groups` counts from 0, and the rows' order plays no part."""
    count = int(groups.max()) + 1
    classes = np.full(count, y.max())
    np.minimum.at(classes, groups, y)
    # Python promises that this stream never changes; NumPy does not.
    luck = np.fromiter(iter(random.Random(seed).random, None), float, count)
    shuffled = np.argsort(luck)
    # Dealing class by class spreads even a rare class over the folds.
    dealt = np.empty(count, dtype=np.intp)
    dealt[shuffled[order_by_class(classes[shuffled])]] = np.arange(count) % folds
    return dealt[groups]
