"""Draw new stat lines from a generative model."""

from dataclasses import dataclass, field

import numpy as np

from pokeclass.api.arguments import GameName, public
from pokeclass.classifier.adapting import in_game
from pokeclass.classifier.fitted import Classifier
from pokeclass.core.model import Generative
from pokeclass.dex.schema import FIELDS, HIGHEST_STAT, STATS
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note
from pokeclass.results import Result, Row

MOST_DRAWS = 1_000_000


@dataclass(frozen=True)
class Draws(Result):
    type: str
    stats: list[dict[str, int]]  # with "total" first, when all six are drawn
    notes: list[str] = field(default_factory=list)

    def as_json(self) -> list[Row]:
        return [{"type": self.type, **line} for line in self.stats]

    def as_rows(self) -> list[Row]:
        return [
            {"Name": f"{self.type} sample {number}", "Type 1": self.type}
            | {FIELDS[stat].title: value for stat, value in line.items()}
            for number, line in enumerate(self.stats, 1)
        ]

    def __repr__(self) -> str:
        return f"<Draws: {len(self.stats):,} of {self.type}>"


@public()
def sample(
    classifier: Classifier | None,
    type: str,
    n: int = 5,
    *,
    seed: int = 0,
    game: "GameName | None" = None,
) -> Draws:
    """Draw `n` stat lines of one type from a generative classifier."""
    classifier = in_game(classifier, game)
    model = classifier.model
    if not isinstance(model, Generative):
        raise PokeclassError(
            f"{classifier.settings.model} is not generative: it learns only the boundary between "
            "types, not P(x | type), so there is nothing to draw from. "
            "Train tied, separate or naive-bayes."
        )
    k = classifier.types.index(classifier.game.choose_type(type, classifier.types))
    if not 1 <= n <= MOST_DRAWS or seed < 0:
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
    noise = np.random.default_rng(seed).standard_normal((n, len(stats)))
    values = np.clip(np.rint(model.means[k, places] + noise @ root), 1, HIGHEST_STAT).astype(int)
    if len(stats) == len(STATS):
        stats, values = ["total", *stats], np.column_stack([values.sum(axis=1), values])
    lines = [dict(zip(stats, line, strict=True)) for line in values.tolist()]
    return Draws(classifier.types[k], lines)
