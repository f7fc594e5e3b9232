"""Logistic regression, softmax beyond two classes: w and b that minimise cross-entropy."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.discriminative import Discriminative, Whitened
from pokeclass.core.knobs import Caveat, Descent, Knobs, Remark
from pokeclass.core.losses import LOSSES, cross_entropy, penalised
from pokeclass.core.optimise import Step, first, gradient_descent, lbfgs, settle
from pokeclass.core.samples import Samples

# Gradient norms, in whitened coordinates.
_NEARLY_FLAT, _FLAT = 1e-6, 1e-8
SEPARABLE_L2 = 1e-3


@dataclass(frozen=True)
class Logistic(Discriminative):
    @classmethod
    def fit(
        cls, samples: Samples, knobs: Knobs, descent: Descent | None = None
    ) -> tuple[Self, list[Remark]]:
        rows = Whitened.of(samples, knobs.l2)
        theta, caveats = _by_descent(samples, rows, descent) if descent else _solve(samples, rows)
        weights, bias = rows.in_data_units(theta - theta.mean(axis=0))
        # Row weights shift the class balance; this puts the priors back.
        bias += np.log(samples.priors / samples.shares)
        return cls(weights, bias), [Remark(caveat) for caveat in caveats]


def descend(samples: Samples, rows: Whitened, descent: Descent, start: Floats) -> Iterator[Step]:
    objective = penalised(LOSSES[descent.loss](samples, rows.z), rows.penalty)
    # With two classes both rows of θ move, so half the rate gives the lecture's w ← w − η ∇L.
    return first(gradient_descent(objective, start, descent.learning_rate / 2), descent.steps)


def optimum(samples: Samples, rows: Whitened) -> Floats:
    return _solve(samples, rows)[0]


def _by_descent(samples: Samples, rows: Whitened, descent: Descent) -> tuple[Floats, list[Caveat]]:
    steps = descend(samples, rows, descent, np.zeros((len(samples.priors), len(rows.z))))
    start = next(steps)
    with np.errstate(all="ignore"):
        (end,) = deque(steps, maxlen=1)
        if not end.value <= start.value + _FLAT:
            return start.theta, [Caveat.DIVERGED]
    return end.theta, [Caveat.NOT_CONVERGED] if end.steepness > _NEARLY_FLAT else []


def _solve(samples: Samples, rows: Whitened) -> tuple[Floats, list[Caveat]]:
    loss = cross_entropy(samples, rows.z)
    start = np.zeros((len(samples.priors), len(rows.z)))
    start[:, -1] = np.log(samples.shares)

    def minimise(penalty: Floats) -> tuple[Step, Step]:
        curvature = samples.shares[:, None] * (1 - rows.penalty) + penalty
        steps = lbfgs(penalised(loss, penalty), start, curvature)
        near = settle(steps, _NEARLY_FLAT)
        return near, settle(steps, _FLAT, near)

    near, end = minimise(rows.penalty)
    caveats = []
    # At a true optimum the last steps change nothing. If classes are separable there is none, and
    # scores keep growing while the gradient fades.
    if not rows.penalty.any() and np.abs((end.theta - near.theta) @ rows.z).max() > 1:
        penalty = np.full(len(rows.z), SEPARABLE_L2 / samples.counts.sum())
        penalty[-1] = 0
        _, end = minimise(penalty)
        caveats.append(Caveat.SEPARABLE)
    if end.steepness > _NEARLY_FLAT:
        caveats.append(Caveat.NOT_CONVERGED)
    return end.theta, caveats
