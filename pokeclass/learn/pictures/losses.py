"""Cross-entropy and squared error are compared by their surfaces, and by descent on each."""

from dataclasses import dataclass, replace

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.knobs import Descent
from pokeclass.core.losses import LOSSES
from pokeclass.core.models.discriminative import Whitened
from pokeclass.core.models.logistic import descend, optimum
from pokeclass.core.training_set import TrainingSet
from pokeclass.learn.pictures.boundaries import Experiment, need_two_types
from pokeclass.learn.training import Training
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import tracked

# The race starts from the best weights, negated and magnified this much.
_WRONGNESS = 20.0
# A surface reaches at least this far, in log-odds for each standard deviation of a feature.
_REACH = 8.0
_GRID = 41


@dataclass(frozen=True)
class Curve:
    loss: str
    values: list[float]
    accuracies: list[float]


@dataclass(frozen=True)
class Race:
    descent: Descent
    curves: list[Curve]


@dataclass(frozen=True)
class Surfaces:
    titles: list[str]
    weights: Floats  # (2, steps): each weight's values, in the data's units; the best is midway
    losses: dict[str, Floats]  # (second weight, first weight): the mean loss of a training row


def _training_set(experiment: Experiment) -> TrainingSet:
    types, train, _, settings = experiment.selection
    training = Training.of(train, types, experiment.features, settings.seed)
    return training.with_terms(settings).labelled.weighted(0)[0]


def race(experiment: Experiment, descent: Descent) -> Race:
    data = _training_set(experiment)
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


def surfaces(experiment: Experiment) -> Surfaces:
    """The score of the mean row stays at its best, since b alone would tilt with the weights."""
    _, train, _, settings = experiment.selection
    need_two_types(sorted(set(train.labels)), "surface", settings.source)
    features = experiment.numbers((2,), "A surface needs two")
    # The surface has room for two weights, so gap flags and products stay out.
    data = _training_set(experiment)
    data = replace(data, x=data.x[:, :2], kinds=data.kinds[:2])
    rows = Whitened.of(data, 0)
    theta = optimum(data, rows)
    best = -np.diff(rows.in_data_units(theta)[0], axis=0)[0]
    units = np.where(data.units > 0, data.units, 1.0)
    reach = max(_REACH, 2 * np.abs(best * units).max()) / units
    weights = np.linspace(best - reach, best + reach, _GRID).T

    z = np.vstack([(data.x - rows.centre).T, np.ones(len(data.y))])
    at_mean = theta[0, -1] - theta[1, -1]
    losses = {}
    for name in tracked("Measuring", list(LOSSES)):
        loss = LOSSES[name](data, z)
        losses[str(name)] = np.array(
            [
                [loss(np.array([[first, second, at_mean], [0, 0, 0]]))[0] for first in weights[0]]
                for second in tracked("Measuring", list(weights[1]))
            ]
        )
    return Surfaces([feature.title for feature in features], weights, losses)
