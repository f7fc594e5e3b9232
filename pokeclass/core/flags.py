"""A matrix of zeros and ones may be kept as booleans, in an eighth of the memory and time."""

import numpy as np

from pokeclass.core.arrays import Floats, Ints

# A byte can count this many rows.
_ROWS_PER_BYTE = 255
# If fewer than this share of the cells are ones, it is quicker to visit them alone.
_SPARSE = 0.03


def shares(x: Floats, rows: Ints) -> Floats:
    """Return the share of ones in each column of the booleans x, among these rows."""
    ones = np.zeros(x.shape[1])
    for start in range(0, len(rows), _ROWS_PER_BYTE):
        block = x.take(rows[start : start + _ROWS_PER_BYTE], axis=0)
        ones += block.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return ones / len(rows)


def weighted_sums(weights: Floats, x: Floats) -> Floats:
    """Return weights @ xᵀ, as (k, n), for any rows x (n, d)."""
    if x.dtype != bool or np.count_nonzero(x) >= _SPARSE * x.size:
        return np.asarray(weights @ x.T.astype(float, copy=False))
    rows, columns = np.divmod(np.flatnonzero(x), x.shape[1])
    return np.array([np.bincount(rows, own[columns], len(x)) for own in weights], dtype=float)
