"""What the models that fit w and b directly share: standardise inside, report in data units."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.model import Linear, Model
from pokeclass.core.samples import Samples


class Whitened(NamedTuple):
    """The rows in r uncorrelated coordinates, followed by a constant 1 for the bias."""

    z: Floats  # (r + 1, n)
    penalty: Floats  # (r + 1,): each coordinate's L2 penalty; with its variance it sums to 1
    basis: Floats  # (d, r)
    centre: Floats  # (d,)

    @classmethod
    def of(cls, samples: Samples, l2: float) -> "Whitened":
        variances, axes = samples.axes
        per_row = l2 / samples.counts.sum()
        basis = axes / np.sqrt(variances + per_row)
        centre = samples.shares @ samples.moments.means
        z = np.ones((len(variances) + 1, len(samples.y)))
        np.matmul(basis.T, np.subtract(samples.x.T, centre[:, None], order="C"), out=z[:-1])
        return cls(z, np.append(per_row / (variances + per_row), 0.0), basis, centre)

    def in_data_units(self, theta: Floats) -> tuple[Floats, Floats]:
        """(k, r + 1) to w (k, d) and b (k,)."""
        weights = theta[:, :-1] @ self.basis.T
        return weights, theta[:, -1] - weights @ self.centre


def class_sums(samples: Samples, z: Floats) -> Floats:
    """(k, r + 1): Σ y z over the rows, divided by their number."""
    sums = [np.bincount(samples.y, coordinate * samples.weights) for coordinate in z]
    return np.array(sums).T / float(samples.counts.sum())


@dataclass(frozen=True)
class Discriminative(Model):
    weights: Floats
    bias: Floats

    SHAPES: ClassVar = {"weights": "kd", "bias": "k"}
    GRID: ClassVar = {"l2": (0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0)}

    @property
    def width(self) -> int:
        return int(self.weights.shape[1])

    def linear(self) -> Linear:
        return Linear(self.weights, self.bias)

    def log_scores(self, x: Floats) -> Floats:
        return self.linear()(x)

    def count_parameters(self) -> int:
        # Only differences between classes matter, so one class's weights come free.
        return (len(self.bias) - 1) * (self.width + 1)
