"""Draw new stat lines from a generative model."""

from dataclasses import dataclass, field

import numpy as np

from pokeclass.classifier.fitted import Fitted
from pokeclass.core.model import Generative
from pokeclass.dex.schema import HIGHEST_STAT, STATS
from pokeclass.game.types import choose_type
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note

MOST_DRAWS = 1_000_000


@dataclass(frozen=True)
class Draws:
    type: str
    stats: list[dict[str, int]]  # with "total" first, when all six are drawn
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Draws: {len(self.stats):,} of {self.type}>"


def draw(classifier: Fitted, type_name: str, count: int, seed: int) -> Draws:
    model = classifier.model
    if not isinstance(model, Generative):
        raise PokeclassError(
            f"{classifier.settings.model} is not generative: it learns only the boundary between "
            "types, not P(x | type), so there is nothing to draw from. "
            "Train tied, separate or naive-bayes."
        )
    k = classifier.types.index(choose_type(type_name, classifier.types))
    if not 1 <= count <= MOST_DRAWS or seed < 0:
        raise PokeclassError(
            f"Give {option('n')} from 1 to {MOST_DRAWS:,}, and a {option('seed')} of 0 or more."
        )
    features = [column.feature.name for column in classifier.encoder.columns]
    if not (stats := [stat for stat in STATS if stat in features]):
        raise PokeclassError(
            f"The model has no base stat to draw. Train it with {option('features', 'stats')}."
        )
    if len(stats) < len(STATS):
        note(f"The model knows only {', '.join(stats)}, so no other stat is drawn.")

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
    return Draws(classifier.types[k], lines)
