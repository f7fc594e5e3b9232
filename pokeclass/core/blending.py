"""Several models' scores are added in log-odds, with weights that held-out rows choose."""

from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.posterior import log_sum_exp

# Pulls each weight towards its start, so that a few rows cannot put all trust in a lucky model.
_PULL = 5.0
_MOST_STEPS, _HALVINGS, _LEAST_GAIN = 50, 20, 1e-6


class Blend(NamedTuple):
    weights: Floats  # (m,), none negative
    scores: Floats  # (n, k)


def fit_blend(scores: Floats, y: Ints, start: Floats) -> Blend:
    """Minimise the log loss of Σ weight · scores by Newton's method, for scores (m, n, k).

    A score of −∞ from any model marks a class that the row could not have been given.
    """
    possible = np.isfinite(scores).all(axis=0)
    barred = np.where(possible, 0.0, -np.inf)
    margins = np.where(possible, scores - scores[:, np.arange(len(y)), y][:, :, None], 0.0)
    pull = _PULL * np.eye(len(start))

    def blended(weights: Floats) -> Floats:
        return np.asarray(np.tensordot(weights, margins, 1) + barred)

    def loss(weights: Floats) -> float:
        moved = weights - start
        return float(log_sum_exp(blended(weights)).sum() + moved @ pull @ moved / 2)

    def derivatives(weights: Floats) -> tuple[Floats, Floats]:
        total = blended(weights)
        weighted = margins * np.exp(total - log_sum_exp(total)[:, None])
        means = weighted.sum(axis=2)
        hessian = np.tensordot(weighted, margins, ((1, 2), (1, 2))) - means @ means.T
        return means.sum(axis=1) + pull @ (weights - start), hessian + pull

    weights, value = start, loss(start)
    for _ in range(_MOST_STEPS):
        gradient, hessian = derivatives(weights)
        move = _newton_move(weights, gradient, hessian)
        trials = (np.maximum(weights + move / 2**halvings, 0) for halvings in range(_HALVINGS))
        lower = (
            each for trial in trials if (each := (trial, loss(trial)))[1] < value - _LEAST_GAIN
        )
        if (found := next(lower, None)) is None:
            break
        weights, value = found
    return Blend(weights, blended(weights))


def _newton_move(weights: Floats, gradient: Floats, hessian: Floats) -> Floats:
    """Return Newton's step in the weights that it would not push from 0 to below it."""
    free = (weights > 0) | (gradient < 0)
    while True:
        move = np.zeros_like(weights)
        move[free] = -np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        if not (stuck := (weights == 0) & (move < 0)).any():
            return move
        free &= ~stuck
