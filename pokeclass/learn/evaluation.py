"""An evaluation holds the measures of a classifier's answers to labelled rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np

from pokeclass.core import metrics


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

    def as_json(self) -> dict[str, Any]:
        return {"rows": self.rows, "correct": self.correct, "accuracy": self.accuracy}


@dataclass(frozen=True)
class Mistake:
    id: int | str | None
    name: str | None
    actual: list[str]
    predicted: str  # two labels are written Fire/Flying
    probability: float | None
    place: str  # in the table, for rows that have no name


@dataclass(frozen=True)
class PairedTest:
    """A paired test counts the rows that only one of two models got right."""

    only_best: int
    only_this: int
    p_value: float


class FullerScores(NamedTuple):
    """These score an answer that says more than the class. The first is the main one."""

    title: str
    scores: dict[str, Score]
    remark: str


@dataclass(frozen=True, repr=False)
class Evaluation(Score):
    types: list[str]  # the model's, then any that only the scored rows have
    confusion: list[list[int]]  # rows are actual types
    commonest_type: str  # in training
    either_type_accuracy: float
    top3_accuracy: float
    auc: float | None
    average_precision: dict[str, float | None]
    log_loss: float | None
    baseline_log_loss: float | None  # of always answering the training shares
    calibration_error: float | None
    reliability: list[metrics.Bin]
    mistakes: list[Mistake] | None = field(default=None, kw_only=True)
    against_best: PairedTest | None = field(default=None, kw_only=True)
    folds: int | None = field(default=None, kw_only=True)  # of a cross-validation

    # These attributes are a number, or a number for each class. JSON and the gates have them all.
    MEASURES: ClassVar[tuple[str, ...]] = (
        "rows",
        "correct",
        "accuracy",
        "balanced_accuracy",
        "baseline",
        "either_type_accuracy",
        "top3_accuracy",
        "auc",
        "log_loss",
        "baseline_log_loss",
        "calibration_error",
    )
    CLASS_MEASURES: ClassVar = ("by_type", "precision", "recall", "f1", "average_precision")

    def __repr__(self) -> str:
        return f"Evaluation(rows={self.rows}, correct={self.correct})"

    @property
    def by_type(self) -> dict[str, int]:
        return {name: sum(row) for name, row in zip(self.types, self.confusion, strict=True)}

    @property
    def answered(self) -> dict[str, int]:
        """Count how often each class is the answer."""
        return dict(zip(self.types, np.sum(self.confusion, axis=0).tolist(), strict=True))

    @property
    def baseline(self) -> float:
        return self.by_type[self.commonest_type] / self.rows

    @property
    def precision(self) -> dict[str, float | None]:
        return self._right_out_of(list(self.answered.values()))

    @property
    def recall(self) -> dict[str, float | None]:
        return self._right_out_of(list(self.by_type.values()))

    @property
    def f1(self) -> dict[str, float | None]:
        counts = zip(self.by_type.values(), self.answered.values(), strict=True)
        return self._right_out_of([(actual + answered) / 2 for actual, answered in counts])

    @property
    def balanced_accuracy(self) -> float:
        """This is the mean recall of the classes that have rows."""
        return float(np.mean([share for share in self.recall.values() if share is not None]))

    def _right_out_of(self, totals: Sequence[float]) -> dict[str, float | None]:
        return {
            name: self.confusion[k][k] / totals[k] if totals[k] else None
            for k, name in enumerate(self.types)
        }

    def baselines(self) -> dict[str, Score]:
        """Score the rules that learn nothing, by name."""
        commonest = self.commonest_type
        return {f"always {commonest}": Score(self.rows, self.by_type[commonest])}

    def fuller_scores(self) -> FullerScores | None:
        return None

    def as_json(self) -> dict[str, Any]:
        names = (*Evaluation.MEASURES, "interval", *self.CLASS_MEASURES, "confusion")
        # Scripts were promised this key in every report, though only a subject can fill it.
        document = {name: getattr(self, name) for name in names} | {"move_rule": None}
        if self.mistakes is not None:
            document["mistakes"] = list(map(asdict, self.mistakes))
        if self.against_best:
            document["against_best"] = asdict(self.against_best)
        return document | ({"folds": self.folds} if self.folds else {})
