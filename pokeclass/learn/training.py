"""Training rows become a matrix, and a model that is fitted to it becomes a classifier."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask, row_blocks
from pokeclass.core.knobs import Caveat, Knobs
from pokeclass.core.metrics import log_loss
from pokeclass.core.model import Generative, Model
from pokeclass.core.models import model_class
from pokeclass.core.posterior import Calibrated
from pokeclass.core.training_set import TrainingSet
from pokeclass.learn.classifier import Classifier, ColumnSummary, TrainingSummary
from pokeclass.learn.remarks import explain_remark, note_reshaping
from pokeclass.learn.selection import held_out
from pokeclass.learn.settings import Settings, priors_for
from pokeclass.learn.size import check_size
from pokeclass.learn.tuning import (
    FOLDS,
    Choice,
    Labelled,
    class_numbers,
    count_pairs,
    cross_validate,
)
from pokeclass.messages import PokeclassError, count, some
from pokeclass.reporting import note
from pokeclass.table.encoder import Encoder
from pokeclass.table.features import Feature
from pokeclass.table.gaps import Gaps
from pokeclass.table.limits import MOST_COLUMNS
from pokeclass.table.rows import Table, fingerprint

# Once so many rows have been held out, further folds would hardly change a knob.
_ENOUGH_HELD_OUT = 10_000


@dataclass(frozen=True)
class Training:
    """The training rows are encoded once, however many models are tried on them."""

    rows: Table
    types: Sequence[str]
    encoder: Encoder
    seed: int

    @classmethod
    def of(
        cls, rows: Table, types: Sequence[str], features: Iterable[Feature], seed: int
    ) -> "Training":
        encoder = Encoder.learn(rows, features)
        encoder.warn_unknown_values(rows)
        gaps = Gaps.of(rows, (f for f in encoder.features if f.name in encoder.fillings))
        if sum(mask.all() for mask in gaps.lacking.values()) == len(encoder.features):
            raise PokeclassError(f"The training rows of {rows.source} have no feature. {gaps}")
        if gaps:
            names, lacking = some([f.short_name for f in gaps.lacking]), gaps.incomplete
            where = (
                f"{count(int(lacking.sum()), 'row')}, from {rows.where(int(lacking.argmax()))} on"
            )
            note(f"Gaps in {where}, are filled and count as evidence: {names}. {gaps.hint}".strip())
        return cls(rows, types, encoder, seed)

    @cached_property
    def labelled(self) -> Labelled:
        return Labelled.of(
            self.rows, self.types, self.encoder.encode(self.rows), self.encoder.kinds
        )

    @cached_property
    def folds(self) -> list[Mask]:
        first = class_numbers(self.rows.labels, self.types)
        return list(held_out(self.rows.fold_groups(), first, FOLDS, self.seed))

    def with_products(self, most: int = MOST_COLUMNS) -> "Training":
        return replace(self, encoder=self.encoder.with_products(self.labelled.x, most))

    def check_size(self, settings: Settings) -> None:
        check_size(settings, len(self.rows), len(self.types), len(self.encoder.columns))

    def cross_validate(
        self, settings: Settings, fixed: Mapping[str, float], folds: Sequence[Mask]
    ) -> Choice:
        model = model_class(settings.core_model)
        return cross_validate(
            model, self.labelled, folds, fixed, bool(settings.tune), settings.WEAKER_L2
        )

    def tune(self, settings: Settings, fixed: Mapping[str, float]) -> dict[str, float]:
        if not settings.tune:
            return {}
        if not self.folds:
            note("There are too few rows to cross-validate, so nothing was tuned.")
            return {}
        held = np.cumsum([fold.sum() for fold in self.folds])
        enough = self.folds[: 1 + np.searchsorted(held, _ENOUGH_HELD_OUT)]
        return self.cross_validate(settings, fixed, enough).knobs

    def fit(
        self, settings: Settings, fixed: Mapping[str, float], tuned: Mapping[str, float]
    ) -> Classifier:
        knobs, words = Knobs(**fixed, **tuned), settings.source.words
        note_reshaping(settings, tuned)
        data, present = self.labelled.weighted(knobs.second_type_weight)
        learned = [self.types[number] for number in present]
        if settings.priors:
            priors = priors_for(settings.priors, self.types, learned, self.rows.naming)
            data = replace(data, priors=priors)
        model, remarks = model_class(settings.core_model).fit(data, knobs, settings.descent)
        if "shrinkage" in tuned:
            # Held-out rows have shown that such a direction is real, and no accident of few rows.
            remarks = [each for each in remarks if each.caveat is not Caveat.FLAT_EVERYWHERE]
        note(*(explain_remark(remark, learned, words) for remark in remarks))
        summary = _summary(self.rows, learned, settings, data, Calibrated(model, knobs.temperature))
        if second_only := [name for name, total in summary.by_type.items() if not total]:
            note(
                f"No training row has {some(second_only)} as first type. "
                "The model learned that from second types alone."
            )
        fitted = Classifier(settings, self.encoder, knobs, tuple(tuned), summary, model)
        return fitted.with_threshold(settings.threshold)


def _summary(
    rows: Table,
    types: list[str],
    settings: Settings,
    data: TrainingSet,
    calibrated: Calibrated[Model],
) -> TrainingSummary:
    # The examples for second types come after the rows themselves.
    x, y = data.x, data.y[: len(rows)]
    scores = calibrated.log_scores(x)
    mean = x.mean(axis=0)
    squares = sum(((x[part] - mean) ** 2).sum(axis=0) for part in row_blocks(*x.shape))
    summaries = x.min(axis=0), x.max(axis=0), mean, np.sqrt(squares / len(x))
    return TrainingSummary(
        pairs=count_pairs(rows, types),
        correct=int((scores.argmax(axis=1) == y).sum()),
        log_likelihood=_log_likelihood(calibrated.model, x, y, scores),
        spread=ColumnSummary(*(tuple(summary.tolist()) for summary in summaries)),
        means=tuple(map(tuple, data.moments.means.tolist())),
        fingerprint=fingerprint(rows.value_marks(settings.features)),
        row_hashes=tuple(sorted(rows.kept_marks(settings.features))),
    )


def _log_likelihood(model: Model, x: Floats, y: Ints, scores: Floats) -> float | None:
    """This is Σ ln P(x | type) for a generative model, and Σ ln P(type | x) for logistic."""
    if isinstance(model, Generative):
        each = [model.log_likelihoods(x[part]) for part in row_blocks(*x.shape)]
        return float(np.vstack(each)[np.arange(len(y)), y].sum())
    return -len(y) * log_loss(scores, y) if model.GIVES_PROBABILITIES else None
