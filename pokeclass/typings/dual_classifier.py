"""`dual` is a classifier whose `model` is a tied one, for the rows that suit none of its fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.learn.classifier import Contribution
from pokeclass.learn.model_file.shapes import require
from pokeclass.table.rows import Table
from pokeclass.typings.chances import TypingChances, typing_numbers
from pokeclass.typings.classifier import Belief, DexClassifier
from pokeclass.typings.dual_document import to_typing_document
from pokeclass.typings.model import TypingModel

# No weight or centre of a fit comes near these log-odds.
_HIGHEST_WEIGHT = 1e6


@dataclass(frozen=True, repr=False)
class DualClassifier(DexClassifier):
    dual: TypingModel

    @property
    def typing_types(self) -> tuple[str, ...]:
        return self.dual.types

    @property
    def without_filling(self) -> str:
        return "goes by the rest"

    def check(self) -> None:
        super().check()
        spread, columns = self.training.spread, self.encoder.columns
        ranges = {
            c.label: pair
            for c, pair in zip(
                columns, zip(spread.lowest, spread.highest, strict=True), strict=True
            )
        }
        for subset, fit in self.dual.fits.items():
            labels = [
                label for clue in self.dual.sources_for(subset) for label in clue.column_labels
            ]
            low, high = np.reshape([ranges.get(label, (0, 1)) for label in labels], (-1, 2)).T
            is_within = np.abs(
                fit.column_centre - np.clip(fit.column_centre, low, high)
            ) <= 1e-6 * (1 + high - low) + 1e-9 * np.abs(high)
            parts = (
                fit.per_class * (high - low),
                fit.shared,
                fit.shared_centre,
                fit.bias,
                fit.pairs,
            )
            is_small = all(np.abs(part).max(initial=0) < _HIGHEST_WEIGHT for part in parts)
            require(is_within.all() and is_small, "a weight of dual is absurd")
        rows = self.training.rows
        require(
            all(((c.votes >= 0) & (c.votes <= rows + 1)).all() for c in self.dual.clues),
            "a vote is absurd",
        )
        require(self.dual.temperature > 1 / _HIGHEST_WEIGHT, "a knob is wrong")

    def answers_typing(self, row: Table) -> bool:
        return any(self.dual.rows_by_fit(row))

    def weigh(
        self, row: Table, answer: Sequence[str], rival: Sequence[str]
    ) -> tuple[float, list[Contribution] | None]:
        """A type that both typings have cancels out."""
        if not self.answers_typing(row):
            return super().weigh(row, answer, rival)
        (subset, _), types = next(self.dual.rows_by_fit(row)), self.dual.types
        fit, read = self.dual.calibrated(subset), self.dual.sources_for(subset)
        clues = self.dual.encode(row, subset)
        signs = np.isin(types, answer) * 1.0 - np.isin(types, rival)
        by_column, shared = map(fit.apply_temperature, fit.model.terms(clues))
        labels = [label for clue in read for label in clue.column_labels]
        parts = list(
            zip(labels, clues.columns[0].tolist(), (signs @ by_column).tolist(), strict=True)
        )
        for k in np.flatnonzero(signs):
            labels = [f"{types[k]} {label}" for clue in read for label in clue.shared_labels]
            parts += zip(
                labels, clues.shared[0, k].tolist(), (signs[k] * shared[k]).tolist(), strict=True
            )
        scores = fit.apply_temperature(fit.model.log_scores(clues))[0][typing_numbers(len(types))]
        one, other = (scores[types.index(t[0]), types.index(t[-1])] for t in (answer, rival))
        return float(one - other), [Contribution(*part) for part in parts if not np.isnan(part[1])]

    def evidence(self, rows: Table) -> Floats:
        dual, is_left = self.dual, np.ones(len(rows), dtype=bool)
        parts = np.full((len(rows), len(dual.types), len(self.encoder.terms)), np.nan)
        for subset, suits in dual.rows_by_fit(rows):
            is_left[suits] = False
            for name, part in dual.scores_by_feature(rows.take(suits), subset):
                parts[suits, :, dual.features.index(name)] = part
        parts[is_left] = super().evidence(rows.take(is_left))
        return parts

    def count_parameters(self) -> int:
        fits = self.dual.fits.values()
        return super().count_parameters() + sum(fit.count_parameters() for fit in fits)

    def shared_weights(self) -> dict[str, float]:
        """These are the weights of the fit that reads every feature."""
        labels = [label for clue in self.dual.clues for label in clue.shared_labels]
        fit = self.dual.calibrated(self.dual.features)
        return dict(zip(labels, fit.apply_temperature(fit.model.shared[0]).tolist(), strict=True))

    def dual_document(self) -> dict[str, Any]:
        return to_typing_document(self.dual)

    def _block_scores(self, rows: Table) -> Floats:
        return self._belief(rows).scores

    def _belief(self, rows: Table) -> Belief:
        size = len(self.dual.types)
        ordered, is_left = np.empty((len(rows), size, size)), np.ones(len(rows), dtype=bool)
        for subset, suits in self.dual.rows_by_fit(rows):
            ordered[suits] = self.dual.typings(rows.take(suits), subset).ordered
            is_left[suits] = False
        if is_left.any():
            scores = super()._block_scores(rows.take(is_left))
            ordered[is_left] = self._by_counts(scores).ordered
        # Of a choice of types, any other comes only second.
        if size > len(self.types):
            ordered[:, len(self.types) :] = 0
            ordered /= ordered.sum(axis=(1, 2), keepdims=True)
        typings = TypingChances(ordered)
        first = np.maximum(typings.first[:, : len(self.types)], np.finfo(float).tiny)
        return Belief(np.log(first), typings)
