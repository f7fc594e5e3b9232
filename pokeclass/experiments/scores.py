"""The measures of a classifier on labelled rows."""

from dataclasses import dataclass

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
        """Wilson's 95% interval."""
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
    id: int | None
    name: str | None
    actual: list[str]
    predicted: str  # a typing is written Fire/Flying
    probability: float | None
    place: str  # in the table, for rows that have no name


@dataclass(frozen=True)
class PairedTest:
    """Of the rows that both models scored, how many only one got right."""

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
