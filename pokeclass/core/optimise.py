"""Minimisers. Each yields its steps, and the caller decides when it has seen enough."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats

Objective = Callable[[Floats], tuple[float, Floats]]

MOST_STEPS = 1000
_MEMORY = 20
_HALVINGS = 40
_SUFFICIENT_DECREASE = 1e-4
# Near the optimum the loss changes by less than its own rounding error; the gradient still guides.
_ROUNDING = 1e-13


class Step(NamedTuple):
    theta: Floats
    value: float
    gradient: Floats

    @property
    def steepness(self) -> float:
        return float(np.linalg.norm(self.gradient))


class _Secant(NamedTuple):
    moved: Floats
    turned: Floats
    curvature: float


def gradient_descent(objective: Objective, theta: Floats, rate: float) -> Iterator[Step]:
    """θ ← θ − η ∇L, without end."""
    while True:
        step = Step(theta, *objective(theta))
        yield step
        theta = theta - rate * step.gradient


def lbfgs(objective: Objective, theta: Floats, curvature: Floats) -> Iterator[Step]:
    """Limited-memory BFGS, from a guess at the Hessian's diagonal. Ends if it can go no lower."""
    history: deque[_Secant] = deque(maxlen=_MEMORY)
    step = Step(theta, *objective(theta))
    yield step
    while following := _line_search(objective, step, _direction(step, history, curvature)):
        moved, turned = following.theta - step.theta, following.gradient - step.gradient
        if (bend := float(np.vdot(moved, turned))) > 0:
            history.append(_Secant(moved, turned, bend))
        step = following
        yield step


def settle(steps: Iterator[Step], tolerance: float, last: Step | None = None) -> Step:
    """The first step that is flat enough, or else the last one tried."""
    last = last or next(steps)
    for _ in range(MOST_STEPS):
        if last.steepness <= tolerance:
            break
        last = next(steps, last)
    return last


def first(steps: Iterator[Step], count: int) -> Iterator[Step]:
    """The start and `count` steps after it."""
    return islice(steps, count + 1)


def _direction(step: Step, history: Sequence[_Secant], curvature: Floats) -> Floats:
    """−H⁻¹ ∇L by the two-loop recursion."""
    direction = -step.gradient
    shares = []
    for moved, turned, bend in reversed(history):
        shares.append(np.vdot(moved, direction) / bend)
        direction -= shares[-1] * turned
    direction /= curvature
    if history:
        _, turned, bend = history[-1]
        direction *= bend / np.vdot(turned, turned / curvature)
    for (moved, turned, bend), share in zip(history, reversed(shares), strict=True):
        direction += (share - np.vdot(turned, direction) / bend) * moved
    return direction


def _line_search(objective: Objective, step: Step, direction: Floats) -> Step | None:
    promised = _SUFFICIENT_DECREASE * float(np.vdot(step.gradient, direction))
    for halvings in range(_HALVINGS):
        length = 0.5**halvings
        theta = step.theta + length * direction
        trial = Step(theta, *objective(theta))
        if trial.value <= step.value + length * promised + _ROUNDING * (1 + abs(step.value)):
            return trial
    return None
