"""A classifier is scored on labelled rows. Every row counts, whatever gaps it has."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pokeclass.core import metrics
from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.posterior import softmax
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.outcomes import Outcomes
from pokeclass.learn.report import Evaluation, Mistake
from pokeclass.learn.tuning import both_types
from pokeclass.messages import count, some
from pokeclass.reporting import note
from pokeclass.table.rows import Table, place


class Scored(NamedTuple):
    evaluation: Evaluation
    outcomes: Outcomes


class Verdicts(NamedTuple):
    """Each field has one item for each row's answer."""

    answers: list[str]
    sureness: Floats
    is_right: Mask


def assess(classifier: Classifier, rows: Table, mistakes: int | None = None) -> Scored:
    classifier.encoder.warn_unknown_values(rows)
    if gaps := classifier.gaps(rows):
        note(f"{gaps} The test {classifier.without_filling}.")
    types = _with_untaught(classifier, rows)
    first, second = both_types(rows, types)
    scores = classifier.scores(rows)
    predicted = classifier.decide(scores)
    are_probabilities = classifier.model.GIVES_PROBABILITIES
    values = softmax(scores) if are_probabilities else scores
    sureness = values[np.arange(len(rows)), predicted]
    verdicts = Verdicts([types[k] for k in predicted.tolist()], sureness, predicted == first)
    log_loss, bins = None, []
    if are_probabilities:
        taught = first < len(classifier.types)
        log_loss = metrics.log_loss(scores[taught], first[taught]) if taught.any() else None
        bins = metrics.reliability(sureness, verdicts.is_right)
    by_type = classifier.training.by_type
    evaluation = Evaluation(
        rows=len(rows),
        correct=int(verdicts.is_right.sum()),
        types=types,
        confusion=metrics.confusion(first, predicted, len(types)).tolist(),
        commonest_type=max(by_type, key=by_type.__getitem__),
        either_type_accuracy=either_accuracy(predicted, first, second),
        top3_accuracy=float(metrics.in_top(scores, first, 3).mean()),
        log_loss=log_loss,
        calibration_error=metrics.calibration_error(bins) if bins else None,
        reliability=bins,
        move_rule=None,
        mistakes=surest_mistakes(rows, verdicts, mistakes, are_probabilities),
    )
    return Scored(evaluation, Outcomes(types, values, first, predicted))


def _with_untaught(classifier: Classifier, rows: Table) -> list[str]:
    untaught = Counter(name for name in rows.labels if name not in classifier.training.pairs)
    types = classifier.types + rows.naming.in_order(untaught)
    if untaught:
        note(
            f"No training rows for {some(rows.naming.in_order(untaught))}: that makes "
            f"{count(untaught.total(), 'test row')} wrong, and the log loss leaves them out."
        )
    if classifier.settings.types and (absent := set(types) - set(rows.labels)):
        note(
            f"No test row is {some(rows.naming.in_order(absent))}, "
            "so the accuracy says nothing of it."
        )
    return types


def either_accuracy(predicted: Ints, first: Ints, second: Ints) -> float:
    return float(((predicted == first) | (predicted == second)).mean())


def surest_mistakes(
    rows: Table, verdicts: Verdicts, most: int | None, are_probabilities: bool
) -> list[Mistake] | None:
    """Least squares has no probabilities, so its scores say how sure it is."""
    if most is None:
        return None
    wrong = np.flatnonzero(~verdicts.is_right)
    chosen = wrong[np.argsort(-verdicts.sureness[wrong], kind="stable")][: min(most, len(wrong))]
    worst = rows.take(chosen)
    return [
        Mistake(
            number,
            rows["name"][row] or None,
            list(actual),
            verdicts.answers[row],
            float(verdicts.sureness[row]) if are_probabilities else None,
            place(rows.source, rows.lines[row]),
        )
        for row, number, actual in zip(chosen, worst.ids(), worst.both_labels(), strict=True)
    ]
