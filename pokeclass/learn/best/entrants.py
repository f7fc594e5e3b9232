"""An entrant is a candidate with all that it takes to blend it, or to save it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.blending import fit_blend
from pokeclass.core.knobs import Knobs
from pokeclass.core.models import model_class
from pokeclass.core.models.logistic import Logistic
from pokeclass.core.training_set import FLAG
from pokeclass.learn.best.contest import Contest, Measure
from pokeclass.learn.best.design import LinearScores, Run, design_matrix, linear_scores
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.settings import Settings
from pokeclass.learn.tuning import Choice, HeldOut
from pokeclass.reporting import tracked
from pokeclass.table.terms.base import Terms
from pokeclass.table.terms.curves import Curves
from pokeclass.table.terms.pairs import Pairs
from pokeclass.table.terms.products import Products

# A member with less of the blend than this would add many columns and next to nothing else.
_LEAST_SHARE = 0.03


@dataclass(frozen=True, eq=False)
class Entrant(ABC):
    title: str
    contest: Contest
    measure: Measure

    @property
    @abstractmethod
    def made(self) -> Sequence[Terms]:
        """It has these columns beside the plain ones."""

    @property
    @abstractmethod
    def l2(self) -> float:
        """This is its usual penalty, or 0 if it has none."""

    @abstractmethod
    def repeated(self, contest: Contest) -> "Entrant":
        """Fit what was chosen on a sample to the rows of a contest with the sample's first fold."""

    @abstractmethod
    def linear(self) -> LinearScores:
        """Return its scores from all training rows, before calibration."""

    def settings(self, asked: Settings) -> Settings:
        kinds = set(map(type, self.made))
        return replace(
            asked,
            model="logistic",
            curves=Curves in kinds,
            products=Products in kinds,
            has_chosen_pairs=Pairs in kinds,
        )

    def classifier(self, asked: Settings) -> Classifier:
        """Save its scores as one logistic model, on all of the columns that they need."""
        weights, bias = self.linear()
        runs = {terms: weights[terms] for terms in self.made}
        # Each fold chose pairs of its own, and only those of the fit on all rows have a weight.
        kept = dict(
            t.without_unused(w) if isinstance(t, Pairs) else (t, w) for t, w in runs.items()
        )
        training = self.contest.training
        training = replace(training, encoder=replace(training.encoder, made=tuple(kept)))
        second = self.contest.second_type_weight
        return training.classifier(
            self.settings(asked),
            Knobs(l2=self.l2 or 1.0, second_type_weight=second),
            ("second_type_weight",) * bool(second) + ("temperature",),
            Logistic(np.hstack([weights[None], *kept.values()]), bias),
            self.measure.held_out,
        )


@dataclass(frozen=True, eq=False)
class LectureModel(Entrant):
    """One of the lecture's models, tuned just as `train` would tune it."""

    own: Settings
    choice: Choice

    @classmethod
    def tried(cls, contest: Contest, own: Settings) -> "LectureModel":
        choice = contest.training.cross_validate(own, {}, contest.folds)
        measure = contest.measure(choice.held_out)
        measure = measure._replace(log_loss=choice.log_loss, accuracy=choice.accuracy)
        return cls(own.model_title, contest, measure, own, choice)

    @property
    def made(self) -> Sequence[Terms]:
        return self.contest.training.encoder.made

    @property
    def l2(self) -> float:
        return self.knobs.l2

    @property
    def knobs(self) -> Knobs:
        return Knobs(**self.choice.knobs)

    @property
    def is_linear(self) -> bool:
        """Naive Bayes is linear too, where no column is a number."""
        has_numbers = (self.contest.training.encoder.kinds < FLAG).any()
        return self.own.model != "separate" and not (
            self.own.model == "naive-bayes" and has_numbers
        )

    def knows(self, classes: Ints) -> bool:
        """Tell whether it learns just these types. Some may come from second types alone."""
        learned = self.contest.training.labelled.present(self.knobs.second_type_weight)
        return np.array_equal(learned, classes)

    def repeated(self, contest: Contest) -> "LectureModel":
        return self.tried(contest, self.own)

    def linear(self) -> LinearScores:
        data = self.contest.training.labelled.weighted(self.knobs.second_type_weight)[0]
        model = model_class(self.own.model).fit(data, self.knobs)[0]
        width = model.shape[1]
        if linear := model.linear():
            weights, bias = linear.weights, linear.bias
        else:
            # Naive Bayes on flags shows its bias at the origin, and a weight at each flag alone.
            # For a number such as 1e12, that subtraction would round most of the weight away.
            bias = model.log_scores(np.zeros((1, width)))[0]
            weights = (model.log_scores(np.eye(width)) - bias).T
        ends = width - np.cumsum([len(terms.sources) for terms in self.made[::-1]], dtype=int)
        runs = np.split(weights - weights.mean(axis=0), ends[::-1], axis=1)
        return LinearScores(dict(zip([None, *self.made], runs, strict=True)), bias - bias.mean())

    def settings(self, asked: Settings) -> Settings:
        return self.own

    def classifier(self, asked: Settings) -> Classifier:
        return self.contest.training.fit(self.own, {}, self.choice)


@dataclass(frozen=True, eq=False)
class Fit(Entrant):
    """Logistic regression with a scale for each column, which each fold may choose for itself."""

    runs: Sequence[Run]
    scales: Floats  # (fits, d)
    weights: Floats  # (fits, k, d)

    @classmethod
    def of(
        cls,
        title: str,
        contest: Contest,
        runs: Sequence[Run],
        z: Floats,
        scales: Floats,
        start: Floats | None,
    ) -> "Fit":
        weights = contest.fits.fit(z, scales, start)
        measure = contest.measure(contest.held_out(z, weights))
        return cls(title, contest, measure, runs, scales, weights)

    @property
    def made(self) -> list[Terms]:
        return [run.terms for run in self.runs if run.terms]

    @property
    def l2(self) -> float:
        return float(f"{1 / self.scales[-1, 1:].max() ** 2:.3g}")

    def repeated(self, contest: Contest) -> "Fit":
        ends = [0, -1]
        start = self.weights[ends] if len(contest.classes) == self.weights.shape[1] else None
        z = design_matrix(self.runs, contest.plain.x)
        return self.of(self.title, contest, self.runs, z, self.scales[ends], start)

    def linear(self) -> LinearScores:
        weights, bias = linear_scores(self.runs, self.weights[-1])
        return LinearScores(weights, bias + self.contest.prior_shift)


@dataclass(frozen=True, eq=False)
class Blended(Entrant):
    """A weighted sum of linear scores is linear, so a blend is still one logistic model."""

    members: dict[Entrant, float]

    @classmethod
    def of(cls, contest: Contest, start: dict[Entrant, float]) -> "Blended":
        y = next(iter(start)).measure.held_out.y
        scores = np.array([member.measure.calibrated for member in start])
        blend = fit_blend(scores, y, shares := np.array([*start.values()]))
        is_kept = blend.weights >= _LEAST_SHARE * blend.weights.sum()
        if not is_kept.all():
            blend = fit_blend(scores[is_kept], y, shares[is_kept])
        kept = zip(np.array([*start])[is_kept], blend.weights.tolist(), strict=True)
        measure = contest.measure(HeldOut(blend.scores, y))
        return cls("blend", contest, measure, dict(kept))

    @property
    def made(self) -> list[Terms]:
        return list(dict.fromkeys(terms for member in self.members for terms in member.made))

    @property
    def l2(self) -> float:
        return max(self.members, key=lambda member: self.members[member] * bool(member.l2)).l2

    def repeated(self, contest: Contest) -> "Blended":
        members = tracked("Fitting", list(self.members.items()))
        return self.of(contest, {member.repeated(contest): weight for member, weight in members})

    def linear(self) -> LinearScores:
        total: dict[Terms | None, Floats] = {}
        bias = np.zeros(len(self.contest.classes))
        for member, weight in self.members.items():
            scores, measure = member.linear(), member.measure
            for terms, own in scores.weights.items():
                total[terms] = total.get(terms, 0.0) + weight / measure.temperature * own
            bias += weight * (
                scores.bias / measure.temperature + measure.offsets[self.contest.classes]
            )
        return LinearScores(total, bias)
