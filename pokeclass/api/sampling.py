"""Draw new rows from a generative model."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pokeclass.api.arguments import GameName, public
from pokeclass.core.arrays import Floats
from pokeclass.core.model import Generative
from pokeclass.game.schema import FIELDS, HIGHEST_STAT, STATS
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note
from pokeclass.results import Result, Row
from pokeclass.table.features import Category, Flag, Number
from pokeclass.typings.adapting import in_game

MOST_DRAWS = 1_000_000
# Decimals, for a column whose deviation is near 1.
_DIGITS = 3


@dataclass(frozen=True)
class Draws(Result):
    type: str
    stats: list[dict[str, Any]]  # with "total" first, when all six base stats are drawn
    notes: list[str] = field(default_factory=list)
    label: str | None = None  # the header of the type, in a table of other things

    def as_json(self) -> list[Row]:
        return [{"type": self.type, **line} for line in self.stats]

    def as_rows(self) -> list[Row]:
        if self.label:
            return [{self.label: self.type, **line} for line in self.stats]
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
            f"{classifier.words.types}, not P(x | {classifier.words.type}), so there is "
            "nothing to draw from. "
            "Train tied, separate or naive-bayes."
        )
    k = classifier.types.index(
        classifier.game.choose_type(type, classifier.types, classifier.words.type)
    )
    if not 1 <= n <= MOST_DRAWS or seed < 0:
        raise PokeclassError(
            f"Give {option('n')} from 1 to {MOST_DRAWS:,}, and a {option('seed')} of 0 or more."
        )
    generator, source = np.random.default_rng(seed), classifier.settings.source
    label = source.label or dict(source.columns).get("type1", "Type 1")
    if not source.label and (
        stats := [stat for stat in STATS if stat in classifier.settings.features]
    ):
        if len(stats) < len(STATS):
            note(f"The model knows only {', '.join(stats)}, so no other stat is drawn.")
        values = _normal(classifier, model, k, stats, n, generator)
        values = np.clip(np.rint(values), 1, HIGHEST_STAT).astype(int)
        if len(stats) == len(STATS):
            stats, values = ["total", *stats], np.column_stack([values.sum(axis=1), values])
        return Draws(
            classifier.types[k], [dict(zip(stats, line, strict=True)) for line in values.tolist()]
        )
    if not (source.label or classifier.encoder.user_kinds):
        raise PokeclassError(
            f"The model has no base stat to draw. Train it with {option('features', 'stats')}."
        )
    columns = _any_columns(classifier, model, k, n, generator)
    lines = [dict(zip(columns, line, strict=True)) for line in zip(*columns.values(), strict=True)]
    return Draws(classifier.types[k], lines, label=label)


def _normal(
    classifier: Classifier,
    model: Generative,
    k: int,
    names: list[str],
    n: int,
    generator: np.random.Generator,
) -> Floats:
    features = [column.feature.name for column in classifier.encoder.columns]
    places = [features.index(name) for name in names]
    variances, axes = np.linalg.eigh(model.covariance_of(k)[np.ix_(places, places)])
    # The symmetric root is unique, so a seed gives the same draws with any LAPACK.
    root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
    return np.asarray(model.means[k, places] + generator.standard_normal((n, len(names))) @ root)


def _any_columns(
    classifier: Classifier, model: Generative, k: int, n: int, generator: np.random.Generator
) -> dict[str, list[Any]]:
    """Numbers come from the Gaussian. A yes/no or a category is drawn by itself, by its shares."""
    features, columns = classifier.encoder.features, classifier.encoder.columns
    numbers = [feature.name for feature in features if isinstance(feature, Number)]
    drawn = dict(zip(numbers, _normal(classifier, model, k, numbers, n, generator).T, strict=True))
    found: dict[str, list[Any]] = {}
    for feature in features:
        places = [place for place, column in enumerate(columns) if column.feature is feature]
        shares = np.clip(model.means[k, places], 1e-12, 1)
        if isinstance(feature, Number):
            deviation = classifier.training.spread.deviation[places[0]] or 1
            found[feature.title] = (
                drawn[feature.name].round(_DIGITS - int(np.log10(deviation))).tolist()
            )
        elif isinstance(feature, Flag):
            found[feature.title] = (generator.random(n) < shares).astype(int).tolist()
        elif isinstance(feature, Category):
            found[feature.title] = generator.choice(
                feature.vocabulary or (), n, p=shares / shares.sum()
            ).tolist()
    return found
