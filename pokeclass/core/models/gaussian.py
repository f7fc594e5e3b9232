"""The two multivariate Gaussian models share their densities and regularisation."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.knobs import Caveat, Remark
from pokeclass.core.model import Generative
from pokeclass.core.subspace import Subspace, is_definite
from pokeclass.core.training_set import TrainingSet, between, offsets

SHRINKAGES = (0.0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95)
# Where no class varies at all, the likelihood has no maximum. This share of the overall variance
# keeps it finite and still lets such a direction decide the answer.
VARIANCE_FLOOR = 1e-6
# Rounding takes no eigenvalue of a correlation matrix this far below 0.
_SLACK = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class Gaussian(Generative):
    rows: Floats  # (): how many rows were summed, which bounds the rounding error

    @property
    @abstractmethod
    def stack(self) -> Floats:
        """The covariances are (k, d, d), or (1, d, d) if the classes share one."""

    def covariance_of(self, k: int) -> Floats:
        return np.asarray(self.stack[k % len(self.stack)])

    def check(self) -> None:
        super().check()
        for covariance in self.stack:
            # A copy or a sum of columns gives an eigenvalue of 0, but none may lie below that.
            own = Subspace.of_columns(covariance).restrict(covariance)
            is_sound = np.allclose(own, own.T) and is_definite(own + _SLACK * np.eye(len(own)), 0)
            if not (is_sound and is_definite(self.subspace.restrict(covariance), 0)):
                raise ValueError("a covariance is not positive definite")

    def count_parameters(self) -> int:
        classes, width = self.shape
        return classes - 1 + classes * width + len(self.stack) * width * (width + 1) // 2

    @cached_property
    def subspace(self) -> Subspace:
        total = self.stack.mean(axis=0) + between(self.priors, self.means)
        return Subspace.of(total, float(self.rows))

    @cached_property
    def _factors(self) -> tuple[Floats, Floats, Floats]:
        """Return A with AᵀA = Σ⁻¹, each class's Aμ, and the log of the density's constant."""
        space = self.subspace
        roots = np.linalg.cholesky(np.array([space.restrict(each) for each in self.stack]))
        whiteners = np.linalg.inv(roots)
        centres = whiteners @ space.coordinates(offsets(self.priors, self.means))[:, :, None]
        half_log_det = np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1) + space.log_volume()
        return whiteners, centres, -half_log_det - roots.shape[1] / 2 * np.log(2 * np.pi)

    def log_likelihoods(self, x: Floats) -> Floats:
        """ln N(x; μ_k, Σ_k) = −½ (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k) − ½ ln det 2πΣ_k"""
        whiteners, centres, log_factors = self._factors
        z = self.subspace.coordinates(x - self.priors @ self.means).T
        squares = np.empty((len(self.priors), len(x)))
        for k, centre in enumerate(centres):
            if k < len(whiteners):
                whitened = whiteners[k] @ z
            distance = whitened - centre
            squares[k] = np.einsum("rn,rn->n", distance, distance)
        return log_factors - 0.5 * squares.T


def shrink(covariance: Floats, target_variances: Floats, strength: float) -> Floats:
    """Return (1 − s) Σ + s D, for a diagonal D."""
    shrunk = (1 - strength) * covariance
    shrunk[np.diag_indices(len(shrunk))] += strength * target_variances
    return shrunk


def shrinkage_target(data: TrainingSet) -> Floats:
    """Return the multiple of the identity, in standardised units, that has the tied Σ's trace."""
    squares = data.units**2
    ratios = data.within.diagonal()[squares > 0] / squares[squares > 0]
    return squares * float(ratios.sum() / max(len(ratios), 1))


def tied_covariance(data: TrainingSet, shrinkage: float) -> tuple[Floats, list[Remark]]:
    """Return Σ, made definite on the subspace that it and the class means span."""
    covariance = shrink(data.within, shrinkage_target(data), shrinkage)
    total = covariance + (data.total - data.within)

    def is_definite_on(space: Subspace) -> bool:
        return is_definite(space.restrict(covariance), len(data.y))

    # The first test is the cheap one, and any shrinkage passes it.
    if is_definite_on(Subspace.of_columns(total)) or is_definite_on(
        Subspace.of(total, len(data.y))
    ):
        return covariance, []
    return covariance + VARIANCE_FLOOR * total, [Remark(Caveat.FLAT_EVERYWHERE)]
