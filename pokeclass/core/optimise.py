"""Each minimiser yields its steps, and the caller decides when it has seen enough."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats

Objective = Callable[[Floats], tuple[float, Floats]]
# Multiplies by a guess at the inverse Hessian.
Preconditioner = Callable[[Floats], Floats]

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
    bend: float


def gradient_descent(objective: Objective, theta: Floats, rate: float) -> Iterator[Step]:
    """Repeat θ ← θ − η ∇L without end."""
    while True:
        step = Step(theta, *objective(theta))
        yield step
        theta = theta - rate * step.gradient


def lbfgs(objective: Objective, step: Step, guess: Preconditioner) -> Iterator[Step]:
    """Take steps of limited-memory BFGS until they can go no lower."""
    history: deque[_Secant] = deque(maxlen=_MEMORY)
    while following := _line_search(objective, step, _direction(step, history, guess)):
        moved, turned = following.theta - step.theta, following.gradient - step.gradient
        if (bend := float(np.vdot(moved, turned))) > 0:
            history.append(_Secant(moved, turned, bend))
        step = following
        yield step


def settle(last: Step, steps: Iterator[Step], tolerance: float) -> Step:
    """Return the first step from `last` on that is flat enough, or else the last one tried."""
    for _ in range(MOST_STEPS):
        if last.steepness <= tolerance:
            break
        last = next(steps, last)
    return last


def _direction(step: Step, history: Sequence[_Secant], guess: Preconditioner) -> Floats:
    """Compute −H⁻¹ ∇L by the two-loop recursion."""
    direction = -step.gradient
    shares = []
    for moved, turned, bend in reversed(history):
        shares.append(np.vdot(moved, direction) / bend)
        direction -= shares[-1] * turned
    direction = guess(direction)
    if history:
        _, turned, bend = history[-1]
        direction *= bend / np.vdot(turned, guess(turned))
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
