"""Each class is a Gaussian, and all have one covariance (linear discriminant analysis)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.knobs import Descent, Knobs, Remark
from pokeclass.core.model import Linear
from pokeclass.core.models.gaussian import (
    SHRINKAGES,
    VARIANCE_FLOOR,
    Gaussian,
    shrink,
    shrinkage_target,
    tied_covariance,
)
from pokeclass.core.subspace import Subspace
from pokeclass.core.training_set import TrainingSet, offsets


@dataclass(frozen=True, eq=False, repr=False)
class Tied(Gaussian):
    covariance: Floats  # (d, d)

    CANDIDATES: ClassVar = {"shrinkage": SHRINKAGES}

    @classmethod
    def fit(
        cls, data: TrainingSet, knobs: Knobs, descent: Descent | None = None
    ) -> tuple[Self, list[Remark]]:
        covariance, remarks = tied_covariance(data, knobs.shrinkage)
        rows = np.array(float(len(data.y)))
        return cls(data.priors, data.moments.means, rows, covariance), remarks

    @classmethod
    def trial(cls, data: TrainingSet, knobs: Knobs, near: Self | None) -> Self:
        """Shrinkage makes Σ definite, so a trial needs no search for its subspace."""
        target = shrinkage_target(data)
        if not (knobs.shrinkage and target.max() > VARIANCE_FLOOR * data.units.max() ** 2):
            return cls.fit(data, knobs)[0]
        covariance = shrink(data.within, target, knobs.shrinkage)
        tied = cls(data.priors, data.moments.means, np.array(float(len(data.y))), covariance)
        # This fills the cached property.
        vars(tied)["subspace"] = Subspace.of_columns(covariance)
        return tied

    @cached_property
    def _linear(self) -> Linear:
        """w_k = Σ⁻¹μ_k and b_k = −½ μ_kᵀΣ⁻¹μ_k + ln P(k), with μ_k taken from the overall mean."""
        space = self.subspace
        means = space.coordinates(offsets(self.priors, self.means))
        solved = np.linalg.solve(space.restrict(self.covariance), means.T).T
        weights = space.lift(solved)
        bias = np.log(self.priors) - 0.5 * (solved * means).sum(axis=1)
        return Linear(weights, bias - weights @ (self.priors @ self.means))

    def linear(self) -> Linear:
        return self._linear

    def log_scores(self, x: Floats) -> Floats:
        # The quadratic term is the same for every class, so it drops out.
        return self._linear(x)

    def marginal(self, seen: Mask) -> Self:
        return replace(self, means=self.means[:, seen], covariance=self.covariance[seen][:, seen])

    @property
    def stack(self) -> Floats:
        return self.covariance[None]
