"""An effect is one feature's part in the log-odds, along the feature's values.

It is the part that `explain` shows for a row with that value, and the mean part of its pairs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.pictures.captions import class_of_interest
from pokeclass.table.kinds import Feature

MOST_PANELS = 9
_STEPS = 100
# A tail that is longer than the range of the other rows is cut to this share of that range.
_TAIL = 0.5


class Line(NamedTuple):
    values: Floats  # (n,), rising
    log_odds: Floats  # (n, k)
    rug: Floats  # values that each stand for an equal share of the training rows
    ends: tuple[float, float]  # of the training rows, which a long tail puts beyond `values`


class Bars(NamedTuple):
    names: list[str]
    log_odds: Floats  # (n, k)
    rows: Ints  # the training rows that have each
    left_out: int = 0  # so many more values have no bar

    def take(self, places: Ints) -> "Bars":
        names, left_out = [self.names[j] for j in places], len(self.names) - len(places)
        return Bars(names, self.log_odds[places], self.rows[places], self.left_out + left_out)


class Effect(NamedTuple):
    """A number has a line, and a bar if it has gaps. Any other feature has bars alone.

    Each of two classes is set against the other, and each of more against the mean of all.
    """

    feature: Feature
    line: Line | None
    bars: Bars


@dataclass(frozen=True)
class Effects:
    classifier: Classifier
    classes: list[str]  # in the order of the log-odds
    strongest: list[Effect]
    pairs: list[str]  # that are as strong as a feature that is drawn


def classes_in_order(classifier: Classifier) -> list[str]:
    """Of two classes, put first the one that a reader looks for."""
    types = classifier.types
    return types[::-1] if len(types) == 2 and class_of_interest(classifier) != types[0] else types


def between_classes(classifier: Classifier, scores: Floats) -> Floats:
    """Set each class (..., k) against the other one, or against the mean of more."""
    scores = scores[..., list(map(classifier.types.index, classes_in_order(classifier)))]
    centred: Floats = scores - scores.mean(axis=-1, keepdims=True)
    return centred * (2 if scores.shape[-1] == 2 else 1)


def along(rug: Floats, ends: Sequence[float], bends: Sequence[float] = ()) -> Floats:
    """Choose the values of an axis, so that a few far rows do not squeeze the rest."""
    low, high = ends
    if len(rug) > 3 and (span := rug[-2] - rug[1]):
        low = rug[1] - _TAIL * span if rug[1] - low > span else low
        high = rug[-2] + _TAIL * span if high - rug[-2] > span else high
    return np.union1d(np.linspace(low, high, _STEPS), np.clip([*rug, *bends], low, high))
