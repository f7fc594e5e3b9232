"""Score a classifier on labelled rows."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.labelled import both_types
from pokeclass.classifier.selection import complete, in_order
from pokeclass.core import metrics
from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.model import Generative
from pokeclass.core.posterior import softmax
from pokeclass.dex.table import Dex
from pokeclass.features.moves import move_counts
from pokeclass.game.types import standard_types
from pokeclass.messages import count, some
from pokeclass.reporting import note

# Pokémon of every type learn Normal moves.
_NORMAL_MOVE_WEIGHT = 0.3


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
class MoveRule(Score):
    either_type_accuracy: float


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


def scorable(classifier: Fitted, rows: Dex) -> Dex:
    """A generative model can score incomplete rows, and the others cannot."""
    if not isinstance(classifier.model, Generative):
        return complete(rows, classifier.settings.features, "the test")
    if gaps := classifier.gaps(rows):
        note(f"Empty test cells are marginalised out. {gaps}")
    return rows


def assess(classifier: Fitted, rows: Dex) -> Evaluation | None:
    classifier.encoder.note_slips(rows)
    rows = scorable(classifier, rows)
    if not len(rows):
        return None
    untaught = Counter(name for name in rows["type1"] if name not in classifier.training.pairs)
    types = classifier.types + in_order(untaught)
    if untaught:
        note(
            f"No training rows for {some(in_order(untaught))}: that makes "
            f"{count(untaught.total(), 'test row')} wrong, and the log loss leaves them out."
        )
    if classifier.settings.types and (absent := set(types) - set(rows["type1"])):
        note(f"No test row is {some(in_order(absent))}, so the accuracy says nothing of it.")
    first, second = both_types(rows, types)
    scores = classifier.scores(rows)
    predicted = scores.argmax(axis=1)
    log_loss, bins = None, []
    if classifier.model.GIVES_PROBABILITIES:
        taught = first < len(classifier.types)
        log_loss = metrics.log_loss(scores[taught], first[taught]) if taught.any() else None
        bins = metrics.reliability(softmax(scores).max(axis=1), predicted == first)

    by_type = classifier.training.by_type
    has_moves = "moves" in classifier.settings.features
    return Evaluation(
        rows=len(rows),
        correct=int((predicted == first).sum()),
        types=types,
        confusion=metrics.confusion(first, predicted, len(types)).tolist(),
        commonest_type=max(by_type, key=by_type.__getitem__),
        either_type_accuracy=_either(predicted, first, second),
        top3_accuracy=float(metrics.in_top(scores, first, 3).mean()),
        log_loss=log_loss,
        calibration_error=metrics.calibration_error(bins) if bins else None,
        reliability=bins,
        move_rule=_move_rule(rows, classifier) if has_moves else None,
    )


def _either(predicted: Ints, first: Ints, second: Ints) -> float:
    return float(((predicted == first) | (predicted == second)).mean())


def _move_rule(rows: Dex, classifier: Fitted) -> MoveRule:
    """No learning: answer the commonest type among the moves, of the types in question."""
    types = standard_types()
    votes: Floats = move_counts(rows["moves"])
    votes[:, types.index("Normal")] *= _NORMAL_MOVE_WEIGHT
    if classifier.settings.types:
        votes[:, [name not in classifier.types for name in types]] = -1
    predicted = votes.argmax(axis=1)
    first, second = both_types(rows, types)
    return MoveRule(len(rows), int((predicted == first).sum()), _either(predicted, first, second))
