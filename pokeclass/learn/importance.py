"""Features, and pairs of them, are ranked by how much they move a model's answers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.model import Generative
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.findings import Places
from pokeclass.table.encoder import Encoder

_FEWEST_FEATURES = 6


@dataclass(frozen=True)
class Importance:
    feature: str
    log_odds: float  # the mean absolute contribution on the training rows


def source_title(encoder: Encoder, places: Places) -> str:
    return " × ".join(encoder.features[place].title for place in places)


def importance_of(classifier: Classifier) -> list[Importance] | None:
    """Return None for a model with no contributions, and for a file from before format 5."""
    found = classifier.findings.importance if classifier.findings else {}
    return [Importance(source_title(classifier.encoder, p), v) for p, v in found.items()] or None


def class_means(classifier: Classifier) -> tuple[Floats, Floats]:
    """Return each class's share (k,) and its mean (k, d), as the model has them if it does."""
    if isinstance(model := classifier.model, Generative):
        return model.priors.copy(), model.means.copy()
    counts = np.array(list(classifier.training.by_type.values()))
    return counts / counts.sum(), np.array(classifier.training.means)


def column_strengths(classifier: Classifier) -> Floats:
    """Return how much a standard deviation more in each column speaks for each class (k, d).

    A linear model says itself what it leans on. For the others, see where a class stands out.
    """
    priors, means = class_means(classifier)
    deviation = np.array(classifier.training.spread.deviation)
    if linear := classifier.calibrated.linear():
        return np.asarray((linear.weights - priors @ linear.weights) * deviation)
    return np.asarray((means - priors @ means) / np.where(deviation > 0, deviation, np.inf))


def ranked_sources(classifier: Classifier) -> list[Places]:
    """List the features and pairs by importance or, without that, by their columns' strength."""
    if classifier.findings and classifier.findings.importance:
        return list(classifier.findings.importance)
    sources = classifier.encoder.sources
    totals = dict.fromkeys(sources, 0.0)
    squares = np.ptp(column_strengths(classifier), axis=0) ** 2
    for places, square in zip(sources, squares.tolist(), strict=True):
        totals[places] += square
    return sorted(totals, key=lambda places: -totals[places])


def leading_columns(classifier: Classifier, among: Iterable[int], most: int) -> list[int]:
    """Choose the strongest columns of the most important features, and list those first."""
    ranks = {places: rank for rank, places in enumerate(ranked_sources(classifier))}
    strengths, sources = np.ptp(column_strengths(classifier), axis=0), classifier.encoder.sources
    ranked = sorted(among, key=lambda j: (ranks.get(sources[j], len(ranks)), -strengths[j]))
    # Features take turns, so that one with many values cannot fill the whole list.
    turns, taken, per_turn = {}, Counter[Places](), max(most // _FEWEST_FEATURES, 1)
    for j in ranked:
        turns[j] = taken[sources[j]] // per_turn
        taken[sources[j]] += 1
    chosen = set(sorted(ranked, key=turns.__getitem__)[:most])
    return [j for j in ranked if j in chosen]
