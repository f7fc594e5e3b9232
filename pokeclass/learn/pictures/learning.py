"""A learning curve gives the accuracy by the number of training rows."""

from dataclasses import dataclass, replace

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.learn.pictures.boundaries import Experiment
from pokeclass.learn.report import Report
from pokeclass.learn.runs import run
from pokeclass.messages import PokeclassError, option, wrong_value
from pokeclass.reporting import collecting_notes, tracked
from pokeclass.table.rows import Column

_SIZES = 8
_FEWEST_OF_A_TYPE = 3
# A fit is slow if it is tuned or has many rows.
_DRAWS, _DRAWS_IF_SLOW, _MANY_ROWS = 20, 3, 5000


@dataclass(frozen=True)
class LearningCurve:
    whole: Report  # on every training row
    sizes: list[int]
    train: Floats  # (sizes, draws): accuracy on the drawn rows
    test: Floats  # (sizes, draws): accuracy on all the test rows


def learning_curves(experiment: Experiment) -> list[LearningCurve]:
    """Every model gets the same draws, and a larger draw holds the smaller ones."""
    subject, selection, runs = experiment.subject, experiment.selection, experiment.runs
    if runs[0].seed < 0:
        raise wrong_value("seed", runs[0].seed, "0 or more")
    rows = selection.train
    fewest = min(_FEWEST_OF_A_TYPE * len(set(rows.labels)), len(rows))
    sizes = sorted({round(float(size)) for size in np.geomspace(fewest, len(rows), _SIZES)})
    generator = np.random.default_rng(runs[0].seed)
    wholes = [run(subject, selection, settings) for settings in runs]
    is_tuned = any(whole.classifier.tuned for whole in wholes)
    draws = _DRAWS_IF_SLOW if is_tuned or len(rows) > _MANY_ROWS else _DRAWS
    orders = [_shuffled(rows.labels, generator) for _ in range(draws)]

    def accuracies(outcome: Report) -> tuple[float, float]:
        if outcome.test is None:
            raise PokeclassError(f"There are no test rows to draw. Change {option('split')}.")
        return outcome.train.accuracy, outcome.test.accuracy

    curves = []
    for asked, whole in tracked("Fitting", list(zip(runs, wholes, strict=True))):
        # A curve is of one kind of fit, so the whole table settles whether it is tuned.
        settings = replace(asked, tune=whole.classifier.settings.tune)
        results = np.empty((len(sizes), draws, 2))
        results[-1] = accuracies(whole)
        with collecting_notes():
            for size, draw in tracked("Fitting", list(np.ndindex(len(sizes) - 1, draws))):
                drawn = rows.take(np.sort(orders[draw][: sizes[size]]))
                results[size, draw] = accuracies(
                    run(subject, selection._replace(train=drawn), settings)
                )
        curves.append(LearningCurve(whole, sizes, results[..., 0], results[..., 1]))
    return curves


def _shuffled(types: Column, generator: np.random.Generator) -> Ints:
    """The order of the rows opens with one of each type, and then keeps their shares."""
    places = np.empty(len(types))
    for name in sorted(set(types)):
        members = np.flatnonzero(types == name)
        places[members] = generator.permutation(len(members)) / len(members)
    return np.argsort(places, kind="stable")
