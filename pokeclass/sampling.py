"""Draw new stat lines from a generative model."""

from dataclasses import dataclass

import numpy as np

from pokeclass.classifier import Classifier
from pokeclass.core.model import Generative
from pokeclass.dex.schema import HIGHEST_STAT, STATS
from pokeclass.messages import PokeclassError
from pokeclass.names import choose

MOST_DRAWS = 1_000_000


@dataclass(frozen=True)
class Draws:
    type: str
    stats: list[dict[str, int]]  # with "total" first, when all six are drawn
    notes: list[str]


def draw(classifier: Classifier, type_name: str, count: int, seed: int, notes: list[str]) -> Draws:
    model = classifier.model
    if not isinstance(model, Generative):
        raise PokeclassError(
            f"{classifier.settings.model} is not generative: it learns only the boundary between "
            "types, not P(x | type), so there is nothing to draw from. "
            "Train tied, separate or naive-bayes."
        )
    k = choose(type_name, {name: k for k, name in enumerate(classifier.types)}, "type")
    if not 1 <= count <= MOST_DRAWS or seed < 0:
        raise PokeclassError(f"Give -n from 1 to {MOST_DRAWS:,}, and a --seed of 0 or more.")
    features = [column.feature for column in classifier.encoder.columns]
    if not (stats := [stat for stat in STATS if stat in features]):
        raise PokeclassError("The model has no base stat to draw. Train it with --features stats.")
    if len(stats) < len(STATS):
        notes.append(f"The model knows only {', '.join(stats)}, so no other stat is drawn.")

    places = [features.index(stat) for stat in stats]
    covariance = model.covariance_of(k)[np.ix_(places, places)]
    variances, axes = np.linalg.eigh(covariance)
    # The symmetric root is unique, so a seed gives the same draws with any LAPACK.
    root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
    noise = np.random.default_rng(seed).standard_normal((count, len(stats)))
    values = np.clip(np.rint(model.means[k, places] + noise @ root), 1, HIGHEST_STAT).astype(int)
    if len(stats) == len(STATS):
        stats, values = ["total", *stats], np.column_stack([values.sum(axis=1), values])
    lines = [dict(zip(stats, line, strict=True)) for line in values.tolist()]
    return Draws(classifier.types[k], lines, notes)
