"""Training rows become a matrix, and a model that is fitted to it becomes a classifier."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.knobs import Caveat, Knobs
from pokeclass.core.metrics import entropy
from pokeclass.core.model import Model
from pokeclass.core.models import model_class
from pokeclass.core.posterior import Calibrated
from pokeclass.core.training_set import TrainingSet
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.remarks import explain_remark, note_reshaping
from pokeclass.learn.selection import held_out
from pokeclass.learn.settings import Settings, priors_for
from pokeclass.learn.size import check_size
from pokeclass.learn.studying import with_findings
from pokeclass.learn.summarising import summary_of
from pokeclass.learn.threshold import F1, Threshold, best_probability
from pokeclass.learn.tuning import (
    FOLDS,
    NO_TYPE,
    Choice,
    HeldOut,
    Labelled,
    cross_validate,
)
from pokeclass.messages import PokeclassError, count, option, some
from pokeclass.reporting import note
from pokeclass.table.encoder import Encoder
from pokeclass.table.gaps import Gaps
from pokeclass.table.kinds import Feature
from pokeclass.table.rows import Table, user_header

# A gain in log-likelihood below this is within chance, at the 5% level.
_GAIN_BY_CHANCE = 1.92


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """The training rows are encoded once, however many models are tried on them."""

    rows: Table
    types: Sequence[str]
    encoder: Encoder
    seed: int
    # Once so many rows have been held out, further folds would hardly change a knob.
    enough_held_out: int = 10_000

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
            self.rows, self.types, self.encoder.compact(self.rows), self.encoder.kinds
        )

    @cached_property
    def first(self) -> Ints:
        return self.rows.class_numbers(self.types)

    @cached_property
    def folds(self) -> list[Mask]:
        return list(held_out(self.rows.fold_groups(), self.first, FOLDS, self.seed))

    def with_terms(self, settings: Settings) -> "Training":
        """Add the columns that the settings ask for, such as curves and products."""
        if not (settings.added_columns or settings.pairs):
            return self
        from pokeclass.table.terms.kinds import learners

        wanted = learners(settings.added_columns, settings.pairs)
        return replace(self, encoder=self.encoder.with_terms(self.labelled.x, wanted))

    @cached_property
    def is_plain(self) -> bool:
        """Tell whether every feature is a column of the user's own, and each row has one class."""
        are_own = all(user_header(feature.name) for feature in self.encoder.features)
        return are_own and bool((self.labelled.second == NO_TYPE).all())

    def check_size(self, settings: Settings) -> None:
        columns, is_compact = len(self.encoder.columns), self.encoder.is_compact(self.rows)
        check_size(settings, len(self.rows), len(self.types), columns, is_compact)

    def cross_validate(
        self, settings: Settings, fixed: Mapping[str, float], folds: Sequence[Mask]
    ) -> Choice:
        model = model_class(settings.core_model)
        return cross_validate(
            model, self.labelled, folds, fixed, bool(settings.tune), self.is_plain
        )

    def tune(self, settings: Settings, fixed: Mapping[str, float]) -> Choice | None:
        """Cross-validate, if there are knobs or a threshold to choose."""
        chooses_threshold = settings.threshold and settings.threshold.measure
        if not (settings.tune or chooses_threshold):
            return None
        if not self.folds:
            note("There are too few rows to cross-validate, so nothing was tuned.")
            return None
        held = np.cumsum([fold.sum() for fold in self.folds])
        enough = self.folds[: 1 + np.searchsorted(held, self.enough_held_out)]
        # A threshold depends on the few rows of a rare class, so it needs every fold.
        return self.cross_validate(settings, fixed, self.folds if chooses_threshold else enough)

    def fit(
        self, settings: Settings, fixed: Mapping[str, float], choice: Choice | None = None
    ) -> Classifier:
        tuned = choice.knobs if choice else {}
        knobs = Knobs(**fixed, **tuned)
        note_reshaping(settings, tuned)
        data, learned = self._examples(settings, knobs)
        model, remarks = model_class(settings.core_model).fit(data, knobs, settings.descent)
        if "shrinkage" in tuned:
            # Held-out rows have shown that such a direction is real, and no accident of few rows.
            remarks = [each for each in remarks if each.caveat is not Caveat.FLAT_EVERYWHERE]
        note(*(explain_remark(remark, learned, settings.source.words) for remark in remarks))
        held_out = choice.held_out if choice else None
        return self.classifier(settings, knobs, tuple(tuned), model, held_out, data)

    def classifier(
        self,
        settings: Settings,
        knobs: Knobs,
        tuned: tuple[str, ...],
        model: Model,
        held_out: HeldOut | None,
        data: TrainingSet | None = None,
    ) -> Classifier:
        """Summarise a fitted model. Held-out scores calibrate it and choose its threshold."""
        data = data or self._examples(settings, knobs)[0]
        present = self.labelled.present(knobs.second_type_weight)
        learned, offsets, tells_nothing = [self.types[k] for k in present], None, False
        # The held-out fits had the training shares for priors.
        prior_shift = np.log(data.priors / data.shares) * bool(settings.priors)
        if held_out and "temperature" in tuned:
            temperature, shifts, loss = held_out.calibration(self.is_plain)
            knobs = replace(knobs, temperature=temperature)
            if self.is_plain:
                offsets = tuple((shifts[present] + (1 - 1 / temperature) * prior_shift).tolist())
            gain = len(held_out.y) * (entropy(np.bincount(held_out.y)) - loss)
            tells_nothing = gain < _GAIN_BY_CHANCE
        calibrated = Calibrated(model, knobs.temperature, offsets)
        scores = calibrated.log_scores(data.x)
        summary = summary_of(self.rows, learned, settings, data, model, scores)
        if second_only := [name for name, total in summary.by_type.items() if not total]:
            note(
                f"No training row has {some(second_only)} as first type. "
                "The model learned that from second types alone."
            )
        fitted = Classifier(settings, self.encoder, knobs, tuned, summary, model, offsets=offsets)
        if settings.threshold and settings.threshold.measure:
            fitted = _with_best_threshold(fitted, held_out, prior_shift)
        else:
            fitted = fitted.with_threshold(settings.threshold)
        correct = int((fitted.decide(scores) == data.y[: len(scores)]).sum())
        summary = replace(summary, correct=correct, features_tell_nothing=tells_nothing)
        return with_findings(replace(fitted, training=summary), self.rows, data)

    def _examples(self, settings: Settings, knobs: Knobs) -> tuple[TrainingSet, list[str]]:
        """Return the training set, and the types that its classes stand for."""
        data, present = self.labelled.weighted(knobs.second_type_weight)
        learned = [self.types[number] for number in present]
        if settings.priors:
            priors = priors_for(settings.priors, self.types, learned, self.rows.naming)
            data = replace(data, priors=priors)
        return data, learned


def _with_best_threshold(
    fitted: Classifier, held_out: HeldOut | None, prior_shift: Floats
) -> Classifier:
    wanted, sizes = fitted.settings.threshold, list(fitted.training.by_type.values())
    assert wanted
    named = wanted.class_among(fitted.types, fitted.naming)
    if held_out is None or not len(held_out.y):
        raise PokeclassError(
            f"Too few rows to choose a threshold. Give one, as {option('threshold', 0.5)}."
        )
    rarer = int(sizes[1] < sizes[0])
    k = named if named is not None else rarer if wanted.measure == F1 else 0
    scores = fitted.calibrated.applied_to(held_out.scores + prior_shift)
    probability = best_probability(
        str(wanted.measure), scores[:, k] - scores[:, 1 - k], held_out.y == k
    )
    return replace(fitted, threshold=Threshold(fitted.types[k], probability))
