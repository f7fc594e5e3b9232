"""The numbers behind the lecture's pictures: decision boundaries and the race of two losses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.discriminative import Whitened
from pokeclass.core.knobs import Descent
from pokeclass.core.logistic import descend, optimum
from pokeclass.core.losses import LOSSES
from pokeclass.core.posterior import softmax
from pokeclass.dex.schema import MEASURES
from pokeclass.dex.table import Dex
from pokeclass.examples import Examples
from pokeclass.experiments import Report, read_selection, run
from pokeclass.features import Encoder
from pokeclass.messages import PokeclassError
from pokeclass.selection import Selection, complete
from pokeclass.settings import Settings, describe_features

_MARGIN = 0.06
# The race starts from the best weights, negated and magnified this much.
_WRONGNESS = 20.0


@dataclass(frozen=True)
class Boundaries:
    features: tuple[str, ...]
    train: Dex
    test: Dex
    reports: list[Report]
    notes: list[str]

    def limits(self, feature: str) -> tuple[float, float]:
        values = np.append(self.train[feature], self.test[feature])
        margin = _MARGIN * (np.ptp(values) or 1.0)
        return float(values.min() - margin), float(values.max() + margin)

    def field(self, report: Report, across: Floats, up: Floats) -> Floats:
        """(up, across, k): the posterior on a grid, or 1 for the winner if the model has none."""
        x = np.column_stack([grid.ravel() for grid in np.meshgrid(across, up)])
        classifier = report.classifier
        scores = classifier.model.log_scores(x) / classifier.knobs.temperature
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
    notes: list[str]


def boundaries(runs: Sequence[Settings]) -> Boundaries:
    features = runs[0].features
    if len(features) != 2 or not set(features) <= set(MEASURES):
        raise PokeclassError(
            f"A boundary needs two numeric features, not {describe_features(features)}. "
            "Try --features defense,sp_def."
        )
    notes: list[str] = []
    types, train, test = read_selection(runs[0], notes)
    selection = Selection(types, train, complete(test, features, "the test", notes))
    reports = [run(selection, settings, list(notes)) for settings in runs]
    notes = list(dict.fromkeys(note for report in reports for note in report.notes))
    if any(report.classifier.tuned for report in reports):
        notes.append("These models are tuned. --no-tune draws plain maximum likelihood.")
    return Boundaries(features, train, selection.test, reports, notes)


def race(settings: Settings, descent: Descent) -> Race:
    notes: list[str] = []
    types, train, _ = read_selection(settings, notes)
    encoder = Encoder.learn(train, settings.features)
    samples, _ = Examples.of(train, types, encoder.encode(train), encoder.kinds).samples(0)
    rows = Whitened.of(samples, 0)
    best = optimum(samples, rows)
    start = -_WRONGNESS * best / (np.abs(best).max() or 1.0)
    curves = []
    for loss in LOSSES:
        values, accuracies = [], []
        with np.errstate(all="ignore"):
            for step in descend(samples, rows, replace(descent, loss=loss), start):
                values.append(step.value)
                accuracies.append(float(((step.theta @ rows.z).argmax(axis=0) == samples.y).mean()))
        if not values[-1] <= values[0]:
            raise PokeclassError(f"Gradient descent on {loss} diverged. Lower --learning-rate.")
        curves.append(Curve(loss, values, accuracies))
    return Race(descent, curves, notes)
