"""Choose the knobs by cross-validation on the training rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pokeclass.classifier.labelled import NO_TYPE, Labelled
from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.calibration import fit_temperature
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Model
from pokeclass.reporting import tracked

FOLDS = 5
_SECOND_TYPE_WEIGHTS = (0.0, 0.15, 0.3, 0.5)


class Choice(NamedTuple):
    knobs: dict[str, float]
    temperature: float


def middle(choices: Mapping[str, Sequence[float]]) -> dict[str, float]:
    return {name: values[len(values) // 2] for name, values in choices.items()}


def search(
    choices: Mapping[str, Sequence[float]],
    fixed: Knobs,
    folds: Sequence[Mask],
    held_out_scores: Callable[[Mask, Sequence[Knobs]], list[Floats]],
    y: Ints,
    judged: Mask,
) -> Choice:
    """Sweep one knob at a time, keeping the value with the least log loss after calibration.

    `y` and `judged` follow the held-out rows, fold by fold.
    """
    best = replace(fixed, **middle(choices))
    results: dict[Knobs, tuple[float, float]] = {}
    for name, values in tracked("Tuning", list(choices.items()) or [("temperature", (1.0,))]):
        candidates = [replace(best, **{name: value}) for value in values]
        # The most regularised fit is the quickest, and a good start for the next.
        new = [knobs for knobs in reversed(candidates) if knobs not in results]
        scores = [held_out_scores(held, new) for held in tracked("Tuning", folds)]
        for knobs in new:
            # Each is let go once it is judged.
            results[knobs] = fit_temperature(
                np.vstack([s.pop(0) for s in scores])[judged], y[judged]
            )
        # Losses that differ by rounding alone are a tie, which the earlier value wins.
        best = min(candidates, key=lambda knobs: round(results[knobs][1], 6))
    return Choice({name: getattr(best, name) for name in choices}, float(f"{results[best][0]:.3g}"))


def tune(
    model: type[Model], rows: Labelled, folds: Sequence[Mask], fixed: Mapping[str, float]
) -> dict[str, float]:
    choices = dict(model.CANDIDATES)
    if (rows.second != NO_TYPE).any():
        choices["second_type_weight"] = _SECOND_TYPE_WEIGHTS
    y = np.concatenate([rows.first[held] for held in folds])
    # A row is judged only if its type is a first type in the rest, whatever the knobs.
    judged = np.concatenate([np.isin(rows.first[held], rows.first[~held]) for held in folds])
    open_choices = {name: values for name, values in choices.items() if name not in fixed}
    scores = partial(_held_out_scores, model, rows)
    knobs, temperature = search(open_choices, Knobs(**fixed), folds, scores, y, judged)
    return knobs | ({"temperature": temperature} if model.GIVES_PROBABILITIES else {})


def _held_out_scores(
    model: type[Model], rows: Labelled, held: Mask, candidates: Sequence[Knobs]
) -> list[Floats]:
    """Each candidate's scores (held, k), with −∞ for the types that the rest cannot teach."""
    classes = max(rows.first.max(), rows.second.max()) + 1
    results, weight, fit = [], None, None
    for knobs in candidates:
        if knobs.second_type_weight != weight:
            # A training set keeps its moments, so a sweep of any other knob computes them once.
            weight = knobs.second_type_weight
            data, present = rows.weighted(weight, held)
        fit = model.trial(data, knobs, fit)
        scores = np.full((held.sum(), classes), -np.inf)
        scores[:, present] = fit.log_scores(rows.x[held])
        results.append(scores)
    return results
