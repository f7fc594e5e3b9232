"""A dex's report adds the measures of whole typings and attacks, and the move rule's."""

from dataclasses import dataclass
from typing import Any, ClassVar

from pokeclass.learn import report
from pokeclass.learn.evaluation import Evaluation, FullerScores, Score
from pokeclass.results import Row, with_columns_after

_OF_TYPINGS = (
    "typing_accuracy",
    "typing_top3_accuracy",
    "typing_calibration_error",
    "super_effective_rate",
)


@dataclass(frozen=True)
class MoveRule(Score):
    either_type_accuracy: float
    typing_accuracy: float | None = None

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {k: v for k, v in vars(self).items() if v is not None}


@dataclass(frozen=True, repr=False)
class DexEvaluation(Evaluation):
    move_rule: MoveRule | None = None
    typing_accuracy: float | None = None
    typing_top3_accuracy: float | None = None
    typing_calibration_error: float | None = None
    super_effective_rate: float | None = None

    MEASURES: ClassVar = (*Evaluation.MEASURES, *_OF_TYPINGS)

    def baselines(self) -> dict[str, Score]:
        rule: dict[str, Score] = {"commonest move type": self.move_rule} if self.move_rule else {}
        return super().baselines() | rule

    def fuller_scores(self) -> FullerScores | None:
        if self.typing_accuracy is None:
            return None
        role, rule = "Cross-validation" if self.folds else "Test", self.move_rule
        shares = {
            role: self.typing_accuracy,
            f"{role}, in the top 3": self.typing_top3_accuracy,
            "Best attack super effective": self.super_effective_rate,
            "Baseline: commonest move types": rule.typing_accuracy if rule else None,
        }
        rows = self.rows
        return FullerScores(
            "Whole typing",
            {name: Score(rows, round(s * rows)) for name, s in shares.items() if s is not None},
            f"Calibration error of the typing {self.typing_calibration_error:.3f}",
        )

    def as_json(self) -> dict[str, Any]:
        document = super().as_json()
        if self.move_rule:
            document["move_rule"] = self.move_rule.as_json()
        if self.typing_accuracy is not None:
            document |= {name: getattr(self, name) for name in _OF_TYPINGS}
        return document


class Report(report.Report):
    """This keeps the public name, which messages and notebooks show."""

    EVALUATION: ClassVar = DexEvaluation

    def as_row(self) -> Row:
        test = self.test.as_json() if self.test else {}
        rule = test.get("move_rule") or {}
        return with_columns_after(
            super().as_row(),
            calibration_error={"move_rule_accuracy": rule.get("accuracy")},
            cv_accuracy={name: test.get(name) for name in _OF_TYPINGS},
            p_value={"game": self.game},
        )
