"""Draw new rows from a generative model."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.model import Generative
from pokeclass.core.training_set import CATEGORY
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import PokeclassError, option
from pokeclass.results import Result, Row
from pokeclass.table.kinds import Date, Flag, Number, Presence, Words
from pokeclass.table.rows import user_column

MOST_DRAWS = 1_000_000
# A column whose deviation is near 1 gets so many decimals.
_DIGITS = 3


@dataclass(frozen=True)
class Draws(Result):
    type: str
    stats: list[dict[str, Any]]
    notes: list[str] = field(default_factory=list)
    label: str = "type"  # the header of the class

    def as_json(self) -> list[Row]:
        return self._under("type")

    def as_rows(self) -> list[Row]:
        return self._under(self.label)

    def _under(self, header: str) -> list[Row]:
        """A feature that is called like the class is told apart as --features would have it."""
        return [
            {header: self.type} | {user_column(k) if k == header else k: v for k, v in line.items()}
            for line in self.stats
        ]

    def __repr__(self) -> str:
        return f"<Draws: {len(self.stats):,} of {self.type}>"


def draw(classifier: Classifier, type: str, n: int, seed: int) -> Draws:
    """Draw a row's columns in the table's own units."""
    k, generator = prepare(classifier, type, n, seed)
    columns = _any_columns(classifier, k, n, generator)
    lines = [dict(zip(columns, line, strict=True)) for line in zip(*columns.values(), strict=True)]
    return Draws(classifier.types[k], lines, label=classifier.settings.source.label_header)


def prepare(
    classifier: Classifier, type: str, n: int, seed: int
) -> tuple[int, np.random.Generator]:
    """Check the request, and return the class's place and the source of chance."""
    model = classifier.model
    if not isinstance(model, Generative):
        raise PokeclassError(
            f"{classifier.settings.model} is not generative: it learns only the boundary between "
            f"{classifier.words.types}, not P(x | {classifier.words.type}), so there is "
            "nothing to draw from. "
            "Train tied, separate or naive-bayes."
        )
    k = classifier.types.index(
        classifier.naming.choose_type(type, classifier.types, classifier.words.type)
    )
    if not 1 <= n <= MOST_DRAWS or seed < 0:
        raise PokeclassError(
            f"Give {option('n')} from 1 to {MOST_DRAWS:,}, and a {option('seed')} of 0 or more."
        )
    return k, np.random.default_rng(seed)


def draw_numbers(
    classifier: Classifier, k: int, names: list[str], n: int, generator: np.random.Generator
) -> Floats:
    model = classifier.model
    assert isinstance(model, Generative)
    features = [column.feature.name for column in classifier.encoder.columns]
    places = [features.index(name) for name in names]
    variances, axes = np.linalg.eigh(model.covariance_of(k)[np.ix_(places, places)])
    # The symmetric root is unique, so a seed gives the same draws with any LAPACK.
    root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
    return np.asarray(model.means[k, places] + generator.standard_normal((n, len(names))) @ root)


def _any_columns(
    classifier: Classifier, k: int, n: int, generator: np.random.Generator
) -> dict[str, list[Any]]:
    """Numbers come from the Gaussian. A yes/no, a category or a word is drawn by its share."""
    features, columns, model = (
        classifier.encoder.features,
        classifier.encoder.columns,
        classifier.model,
    )
    assert isinstance(model, Generative)
    numbers = [feature.name for feature in features if isinstance(feature, Number)]
    drawn = dict(zip(numbers, draw_numbers(classifier, k, numbers, n, generator).T, strict=True))
    found: dict[str, list[Any]] = {}
    for feature in features:
        places = [place for place, column in enumerate(columns) if column.feature is feature]
        shares = np.clip(model.means[k, places], 1e-12, 1)
        if isinstance(feature, Date):
            found[feature.title] = feature.written(drawn[feature.name])
        elif isinstance(feature, Words):
            words = np.array(feature.vocabulary)
            bags = (words[generator.random(len(words)) < shares] for _ in range(n))
            found[feature.title] = list(map(" ".join, bags))
        elif isinstance(feature, Number):
            deviation = classifier.training.spread.deviation[places[0]] or 1
            found[feature.title] = (
                drawn[feature.name].round(_DIGITS - int(np.log10(deviation))).tolist()
            )
        elif isinstance(feature, Presence):
            found[feature.title] = np.where(generator.random(n) < shares, "", "filled").tolist()
        elif isinstance(feature, Flag):
            found[feature.title] = (generator.random(n) < shares).astype(int).tolist()
        elif feature.COLUMN_KIND == CATEGORY and feature.vocabulary:
            found[feature.title] = generator.choice(
                feature.vocabulary or (), n, p=shares / shares.sum()
            ).tolist()
    return found
