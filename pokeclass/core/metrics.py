"""These functions measure a set of answers."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.posterior import log_sum_exp

Z_95 = 1.959963984540054
_BINS = 10


class Bin(NamedTuple):
    rows: int
    confidence: float
    accuracy: float


def wilson_interval(correct: int, rows: int) -> tuple[float, float]:
    centre = correct + Z_95**2 / 2
    reach = Z_95 * sqrt(correct * (rows - correct) / rows + Z_95**2 / 4)
    scale = rows + Z_95**2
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


def entropy(counts: Floats | Ints) -> float:
    """Return −Σ p ln p, which is the log loss of answering every row with the classes' shares."""
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))


def losses(scores: Floats, y: Ints) -> Floats:
    """Return −ln P(actual class) for each row of log scores (n, k)."""
    return np.asarray(log_sum_exp(scores) - scores[np.arange(len(y)), y])


def log_loss(scores: Floats, y: Ints) -> float:
    return float(losses(scores, y).mean())


def in_top(scores: Floats, y: Ints, places: int) -> Mask:
    """Tell whether each row's class is among its highest scores. The earlier class wins a tie."""
    classes = np.arange(scores.shape[1])
    own = scores[np.arange(len(y)), np.minimum(y, classes[-1])][:, None]
    ahead = (scores > own) | ((scores == own) & (classes < y[:, None]))
    return np.asarray((ahead.sum(axis=1) < places) & (y < len(classes)))


class Ranking(NamedTuple):
    """These are the scores of one class's rows and of all other rows, each in rising order.

    A threshold answers the class for every score at or above it.
    """

    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, scores: Floats, is_positive: Mask) -> "Ranking":
        return cls(np.sort(scores[is_positive]), np.sort(scores[~is_positive]))

    def counts(self, thresholds: Floats) -> tuple[Ints, Ints]:
        """Count the true and the false positives at each threshold."""
        found, false = (len(side) - np.searchsorted(side, thresholds) for side in self)
        return found, false

    def thresholds(self) -> Floats:
        """Return the distinct scores, highest first."""
        return np.unique(np.concatenate(self))[::-1]

    def roc_points(self) -> tuple[Floats, Floats]:
        """Return the false and the true positive rates, from (0, 0) to (1, 1)."""
        found, false = self.counts(np.append(np.inf, self.thresholds()))
        return false / len(self.negatives), found / len(self.positives)

    def precision_recall_points(self) -> tuple[Floats, Floats]:
        """Return the recall, which rises, and the precision at each threshold."""
        found, false = self.counts(self.thresholds())
        return found / len(self.positives), found / (found + false)

    def auc(self) -> float | None:
        """Return the chance that a positive outscores a negative, where a tie counts half."""
        if not (pairs := len(self.positives) * len(self.negatives)):
            return None
        below = np.searchsorted(self.negatives, self.positives, "left").sum()
        not_above = np.searchsorted(self.negatives, self.positives, "right").sum()
        return float((below + not_above) / (2 * pairs))

    def average_precision(self) -> float | None:
        """Return the mean of the precisions at which each positive is found."""
        found, false = self.counts(self.positives)
        return float((found / (found + false)).mean()) if len(found) else None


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
