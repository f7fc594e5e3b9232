"""The effects of a model that is no sum over its columns are read from its training rows."""

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.pictures.effects import (
    MOST_PANELS,
    Bars,
    Effect,
    Effects,
    Line,
    along,
    between_classes,
    classes_in_order,
)
from pokeclass.learn.pictures.values import value_names
from pokeclass.table.kinds import Feature, Flag, Number
from pokeclass.table.rows import Table


def effects_on_rows(classifier: Classifier, rows: Table) -> Effects:
    """A bar is the feature's mean part among the rows that have that value."""
    features = classifier.encoder.features
    parts = classifier.evidence(rows)[:, : len(classifier.types), : len(features)]
    parts = between_classes(classifier, np.nan_to_num(parts).swapaxes(1, 2))
    strongest = np.argsort(-np.ptp(parts, axis=2).mean(axis=0), kind="stable")[:MOST_PANELS]
    found = []
    for place in strongest:
        feature = features[place]
        if (is_known := feature.is_known(rows)).any():
            x = np.asarray(feature.encode(rows.take(is_known)), dtype=float)
            found.append(_effect_on_rows(feature, x, parts[is_known, place]))
    return Effects(classifier, classes_in_order(classifier), found, [])


def _effect_on_rows(feature: Feature, x: Floats, parts: Floats) -> Effect:
    if isinstance(feature, Number):
        rug = np.quantile(x, np.linspace(0, 1, 51), method="nearest")
        values = along(rug, ends := (float(x.min()), float(x.max())))
        # Rows with gaps have weights of their own, so they lie a little off the line.
        line = np.linalg.lstsq(np.column_stack([x - x.mean(), np.ones(len(x))]), parts)[0]
        log_odds = np.outer(values - x.mean(), line[0]) + line[1]
        return Effect(feature, Line(values, log_odds, rug, ends), Bars([], parts[:0], np.arange(0)))
    names = value_names(feature)
    if isinstance(feature, Flag):
        x = np.column_stack([x == 0, x == 1])
    # Where the columns are shares, a row counts for its largest.
    has = (x > 0) & (x == x.max(axis=1, keepdims=True))
    rows = has.sum(axis=0)
    bars = Bars(names, has.T @ parts / np.maximum(rows, 1)[:, None], rows)
    return Effect(feature, None, bars.take(np.flatnonzero(rows)))
