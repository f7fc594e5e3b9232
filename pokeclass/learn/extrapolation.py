"""Numbers on another scale than in training get a note, since the model never saw their like."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import some
from pokeclass.reporting import note
from pokeclass.table.rows import Table, feature_names

# A value is too far out if it is this share of the training range beyond that range.
_FAR = 0.5
# A column is too small if its largest value is below these shares of training's usual and largest.
_OF_USUAL, _OF_LARGEST = 0.2, 0.01
# With so many rows, one would reach that share of an even column's mean 99 times in 100.
_ENOUGH_ROWS = 7


class _Spread(NamedTuple):
    lowest: float
    highest: float
    mean: float
    deviation: float


def note_odd_scales(classifier: Classifier, rows: Table) -> None:
    encoder, summary = classifier.encoder, classifier.training.spread
    numbers = {feature.name: feature for feature in encoder.numbers if feature.is_given(rows)}
    each = zip(summary.lowest, summary.highest, summary.mean, summary.deviation, strict=True)
    spreads = {
        feature.name: _Spread(*spread)
        for (feature, _), spread in zip(encoder.columns, each, strict=True)
        if feature is numbers.get(feature.name)
    }
    note_extrapolation(rows, {name: (s.lowest, s.highest) for name, s in spreads.items()})
    if small := [name for name, spread in spreads.items() if _is_too_small(rows[name], spread)]:
        note(
            f"Far smaller in {rows.source} than in training: {some(feature_names(small), most=8)}. "
            "If the unit has changed, do not trust the answers."
        )


def note_extrapolation(rows: Table, ranges: Mapping[str, tuple[float, float]]) -> None:
    outside = {
        feature: np.abs(rows[feature] - (low + high) / 2) > (0.5 + _FAR) * (high - low)
        for feature, (low, high) in ranges.items()
    }
    if far := {feature: mask for feature, mask in outside.items() if mask.any()}:
        where = rows.locate(np.any(list(far.values()), axis=0))
        note(
            f"The model is extrapolating, so do not trust its confidence. Far outside the training "
            f"range: {some(feature_names(far), most=8)}, in {where}."
        )


def _is_too_small(values: Floats, training: _Spread) -> bool:
    """A few small values are usual in a skewed column, so the more skewed, the more it takes."""
    largest, (low, high, mean, deviation) = np.fmax.reduce(np.abs(values), initial=0), training
    # Zero is the same in any unit.
    if not 0 < largest < _OF_LARGEST * max(-low, high):
        return False
    if largest < _OF_USUAL * max(low, -high):
        return True
    usual = max(abs(mean), deviation * (low < 0 < high))
    # This follows from the Paley-Zygmund inequality.
    needed = _ENOUGH_ROWS * (mean**2 + deviation**2)
    return bool(largest < _OF_USUAL * usual and np.isfinite(values).sum() * usual**2 >= needed)
