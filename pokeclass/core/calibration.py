"""Rows that a model never saw tell how far to trust its scores."""

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.optimise import Step, lbfgs, settle
from pokeclass.core.posterior import log_sum_exp

_TOLERANCE = 1e-6
# Keeps the trust finite when every held-out answer is right.
_L2 = 0.01
# For scores that do no better than chance.
_NO_TRUST = 1000.0


def fit_temperature(scores: Floats, y: Ints) -> tuple[float, float]:
    """Return the T under which softmax(scores / T) has the least log loss, and that loss.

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
