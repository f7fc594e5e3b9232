"""Each loss on softmax(θz) is a function from θ to its mean value and gradient."""

from collections.abc import Callable

import numpy as np

from pokeclass.core.arrays import Floats, row_blocks
from pokeclass.core.knobs import Loss
from pokeclass.core.optimise import Objective
from pokeclass.core.posterior import log_sum_exp, softmax
from pokeclass.core.sparse import Ones
from pokeclass.core.training_set import TrainingSet

_SAFE_EXPONENT = 60


def cross_entropy(data: TrainingSet, z: Floats, rare: Ones | None = None) -> Objective:
    """The loss is −ln p_y, with gradient (p − y) z. The half with y is summed once, in advance.

    `rare` holds further rows of z.
    """
    targets, shares = data.targets[1:].astype(z.dtype, copy=False), data.targets.sum(axis=0)
    observed = np.hstack([targets @ z.T, *([rare.pull(targets)] if rare else [])], dtype=float)

    def objective(theta: Floats) -> tuple[float, Floats]:
        # Only differences matter, so scores are measured from the first class's.
        contrasts = (theta[1:] - theta[0]).astype(z.dtype)
        value, gradient = -np.vdot(contrasts, observed), -observed
        # It holds the rare columns' part of the scores, and then the slopes.
        further = rare.times(contrasts[:, len(z) :]) if rare else np.empty(0)
        for rows in row_blocks(len(shares), sum(theta.shape)):
            scores = contrasts[:, : len(z)] @ z[:, rows]
            if rare:
                scores += further[:, rows]
            peak = np.maximum(scores.max(axis=0), 0) if scores.max() > _SAFE_EXPONENT else 0.0
            odds = np.exp(scores - peak)
            total = np.exp(-peak) + odds.sum(axis=0)
            value += shares[rows] @ (peak + np.log(total))
            odds *= shares[rows] / total
            gradient[:, : len(z)] += odds @ z[:, rows].T
            if rare:
                further[:, rows] = odds
        if rare:
            gradient[:, len(z) :] += rare.pull(further)
        return float(value), np.vstack([-gradient.sum(axis=0), gradient])

    return objective


def cross_entropy_in_place(data: TrainingSet) -> Objective:
    """This is the same loss with z = [x, 1]. It reads x where it lies, unused rows and all."""
    targets = np.zeros((len(data.counts), len(data.x)))
    targets[:, data.used] = data.targets
    shares = targets.sum(axis=0)

    def objective(theta: Floats) -> tuple[float, Floats]:
        contrasts = theta[1:] - theta[0]
        value, gradient = 0.0, np.zeros_like(contrasts)
        for rows in row_blocks(*data.x.shape):
            x = data.x[rows].astype(float, copy=False)
            scores = np.vstack([np.zeros(len(x)), contrasts[:, :-1] @ x.T + contrasts[:, -1:]])
            log_p = scores - log_sum_exp(scores.T)
            value -= float((targets[:, rows] * log_p).sum())
            slopes = np.exp(log_p[1:]) * shares[rows] - targets[1:, rows]
            gradient += np.column_stack([slopes @ x, slopes.sum(axis=1)])
        return value, np.vstack([-gradient.sum(axis=0), gradient])

    return objective


def squared_error(data: TrainingSet, z: Floats) -> Objective:
    """The loss is ½ Σ_k (p_k − y_k)². For two classes its gradient is 2 (σ − y) σ (1 − σ) z."""
    shares = data.targets.sum(axis=0)

    def objective(theta: Floats) -> tuple[float, Floats]:
        p = softmax((theta @ z).T).T
        error = p * shares - data.targets
        slope = p * (error - (p * error).sum(axis=0))
        # Each y is 0 or 1, so Σ y² = 1.
        return float(np.vdot(p, error - data.targets) + 1) / 2, slope @ z.T

    return objective


LOSSES: dict[Loss, Callable[[TrainingSet, Floats], Objective]] = {
    "cross-entropy": cross_entropy,
    "squared": squared_error,
}


def penalised(loss: Objective, penalty: Floats) -> Objective:
    """Add ½ Σ penalty · θ² to the loss."""

    def objective(theta: Floats) -> tuple[float, Floats]:
        value, gradient = loss(theta)
        return value + float((penalty * theta**2).sum()) / 2, gradient + penalty * theta

    return objective
