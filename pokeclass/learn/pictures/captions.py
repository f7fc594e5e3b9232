"""These are the words with which pictures name a model, its classes and the rows drawn."""

from pokeclass.display.output import printable
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.report import Report
from pokeclass.messages import count


def short_percent(share: float) -> str:
    """Write a share with few digits, but enough to tell it from 0% and 100%."""
    if share > 0.5:
        return f"{100 - float(f'{100 * (1 - share):.3g}'):.12g}%"
    return f"{100 * share:.3g}%"


def class_of_interest(*classifiers: Classifier) -> str:
    """Choose which of two classes a picture is about: the threshold's, a rare one, or the first.

    A class is rare if the other has over twice its rows, unless the user put the two in order.
    """
    for classifier in classifiers:
        if classifier.threshold:
            return classifier.threshold.label
    (first, rows), (second, other_rows) = classifier.training.by_type.items()
    return second if rows > 2 * other_rows and not classifier.settings.types else first


def with_threshold(title: str, classifier: Classifier) -> str:
    if classifier.threshold is None:
        return title
    label, probability = classifier.threshold
    return f"{title}, {printable(label)} from {short_percent(probability)}"


def model_heading(classifier: Classifier) -> str:
    return with_threshold(printable(classifier.settings.title), classifier)


def scored_rows(report: Report) -> str:
    """Count the rows that a report scored, and say whether the model was trained on them."""
    assert report.test
    rows, seen = report.test.rows, report.also_trained_on
    if 0 < seen < rows:
        return f"{count(rows, 'row')}, {seen:,} of them trained on"
    return count(rows, "training row" if seen else "row" if report.doubt else "test row")
