"""A classifier answers labelled rows, to be scored. Every row counts, whatever gaps it has."""

import numpy as np

from pokeclass.core import metrics
from pokeclass.core.posterior import softmax
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.outcomes import Outcomes
from pokeclass.messages import count, some
from pokeclass.reporting import note
from pokeclass.table.rows import Table


def judge(classifier: Classifier, rows: Table) -> Outcomes:
    classifier.encoder.warn_unknown_values(rows)
    if gaps := classifier.gaps(rows):
        note(f"{gaps} The test {classifier.without_filling}.")
    types = _with_untaught(classifier, rows)
    first, second = rows.class_numbers(types), rows.class_numbers(types, second=True)
    scores = classifier.scores(rows)
    answers = classifier.decide(scores)
    is_either = (answers == first) | (answers == second)
    if not classifier.model.GIVES_PROBABILITIES:
        return Outcomes(types, scores, first, answers, is_either, None)
    is_taught = first < len(classifier.types)
    losses = np.where(is_taught, metrics.losses(scores, first * is_taught), np.nan)
    return Outcomes(types, softmax(scores), first, answers, is_either, losses)


def _with_untaught(classifier: Classifier, rows: Table) -> list[str]:
    """Return the model's classes, then those that only the rows have."""
    labels = set(sizes := rows.label_counts())
    if untaught := rows.naming.in_order(labels - set(classifier.types)):
        wrong = sum(sizes[name] for name in untaught)
        note(
            f"No training rows for {some(untaught)}: that makes "
            f"{count(wrong, 'test row')} wrong, and the log loss leaves them out."
        )
    if classifier.settings.types and (absent := set(classifier.types) - labels):
        note(
            f"No test row is {some(rows.naming.in_order(absent))}, "
            "so the accuracy says nothing of it."
        )
    return classifier.types + untaught
