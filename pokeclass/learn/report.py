"""A report holds a classifier's measures on labelled rows, and gives them as JSON and CSV."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from pokeclass.core import metrics
from pokeclass.defaults import BEST
from pokeclass.learn.classifier import Candidate, Classifier
from pokeclass.learn.outcomes import Outcomes
from pokeclass.learn.settings import KNOB_LIMITS
from pokeclass.messages import count
from pokeclass.results import Result, Row
from pokeclass.table.rows import feature_names
from pokeclass.table.source import Source, Split

_OF_TYPINGS = (
    "typing_accuracy",
    "typing_top3_accuracy",
    "typing_calibration_error",
    "super_effective_rate",
)


@dataclass(frozen=True)
class Score:
    rows: int
    correct: int

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows

    @property
    def interval(self) -> tuple[float, float]:
        """This is Wilson's 95% interval."""
        return metrics.wilson_interval(self.correct, self.rows)


@dataclass(frozen=True)
class CrossValidation(Score):
    folds: int


@dataclass(frozen=True)
class MoveRule(Score):
    either_type_accuracy: float
    typing_accuracy: float | None = None


@dataclass(frozen=True)
class Mistake:
    id: int | str | None
    name: str | None
    actual: list[str]
    predicted: str  # a typing is written Fire/Flying
    probability: float | None
    place: str  # in the table, for rows that have no name


@dataclass(frozen=True)
class PairedTest:
    """A paired test counts the rows that only one of two models got right."""

    only_best: int
    only_this: int
    p_value: float


@dataclass(frozen=True)
class Evaluation(Score):
    types: list[str]  # the model's, then any that only the scored rows have
    confusion: list[list[int]]  # rows are actual types
    commonest_type: str  # in training
    either_type_accuracy: float
    top3_accuracy: float
    log_loss: float | None
    calibration_error: float | None
    reliability: list[metrics.Bin]
    move_rule: MoveRule | None
    typing_accuracy: float | None = None
    typing_top3_accuracy: float | None = None
    typing_calibration_error: float | None = None
    super_effective_rate: float | None = None
    mistakes: list[Mistake] | None = None
    against_best: PairedTest | None = None

    def __repr__(self) -> str:
        return f"Evaluation(rows={self.rows}, correct={self.correct})"

    @property
    def by_type(self) -> dict[str, int]:
        return {name: sum(row) for name, row in zip(self.types, self.confusion, strict=True)}

    @property
    def baseline(self) -> float:
        return self.by_type[self.commonest_type] / self.rows

    @property
    def precision(self) -> dict[str, float | None]:
        return self._right_out_of(np.sum(self.confusion, axis=0).tolist())

    @property
    def recall(self) -> dict[str, float | None]:
        return self._right_out_of(list(self.by_type.values()))

    def _right_out_of(self, totals: list[int]) -> dict[str, float | None]:
        return {
            name: self.confusion[k][k] / totals[k] if totals[k] else None
            for k, name in enumerate(self.types)
        }


@dataclass(frozen=True)
class Report(Result):
    classifier: Classifier
    data: str
    split: Split
    test: Evaluation | None
    cv: CrossValidation | None
    notes: list[str] = field(default_factory=list)
    also_trained_on: int = 0  # how many of the scored rows
    outcomes: Outcomes | None = field(default=None, repr=False, compare=False)  # of each test row
    test_file: str | None = None

    @property
    def train(self) -> Score:
        """This scores the classifier on the rows that it was trained on."""
        return Score(self.classifier.training.rows, self.classifier.training.correct)

    @property
    def game(self) -> str | None:
        return self.classifier.settings.source.game_name

    @property
    def products(self) -> bool:
        return self.classifier.settings.products

    @property
    def candidates(self) -> list[Candidate]:
        return list(self.classifier.candidates)

    @property
    def scored_on(self) -> str:
        if self.test_file:
            return f"{self.data}, tested on {self.test_file}"
        return Source(self.data, split=self.split).title

    @property
    def model_title(self) -> str:
        """Name the model as it was asked for."""
        return BEST if self.candidates else self.classifier.settings.model

    def as_json(self) -> Row:
        return _document(self)

    def as_rows(self) -> list[Row]:
        return [_row(self)]

    def __repr__(self) -> str:
        role, score = ("test", self.test) if self.test else ("training", self.train)
        return f"<Report: {self.classifier.title}; {role} {score.correct} of {score.rows}>"


class Comparison(Result, list[Report]):
    """A comparison is a list of reports."""

    def as_json(self) -> list[Row]:
        return list(map(_document, self))

    def as_rows(self) -> list[Row]:
        return list(map(_row, self))

    def all_notes(self) -> list[str]:
        """Give each note once, with the models that it concerns unless it concerns them all."""
        tellers: dict[str, dict[str, None]] = {}
        for report in self:
            for note in report.notes:
                tellers.setdefault(note, {})[report.model_title] = None
        models = len({report.model_title for report in self})
        return [n if len(by) == models else f"{', '.join(by)}: {n}" for n, by in tellers.items()]

    def __repr__(self) -> str:
        return f"<Comparison: {count(len(self), 'report')}>"


def _document(report: Report) -> dict[str, Any]:
    classifier, cv = report.classifier, report.cv
    settings = classifier.settings
    types = report.test.types if report.test else classifier.types
    by_type = dict.fromkeys(types, 0) | classifier.training.by_type
    return {
        "model": settings.model,
        "features": feature_names(settings.features),
        "types": types,
        "data": report.data,
        "split": report.split,
        "tuned": classifier.tuned_knobs,
        **{name: getattr(settings, name) for name in KNOB_LIMITS},
        "priors": dict(priors) if isinstance(priors := settings.priors, tuple) else priors,
        "train": _score(report.train) | {"by_type": by_type},
        "cv": _score(cv) | {"interval": cv.interval, "folds": cv.folds} if cv else None,
        "test": _test(report.test) if report.test else None,
        "notes": report.notes,
        "game": report.game,
        "products": report.products,
        "test_file": report.test_file,
    } | ({"candidates": list(map(asdict, report.candidates))} if report.candidates else {})


def _row(report: Report) -> Row:
    document = _document(report)
    test, cv = document["test"] or {}, document["cv"] or {}
    low, high = test.get("interval", (None, None))
    counts = ("rows", "correct", "accuracy")
    measures = (
        "baseline",
        "either_type_accuracy",
        "top3_accuracy",
        "log_loss",
        "calibration_error",
    )
    return {
        "model": document["model"],
        "features": "|".join(document["features"]),
        "types": "|".join(document["types"]),
        "data": report.data,
        "split": report.split,
        **{f"train_{name}": document["train"][name] for name in counts},
        **{f"test_{name}": test.get(name) for name in counts},
        "interval_low": low,
        "interval_high": high,
        **{name: test.get(name) for name in measures},
        "move_rule_accuracy": (test.get("move_rule") or {}).get("accuracy"),
        "cv_accuracy": cv.get("accuracy"),
        **{name: test.get(name) for name in _OF_TYPINGS},
        **{name: document[name] for name in KNOB_LIMITS},
        "p_value": test.get("against_best", {}).get("p_value"),
        "game": report.game,
        "products": report.products,
    }


def _score(score: Score) -> dict[str, Any]:
    return {"rows": score.rows, "correct": score.correct, "accuracy": score.accuracy}


def _test(test: Evaluation) -> dict[str, Any]:
    rule = test.move_rule
    document = _score(test) | {
        "by_type": test.by_type,
        "interval": test.interval,
        "baseline": test.baseline,
        "move_rule": _score(rule) | {k: v for k, v in vars(rule).items() if v is not None}
        if rule
        else None,
        "either_type_accuracy": test.either_type_accuracy,
        "top3_accuracy": test.top3_accuracy,
        "log_loss": test.log_loss,
        "calibration_error": test.calibration_error,
        "precision": test.precision,
        "recall": test.recall,
        "confusion": test.confusion,
    }
    if test.typing_accuracy is not None:
        document |= {name: getattr(test, name) for name in _OF_TYPINGS}
    if test.mistakes is not None:
        document["mistakes"] = list(map(asdict, test.mistakes))
    if test.against_best:
        document["against_best"] = asdict(test.against_best)
    return document
