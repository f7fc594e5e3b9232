"""Training rows, and the moments that every model starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.subspace import principal_axes

# A column's kind. Columns that share a kind of CATEGORY or above count the values of one variable.
NUMBER, FLAG, CATEGORY = 0, 1, 2

# Scaling a rare flag by its own tiny spread would magnify it, so flags take a fair coin's.
_FLAG_UNIT = 0.5
_WIDE = 32


class Moments(NamedTuple):
    means: Floats  # (k, d)
    residuals: Floats  # (d, n): √weight · (x − its class's mean), sorted by class
    by_class: Sequence[Floats]  # views of the residuals


@dataclass(frozen=True)
class TrainingSet:
    """Every class from 0 to k − 1 has a row."""

    x: Floats  # (n, d)
    y: Ints  # (n,)
    weights: Floats  # (n,)
    priors: Floats  # (k,)
    kinds: Ints  # (d,)

    @classmethod
    def of(cls, x: Floats, y: Ints, kinds: Ints | None = None) -> "TrainingSet":
        """Rows that count once each; columns are numbers unless `kinds` says otherwise."""
        kinds = np.full(x.shape[1], NUMBER) if kinds is None else kinds
        return cls(x, y, np.ones(len(y)), np.bincount(y) / len(y), kinds)

    @cached_property
    def counts(self) -> Floats:
        """n_k, the weight of each class."""
        return np.bincount(self.y, self.weights).astype(float)

    @cached_property
    def shares(self) -> Floats:
        return self.counts / float(self.counts.sum())

    @cached_property
    def moments(self) -> Moments:
        # NumPy sorts 16-bit keys in linear time.
        order = np.argsort(self.y.astype(np.int16), kind="stable")
        # NumPy is quickest along a long contiguous axis: the rows if narrow, else the columns.
        layout: Literal["C", "F"] = "C" if self.x.shape[1] < _WIDE else "F"
        residuals = np.empty(self.x.shape[::-1], order=layout)
        ends = np.cumsum(np.bincount(self.y))[:-1]
        by_class = np.split(residuals, ends, axis=1)
        is_weighted = (self.weights != 1).any()
        means = []
        for rows, block in zip(np.split(order, ends), by_class, strict=True):
            # Measured from one of its own rows, a constant column has a spread of exactly zero.
            origin = self.x[rows[0]]
            np.subtract(self.x.take(rows, axis=0).T, origin[:, None], out=block, order=layout)
            weights = self.weights[rows] if is_weighted else np.ones(len(rows))
            shift = block @ weights / weights.sum()
            block -= shift[:, None]
            if is_weighted:
                block *= np.sqrt(weights)
            means.append(origin + shift)
        return Moments(np.array(means), residuals, by_class)

    @cached_property
    def within(self) -> Floats:
        """The tied covariance, Σ = Σ_k (n_k / n) Σ_k."""
        residuals = self.moments.residuals
        return residuals @ residuals.T / float(self.counts.sum())

    @cached_property
    def total(self) -> Floats:
        """The covariance of all rows, whatever their class."""
        return self.within + between(self.shares, self.moments.means)

    @cached_property
    def units(self) -> Floats:
        """The scale on which regularisation compares columns; zero for a constant one."""
        spread = np.sqrt(self.total.diagonal())
        return np.where((self.kinds == NUMBER) | (spread == 0), spread, _FLAG_UNIT)

    @cached_property
    def axes(self) -> tuple[Floats, Floats]:
        """The variances (r,) and directions (d, r) of the principal axes, measured in `units`."""
        inverse = np.divide(1, self.units, out=np.zeros_like(self.units), where=self.units > 0)
        variances, axes = principal_axes(self.total * np.outer(inverse, inverse), len(self.y))
        return variances, axes * inverse[:, None]


def offsets(priors: Floats, means: Floats) -> Floats:
    """Each class's mean less the overall mean; exactly zero where the classes agree."""
    shifted: Floats = means - means[0]
    return shifted - priors @ shifted


def between(priors: Floats, means: Floats) -> Floats:
    """The covariance of the class means."""
    centred = offsets(priors, means)
    return (centred.T * priors) @ centred
