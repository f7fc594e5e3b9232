"""All candidates learn from the same rows, and are judged on the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.fold_fits import FoldFits
from pokeclass.core.folds import assign_folds
from pokeclass.core.metrics import log_loss
from pokeclass.core.training_set import TrainingSet
from pokeclass.learn.training import Training
from pokeclass.learn.tuning import HeldOut
from pokeclass.table.terms.base import PlainColumns

# A longer table's candidates are chosen on a sample, which is smaller for many classes.
_MOST_ROWS, _MOST_SCORES, _FEWEST_ROWS = 40_000, 400_000, 5000
_MOST_CELLS = 20_000_000


class Measure(NamedTuple):
    """This is how a candidate did on the rows that were held out."""

    held_out: HeldOut
    temperature: float
    offsets: Floats
    log_loss: float
    accuracy: float

    @property
    def calibrated(self) -> Floats:
        return self.held_out.scores / self.temperature + self.offsets


@dataclass(frozen=True)
class Contest:
    training: Training
    folds: Sequence[Mask]
    # With this weight, the fits on more columns learn from a row's second type.
    second_type_weight: float = 0.0

    def sampled(self) -> "Contest":
        """Return a contest on fewer rows if the table is long. Rare classes keep all of theirs."""
        training, y = self.training, self.training.labelled.first
        sizes = np.bincount(y)
        most = min(
            _MOST_ROWS, _MOST_SCORES // len(sizes), _MOST_CELLS // len(training.encoder.kinds)
        )
        if len(y) <= (most := max(most, _FEWEST_ROWS)):
            return self
        # Each class's rows get the turns 0, 1, 2… in a random order, and the first turns are kept.
        places = assign_folds(np.arange(len(y)), y, len(y), training.seed)
        turns = places - (np.cumsum(sizes) - sizes)[y]
        is_kept = turns < np.partition(turns, most)[most]
        folds = [held[is_kept] for held in self.folds]
        # A fold of a small group could lose all of its rows, or all of one class outside it.
        if not all(held.any() and len(set(y[is_kept][~held].tolist())) > 1 for held in folds):
            return self
        return Contest(replace(training, rows=training.rows.take(is_kept)), folds)

    @cached_property
    def plain(self) -> PlainColumns:
        return self.training.encoder.plain_columns(self.training.labelled.x)

    @property
    def classes(self) -> Ints:
        """The fits on more columns learn these types."""
        return self._examples[1]

    @cached_property
    def fits(self) -> FoldFits:
        """There is a fit without each fold, and a last one on all rows."""
        data = self._examples[0]
        learns_from = ~np.array([*self.folds, np.zeros_like(self.folds[0])])
        return FoldFits((data.targets * data.counts.sum()).astype(np.float32), learns_from)

    @property
    def prior_shift(self) -> Floats:
        """Second types shift the class balance. Adding this to a bias puts the priors back."""
        data = self._examples[0]
        return np.log(data.priors / data.shares)

    def held_out(self, z: Floats, weights: Floats) -> HeldOut:
        """Score each fold's rows of z by that fold's weights, in the order that tuning has."""
        labelled, parts, labels = self.training.labelled, [], []
        width = max(labelled.first.max(), labelled.second.max()) + 1
        for held, own in zip(self.folds, weights, strict=False):
            is_taught = np.bincount(labelled.first[~held], minlength=width) > 0
            judged = held & is_taught[labelled.first]
            scores = np.full((judged.sum(), width), -np.inf)
            scores[:, self.classes] = z[judged] @ own.T + self.prior_shift
            parts.append(np.where(is_taught, scores, -np.inf))
            labels.append(labelled.first[judged])
        return HeldOut(np.vstack(parts), np.concatenate(labels))

    def measure(self, held_out: HeldOut) -> Measure:
        """Calibrate the scores, and measure them."""
        temperature, offsets, _ = held_out.calibration(self.training.is_plain)
        scores, y = held_out.scores / temperature + offsets, held_out.y
        loss = log_loss(scores, y) if len(y) else 0.0
        accuracy = (scores.argmax(axis=1) == y).sum() / np.sum(self.folds)
        return Measure(held_out, temperature, offsets, loss, float(accuracy))

    @cached_property
    def _examples(self) -> tuple[TrainingSet, Ints]:
        return self.training.labelled.weighted(self.second_type_weight)
