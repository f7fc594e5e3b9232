"""A report holds a classifier and its evaluations, and gives them as JSON and CSV."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from pokeclass.defaults import BEST
from pokeclass.learn.best.candidate import Candidate
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.evaluation import Evaluation, Score
from pokeclass.learn.outcomes import Outcomes
from pokeclass.learn.settings import KNOB_LIMITS
from pokeclass.messages import count, some
from pokeclass.results import Result, Row
from pokeclass.table.rows import Table, feature_names
from pokeclass.table.source import Source, Split

_COUNTS = ("rows", "correct", "accuracy")
# CSV has these measures of the test rows, and the later ones in its last columns.
_FIRST_MEASURES = (
    "baseline",
    "either_type_accuracy",
    "top3_accuracy",
    "log_loss",
    "calibration_error",
)
_LATER_MEASURES = ("auc", "balanced_accuracy", "baseline_log_loss")


@dataclass(frozen=True, repr=False)
class Report(Result):
    classifier: Classifier
    data: str
    split: Split
    test: Evaluation | None = None
    cv: Evaluation | None = None
    notes: list[str] = field(default_factory=list)
    on_training_rows: Evaluation | None = None  # only if no rows were set aside to test
    also_trained_on: int = 0  # how many of the test rows
    doubt: str | None = None  # why the test rows may not all be new to the model
    outcomes: Outcomes | None = field(default=None, repr=False, compare=False)  # of the test rows
    test_file: str | None = None

    EVALUATION: ClassVar[type[Evaluation]] = Evaluation

    def tested(self, rows: Table, outcomes: Outcomes, mistakes: int | None) -> Self:
        """Return the report with these as its test rows, and so many of the surest mistakes."""
        test = outcomes.evaluation(self.classifier.training.by_type)
        if mistakes is not None:
            test = replace(test, mistakes=outcomes.surest_mistakes(rows, mistakes))
        return replace(self, test=test, outcomes=outcomes)

    @property
    def train(self) -> Score:
        """This scores the classifier on the rows that it was trained on."""
        training = self.classifier.training
        return self.on_training_rows or Score(training.rows, training.correct)

    @property
    def main_evaluation(self) -> Evaluation | None:
        return self.test or self.cv or self.on_training_rows

    @property
    def game(self) -> str | None:
        return self.classifier.settings.source.game_name

    @property
    def products(self) -> bool:
        return self.classifier.settings.products

    @property
    def curves(self) -> bool:
        return self.classifier.settings.curves

    @property
    def threshold(self) -> dict[str, str | float] | None:
        if (threshold := self.classifier.threshold) is None:
            return None
        return {"class": threshold.label, "probability": threshold.probability}

    @property
    def candidates(self) -> list[Candidate]:
        return list(self.classifier.candidates)

    @property
    def never_answered(self) -> list[str]:
        """List the model's classes that have scored rows, and yet are no row's answer."""
        if (scored := self.main_evaluation) is None:
            return []
        actual, answered = scored.by_type, scored.answered
        return [name for name in self.classifier.types if actual[name] and not answered[name]]

    @property
    def warnings(self) -> list[str]:
        """Say in plain sentences what a high accuracy may hide."""
        found, scored = [], self.main_evaluation
        if self.classifier.training.features_tell_nothing:
            found.append(
                "Cross-validation finds that the features tell nothing about the "
                f"{self.classifier.words.type}."
            )
        if scored and scored.accuracy <= scored.baseline < 1:
            found.append("The model is no better than the baseline in accuracy.")
        if never := self.never_answered:
            found.append(f"The model never answers {some(never, 4)}.")
        return found

    @property
    def scored_on(self) -> str:
        if self.test_file:
            return f"{self.data}, tested on {self.test_file}"
        return Source(self.data, split=self.split).title

    @property
    def model_title(self) -> str:
        """Name the model as it was asked for."""
        return BEST if self.candidates else self.classifier.settings.model

    @property
    def variant_title(self) -> str:
        """Name the features and the knobs that were set, which tell a model's runs apart."""
        settings = self.classifier.settings
        knobs = (f", {name} {value:g}" for name, value in settings.fixed_knobs.items())
        return settings.features_title + "".join(knobs)

    def as_json(self) -> Row:
        classifier, settings = self.classifier, self.classifier.settings
        scored = self.test or self.cv
        types = scored.types if scored else classifier.types
        by_type = dict.fromkeys(types, 0) | classifier.training.by_type
        return {
            "model": settings.model,
            "features": feature_names(settings.features),
            "types": types,
            "data": self.data,
            "split": self.split,
            "tuned": classifier.tuned_knobs,
            **{name: getattr(settings, name) for name in KNOB_LIMITS},
            "priors": dict(priors) if isinstance(priors := settings.priors, tuple) else priors,
            "train": self.train.as_json() | {"by_type": by_type},
            "cv": self.cv.as_json() if self.cv else None,
            "test": self.test.as_json() if self.test else None,
            "notes": self.notes,
            "warnings": self.warnings,
            "game": self.game,
            "products": self.products,
            "curves": self.curves,
            "threshold": self.threshold,
            "test_file": self.test_file,
        } | ({"candidates": [c._asdict() for c in self.candidates]} if self.candidates else {})

    def as_row(self) -> Row:
        document = self.as_json()
        test, cv, threshold = (document[part] or {} for part in ("test", "cv", "threshold"))
        low, high = test.get("interval", (None, None))
        return {
            "model": document["model"],
            "features": "|".join(document["features"]),
            "types": "|".join(document["types"]),
            "data": self.data,
            "split": self.split,
            **{f"train_{name}": document["train"][name] for name in _COUNTS},
            **{f"test_{name}": test.get(name) for name in _COUNTS},
            "interval_low": low,
            "interval_high": high,
            **{name: test.get(name) for name in _FIRST_MEASURES},
            "cv_accuracy": cv.get("accuracy"),
            **{name: document[name] for name in KNOB_LIMITS},
            "p_value": test.get("against_best", {}).get("p_value"),
            "products": self.products,
            **{name: test.get(name) for name in _LATER_MEASURES},
            **{f"cv_{name}": cv.get(name) for name in ("auc", "balanced_accuracy", "log_loss")},
            "curves": self.curves,
            "threshold_class": threshold.get("class"),
            "threshold": threshold.get("probability"),
        }

    def as_rows(self) -> list[Row]:
        return [self.as_row()]

    def __repr__(self) -> str:
        role, score = ("test", self.test) if self.test else ("training", self.train)
        return f"<Report: {self.classifier.title}; {role} {score.correct} of {score.rows}>"


class Comparison(Result, list[Report]):
    """A comparison is a list of reports."""

    def as_json(self) -> list[Row]:
        return [report.as_json() for report in self]

    def as_rows(self) -> list[Row]:
        return [report.as_row() for report in self]

    def all_notes(self) -> list[str]:
        return self.each_once([report.notes for report in self])

    def each_once(self, sentences: list[list[str]]) -> list[str]:
        """Merge the reports' sentences. One that does not hold for every model names its own."""
        tellers: dict[str, dict[str, None]] = {}
        for report, own in zip(self, sentences, strict=True):
            for sentence in own:
                tellers.setdefault(sentence, {})[report.model_title] = None
        models = len({report.model_title for report in self})
        return [s if len(by) == models else f"{', '.join(by)}: {s}" for s, by in tellers.items()]

    def __repr__(self) -> str:
        return f"<Comparison: {count(len(self), 'report')}>"
