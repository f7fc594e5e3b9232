"""Logistic regression finds the w and b that minimise cross-entropy, by softmax for k > 2."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.knobs import Caveat, Descent, Knobs, Remark
from pokeclass.core.losses import LOSSES, cross_entropy, cross_entropy_in_place, penalised
from pokeclass.core.models.discriminative import Discriminative, Whitened
from pokeclass.core.optimise import Objective, Preconditioner, Step, gradient_descent, lbfgs, settle
from pokeclass.core.posterior import softmax
from pokeclass.core.training_set import TrainingSet

# Gradient norms, in whitened coordinates.
_ROUGH, _NEARLY_FLAT, _FLAT = 3e-2, 1e-6, 1e-8
# The root mean square of the gradient at which a trial ends.
_TRIAL = 2e-5
_SEPARABLE_L2 = 1e-3
_LARGEST_HESSIAN, _HESSIAN_ROWS, _DAMPING = 300, 5000, 1e-3


@dataclass(frozen=True, eq=False)
class Logistic(Discriminative):
    @classmethod
    def fit(
        cls, data: TrainingSet, knobs: Knobs, descent: Descent | None = None
    ) -> tuple[Self, list[Remark]]:
        rows = Whitened.of(data, knobs.l2)
        theta, caveats = _by_descent(data, rows, descent) if descent else _solve(data, rows)
        return cls._of(theta, data, rows), [Remark(caveat) for caveat in caveats]

    @classmethod
    def trial(cls, data: TrainingSet, knobs: Knobs, near: Self | None) -> Self:
        if not knobs.l2:
            # Only a full search shows whether there is an optimum.
            return cls.fit(data, knobs)[0]
        rows, start = Whitened.of(data, knobs.l2, np.float32), None
        if near and len(near.bias) == len(data.priors):
            start = rows.whitened(near.weights, near.bias - np.log(data.priors / data.shares))
        step, steps = _search(data, rows, rows.penalty, start)
        return cls._of(settle(step, steps, _TRIAL * step.theta.size**0.5).theta, data, rows)

    @classmethod
    def _of(cls, theta: Floats, data: TrainingSet, rows: Whitened) -> Self:
        weights, bias = rows.in_data_units(theta - theta.mean(axis=0))
        # Row weights shift the class balance; this puts the priors back.
        return cls(weights, bias + np.log(data.priors / data.shares))


def descend(data: TrainingSet, rows: Whitened, descent: Descent, start: Floats) -> Iterator[Step]:
    objective = penalised(LOSSES[descent.loss](data, rows.z), rows.penalty)
    # With two classes both rows of θ move, so half the rate gives the lecture's w ← w − η ∇L.
    return islice(gradient_descent(objective, start, descent.learning_rate / 2), 1 + descent.steps)


def optimum(data: TrainingSet, rows: Whitened) -> Floats:
    return _solve(data, rows)[0]


def _by_descent(data: TrainingSet, rows: Whitened, descent: Descent) -> tuple[Floats, list[Caveat]]:
    steps = descend(data, rows, descent, np.zeros((len(data.priors), len(rows.z))))
    start = next(steps)
    with np.errstate(all="ignore"):
        (end,) = deque(steps, maxlen=1)
        if not end.value <= start.value + _FLAT:
            return start.theta, [Caveat.DIVERGED]
    return end.theta, [Caveat.NOT_CONVERGED] if end.steepness > _NEARLY_FLAT else []


def _solve(data: TrainingSet, rows: Whitened) -> tuple[Floats, list[Caveat]]:
    near, end = _minimise(data, rows, rows.penalty)
    caveats = []
    # At a true optimum the last steps change nothing. If classes are separable there is none, and
    # scores keep growing while the gradient fades.
    if not rows.penalty.any() and (np.abs(end.theta - near.theta) @ _reach(rows)).max() > 1:
        penalty = np.full(len(rows.penalty), _SEPARABLE_L2 / data.counts.sum())
        penalty[-1] = 0
        _, end = _minimise(data, rows, penalty)
        caveats.append(Caveat.SEPARABLE)
    if end.steepness > _NEARLY_FLAT:
        caveats.append(Caveat.NOT_CONVERGED)
    return end.theta, caveats


def _reach(rows: Whitened) -> Floats:
    """Return the largest size of each coordinate."""
    each = [np.maximum(z.max(axis=1), -z.min(axis=1)) for _, z in rows.parts()]
    return np.asarray(np.max(each, axis=0))


def _minimise(data: TrainingSet, rows: Whitened, penalty: Floats) -> tuple[Step, Step]:
    """Return a step near the end of the search, and the last one."""
    step, steps = _search(data, rows, penalty)
    if data.sparse and penalty.any():
        # The more rows, the surer the fit, and the flatter its loss than the priors suggest.
        step = settle(step, steps, _ROUGH / 10)
        p = softmax(np.hstack([step.theta @ z for _, z in rows.parts()]).T)
        step, steps = _search(data, rows, penalty, step.theta, (p * (1 - p)).mean(axis=0))
    near = settle(step, steps, _NEARLY_FLAT)
    return near, settle(near, steps, _FLAT)


def _search(
    data: TrainingSet,
    rows: Whitened,
    penalty: Floats,
    theta: Floats | None = None,
    curvature: Floats | None = None,
) -> tuple[Step, Iterator[Step]]:
    """Return a first step, and those that follow it."""
    objective = penalised(_loss(data, rows), penalty)
    if theta is None:
        theta = np.zeros((len(data.priors), len(penalty)))
        theta[:, -1] = np.log(data.shares)
    # The Hessian where every row has each class's mean p (1 − p), which at first is its share.
    diagonal = np.outer(data.shares if curvature is None else curvature, 1 - rows.penalty) + penalty
    step = Step(theta, *objective(theta))
    steps = lbfgs(objective, step, lambda gradient: gradient / diagonal)
    if theta.size <= _LARGEST_HESSIAN:
        step = settle(step, steps, _ROUGH)
        z = rows.part(slice(None, None, 1 + len(data.used) // _HESSIAN_ROWS))
        steps = lbfgs(objective, step, _newton(step.theta, z, penalty + _DAMPING * diagonal))
    return step, steps


def _loss(data: TrainingSet, rows: Whitened) -> Objective:
    """Whitening fills in a sparse table's zeros, and copies a large one.

    For those, θ is taken back to the columns.
    """
    if sparse := data.sparse:
        loss = cross_entropy(data, sparse.common.astype(rows.precision), sparse.rare)
        mixing = np.vstack([rows.basis.T @ sparse.mixing[:-1], sparse.mixing[-1]])
    elif data.is_large:
        loss = cross_entropy_in_place(data)
        mixing = np.column_stack(rows.in_data_units(np.eye(len(rows.penalty))))
    else:
        return cross_entropy(data, rows.z)

    def objective(theta: Floats) -> tuple[float, Floats]:
        value, gradient = loss(theta @ mixing)
        return value, gradient @ mixing.T

    return objective


def _newton(theta: Floats, z: Floats, ridge: Floats) -> Preconditioner:
    """Invert the mean (diag p − ppᵀ) ⊗ zzᵀ. It only steers, so some of the rows will do."""
    width, count = z.shape
    # The classes' p sum to 1, so the first class's blocks follow from those of the others.
    p = softmax((theta @ z).T).T[1:]
    flat = (p[:, None] * z).reshape(-1, count)
    others = -(flat @ flat.T) if len(p) > 1 else np.empty((width, width))
    for k, root in enumerate(np.sqrt(p * (1 - p))):
        own, weighted = slice(k * width, (k + 1) * width), root * z
        others[own, own] = weighted @ weighted.T
    blocks = others.reshape(len(p), width, len(p), width).astype(float)
    for axis in (0, 2):
        blocks = np.concatenate([-blocks.sum(axis, keepdims=True), blocks], axis)
    hessian = blocks.reshape(theta.size, theta.size)
    inverse = np.linalg.inv(hessian / count + np.diag(ridge.ravel()))
    return lambda gradient: (inverse @ gradient.ravel()).reshape(gradient.shape)
