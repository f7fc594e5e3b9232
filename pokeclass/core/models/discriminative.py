"""The models that fit w and b directly standardise inside, and report in the data's units."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from pokeclass.core.arrays import Floats, row_blocks
from pokeclass.core.model import Linear, Model
from pokeclass.core.training_set import TrainingSet


@dataclass(frozen=True)
class Whitened:
    """The used rows are put in r uncorrelated coordinates, with a constant 1 for the bias."""

    data: TrainingSet
    spread: Floats  # (r,): of each principal axis, with its penalty
    penalty: Floats  # (r + 1,): each coordinate's L2 penalty; with its variance it sums to 1
    basis: Floats  # (d, r)
    centre: Floats  # (d,)
    precision: type

    @classmethod
    def of(cls, data: TrainingSet, l2: float, precision: type = np.float64) -> "Whitened":
        variances, axes = data.axes
        per_row = l2 / data.counts.sum()
        spread = np.sqrt(variances + per_row)
        penalty = np.append(per_row / spread**2, 0.0)
        return cls(
            data, spread, penalty, axes / spread, data.shares @ data.moments.means, precision
        )

    @cached_property
    def z(self) -> Floats:
        """The rows are the columns of z (r + 1, m)."""
        z: Floats = np.ones(
            (len(self.penalty), len(self.data.used)), self.precision, self.data.layout
        )
        np.divide(self.data.coordinates, self.spread[:, None], out=z[:-1])
        return z

    def part(self, rows: slice) -> Floats:
        """Return z[:, rows]. A large matrix has no room for all of z beside it."""
        if not self.data.is_large:
            return self.z[:, rows]
        coordinates = self.data.coordinates_of(rows) / self.spread[:, None]
        return np.vstack([coordinates, np.ones(coordinates.shape[1])])

    def parts(self) -> Iterator[tuple[slice, Floats]]:
        """Yield all of z, in as few parts as there is room for."""
        blocks = row_blocks(len(self.data.used), len(self.penalty))
        return (
            (rows, self.part(rows)) for rows in (blocks if self.data.is_large else [slice(None)])
        )

    def in_data_units(self, theta: Floats) -> tuple[Floats, Floats]:
        """Turn θ (k, r + 1) into w (k, d) and b (k,)."""
        weights = theta[:, :-1] @ self.basis.T
        return weights, theta[:, -1] - weights @ self.centre

    def whitened(self, weights: Floats, bias: Floats) -> Floats:
        """Return the θ whose scores come nearest to w·x + b, which reverses `in_data_units`."""
        spread = self.data.total @ self.basis
        slopes = weights @ spread / (self.basis * spread).sum(axis=0)
        return np.column_stack([slopes, bias + weights @ self.centre])


@dataclass(frozen=True, eq=False)
class Discriminative(Model):
    weights: Floats  # (k, d)
    bias: Floats  # (k,)

    CANDIDATES: ClassVar = {"l2": (0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0)}

    @property
    def shape(self) -> tuple[int, ...]:
        return self.weights.shape

    def linear(self) -> Linear:
        return Linear(self.weights, self.bias)

    def log_scores(self, x: Floats) -> Floats:
        return self.linear()(x)

    def count_parameters(self) -> int:
        # Only differences between classes matter, so one class's weights come free.
        classes, width = self.shape
        return (classes - 1) * (width + 1)
