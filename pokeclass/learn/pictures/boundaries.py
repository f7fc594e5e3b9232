"""The boundary and the sigmoid are drawn from fitted models and the rows around them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pokeclass import defaults
from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.posterior import softmax
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.evaluation import Score
from pokeclass.learn.report import Report
from pokeclass.learn.runs import AnySelection, run
from pokeclass.learn.settings import Settings
from pokeclass.learn.subject import AnySubject
from pokeclass.learn.threshold import Threshold
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note, tracked
from pokeclass.table.kinds import Feature, Flag, Number
from pokeclass.table.rows import Column, Table, numbered
from pokeclass.table.source import Source, Words

_MARGIN = 0.06
_GOLDEN = (5**0.5 - 1) / 2
_STEPS_TO_FIND_CUTS = 20_001
# More rows than this are only a blot, so a sample is drawn, with at least so many of each type.
_MOST_ROWS, _SAMPLE, _FEWEST_OF_A_TYPE = 10_000, 5000, 200


@dataclass(frozen=True)
class Experiment:
    """A picture fits its models on one selection of rows."""

    subject: AnySubject
    selection: AnySelection
    runs: Sequence[Settings]

    @property
    def features(self) -> list[Feature]:
        return self.subject.features(self.selection.train, self.selection.settings.features)

    @property
    def parts(self) -> list[tuple[str, Table]]:
        both = ("training", self.selection.train), ("test", self.selection.test)
        return [(role, rows) for role, rows in both if len(rows)]

    def numbers(self, counts: tuple[int, ...], need: str) -> list[Feature]:
        """Return the features, if there are so many and all are numbers. `need` says who asks."""
        features, settings = self.features, self.selection.settings
        numbers = [feature.title for feature in features if isinstance(feature, Number | Flag)]
        if len(features) not in counts or len(numbers) < len(features):
            own = ",".join(numbers[:2] or ["A", "B"])
            example = option("features", own if settings.source.label else "defense,sp_def")
            raise PokeclassError(
                f"{need} numeric features, not {settings.features_title}. Try {example}."
            )
        return features

    def fit(self) -> list[Report]:
        reports = [
            run(self.subject, self.selection, each) for each in tracked("Fitting", self.runs)
        ]
        if any(report.classifier.tuned for report in reports):
            note(f"These models are tuned. {option('tune', False)} draws plain maximum likelihood.")
        return reports


class Points(NamedTuple):
    role: str  # training or test
    x: Floats  # (n, d)
    types: Column


@dataclass(frozen=True)
class Boundaries:
    features: list[Feature]  # the columns of x
    points: list[Points]  # the training rows, then any test rows
    reports: list[Report]

    @property
    def titles(self) -> list[str]:
        return [feature.title for feature in self.features]

    @cached_property
    def types(self) -> list[str]:
        """List the models' types, then any that only test rows have."""
        known = [name for report in self.reports for name in report.classifier.types]
        tested = self.reports[0].classifier.naming.in_order(set(self.points[-1].types.tolist()))
        return list(dict.fromkeys(known + tested))

    @cached_property
    def commonest_first(self) -> list[str]:
        """List the types in the order of drawing, so that no common type hides a rare one."""
        rows = Counter(np.concatenate([points.types for points in self.points]).tolist())
        return sorted(self.types, key=lambda name: -rows[name])

    @property
    def words(self) -> Words:
        return self.reports[0].classifier.words

    def axis(self, column: int, steps: int) -> Floats:
        values = np.concatenate([points.x[:, column] for points in self.points])
        margin = _MARGIN * (np.ptp(values) or 1.0)
        return np.linspace(values.min() - margin, values.max() + margin, steps)

    def cuts(self, classifier: Classifier) -> list[float]:
        """On one feature, find the values at which the answer changes."""
        along = self.axis(0, _STEPS_TO_FIND_CUTS)
        changes = np.flatnonzero(np.diff(response(classifier, along).answers))
        return [float(along[step : step + 2].mean()) for step in changes]


class Response(NamedTuple):
    """This is what a model says on a grid, whose shape is (across,) or (up, across)."""

    scores: Floats  # (..., k)
    values: Floats  # (..., k): the probabilities, or the scores of a model that has none
    answers: Ints


def response(classifier: Classifier, *axes: Floats) -> Response:
    grids = np.meshgrid(*axes)
    x = classifier.encoder.extend(np.column_stack([grid.ravel() for grid in grids]))
    scores = classifier.calibrated.log_scores(x)
    values = softmax(scores) if classifier.model.GIVES_PROBABILITIES else scores
    scores, values = (each.reshape(*grids[0].shape, -1) for each in (scores, values))
    return Response(scores, values, classifier.decide(scores))


def threshold_of(classifier: Classifier, name: str) -> Threshold:
    """Return the probability above which `name`, one of two classes, is the answer."""
    label, probability = classifier.threshold or (name, 0.5)
    return Threshold(name, probability if label == name else 1 - probability)


def heights(classifier: Classifier, points: Points) -> Floats:
    """Rows on one feature are drawn at their targets, or on their own type's curve."""
    is_own = points.types[:, None] == np.array(classifier.types, dtype=object)
    lowest = 0.0 if classifier.model.GIVES_PROBABILITIES else -1.0
    if len(classifier.types) == 2:
        return np.where(is_own[:, 0], 1.0, lowest)
    own = (response(classifier, points.x[:, 0]).values * is_own).sum(axis=1)
    return np.where(is_own.any(axis=1), own, lowest)


def score_on(report: Report, points: Points) -> Score:
    return report.test if report.test and points.role == "test" else report.train


def need_two_types(types: Sequence[str], picture: str, source: Source) -> None:
    if len(types) != 2:
        example = ",".join(types[:2]) if source.label else defaults.TYPES
        raise PokeclassError(
            f"The {picture} is of two {source.words.types}, not {len(types)}. "
            f"Try {option('types', example)}."
        )


def evenly_spread(count: int) -> Floats:
    """Return numbers between 0 and 1 that cover them evenly, and follow no order of the rows."""
    return np.arange(count) * _GOLDEN % 1


def _thinned(points: Points) -> Points:
    """Of a long table, keep a sample that has the types' shares, and more of a rare type."""
    if len(points.types) <= _MOST_ROWS:
        return points
    note("The picture shows a sample of the rows, though all are fitted and scored.")
    types = numbered(points.types.tolist())
    chance = np.maximum(_SAMPLE / len(types), _FEWEST_OF_A_TYPE / np.bincount(types))
    is_kept = evenly_spread(len(types)) < chance[types]
    return Points(points.role, points.x[is_kept], points.types[is_kept])


def boundaries(experiment: Experiment) -> Boundaries:
    if any(settings.model == defaults.DUAL for settings in experiment.runs):
        raise PokeclassError(
            f"A boundary parts first types, not typings. Try {option('model', 'logistic')}."
        )
    features, points = experiment.numbers((1, 2), "A boundary needs one or two"), []
    for role, rows in experiment.parts:
        x = np.hstack([feature.encode(rows) for feature in features])
        if not (is_whole := ~np.isnan(x).any(axis=1)).all():
            note("A row with a gap has no place in the picture, though it is fitted and scored.")
        points.append(_thinned(Points(role, x[is_whole], rows.labels[is_whole])))
    return Boundaries(features, points, experiment.fit())


def log_odds(experiment: Experiment) -> Boundaries:
    """Set the rows along z, the log-odds of the first type, so that its probability is σ(z)."""
    (report,) = experiment.fit()
    classifier, settings = report.classifier, report.classifier.settings
    need_two_types(classifier.types, "sigmoid", settings.source)
    if not classifier.model.GIVES_PROBABILITIES:
        raise PokeclassError(
            f"{settings.model} gives no probabilities, so it has no sigmoid. "
            f"Try {option('model', 'logistic')}."
        )
    points = [
        _thinned(Points(role, -np.diff(classifier.scores(rows)), rows.labels))
        for role, rows in experiment.parts
    ]
    return Boundaries([Feature("z", "z")], points, [report])
