"""ROC and precision-recall curves show what a model would get right at every threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.pictures.boundaries import threshold_of
from pokeclass.learn.pictures.captions import class_of_interest, scored_rows, short_percent
from pokeclass.learn.report import Report
from pokeclass.messages import PokeclassError, option, some
from pokeclass.reporting import note


class CurveKind(NamedTuple):
    title: str
    across: str
    up: str
    area: str  # the measure that sums up a curve


ROC = CurveKind("ROC", "False positive rate", "True positive rate (recall)", "AUC")
PRECISION_RECALL = CurveKind("Precision and recall", "Recall", "Precision", "average precision")


class Curve(NamedTuple):
    name: str  # of the model, or with more than two classes, of the class
    points: Floats  # (n, 2), to be joined by straight lines
    area: float
    mark: tuple[float, float]  # where the answers lie. The precision of no answers is NaN
    threshold: str  # that gives those answers, if a probability does
    share: float  # of the rows that are of the class


class Panel(NamedTuple):
    title: str
    curves: list[Curve]


@dataclass(frozen=True)
class Rankings:
    """Two classes make one panel, with a curve for each model.

    More make a panel for each model, with a curve for each class against the rest.
    """

    kind: CurveKind
    reports: Sequence[Report]
    panels: list[Panel]

    @property
    def classifier(self) -> Classifier:
        return self.reports[0].classifier

    @property
    def is_by_class(self) -> bool:
        return len(self.classifier.types) > 2

    @property
    def heading(self) -> str:
        return f"{self.kind.title} on {scored_rows(self.reports[0])}"

    @property
    def chance(self) -> Floats | None:
        """Return the line (2, 2) of a model that guesses, unless each class has its own."""
        if self.kind is ROC:
            return np.array([[0.0, 0.0], [1.0, 1.0]])
        share = self.panels[0].curves[0].share
        return None if self.is_by_class else np.array([[0, share], [1, share]])


def rankings(kind: CurveKind, reports: Sequence[Report]) -> Rankings:
    classifier = reports[0].classifier
    if len(classifier.types) > 2:
        return Rankings(kind, reports, [_by_class(kind, report) for report in reports])
    positive = class_of_interest(*(report.classifier for report in reports))
    (other,) = set(classifier.types) - {positive}
    curves = []
    for report in reports:
        if (curve := _curve(kind, report, positive, _model_name(report))) is None:
            raise _one_sided(report)
        curves.append(curve)
    title = f"{positive} against {other}, on {classifier.settings.features_title}"
    return Rankings(kind, reports, [Panel(title, curves)])


def _model_name(report: Report) -> str:
    return report.model_title if report.candidates else report.classifier.settings.model_title


def _by_class(kind: CurveKind, report: Report) -> Panel:
    found = {name: _curve(kind, report, name, name) for name in report.classifier.types}
    if not (curves := [curve for curve in found.values() if curve]):
        raise _one_sided(report)
    if absent := [name for name, curve in found.items() if not curve]:
        note(f"No curve is drawn for {some(absent)}, since no scored row is of that.")
    mean = np.mean([curve.area for curve in curves])
    model = f"{_model_name(report)} on {report.classifier.settings.features_title}"
    return Panel(f"{model}: mean {kind.area} {mean:.3f}", curves)


def _curve(kind: CurveKind, report: Report, positive: str, name: str) -> Curve | None:
    """Return the curve of one class against the rest, if the rows have both."""
    outcomes, classifier = report.outcomes, report.classifier
    assert outcomes
    k = outcomes.types.index(positive)
    ranking, is_positive = outcomes.ranking(k), outcomes.actual == k
    area = ranking.auc() if kind is ROC else ranking.average_precision()
    if area is None or is_positive.all():
        return None
    is_answer = outcomes.answers == k
    recall = float(is_answer[is_positive].mean())
    if kind is ROC:
        points = np.column_stack(ranking.roc_points())
        mark = float(is_answer[~is_positive].mean()), recall
    else:
        points = _steps(*ranking.precision_recall_points())
        mark = recall, float(is_positive[is_answer].mean()) if is_answer.any() else np.nan
    has_threshold = len(classifier.types) == 2 and classifier.model.GIVES_PROBABILITIES
    least = short_percent(threshold_of(classifier, positive).probability) if has_threshold else ""
    return Curve(name, points, area, mark, least, float(is_positive.mean()))


def _steps(recall: Floats, precision: Floats) -> Floats:
    """Hold each precision over the recall that it adds, so that the area is the average one."""
    return np.column_stack([np.append(0, np.repeat(recall, 2)[:-1]), np.repeat(precision, 2)])


def _one_sided(report: Report) -> PokeclassError:
    return PokeclassError(
        f"A curve needs rows of two {report.classifier.words.types}, and the scored rows have "
        f"one. Change {option('split')} or {option('data')}."
    )
