"""These functions measure a set of answers."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.posterior import log_sum_exp

_Z_95 = 1.959963984540054
_BINS = 10


class Bin(NamedTuple):
    rows: int
    confidence: float
    accuracy: float


def wilson_interval(correct: int, rows: int) -> tuple[float, float]:
    centre = correct + _Z_95**2 / 2
    reach = _Z_95 * sqrt(correct * (rows - correct) / rows + _Z_95**2 / 4)
    scale = rows + _Z_95**2
    return max((centre - reach) / scale, 0.0), min((centre + reach) / scale, 1.0)


def mcnemar(only_one: int, only_other: int) -> float:
    """Return the exact two-sided p: how often fair coins would split them so unevenly."""
    count = only_one + only_other
    fewer = np.arange(min(only_one, only_other))
    # ln C(n, i), built up term by term, since 2ⁿ overflows.
    log_ways = np.append(0.0, np.cumsum(np.log((count - fewer) / (fewer + 1))))
    return min(2 * float(np.exp(log_ways - count * np.log(2)).sum()), 1.0)


def confusion(actual: Ints, predicted: Ints, classes: int) -> Ints:
    """Count the answers in a matrix (k, k) whose rows are the actual classes."""
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes)


def log_loss(scores: Floats, y: Ints) -> float:
    return float((log_sum_exp(scores) - scores[np.arange(len(y)), y]).mean())


def in_top(scores: Floats, y: Ints, places: int) -> Mask:
    best = np.argsort(-scores, axis=1, kind="stable")[:, :places]
    return np.asarray((best == y[:, None]).any(axis=1))


def reliability(confidence: Floats, right: Mask) -> list[Bin]:
    """Sort the answers into ten equal bins of their probability, and leave out empty bins."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    members = (bins == index for index in range(_BINS))
    return [
        Bin(int(rows.sum()), float(confidence[rows].mean()), float(right[rows].mean()))
        for rows in members
        if rows.any()
    ]


def calibration_error(bins: list[Bin]) -> float:
    return sum(b.rows * abs(b.confidence - b.accuracy) for b in bins) / sum(b.rows for b in bins)
