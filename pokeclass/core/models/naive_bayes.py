"""Columns are independent: a number is Gaussian, a flag Bernoulli and a category categorical."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.flags import weighted_sums
from pokeclass.core.knobs import Caveat, Descent, Knobs, Remark
from pokeclass.core.model import Generative
from pokeclass.core.models.gaussian import SHRINKAGES, VARIANCE_FLOOR
from pokeclass.core.training_set import CATEGORY, FLAG, NUMBER, PRODUCT, TrainingSet, offsets

# The kind given to a column that was constant in training, and so says nothing about the class.
IGNORED = -1


@dataclass(frozen=True, eq=False)
class NaiveBayes(Generative):
    """For a flag or a category's value, `means` holds its smoothed probability."""

    variances: Floats  # (k, d)
    kinds: Floats  # (d,)

    CANDIDATES: ClassVar = {
        "shrinkage": (*SHRINKAGES, 1.0),
        "smoothing": (0.01, 0.03, 0.1, 0.3, 1.0),
    }

    @classmethod
    def fit(
        cls, data: TrainingSet, knobs: Knobs, descent: Descent | None = None
    ) -> tuple[Self, list[Remark]]:
        counts, means = data.counts[:, None], data.column_moments.means.copy()
        own = data.column_moments.variances
        pooled = data.shares @ own
        total = pooled + data.shares @ offsets(data.shares, means) ** 2
        kinds = np.where(total > 0, np.where(data.kinds == PRODUCT, NUMBER, data.kinds), IGNORED)

        remarks = []
        if (pooled[kinds == NUMBER] == 0).any():
            pooled = np.where(pooled > 0, pooled, VARIANCE_FLOOR * total)
            remarks.append(Remark(Caveat.FLAT_EVERYWHERE))
        variances = (1 - knobs.shrinkage) * own + knobs.shrinkage * pooled
        flat = (variances == 0) & (kinds == NUMBER)
        if flat.any():
            # As if the class had one more row, spread like the other classes.
            variances = np.where(flat, pooled / (counts + 1), variances)
            remarks.append(Remark(Caveat.FLAT_CLASS, tuple(np.flatnonzero(flat.any(axis=1)))))

        smoothed = counts * means + knobs.smoothing
        flags = kinds == FLAG
        means[:, flags] = smoothed[:, flags] / (counts + 2 * knobs.smoothing)
        for category in set(kinds[kinds >= CATEGORY].tolist()):
            values = smoothed[:, kinds == category]
            means[:, kinds == category] = values / values.sum(axis=1, keepdims=True)
        variances = variances * (kinds == NUMBER)
        return cls(data.priors, means, variances, kinds.astype(float)), remarks

    @cached_property
    def _coefficients(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Write each column's log likelihood as a u² + b u + c, where u = x − origin."""
        a, b, c = np.zeros((3, *self.means.shape))
        numbers, flags, values = self.kinds == NUMBER, self.kinds == FLAG, self.kinds >= CATEGORY
        origin = np.where(numbers, self.priors @ self.means, 0.0)
        # ln N(u; μ, σ²) = −(u − μ)² / 2σ² − ½ ln 2πσ²
        mean, variance = (self.means - origin)[:, numbers], self.variances[:, numbers]
        a[:, numbers] = -0.5 / variance
        b[:, numbers] = mean / variance
        c[:, numbers] = -0.5 * (mean**2 / variance + np.log(2 * np.pi * variance))
        # A flag gives x ln p + (1 − x) ln(1 − p), and a value seen x times gives x ln p.
        c[:, flags] = _log(1 - self.means[:, flags])
        b[:, flags] = _log(self.means[:, flags]) - c[:, flags]
        b[:, values] = _log(self.means[:, values])
        return origin, a, b, c

    def log_likelihoods(self, x: Floats) -> Floats:
        origin, a, b, c = self._coefficients
        # Only a number has a square term, or an origin other than 0.
        is_number = self.kinds == NUMBER
        numbers = slice(None) if is_number.all() else np.flatnonzero(is_number)
        u = (x[:, numbers] - origin[numbers]).T
        likelihoods: Floats = a[:, numbers] @ u**2 + b[:, numbers] @ u + c.sum(axis=1)[:, None]
        if not is_number.all():
            likelihoods += weighted_sums(b * ~is_number, x)
        return likelihoods.T

    def terms(self, x: Floats, centre: Floats) -> Floats:
        origin, a, b, c = self._coefficients
        terms: Floats = a * (x - origin) ** 2 + b * (x - origin) + c
        return terms

    def marginal(self, seen: Mask) -> Self:
        means, variances = self.means[:, seen], self.variances[:, seen]
        return replace(self, means=means, variances=variances, kinds=self.kinds[seen])

    def covariance_of(self, k: int) -> Floats:
        # A yes/no has variance p(1 − p), and two values of one category have covariance −pq.
        p = np.where(self.kinds >= FLAG, self.means[k], 0.0)
        covariance = np.diag(self.variances[k] + p - p**2 * (self.kinds == FLAG))
        for category in set(self.kinds[self.kinds >= CATEGORY].tolist()):
            values = self.kinds == category
            covariance[np.ix_(values, values)] -= np.outer(p[values], p[values])
        return covariance

    def count_parameters(self) -> int:
        # A number has a mean and a variance; a category's probabilities sum to 1.
        categories = len(set(self.kinds[self.kinds >= CATEGORY].tolist()))
        per_class = int((self.kinds != IGNORED).sum() + (self.kinds == NUMBER).sum()) - categories
        return len(self.priors) * (per_class + 1) - 1


def _log(probabilities: Floats) -> Floats:
    """With no smoothing a probability may be 0, and must still give 0 × ln 0 = 0."""
    return np.log(np.maximum(probabilities, np.finfo(float).tiny))
