"""How far to trust scores, learned from rows that the scoring model never saw."""

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.optimise import Step, lbfgs, settle
from pokeclass.core.posterior import log_sum_exp

_TOLERANCE = 1e-6
# Keeps the trust finite when every held-out answer is right.
_L2 = 0.01


def fit_trust(sources: Floats, y: Ints, possible: Mask) -> tuple[Floats, float]:
    """The weights t (m,) under which softmax(Σ t_m s_m) has the least log loss, and that loss.

    `sources` is (m, n, k). `possible` (n, k) marks the classes that each row could be given. With
    one source, 1 / t is the temperature.
    """
    count = len(y)
    # Scores count only against the true class's, which also keeps them small.
    margins = np.where(possible, sources - sources[:, np.arange(count), y][:, :, None], 0.0)
    scale = np.sqrt((margins**2).mean(axis=(1, 2)))
    scale[scale == 0] = 1
    flat = (margins / scale[:, None, None]).transpose(0, 2, 1).reshape(len(sources), -1)
    barred = np.where(possible.T, 0.0, -np.inf)

    def objective(trust: Floats) -> tuple[float, Floats]:
        scores = (trust @ flat).reshape(-1, count) + barred
        losses = log_sum_exp(scores.T)
        gradient = flat @ np.exp(scores - losses).ravel() + _L2 * trust
        return float(losses.sum() + _L2 * trust @ trust / 2) / count, gradient / count

    even = np.full(len(sources), 1 / len(sources))
    start = Step(even, *objective(even))
    best = settle(start, lbfgs(objective, start, np.copy), _TOLERANCE)
    return best.theta / scale, best.value
