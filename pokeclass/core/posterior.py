"""Any model's log scores become probabilities here, with missing values marginalised out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask, row_blocks
from pokeclass.core.model import Generative, Linear, Model

M = TypeVar("M")


@dataclass(frozen=True, eq=False, repr=False)
class Calibrated(Generic[M]):
    """Answers show a model through this. Nothing else applies a temperature or offsets."""

    model: M
    temperature: float
    offsets: tuple[float, ...] | None = None  # added to each class's score after the temperature

    def apply_temperature(self, scores: Floats) -> Floats:
        return scores / self.temperature

    def log_scores(self: "Calibrated[Model]", x: Floats) -> Floats:
        return self.applied_to(log_scores(self.model, x))

    def linear(self: "Calibrated[Model]") -> Linear | None:
        linear = self.model.linear()
        return linear and Linear(
            self.apply_temperature(linear.weights), self.applied_to(linear.bias)
        )

    def applied_to(self, scores: Floats) -> Floats:
        tempered = self.apply_temperature(scores)
        if self.offsets:
            tempered += self.offsets
        return tempered


def log_scores(model: Model, x: Floats) -> Floats:
    """Map rows (n, d) to scores (n, k). Only a generative model takes NaN for a missing value."""
    scores = np.empty((model.shape[0], len(x))).T
    if isinstance(model, Generative) and x.dtype != bool and np.isnan(x.sum()):
        for seen, members in _patterns(~np.isnan(x)):
            scores[members] = log_scores(model.marginal(seen), x[members][:, seen])
    else:
        for rows in row_blocks(len(x), max(model.shape)):
            scores[rows] = model.log_scores(x[rows])
    return scores


def softmax(scores: Floats) -> Floats:
    """Apply Bayes' rule, exp(s_k) / Σ_j exp(s_j), with the largest score taken off first."""
    out = np.empty_like(scores)
    for rows in row_blocks(*scores.shape):
        odds = np.exp(scores[rows] - scores[rows].max(axis=1, keepdims=True))
        np.divide(odds, odds.sum(axis=1, keepdims=True), out=out[rows])
    return out


def log_sum_exp(scores: Floats) -> Floats:
    """Return ln Σ_k exp(s_k) for each row of scores (n, k)."""
    peak = scores.max(axis=1)
    return np.asarray(peak + np.log(np.exp(scores - peak[:, None]).sum(axis=1)))


def _patterns(seen: Mask) -> Iterator[tuple[Mask, Ints]]:
    """Yield each set of columns that some rows have, with those rows."""
    packed = np.ascontiguousarray(np.packbits(seen, axis=1))
    patterns = packed.view(f"V{packed.shape[1]}").ravel()
    order = np.argsort(patterns, kind="stable")
    starts = 1 + np.flatnonzero(patterns[order[1:]] != patterns[order[:-1]])
    return ((seen[rows[0]], rows) for rows in np.split(order, starts))
