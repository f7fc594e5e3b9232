"""Labelled rows as the core wants them, and the knobs that cross-validation chooses on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.calibration import fit_temperature
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Model
from pokeclass.core.training_set import TrainingSet
from pokeclass.game.dex import Dex
from pokeclass.reporting import tracked

NO_TYPE = -1
FOLDS = 5
_SECOND_TYPE_WEIGHTS = (0.0, 0.15, 0.3, 0.5)


def class_numbers(labels: Sequence[str] | np.ndarray, types: Sequence[str]) -> Ints:
    numbers = {name: number for number, name in enumerate(types)}
    return np.array([numbers.get(label, NO_TYPE) for label in labels], dtype=np.intp)


def both_types(rows: Dex, types: Sequence[str]) -> tuple[Ints, Ints]:
    return class_numbers(rows["type1"], types), class_numbers(rows["type2"], types)


@dataclass(frozen=True)
class Labelled:
    x: Floats
    kinds: Ints
    first: Ints
    second: Ints

    @classmethod
    def of(cls, rows: Dex, types: Sequence[str], x: Floats, kinds: Ints) -> "Labelled":
        return cls(x, kinds, *both_types(rows, types))

    def weighted(
        self, second_type_weight: float, held: Mask | None = None
    ) -> tuple[TrainingSet, Ints]:
        """The training set of the rows not held out, and which types its classes stand for.

        A row also counts, at this weight, for its second type. Priors follow first types alone; a
        type that is only ever second gets the prior of one row.
        """
        rows = np.arange(len(self.x)) if held is None else np.flatnonzero(~held)
        dual = rows[(self.second[rows] != NO_TYPE) & (second_type_weight > 0)]
        present, y = np.unique(np.append(self.first[rows], self.second[dual]), return_inverse=True)
        weights = np.append(np.ones(len(rows)), np.full(len(dual), second_type_weight))
        counts = np.maximum(np.bincount(y[: len(rows)], minlength=len(present)), 1)
        priors = counts / counts.sum()
        return TrainingSet(self.x, np.append(rows, dual), y, weights, priors, self.kinds), present


def count_pairs(rows: Dex, types: Sequence[str]) -> dict[str, dict[str, int]]:
    pairs: dict[str, dict[str, int]] = {name: {} for name in types}
    for first, second in zip(rows["type1"], rows["type2"], strict=True):
        pairs[first][second] = pairs[first].get(second, 0) + 1
    return {first: dict(sorted(seconds.items())) for first, seconds in pairs.items()}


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
