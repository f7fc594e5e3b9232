"""The outcome of training: features, a fitted model, and a summary of the training rows."""

from dataclasses import dataclass

import numpy as np

from pokeclass.classifier.hashes import name_hashes, value_hashes
from pokeclass.classifier.settings import Settings
from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Generative, Model
from pokeclass.core.posterior import Calibrated
from pokeclass.dex.table import Dex
from pokeclass.features.encoder import Encoder
from pokeclass.features.gaps import Gaps
from pokeclass.messages import PokeclassError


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


@dataclass(frozen=True)
class Fitted:
    settings: Settings
    encoder: Encoder
    knobs: Knobs
    tuned: tuple[str, ...]  # the knobs that cross-validation chose
    training: TrainingSummary
    model: Model

    @property
    def types(self) -> list[str]:
        return list(self.training.pairs)

    @property
    def tuned_knobs(self) -> dict[str, float]:
        return {name: getattr(self.knobs, name) for name in self.tuned}

    @property
    def calibrated(self) -> Calibrated:
        return Calibrated(self.model, self.knobs.temperature)

    def scores(self, rows: Dex) -> Floats:
        """(n, k): calibrated log scores. Missing features are marginalised out, or refused."""
        if not isinstance(self.model, Generative) and (gaps := self.gaps(rows)):
            raise PokeclassError(
                f"{self.settings.model} needs every feature. {gaps} Give the "
                "values, or train tied, separate or naive-bayes, which can do without them."
            )
        with np.errstate(all="ignore"):
            try:
                scores = self.calibrated.log_scores(self.encoder.encode(rows))
                if np.isfinite((scores**2).sum()):
                    return scores
            except np.linalg.LinAlgError:
                pass
        raise PokeclassError("The model's numbers give no answer for these values. Train it again.")

    def gaps(self, rows: Dex) -> Gaps:
        return Gaps.of(rows, self.settings.features)

    def was_trained_on(self, rows: Dex) -> Mask:
        known = set(self.training.row_hashes)
        by_name, by_values = name_hashes(rows), value_hashes(rows, self.settings.features)
        return np.array([a in known or b in known for a, b in zip(by_name, by_values, strict=True)])
