"""The numbers behind the lecture's pictures: decision boundaries and the race of two losses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pokeclass.classifier.labelled import Labelled
from pokeclass.classifier.selection import Selection, complete, read_selection
from pokeclass.classifier.settings import Settings, describe_features
from pokeclass.core.arrays import Floats
from pokeclass.core.knobs import Descent
from pokeclass.core.losses import LOSSES
from pokeclass.core.models.discriminative import Whitened
from pokeclass.core.models.logistic import descend, optimum
from pokeclass.core.posterior import softmax
from pokeclass.dex.schema import MEASURES
from pokeclass.dex.table import Dex
from pokeclass.experiments.runs import Outcome, run
from pokeclass.features.encoder import Encoder
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note

_MARGIN = 0.06
# The race starts from the best weights, negated and magnified this much.
_WRONGNESS = 20.0


@dataclass(frozen=True)
class Boundaries:
    features: tuple[str, ...]
    train: Dex
    test: Dex
    reports: list[Outcome]

    def limits(self, feature: str) -> tuple[float, float]:
        values = np.append(self.train[feature], self.test[feature])
        margin = _MARGIN * (np.ptp(values) or 1.0)
        return float(values.min() - margin), float(values.max() + margin)

    def field(self, report: Outcome, across: Floats, up: Floats) -> Floats:
        """(up, across, k): the posterior on a grid, or 1 for the winner if the model has none."""
        x = np.column_stack([grid.ravel() for grid in np.meshgrid(across, up)])
        classifier = report.classifier
        scores = classifier.calibrated.log_scores(x)
        if classifier.model.GIVES_PROBABILITIES:
            shares = softmax(scores)
        else:
            shares = np.eye(scores.shape[1])[scores.argmax(axis=1)]
        return shares.reshape(len(up), len(across), -1)


@dataclass(frozen=True)
class Curve:
    loss: str
    values: list[float]
    accuracies: list[float]


@dataclass(frozen=True)
class Race:
    descent: Descent
    curves: list[Curve]


def boundaries(runs: Sequence[Settings]) -> Boundaries:
    features = runs[0].features
    if len(features) != 2 or not set(features) <= set(MEASURES):
        raise PokeclassError(
            f"A boundary needs two numeric features, not {describe_features(features)}. "
            f"Try {option('features', 'defense,sp_def')}."
        )
    types, train, test = read_selection(runs[0])
    selection = Selection(types, train, complete(test, features, "the test"))
    reports = [run(selection, settings) for settings in runs]
    if any(report.classifier.tuned for report in reports):
        note(f"These models are tuned. {option('tune', False)} draws plain maximum likelihood.")
    return Boundaries(features, train, selection.test, reports)


def race(settings: Settings, descent: Descent) -> Race:
    types, train, _ = read_selection(settings)
    encoder = Encoder.learn(train, settings.features)
    data, _ = Labelled.of(train, types, encoder.encode(train), encoder.kinds).weighted(0)
    rows = Whitened.of(data, 0)
    best = optimum(data, rows)
    start = -_WRONGNESS * best / (np.abs(best).max() or 1.0)
    curves = []
    for loss in LOSSES:
        values, accuracies = [], []
        with np.errstate(all="ignore"):
            for step in descend(data, rows, replace(descent, loss=loss), start):
                values.append(step.value)
                accuracies.append(float(((step.theta @ rows.z).argmax(axis=0) == data.y).mean()))
        if not values[-1] <= values[0]:
            raise PokeclassError(
                f"Gradient descent on {loss} diverged. Lower {option('learning_rate')}."
            )
        curves.append(Curve(loss, values, accuracies))
    return Race(descent, curves)
