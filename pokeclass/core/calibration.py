"""Rows that a model never saw tell how far to trust its scores."""

from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.optimise import Step, lbfgs, settle
from pokeclass.core.posterior import log_sum_exp

_TOLERANCE = 1e-6
# Keeps the trust finite when every held-out answer is right.
_L2 = 0.01
# For scores that do no better than chance.
_NO_TRUST = 1000.0
# These pull ln T and each class's shift towards 0, about as hard as one row would.
_TEMPERATURE_PULL, _SHIFT_PULL = 0.5, 0.25
_FURTHEST_LOG_TRUST, _FLAT_ENOUGH = 200.0, 1e-4


class Calibration(NamedTuple):
    """The calibrated scores are scores / temperature + offsets."""

    temperature: float
    offsets: Floats  # (k,)
    penalised_loss: float


def fit_calibration(scores: Floats, y: Ints) -> Calibration:
    """Fit softmax((s − ln π) / T + ln π + b) to held-out scores s (n, k), where π are the shares.

    T scales the evidence alone, and b makes the mean probability of each class its share. Without
    mistakes to learn from, T stays near 1. A score of −∞ marks a class that a row could not get.
    """
    count, classes = scores.shape
    if not count:
        return Calibration(1.0, np.zeros(classes), 0.0)
    sizes, possible = np.bincount(y, minlength=classes), np.isfinite(scores.T)
    log_shares = np.log(np.maximum(sizes, 0.5) / count)
    evidence = (scores - log_shares).T
    margins = np.where(possible, evidence - evidence[y, np.arange(count)], 0.0).copy(order="C")
    base = log_shares[:, None] + (0.0 if possible.all() else np.where(possible, 0.0, -np.inf))
    pull = np.append(_TEMPERATURE_PULL, np.full(classes, _SHIFT_PULL))

    def objective(theta: Floats) -> tuple[float, Floats]:
        """θ is −ln T, and then b."""
        trust = np.exp(min(theta[0], _FURTHEST_LOG_TRUST))
        odds = trust * margins
        odds += base
        odds += theta[1:, None]
        peak = odds.max(axis=0)
        np.exp(np.subtract(odds, peak, out=odds), out=odds)
        scale = 1 / odds.sum(axis=0)
        loss = (peak - np.log(scale)).sum() - sizes @ (log_shares + theta[1:])
        slope = trust * np.einsum("kn,kn->n", margins, odds) @ scale
        gradient = np.append(slope, odds @ scale - sizes) + pull * theta
        return float(loss + pull @ theta**2 / 2) / count, gradient / count

    # Sure mistakes make the loss very steep at T = 1, so the search starts where they cost little.
    first = np.append(-np.log(max(margins.max(axis=0).mean(), 1)), np.zeros(classes))
    start = Step(first, *objective(first))
    # The surer the scores, the flatter the loss: its curvature goes roughly with its value.
    curvature = np.append(1, np.exp(log_shares)) * min(start.value, 0.5) + pull / count
    best = settle(start, lbfgs(objective, start, lambda slope: slope / curvature), _FLAT_ENOUGH)
    temperature = float(f"{np.exp(-best.theta[0]):.3g}")
    return Calibration(temperature, best.theta[1:] + (1 - 1 / temperature) * log_shares, best.value)


def fit_temperature(scores: Floats, y: Ints) -> tuple[float, float]:
    """Return the T under which softmax(scores / T) has the least log loss, and that loss.

    This suits many classes with few rows each, which cannot tell how far to shift each class.
    A score of −∞ marks a class that the row could not have been given.
    """
    if not (count := len(y)):
        return 1.0, 0.0
    possible = np.isfinite(scores.T)
    # Scores count only against the true class's, which also keeps them small.
    margins = np.where(possible, scores.T - scores[np.arange(count), y], 0.0).copy(order="C")
    scale = float(np.sqrt((margins**2).mean())) or 1.0
    margins /= scale
    barred = np.where(possible, 0.0, -np.inf)

    def objective(trust: Floats) -> tuple[float, Floats]:
        scaled = trust * margins + barred
        losses = log_sum_exp(scaled.T)
        gradient = np.vdot(margins, np.exp(scaled - losses)) + _L2 * trust
        return float(losses.sum() + _L2 * trust @ trust / 2) / count, gradient / count

    start = Step(np.ones(1), *objective(np.ones(1)))
    best = settle(start, lbfgs(objective, start, np.copy), _TOLERANCE)
    return scale / float(best.theta[0]) if best.theta[0] > 0 else _NO_TRUST, best.value
