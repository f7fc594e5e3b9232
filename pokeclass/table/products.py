"""Squares and pairwise products of the columns let a linear model's boundary bend."""

from dataclasses import dataclass

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask, row_blocks

# A number is cut at this many deviations, since its square would magnify an outlier.
_REACH = 3.0


@dataclass(frozen=True)
class Products:
    """A number's factor is (x − centre) / 2σ, with a fair coin's spread. A flag's is itself."""

    centres: tuple[float, ...]
    deviations: tuple[float, ...]  # 0 for a column that is no number
    pairs: tuple[tuple[int, int], ...]

    @classmethod
    def learn(cls, x: Floats, is_number: Mask, owners: Ints) -> "Products":
        """`owners` gives each column's feature, since two values of one category never meet."""
        deviations = np.where(is_number, x.std(axis=0), 0.0)
        centres = np.where(is_number, x.mean(axis=0), 0.0)
        occurs = ((x != 0) | is_number) & (np.ptp(x, axis=0) > 0)
        meet = occurs.T.astype(np.float32) @ occurs.astype(np.float32) > 0
        is_wanted = (owners[:, None] != owners) | np.diag(is_number)
        pairs = np.argwhere(np.triu(meet & is_wanted)).tolist()
        return cls(
            tuple(centres.tolist()), tuple(deviations.tolist()), tuple((a, b) for a, b in pairs)
        )

    def write(self, x: Floats, out: Floats) -> None:
        """Fill `out` (n, pairs) from the plain columns x (n, d)."""
        deviations = np.array(self.deviations)
        first, second = np.array(self.pairs, dtype=np.intp).reshape(-1, 2).T
        for rows in row_blocks(len(x), len(first) + 1):
            z = (x[rows] - self.centres) / np.where(deviations > 0, deviations, 1)
            factors = np.where(deviations > 0, np.clip(z, -_REACH, _REACH) / 2, x[rows])
            np.multiply(factors[:, first], factors[:, second], out=out[rows])
