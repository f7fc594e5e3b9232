"""Cross-validation on the training rows chooses a model's knobs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask, row_blocks
from pokeclass.core.calibration import Calibration, fit_calibration, fit_temperature
from pokeclass.core.knobs import Knobs
from pokeclass.core.metrics import log_loss
from pokeclass.core.model import Model
from pokeclass.core.training_set import NUMBER, TrainingSet
from pokeclass.reporting import tracked
from pokeclass.table.rows import Table

NO_TYPE = -1
FOLDS = 5
# So many held-out scores are enough to rank the values of a knob.
_ENOUGH_SCORES = 200_000
# A table may be nearly free of noise. These are slow to fit, so they come only if the weakest wins.
_WEAKER_L2 = (0.02, 0.1)
_SECOND_TYPE_WEIGHTS = (0.0, 0.15, 0.3, 0.5)
# A held-out number lies at most so many times the other rows' range beyond it.
_REACH = 2.0
_FEW_ROWS = 500


def both_types(rows: Table, types: Sequence[str]) -> tuple[Ints, Ints]:
    return rows.class_numbers(types), rows.class_numbers(types, second=True)


@dataclass(frozen=True, eq=False, repr=False)
class Labelled:
    x: Floats
    kinds: Ints
    first: Ints
    second: Ints

    @classmethod
    def of(cls, rows: Table, types: Sequence[str], x: Floats, kinds: Ints) -> "Labelled":
        return cls(x, kinds, *both_types(rows, types))

    def as_judged(self, held: Mask) -> Floats:
        """Return the held-out rows, with any number that is far beyond all other rows drawn in.

        A fit that never saw a stray 9999 is wrong about it by thousands in log-odds. That one row
        would outweigh all others, and calibration would flatten every answer.
        """
        x, numbers = self.x[held], np.flatnonzero(self.kinds == NUMBER)
        if x.dtype == bool:
            return x
        own, others = x.take(numbers, axis=1), np.flatnonzero(~held)
        # A few of the other rows nearly always show that a column has nothing to draw in.
        few = self.x[others[:: 1 + len(others) // _FEW_ROWS]].take(numbers, axis=1)
        is_far = np.abs(own - few[0]) > _REACH * np.ptp(few, axis=0)
        for j in numbers[is_far.any(axis=0)].tolist():
            low, high = (column := self.x[others, j]).min(), column.max()
            if low < high:
                x[:, j] = x[:, j].clip(low - _REACH * (high - low), high + _REACH * (high - low))
        return x

    def present(self, second_type_weight: float) -> Ints:
        """Return the types that a fit on all rows learns."""
        seconds = self.second[(self.second != NO_TYPE) & (second_type_weight > 0)]
        return np.flatnonzero(np.bincount(np.append(self.first, seconds)))

    def weighted(
        self, second_type_weight: float, held: Mask | None = None
    ) -> tuple[TrainingSet, Ints]:
        """Return the training set of the rows not held out, and which types its classes stand for.

        A row also counts, at this weight, for its second type. Priors follow first types alone; a
        type that is only ever second gets the prior of one row.
        """
        rows = np.arange(len(self.x)) if held is None else np.flatnonzero(~held)
        dual = rows[(self.second[rows] != NO_TYPE) & (second_type_weight > 0)]
        types = np.append(self.first[rows], self.second[dual])
        is_present = np.bincount(types) > 0
        present, y = np.flatnonzero(is_present), (np.cumsum(is_present) - 1)[types]
        weights = np.append(np.ones(len(rows)), np.full(len(dual), second_type_weight))
        counts = np.maximum(np.bincount(y[: len(rows)], minlength=len(present)), 1)
        priors = counts / counts.sum()
        return TrainingSet(self.x, np.append(rows, dual), y, weights, priors, self.kinds), present


def count_pairs(rows: Table, types: Sequence[str]) -> dict[str, dict[str, int]]:
    pairs: dict[str, dict[str, int]] = {name: {} for name in types}
    counts = rows.label_pairs().counts
    for first, second in sorted(counts):
        pairs[first][second] = counts[first, second]
    return pairs


class HeldOut(NamedTuple):
    """Each row was scored by a fit that never saw it, before any calibration."""

    scores: Floats  # (n, k), with −∞ for a class that the fit did not know
    y: Ints

    def calibration(self, keeps_shares: bool) -> Calibration:
        if keeps_shares:
            return fit_calibration(self.scores, self.y)
        temperature, loss = fit_temperature(self.scores, self.y)
        return Calibration(float(f"{temperature:.3g}"), np.zeros(self.scores.shape[1]), loss)


class Choice(NamedTuple):
    """The chosen knobs come with how they did on the held-out rows."""

    knobs: dict[str, float]
    temperature: float
    log_loss: float
    accuracy: float
    held_out: HeldOut


def middle(choices: Mapping[str, Sequence[float]]) -> dict[str, float]:
    return {name: values[len(values) // 2] for name, values in choices.items()}


def search(
    choices: Mapping[str, Sequence[float]],
    fixed: Knobs,
    folds: Sequence[Mask],
    held_out_scores: Callable[[Mask, Sequence[Knobs]], list[Floats]],
    y: Ints,
    judged: Mask,
    calibrates: bool = True,
    keeps_shares: bool = False,
) -> Choice:
    """Sweep one knob at a time, keeping the value with the least log loss after calibration.

    `y` and `judged` follow the held-out rows, fold by fold.
    """
    best = replace(fixed, **middle(choices))
    losses: dict[Knobs, float] = {}
    kept: dict[Knobs, Choice] = {}
    for name, values in tracked("Tuning", list(choices.items()) or [("temperature", (1.0,))]):
        candidates = [replace(best, **{name: value}) for value in values]
        # The most regularised fit is the quickest, and a good start for the next.
        new = [knobs for knobs in reversed(candidates) if knobs not in kept]
        by_fold = [held_out_scores(held, new) for held in tracked("Tuning", folds)]
        for knobs in new:
            rows = HeldOut(np.vstack([each.pop(0) for each in by_fold])[judged], y[judged])
            step = 1 + keeps_shares * (rows.scores.size // _ENOUGH_SCORES)
            some = HeldOut(rows.scores[::step], rows.y[::step])
            temperature, offsets, losses[knobs] = some.calibration(keeps_shares)
            scores = rows.scores / temperature + offsets if calibrates else rows.scores
            loss = log_loss(scores, rows.y) if len(scores) else 0.0
            accuracy = float((scores.argmax(axis=1) == rows.y).sum() / len(y))
            chosen = {knob: getattr(knobs, knob) for knob in choices}
            kept[knobs] = Choice(chosen, temperature if calibrates else 1.0, loss, accuracy, rows)
        # Losses that differ by rounding alone are a tie, which the earlier value wins.
        best = min(candidates, key=lambda knobs: round(losses[knobs], 6))
        kept = {best: kept[best]}
    return kept[best]


def cross_validate(
    model: type[Model],
    rows: Labelled,
    folds: Sequence[Mask],
    fixed: Mapping[str, float],
    tunes: bool = True,
    is_plain: bool = False,
) -> Choice:
    """Choose the knobs that are not fixed, and the temperature. Unless it `tunes`, only measure.

    `is_plain` says that the rows are not Pokémon, on which the usual penalties were settled.
    """
    choices = dict(model.CANDIDATES)
    if (rows.second != NO_TYPE).any():
        choices["second_type_weight"] = _SECOND_TYPE_WEIGHTS
    y = np.concatenate([rows.first[held] for held in folds])
    # A row is judged only if its type is a first type in the rest, whatever the knobs.
    judged = np.concatenate([np.isin(rows.first[held], rows.first[~held]) for held in folds])
    open_choices = {name: values for name, values in choices.items() if tunes and name not in fixed}
    scores = partial(_held_out_scores, model, rows)
    choice = search(open_choices, Knobs(**fixed), folds, scores, y, judged, tunes, is_plain)
    if is_plain and "l2" in open_choices and choice.knobs["l2"] == open_choices["l2"][0]:
        open_choices["l2"] = (*_WEAKER_L2, choice.knobs["l2"])
        choice = search(open_choices, Knobs(**fixed), folds, scores, y, judged, tunes, is_plain)
    if tunes and model.GIVES_PROBABILITIES:
        return choice._replace(knobs=choice.knobs | {"temperature": choice.temperature})
    return choice


def _held_out_scores(
    model: type[Model], rows: Labelled, held: Mask, candidates: Sequence[Knobs]
) -> list[Floats]:
    """Return each candidate's scores (held, k), with −∞ for types that the rest cannot teach."""
    classes = max(rows.first.max(), rows.second.max()) + 1
    results, weight, fit, unseen = [], None, None, rows.as_judged(held)
    for knobs in candidates:
        if knobs.second_type_weight != weight:
            # A training set keeps its moments, so a sweep of any other knob computes them once.
            weight = knobs.second_type_weight
            data, present = rows.weighted(weight, held)
        fit = model.trial(data, knobs, fit)
        scores = np.full((held.sum(), classes), -np.inf)
        for part in row_blocks(len(unseen), rows.x.shape[1] or 1):
            scores[part, present] = fit.log_scores(unseen[part])
        results.append(scores)
    return results
