"""Rows with a column for each value of a category are mostly zeros, which can be skipped."""

from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints

# A 0/1 column is rare if no more than this share of the rows have it.
_RARE = 0.02
# With fewer rare columns or fewer rows, the plain product is as quick.
_FEWEST_COLUMNS, _FEWEST_ROWS = 100, 1000
_MOST_PER_ROW = 16


class Ones(NamedTuple):
    """A matrix (c, m) of zeros and ones is kept as the places of its ones."""

    slots: Ints  # (most ones in a column, m): the row of each, or c if the column has no more
    columns: Ints  # of each one, row after row
    starts: Ints  # (c,): where each row begins among those

    @classmethod
    def of(cls, matrix: Floats) -> "Ones":
        """Every row must have a one."""
        rows, columns = np.nonzero(matrix)
        order = np.argsort(columns)
        turns = np.arange(len(order)) - np.searchsorted(columns[order], columns[order])
        slots = np.full((turns.max() + 1, matrix.shape[1]), len(matrix))
        slots[turns, columns[order]] = rows[order]
        return cls(slots, columns, np.searchsorted(rows, range(len(matrix))))

    def times(self, weights: Floats) -> Floats:
        """Return weights @ matrix."""
        return np.asarray(np.pad(weights, [(0, 0), (0, 1)]).take(self.slots, axis=1).sum(axis=1))

    def pull(self, slopes: Floats) -> Floats:
        """Return slopes @ matrixᵀ."""
        return np.asarray(np.add.reduceat(slopes.take(self.columns, axis=1), self.starts, axis=1))


class Sparse(NamedTuple):
    """Rows x (m, d) are kept so that [x − centre, 1]ᵀ = mixing @ [common; rare]."""

    common: Floats  # the other columns in their units, and a constant 1
    rare: Ones
    mixing: Floats

    @classmethod
    def of(cls, x: Floats, used: Ints, centre: Floats, units: Floats) -> "Sparse | None":
        """Keep these rows of x, or return None if nothing is to be gained."""
        # The first rows rule out most columns of other numbers, before any copy is made.
        first = x[used[:_FEWEST_ROWS]]
        is_rare = (centre <= _RARE) & (units > 0) & ((first == 0) | (first == 1)).all(axis=0)
        if is_rare.sum() < _FEWEST_COLUMNS or len(used) < _FEWEST_ROWS:
            return None
        x = x[used]
        is_rare &= ((x == 0) | (x == 1)).all(axis=0)
        if not 0 < (rare := (x == 1).T[is_rare]).sum(axis=0).max() <= _MOST_PER_ROW:
            return None
        scales = np.where(is_rare | (units == 0), 1, units)
        common = np.column_stack(
            [(x[:, ~is_rare] - centre[~is_rare]) / scales[~is_rare], np.ones(len(x))]
        )
        mixing = np.diag(np.append(scales, 1))
        mixing[:-1, -1] = -centre * is_rare
        order = np.argsort(np.append(is_rare, False), kind="stable")
        return cls(common.T, Ones.of(rare), mixing[:, order])
