"""Fitted models with the rows around them: the numbers behind the boundary and the sigmoid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass import defaults
from pokeclass.core.arrays import Floats
from pokeclass.core.models import DUAL
from pokeclass.core.posterior import softmax
from pokeclass.game.dex import Column, Dex
from pokeclass.game.schema import DexSource
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.report import Report, Score
from pokeclass.learn.runs import run
from pokeclass.learn.selection import Selection, complete, read_selection
from pokeclass.learn.settings import Settings, describe_features
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note, tracked
from pokeclass.table.encoder import Encoder
from pokeclass.table.features import Flag, Number

_MARGIN = 0.06
_STEPS_TO_FIND_CUTS = 20_001


class Points(NamedTuple):
    role: str  # training or test
    x: Floats  # (n, d)
    types: Column


@dataclass(frozen=True)
class Boundaries:
    titles: list[str]  # of the columns of x
    points: list[Points]  # the training rows, then any test rows
    reports: list[Report]

    @property
    def types(self) -> list[str]:
        """The models' types, then any that only test rows have."""
        known = [name for report in self.reports for name in report.classifier.types]
        return list(
            dict.fromkeys(known + self.reports[0].classifier.game.in_order(self.points[-1].types))
        )

    def axis(self, column: int, steps: int) -> Floats:
        values = np.concatenate([points.x[:, column] for points in self.points])
        margin = _MARGIN * (np.ptp(values) or 1.0)
        return np.linspace(values.min() - margin, values.max() + margin, steps)

    def cuts(self, classifier: Classifier) -> list[float]:
        """On one feature, the values at which the answer changes."""
        along = self.axis(0, _STEPS_TO_FIND_CUTS)
        changes = np.flatnonzero(np.diff(response(classifier, along).argmax(axis=1)))
        return [float(along[step : step + 2].mean()) for step in changes]


def response(classifier: Classifier, *axes: Floats) -> Floats:
    """(across, k) or (up, across, k): the posterior on a grid, or scores if the model has none."""
    grids = np.meshgrid(*axes)
    scores = classifier.calibrated.log_scores(np.column_stack([grid.ravel() for grid in grids]))
    values = softmax(scores) if classifier.model.GIVES_PROBABILITIES else scores
    return values.reshape(*grids[0].shape, -1)


def heights(classifier: Classifier, points: Points) -> Floats:
    """Where rows on one feature are drawn: at their targets, or on their own type's curve."""
    is_own = points.types[:, None] == np.array(classifier.types, dtype=object)
    lowest = 0.0 if classifier.model.GIVES_PROBABILITIES else -1.0
    if len(classifier.types) == 2:
        return np.where(is_own[:, 0], 1.0, lowest)
    own = (response(classifier, points.x[:, 0]) * is_own).sum(axis=1)
    return np.where(is_own.any(axis=1), own, lowest)


def score_on(report: Report, points: Points) -> Score:
    return report.test if report.test and points.role == "test" else report.train


def numeric_encoder(train: Dex, settings: Settings, counts: tuple[int, ...], need: str) -> Encoder:
    """The encoder, if there are so many features and all are numbers. `need` says who asks."""
    encoder = Encoder.learn(train, settings.features)
    features = encoder.features
    numbers = [feature.title for feature in features if isinstance(feature, Number | Flag)]
    example = ",".join(numbers[:2] or ["A", "B"]) if settings.source.label else "defense,sp_def"
    if len(features) not in counts or not all(isinstance(each, Number | Flag) for each in features):
        raise PokeclassError(
            f"{need} numeric features, not {describe_features(settings.features)}. "
            f"Try {option('features', example)}."
        )
    return encoder


def need_two_types(types: Sequence[str], picture: str, source: DexSource) -> None:
    if len(types) != 2:
        example = ",".join(types[:2]) if source.label else defaults.TYPES
        raise PokeclassError(
            f"The {picture} is of two {source.words.types}, not {len(types)}. "
            f"Try {option('types', example)}."
        )


def boundaries(runs: Sequence[Settings]) -> Boundaries:
    if any(settings.model == DUAL for settings in runs):
        raise PokeclassError(
            f"A boundary parts first types, not typings. Try {option('model', 'logistic')}."
        )
    selection = _drawable(runs[0])
    encoder = numeric_encoder(
        selection.train, selection.settings, (1, 2), "A boundary needs one or two"
    )
    points = [Points(role, encoder.encode(rows), rows["type1"]) for role, rows in _sets(selection)]
    return Boundaries([f.title for f in encoder.features], points, _fit(selection, runs))


def log_odds(settings: Settings) -> Boundaries:
    """The rows along z, the log-odds of the first type, so that its probability is σ(z)."""
    selection = _drawable(settings)
    (report,) = _fit(selection, [settings])
    need_two_types(report.classifier.types, "sigmoid", settings.source)
    if not report.classifier.model.GIVES_PROBABILITIES:
        raise PokeclassError(
            f"{settings.model} gives no probabilities, so it has no sigmoid. "
            f"Try {option('model', 'logistic')}."
        )
    points = [
        Points(role, -np.diff(report.classifier.scores(rows)), rows["type1"])
        for role, rows in _sets(selection)
    ]
    return Boundaries(["z"], points, [report])


def _drawable(settings: Settings) -> Selection:
    selection = read_selection(settings)
    return selection._replace(
        test=complete(selection.test, selection.settings.features, "the test")
    )


def _sets(selection: Selection) -> list[tuple[str, Dex]]:
    both = ("training", selection.train), ("test", selection.test)
    return [(role, rows) for role, rows in both if len(rows)]


def _fit(selection: Selection, runs: Sequence[Settings]) -> list[Report]:
    reports = [run(selection, settings) for settings in tracked("Fitting", runs)]
    if any(report.classifier.tuned for report in reports):
        note(f"These models are tuned. {option('tune', False)} draws plain maximum likelihood.")
    return reports
