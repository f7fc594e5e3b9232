"""Logistic regression is fitted to several folds at once, with a penalty for each column.

One pass over the matrix serves all of the folds. Shapes are written with f fits.
"""

from collections import deque
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from pokeclass.core.arrays import Floats, Mask, row_blocks
from pokeclass.core.optimise import Step, lbfgs

# The bias is hardly penalised, but stays finite for a class that a fold lacks.
_BIAS_SCALE = 10.0
# A search ends once so many steps together gain less than this log-likelihood in each fit, or
# less than this share of the loss.
_WINDOW, _LEAST_GAIN, _LEAST_SHARE = 3, 0.1, 4e-4
_MOST_STEPS = 100
_FIRST_STEP = 0.3
# Smaller probabilities would be subnormal numbers, which are very slow.
_LOWEST_SCORE = -40


@dataclass(frozen=True)
class FoldFits:
    """Each fit minimises its rows' cross-entropy + ½ Σ (w / scale)².

    A scale is how large a column's weights are expected to be, so 1 / scale² is its L2 penalty,
    and 0 leaves the column out. The matrix z (n, d) is centred, but for a first column of ones.
    """

    targets: Floats  # (k, n): each row's weight in each class
    learns_from: Mask  # (f, n)

    def fit(self, z: Floats, scales: Floats, start: Floats | None = None) -> Floats:
        """Return the weights (f, k, d) for scales (f, d). A search may begin at `start`."""
        start = self._guess(z.shape[1]) if start is None else start
        scales = scales.astype(z.dtype)
        scales[:, 0] = _BIAS_SCALE
        # The search runs on u = w / unit, in which the Hessian's diagonal is about 1.
        penalty = 1 / (1 + scales**2 * self._curvature(z, start))[:, None]
        unit = scales[:, None] * np.sqrt(penalty)

        def objective(u: Floats) -> tuple[float, Floats]:
            loss, gradient = self._cross_entropy(z, u * unit)
            pull = penalty * u
            return loss + float((pull * u).sum(dtype=float)) / 2, gradient * unit + pull

        u = np.divide(start, unit, out=np.zeros_like(start), where=unit > 0)
        step = Step(u, *objective(u))
        values = deque([step.value], maxlen=_WINDOW + 1)
        steps = islice(lbfgs(objective, step, lambda slope: _FIRST_STEP * slope), _MOST_STEPS)
        for step in steps:
            values.append(step.value)
            least = _LEAST_GAIN * len(u) + _LEAST_SHARE * step.value
            if len(values) > _WINDOW and values[0] - step.value < least:
                break
        return np.asarray(step.theta * unit)

    def residuals(self, z: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Return y − p and p (1 − p), both (f, k, n), with 0 in the rows that a fit leaves out."""
        p, sizes = _softmax(scores_of(z, weights))[0], self._sizes[:, None]
        return self.targets * self.learns_from[:, None] - p * sizes, p * (1 - p) * sizes

    @cached_property
    def _sizes(self) -> Floats:
        """Each row has this weight (f, n) in each fit."""
        return np.asarray(self.learns_from * self.targets.sum(axis=0))

    def _guess(self, width: int) -> Floats:
        """Answer every row with the classes' shares."""
        log_counts = np.log(self.learns_from @ self.targets.T + 0.5)
        weights = np.zeros((*log_counts.shape, width), self.targets.dtype)
        weights[:, :, 0] = log_counts - log_counts.mean(axis=1, keepdims=True)
        return weights

    def _curvature(self, z: Floats, weights: Floats) -> Floats:
        """Return Σ p (1 − p) z² as (f, d), averaged over the classes."""
        total = np.zeros_like(weights[:, 0])
        for rows in row_blocks(*z.shape):
            p = _softmax(scores_of(z[rows], weights))[0]
            total += ((p * (1 - p)).mean(axis=1) * self._sizes[:, rows]) @ z[rows] ** 2
        return total

    def _cross_entropy(self, z: Floats, weights: Floats) -> tuple[float, Floats]:
        """Return the sum of −ln p_y over all fits, and its gradient (p − y) z."""
        loss, gradient = 0.0, np.zeros_like(weights)
        for rows in row_blocks(*z.shape):
            slopes, log_p = _softmax(scores_of(z[rows], weights))
            observed = self.targets[:, rows] * self.learns_from[:, None, rows]
            loss -= float((log_p * observed).sum(dtype=float))
            slopes *= self._sizes[:, None, rows]
            slopes -= observed
            gradient += (slopes.reshape(-1, slopes.shape[2]) @ z[rows]).reshape(weights.shape)
        return loss, gradient


def scores_of(z: Floats, weights: Floats) -> Floats:
    """Map rows (n, d) to every fit's scores (f, k, n)."""
    return (weights.reshape(-1, z.shape[1]) @ z.T).reshape(*weights.shape[:2], len(z))


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """Return p and ln p along the middle axis. The scores are overwritten."""
    scores -= scores.max(axis=1, keepdims=True)
    p = np.exp(np.maximum(scores, _LOWEST_SCORE))
    totals = p.sum(axis=1, keepdims=True)
    p /= totals
    scores -= np.log(totals)
    return p, scores
