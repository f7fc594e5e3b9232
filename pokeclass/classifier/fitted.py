"""The outcome of training: features, a fitted model, and a summary of the training rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass.classifier.hashes import name_hashes, value_hashes
from pokeclass.classifier.settings import Settings
from pokeclass.classifier.typing_model import TypingModel
from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Generative, Model
from pokeclass.core.posterior import Calibrated, softmax
from pokeclass.core.typings import TypingChances
from pokeclass.dex.table import Dex
from pokeclass.features.encoder import Encoder
from pokeclass.features.gaps import Gaps
from pokeclass.game.types import chart_covers
from pokeclass.messages import PokeclassError

# A block of rows takes about this many numbers, however long the table is.
_CELLS_PER_BLOCK = 2**20


@dataclass(frozen=True)
class Spread:
    """Each column of the training matrix, summarised."""

    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    mean: tuple[float, ...]
    deviation: tuple[float, ...]


@dataclass(frozen=True)
class TrainingSummary:
    pairs: dict[str, dict[str, int]]  # rows by first type, in the model's order, then by second
    correct: int
    log_likelihood: float | None
    spread: Spread
    means: tuple[tuple[float, ...], ...]  # of each column, by type
    fingerprint: str
    row_hashes: tuple[str, ...]

    @property
    def by_type(self) -> dict[str, int]:
        return {name: sum(seconds.values()) for name, seconds in self.pairs.items()}

    @property
    def rows(self) -> int:
        return sum(self.by_type.values())


class Belief(NamedTuple):
    scores: Floats  # (n, k): calibrated log scores of the first type
    typings: TypingChances | None


@dataclass(frozen=True, repr=False)
class Fitted:
    settings: Settings
    encoder: Encoder
    knobs: Knobs
    tuned: tuple[str, ...]  # the knobs that cross-validation chose
    training: TrainingSummary
    model: Model
    dual: TypingModel | None = None

    @property
    def types(self) -> list[str]:
        return list(self.training.pairs)

    @property
    def typing_types(self) -> tuple[str, ...] | None:
        """The types of its typings, `types` first. None if it gives no typings."""
        if self.dual:
            return self.dual.types
        has_pairs = any(second for seconds in self.training.pairs.values() for second in seconds)
        is_whole = self.settings.types is None and self.model.GIVES_PROBABILITIES
        return tuple(self.types) if is_whole and (has_pairs or self.knows_chart) else None

    @property
    def knows_chart(self) -> bool:
        return chart_covers(self.training.by_type)

    @property
    def tuned_knobs(self) -> dict[str, float]:
        return {name: getattr(self.knobs, name) for name in self.tuned}

    @property
    def calibrated(self) -> Calibrated[Model]:
        return Calibrated(self.model, self.knobs.temperature)

    def blocks(self, rows: Dex) -> Iterator[Dex]:
        width = self.model.shape[1] + 3 * len(self.typing_types or ()) ** 2
        return rows.blocks(max(_CELLS_PER_BLOCK // width, 1))

    def scores(self, rows: Dex) -> Floats:
        """(n, k): calibrated log scores. Missing features are marginalised out, or refused."""
        self.check_gaps(rows)
        return np.vstack(
            [self.believe(block, with_typings=False).scores for block in self.blocks(rows)]
        )

    def believe(self, block: Dex, with_typings: bool = True) -> Belief:
        with np.errstate(all="ignore"):
            try:
                belief = self._belief(block, with_typings)
                if np.isfinite((belief.scores**2).sum()):
                    return belief
            except np.linalg.LinAlgError:
                pass
        raise PokeclassError("The model's numbers give no answer for these values. Train it again.")

    def check_gaps(self, rows: Dex) -> None:
        if not isinstance(self.model, Generative) and (gaps := self.gaps(rows)):
            raise PokeclassError(
                f"{self.settings.model} needs every feature. {gaps} Give the "
                "values, or train tied, separate or naive-bayes, which can do without them."
            )

    def gaps(self, rows: Dex) -> Gaps:
        return Gaps.of(rows, self.settings.features)

    def was_trained_on(self, rows: Dex) -> Mask:
        known = set(self.training.row_hashes)
        found = np.array([by_name in known for by_name in name_hashes(rows)], dtype=bool)
        by_values = value_hashes(rows.take(~found), self.settings.features)
        found[~found] = [by_value in known for by_value in by_values]
        return found

    def _belief(self, rows: Dex, with_typings: bool) -> Belief:
        if self.dual is None:
            scores = self.calibrated.log_scores(self.encoder.encode(rows))
            return Belief(
                scores, self._by_counts(scores) if with_typings and self.typing_types else None
            )
        size = len(self.dual.types)
        ordered, is_left = np.empty((len(rows), size, size)), np.ones(len(rows), dtype=bool)
        for subset, suits in self.dual.rows_by_fit(rows):
            ordered[suits] = self.dual.typings(rows.take(suits), subset).ordered
            is_left[suits] = False
        if is_left.any():
            scores = self.calibrated.log_scores(self.encoder.encode(rows.take(is_left)))
            ordered[is_left] = self._by_counts(scores).ordered
        # Of a choice of types, any other comes only second.
        ordered[:, len(self.types) :] = 0
        typings = TypingChances(ordered / ordered.sum(axis=(1, 2), keepdims=True))
        first = np.maximum(typings.first[:, : len(self.types)], np.finfo(float).tiny)
        return Belief(np.log(first), typings)

    def _by_counts(self, scores: Floats) -> TypingChances:
        types, pairs = self.typing_types or (), self.training.pairs
        counts = [[pairs.get(a, {}).get("" if a == b else b, 0) for b in types] for a in types]
        probabilities = np.pad(softmax(scores), [(0, 0), (0, len(types) - len(self.types))])
        return TypingChances.of_first_types(probabilities, np.array(counts, dtype=float))
