"""Each class is a Gaussian with its own covariance (quadratic discriminant analysis)."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.knobs import Caveat, Descent, Knobs, Remark
from pokeclass.core.models.gaussian import (
    SHRINKAGES,
    Gaussian,
    shrink,
    shrinkage_target,
    tied_covariance,
)
from pokeclass.core.subspace import Subspace, is_definite
from pokeclass.core.training_set import TrainingSet


@dataclass(frozen=True, eq=False)
class Separate(Gaussian):
    covariances: Floats  # (k, d, d)

    CANDIDATES: ClassVar = {"pooling": (0.0, 0.5, 0.9, 1.0), "shrinkage": SHRINKAGES}

    @classmethod
    def fit(
        cls, data: TrainingSet, knobs: Knobs, descent: Descent | None = None
    ) -> tuple[Self, list[Remark]]:
        tied, remarks = tied_covariance(data, knobs.shrinkage)
        target = shrinkage_target(data)
        rows = len(data.y)
        space = Subspace.of(tied + (data.total - data.within), rows)
        covariances, flat = [], []
        for k, residuals in enumerate(data.moments.by_class):
            count = data.counts[k]
            own = shrink(residuals @ residuals.T / count, target, knobs.shrinkage)
            covariance = (1 - knobs.pooling) * own + knobs.pooling * tied
            restricted = space.restrict(covariance)
            if not is_definite(restricted, rows):
                # As if the class had one more row per direction, spread like the other classes.
                rank = len(restricted)
                covariance = (count * covariance + rank * tied) / (count + rank)
                flat.append(k)
            covariances.append(covariance)
        if flat:
            remarks.append(Remark(Caveat.FLAT_CLASS, tuple(flat)))
        means = data.moments.means
        return cls(data.priors, means, np.array(float(rows)), np.array(covariances)), remarks

    def marginal(self, seen: Mask) -> Self:
        covariances = self.covariances[:, seen][:, :, seen]
        return replace(self, means=self.means[:, seen], covariances=covariances)

    @property
    def stack(self) -> Floats:
        return self.covariances
