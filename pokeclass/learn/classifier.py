"""A trained model gives what every question needs of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self, TypeVar

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Generative, Model
from pokeclass.core.posterior import Calibrated
from pokeclass.learn.best.candidate import Candidate
from pokeclass.learn.findings import Findings
from pokeclass.learn.model_file.shapes import require
from pokeclass.learn.settings import Settings, check_applies
from pokeclass.learn.summary import TrainingSummary
from pokeclass.learn.threshold import Threshold, WantedThreshold
from pokeclass.messages import PokeclassError, option
from pokeclass.shortcuts import Shortcuts
from pokeclass.table import marks
from pokeclass.table.encoder import Encoder
from pokeclass.table.gaps import Gaps
from pokeclass.table.labels import Naming
from pokeclass.table.later import as_trained
from pokeclass.table.rows import Table
from pokeclass.table.source import Words

Rows = TypeVar("Rows", bound=Table)

# A block of rows takes about this many numbers, however long the table is.
_CELLS_PER_BLOCK = 2**21
_NO_ANSWER = "The model's numbers give no answer for these values. Train it again."
# No fit comes near this range of a column, this variance in such ranges, or these log-odds.
_WIDEST, _MOST_VARIANCE, _HIGHEST_SCORE = 1e31, 100.0, 1e30


@dataclass(frozen=True)
class Contribution:
    feature: str
    value: float
    log_odds: float


class StandIn(NamedTuple):
    """A model that was fitted without some features answers the rows that lack them all."""

    lacks: tuple[str, ...]
    takes_gaps: bool  # also the gaps that have a filling
    classifier: "Classifier"


@dataclass(frozen=True, repr=False)
class Classifier(Shortcuts):
    """A classifier is a fitted model, with how it reads a row and what it knew of its own rows."""

    settings: Settings
    encoder: Encoder
    knobs: Knobs
    tuned: tuple[str, ...]  # the knobs that cross-validation chose
    training: TrainingSummary
    model: Model
    # Calibration adds these to the classes' scores, so that each class keeps its share.
    offsets: tuple[float, ...] | None = field(default=None, kw_only=True)
    threshold: Threshold | None = field(default=None, kw_only=True)
    findings: Findings | None = field(default=None, kw_only=True)  # None in an older file
    stand_ins: tuple[StandIn, ...] = field(default=(), kw_only=True)  # the last that suits answers
    # After `best`, these are the models that were tried, best first. A file does not keep them.
    candidates: tuple[Candidate, ...] = field(default=(), compare=False, kw_only=True)

    def __repr__(self) -> str:
        return f"<Classifier: {self.title}>"

    @property
    def title(self) -> str:
        return f"{self.settings.title}: {self.types_title} ({self.settings.source.title})"

    @property
    def types_title(self) -> str:
        listed = (" against " if len(self.types) == 2 else ", ").join(self.types)
        is_short = len(self.types) <= 4 and len(listed) <= 50
        return listed if is_short else f"{len(self.types)} {self.words.types}"

    @property
    def words(self) -> Words:
        return self.settings.source.words

    @property
    def types(self) -> list[str]:
        return list(self.training.pairs)

    @property
    def tuned_knobs(self) -> dict[str, float]:
        return {name: getattr(self.knobs, name) for name in self.tuned}

    @property
    def calibrated(self) -> Calibrated[Model]:
        return Calibrated(self.model, self.knobs.temperature, self.offsets)

    @property
    def naming(self) -> Naming:
        return self.settings.source.naming

    @property
    def answer_types(self) -> Sequence[str]:
        """An answer may name these classes. `types` come first among them."""
        return self.types

    def parse(self, rows: Rows) -> Rows:
        """Parse the user's own columns as they were parsed in training."""
        return as_trained(rows, self.encoder.features, self.settings.source)

    def blocks(self, rows: Rows) -> Iterator[Rows]:
        return rows.blocks(max(_CELLS_PER_BLOCK // self._numbers_per_row, 1))

    def encode(self, rows: Table) -> Floats:
        return self._completed(self.encoder.encode(rows))

    def matrix_scores(self, x: Floats) -> Floats:
        """Return the calibrated log scores (n, k) of encoded rows, with NaN for what is missing."""
        return self.calibrated.log_scores(self._completed(x))

    def answering(self, row: Table) -> "Classifier":
        """Return the model that answers this one row: a stand-in, or else this one."""
        suited = [other for other, suits in self._by_stand_in(row) if suits[0]]
        return replace(suited[0], threshold=self.threshold) if suited else self

    def scores(self, rows: Table) -> Floats:
        """Return the calibrated log scores (n, k)."""
        with refusing_overflow():
            return finite(np.vstack([self._block_scores(block) for block in self.blocks(rows)]))

    def decide(self, scores: Floats) -> Ints:
        """Turn log scores (..., k) into answers, as places in `types`. Nothing else does."""
        if self.threshold is None:
            return np.asarray(scores.argmax(axis=-1))
        k = self.types.index(self.threshold.label)
        return np.where(scores[..., k] - scores[..., 1 - k] >= self.threshold.log_odds, k, 1 - k)

    def with_threshold(self, wanted: WantedThreshold | None) -> Self:
        """Return the classifier with a threshold that overrides its own, if one is given."""
        if wanted is None:
            return self
        if isinstance(wanted.value, str):
            raise PokeclassError(
                f"{option('threshold', wanted.value)} is chosen on the training rows, so give it "
                "to train. Here, give a probability."
            )
        check_applies("threshold", [self.settings])
        label = self.types[wanted.class_among(self.types, self.naming) or 0]
        return replace(self, threshold=Threshold(label, wanted.value))

    def training_rows_among(self, rows: Table) -> Mask:
        """Find the training rows in a file that holds the test rows too, in any order."""
        if not (copies := self.training.packed_copies):
            return self.was_trained_on(rows)
        return marks.are_copies(
            rows.marks_by_value(self.settings.features), marks.from_bytes(copies)
        )

    def gaps(self, rows: Table) -> Gaps:
        """Find what the rows lack and the model has no filling for."""
        fillings = self.encoder.fillings
        unfilled = (
            f for f in self.encoder.features if not (f.name in fillings and f.is_given(rows))
        )
        return Gaps.of(rows, unfilled)

    @property
    def without_filling(self) -> str:
        """Say what an answer does about such a gap."""
        if self.stand_ins:
            return "goes by the rest"
        if isinstance(self.model, Generative):
            return "marginalises out what is missing"
        return "takes what is missing at its training mean"

    def was_trained_on(self, rows: Table) -> Mask:
        known, features = self.training.marks, self.settings.features
        found = marks.are_among(rows.marks_by_identity(features), known)
        found[~found] = marks.are_among(rows.take(~found).marks_by_value(features), known)
        return found

    def answers_typing(self, row: Table) -> bool:
        """Tell whether this row's answer is reasoned as a pair of classes, and not as one."""
        return False

    def choose_answer(self, text: str, is_pair: bool) -> list[str]:
        """Return the class or classes that the user typed."""
        return [self.naming.choose_type(text, self.types, self.words.type)]

    def weigh(
        self, row: Table, answer: Sequence[str], rival: Sequence[str]
    ) -> tuple[float, list[Contribution] | None]:
        """Return the log-odds of one answer against another, and its parts if it is their sum."""
        top, second = self.types.index(answer[0]), self.types.index(rival[0])
        scores, x = self.scores(row)[0], self.encode(row)[0]
        log_odds, seen = float(scores[top] - scores[second]), ~np.isnan(x)
        if (terms := self._terms(x)) is None:
            return log_odds, None
        columns = self.encoder.columns
        shares = terms[top] - terms[second]
        return log_odds, [
            Contribution(columns[j].label, columns[j].feature.as_shown(float(x[j])), share)
            for j, share in zip(np.flatnonzero(seen), shares.tolist(), strict=True)
        ]

    def evidence(self, rows: Table) -> Floats:
        """Return each term's part in each class's score, (n, classes, terms), or NaN for none."""
        x, sizes = self.encode(rows), [len(term.labels) for term in self.encoder.terms]
        owners = np.repeat(range(len(sizes)), sizes)[:, None] == np.arange(len(sizes))
        parts = np.full((len(rows), len(self.answer_types), len(sizes)), np.nan)
        alike: dict[bytes, list[int]] = {}
        for row, gaps in enumerate(np.isnan(x)):
            alike.setdefault(gaps.tobytes(), []).append(row)
        # Rows that lack the same columns share one marginal model.
        for group in alike.values():
            seen = ~np.isnan(x[group[0]])
            if (terms := self._terms_of_rows(x[group], seen)) is not None:
                summed = (terms - terms.mean(axis=1, keepdims=True)) @ owners[seen]
                parts[group, : terms.shape[1]] = np.where(owners[seen].any(axis=0), summed, np.nan)
        return parts

    def _terms_of_rows(self, x: Floats, seen: Mask) -> Floats | None:
        """Return the terms (n, k, d) of rows that all have just the columns `seen`."""
        model, centre = self.model, np.array(self.training.spread.mean)[seen]
        model = model.marginal(seen) if isinstance(model, Generative) and not seen.all() else model
        terms = model.terms(x[:, None, seen], centre)
        return None if terms is None else self.calibrated.apply_temperature(terms)

    def check(self) -> None:
        """Raise ValueError if the numbers cannot have come from the rows that they summarise."""
        spread, model = self.training.spread, self.model
        # A smoothed share lies between 0 and 1, even if no row has the value.
        low, high = np.minimum(spread.lowest, 0), np.maximum(spread.highest, 1)
        means = np.vstack([spread.mean, *self.training.means, *getattr(model, "means", ())])
        slack = 1e-6 * (high - low)
        require(
            (high - low).max() < _WIDEST
            and ((low - slack <= means) & (means <= high + slack)).all(),
            "a mean is absurd",
        )
        if isinstance(model, Generative):
            widest = max(
                np.abs(model.covariance_of(k) / np.outer(high - low, high - low)).max()
                for k in range(len(model.priors))
            )
            require(widest < _MOST_VARIANCE, "a variance is absurd")
        model.check()
        for stand_in in self.stand_ins:
            stand_in.classifier.check()
        require(
            np.ptp(self.calibrated.log_scores(means), axis=1).max() < _HIGHEST_SCORE,
            "a weight is absurd",
        )

    def count_parameters(self) -> int:
        return self.model.count_parameters()

    def shared_weights(self) -> dict[str, float] | None:
        return None

    @property
    def _numbers_per_row(self) -> int:
        return sum(self.model.shape)

    def _block_scores(self, rows: Table) -> Floats:
        scores = self.matrix_scores(self.encoder.compact(rows))
        for other, suits in self._by_stand_in(rows):
            scores[suits] = other.scores(rows.take(suits))
        return scores

    def _by_stand_in(self, rows: Table) -> Iterator[tuple["Classifier", Mask]]:
        """Yield each stand-in that answers some of the rows, with those rows."""
        is_left = np.ones(len(rows), dtype=bool)
        for lacks, takes_gaps, other in reversed(self.stand_ins):
            features = tuple(f for f in self.encoder.features if f.name in lacks)
            filled = {} if takes_gaps else self.encoder.fillings
            own = Encoder(features, {name: filled[name] for name in lacks if name in filled})
            if (suits := is_left & np.isnan(own.encode(rows)).all(axis=1)).any():
                is_left &= ~suits
                yield other, suits

    def _completed(self, x: Floats) -> Floats:
        """A generative model marginalises out what has no filling. The others take its mean."""
        if isinstance(self.model, Generative) or not np.isnan(x.sum()):
            return x
        return np.where(np.isnan(x), self.training.spread.mean, x)

    def _terms(self, x: Floats) -> Floats | None:
        """Return one row's terms (k, d) for the columns that are not missing."""
        terms = self._terms_of_rows(x[None], ~np.isnan(x))
        return None if terms is None else np.asarray(terms[0])


@contextmanager
def refusing_overflow() -> Iterator[None]:
    with np.errstate(all="ignore"):
        try:
            yield
        except np.linalg.LinAlgError as error:
            raise PokeclassError(_NO_ANSWER) from error


def finite(scores: Floats) -> Floats:
    if not np.isfinite((scores**2).sum()):
        raise PokeclassError(_NO_ANSWER)
    return scores
