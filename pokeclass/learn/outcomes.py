"""Outcomes hold what a classifier said of each labelled row. Every measure comes from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from pokeclass.core import metrics
from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.learn.evaluation import Evaluation, Mistake
from pokeclass.table.rows import Table, place


class Verdicts(NamedTuple):
    """Each field has one item for each row's answer."""

    answers: np.ndarray[Any, Any]  # as text
    sureness: Floats
    is_right: Mask


@dataclass(frozen=True, eq=False, repr=False)
class Outcomes:
    """Each array has one item for each row. A subject may add arrays, and measures of them."""

    types: list[str]  # the model's, then any that only the scored rows have
    values: Floats  # (n, the model's classes): probabilities, or else least squares' scores
    actual: Ints  # places in `types`, as are the answers
    answers: Ints
    is_either: Mask  # the answer is the row's first or second label
    losses: Floats | None  # −ln P(actual), NaN for an untaught class; None with no probabilities

    @property
    def is_right(self) -> Mask:
        return np.asarray(self.answers == self.actual)

    def ranking(self, k: int) -> metrics.Ranking:
        """Rank the rows by their value for class k, against all other classes."""
        return metrics.Ranking.of(self.values[:, k], self.actual == k)

    @classmethod
    def pooled(cls, folds: Sequence[Self], types: list[str]) -> Self:
        """Join the outcomes of several models, each of which may know only some of `types`."""
        parts = [vars(fold._renumbered(types)) for fold in folds]
        arrays = {name: [part[name] for part in parts] for name in parts[0] if name != "types"}
        joined: dict[str, Any] = {
            name: None if any(array is None for array in each) else np.concatenate(each)
            for name, each in arrays.items()
        }
        return cls(types=types, **joined)

    def _renumbered(self, types: list[str]) -> Self:
        places = np.array([types.index(name) for name in self.types])
        values = np.full((len(self.values), len(types)), -np.inf if self.losses is None else 0.0)
        values[:, places[: self.values.shape[1]]] = self.values
        actual, answers = places[self.actual], places[self.answers]
        return replace(self, types=types, values=values, actual=actual, answers=answers)

    def evaluation(self, trained: Mapping[str, int]) -> Evaluation:
        """Work out every measure. `trained` counts the training rows of each class."""
        types, known = self.types, self.values.shape[1]
        aucs, precisions = [], dict[str, float | None].fromkeys(types)
        for k in range(known):
            ranking = self.ranking(k)
            aucs.append(ranking.auc())
            precisions[types[k]] = ranking.average_precision()
        # Of two classes, each has the other's curve.
        areas = [area for area in aucs[: 1 if len(types) == 2 else None] if area is not None]
        is_taught = self.actual < known if self.losses is None else ~np.isnan(self.losses)
        counts = np.array([max(trained.get(name, 0), 1) for name in types[:known]])
        bins = self._reliability()
        return Evaluation(
            rows=len(self.actual),
            correct=int(self.is_right.sum()),
            types=types,
            confusion=metrics.confusion(self.actual, self.answers, len(types)).tolist(),
            commonest_type=max(trained, key=trained.__getitem__),
            either_type_accuracy=float(self.is_either.mean()),
            top3_accuracy=float(metrics.in_top(self.values, self.actual, 3).mean()),
            auc=_mean(np.array(areas)),
            average_precision=precisions,
            log_loss=None if self.losses is None else _mean(self.losses[is_taught]),
            baseline_log_loss=_mean(-np.log(counts / counts.sum())[self.actual[is_taught]]),
            calibration_error=metrics.calibration_error(bins) if bins else None,
            reliability=bins,
        )

    def _reliability(self) -> list[metrics.Bin]:
        """With two classes, the top probability would hide how wrong a rare class's is."""
        if self.losses is None:
            return []
        if self.values.shape[1] == 2:
            return metrics.reliability(self.values[:, 0], self.actual == 0)
        return metrics.reliability(self._sureness(), self.is_right)

    def _sureness(self) -> Floats:
        return np.asarray(self.values[np.arange(len(self.answers)), self.answers])

    def verdicts(self) -> Verdicts:
        answers = np.array(self.types, dtype=object)[self.answers]
        return Verdicts(answers, self._sureness(), self.is_right)

    def surest_mistakes(self, rows: Table, most: int) -> list[Mistake]:
        """List the wrong answers to these rows, surest first. Least squares goes by its scores."""
        answers, sureness, is_right = self.verdicts()
        wrong = np.flatnonzero(~is_right)
        chosen = wrong[np.argsort(-sureness[wrong], kind="stable")][: min(most, len(wrong))]
        worst = rows.take(chosen)
        details = zip(chosen, worst.ids(), worst["name"], worst.both_labels(), strict=True)
        return [
            Mistake(
                number,
                name or None,
                list(actual),
                answers[row],
                None if self.losses is None else float(sureness[row]),
                place(rows.source, rows.lines[row]),
            )
            for row, number, name, actual in details
        ]


def _mean(values: Floats) -> float | None:
    return float(values.mean()) if len(values) else None
