"""A fitted classifier is scored on a table, which may be its own or a new one."""

from dataclasses import replace
from itertools import compress

import numpy as np

from pokeclass.learn.classifier import Classifier
from pokeclass.learn.report import Report
from pokeclass.learn.selection import drop_unsplittable_rows, is_for_testing, with_types
from pokeclass.learn.subject import AnySubject
from pokeclass.messages import PokeclassError, option, some
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.rows import Table, fingerprint
from pokeclass.table.source import Source, Split


def score_saved(
    subject: AnySubject,
    classifier: Classifier,
    source: Source,
    mistakes: int | None = None,
    is_split_given: bool = True,
) -> Report:
    """Unless the user gave it, the split holds only in a table with most of the training rows."""
    settings = classifier.settings
    whole = replace(source, split=None)
    rows = subject.labelled_rows(classifier, source if is_split_given else whole)
    rows = _of_known_classes(classifier, drop_unsplittable_rows(rows, whole))
    is_own = source.data == settings.source.data and source.frame is settings.source.frame
    is_unchanged = _has_same_training_rows(classifier, rows)
    if not (is_split_given or is_unchanged or _holds_most_training_rows(classifier, rows, is_own)):
        source = whole
    if is_own and not is_unchanged:
        note(f"The training rows of {source.data} have changed since the model was saved.")
    rows, split = drop_unsplittable_rows(rows, source), source.split
    scored = rows if split is None else rows.take(is_for_testing(rows, split, settings.seed))
    if not len(scored):
        note_nothing_to_test(rows, split)
        return Report(classifier, source.data, split, None, None)
    is_held_out = is_unchanged and split is not None and split == settings.split
    seen = 0 if is_held_out else _seen(classifier, scored, is_own or is_unchanged)
    test, outcomes = subject.assess(classifier, scored, mistakes)
    return Report(
        classifier, source.data, split, test, None, also_trained_on=seen, outcomes=outcomes
    )


def _of_known_classes(classifier: Classifier, rows: Table) -> Table:
    """A model that was trained on a choice of classes is scored on those alone."""
    labels = rows.naming.in_order(set(rows.labels.tolist()))
    if not set(labels) & set(classifier.types):
        raise PokeclassError(
            f"{rows.source} has no rows of the model's {classifier.words.types} "
            f"({some(classifier.types, 18)}). Its labels are {some(labels, 18) or 'all empty'}. "
            "Write them as the model's are written, or train on this file."
        )
    return with_types(rows, classifier.types) if classifier.settings.types else rows


def _holds_most_training_rows(classifier: Classifier, rows: Table, is_own: bool) -> bool:
    """In another file, rows that come many times prove little, so only distinct ones count."""
    features, known = classifier.settings.features, set(classifier.training.row_hashes)
    marks = rows.identity_marks(features), rows.value_marks(features)
    found = int(classifier.was_trained_on(rows).sum()) if is_own else 0
    return (
        2 * max(found, *(len(known.intersection(each)) for each in marks))
        > classifier.training.rows
    )


def _has_same_training_rows(classifier: Classifier, rows: Table) -> bool:
    """A model with no fillings may be of an earlier format, which left rows with gaps out."""
    training, features = training_part(classifier, rows), classifier.settings.features
    marks = training.value_marks(features)
    whole = compress(marks, ~classifier.gaps(training).incomplete)
    return classifier.training.fingerprint in (fingerprint(marks), fingerprint(whole))


def _seen(classifier: Classifier, rows: Table, is_own: bool) -> int:
    """Where training rows repeat each other, about twice as many new rows equal one by chance."""
    training, seen = classifier.training, int(classifier.was_trained_on(rows).sum())
    repeats = 1 - len(training.row_hashes) / training.rows
    if not is_own and 0 < seen <= 3 * repeats * len(rows):
        return 0
    if seen:
        note(
            f"{seen:,} of the {len(rows):,} scored rows were also trained on, "
            "which flatters the result."
        )
    elif isinstance(classifier.settings.split, int) and all(n is None for n in rows.ids()):
        note("The rows have no numbers, so any that were trained on cannot be recognised.")
    return seen


def training_part(classifier: Classifier, rows: Table) -> Table:
    """Return the rows that the classifier's settings would train on."""
    settings = classifier.settings
    with collecting_notes():
        rows = drop_unsplittable_rows(rows, settings.source)
    rows = with_types(rows, classifier.types) if settings.types else rows
    return rows.take(~is_for_testing(rows, settings.split, settings.seed))


def note_nothing_to_test(rows: Table, split: Split) -> None:
    numbers = [number for number in rows.ids() if isinstance(number, int)]
    if isinstance(split, int) and numbers:
        two_thirds = int(np.quantile(numbers, 2 / 3)) + 1
        note(f"No rows are left to test from number {split} on. Try {option('split', two_thirds)}.")
    else:
        cause = " Each label keeps its rows for training, and has none to spare." if split else ""
        note(f"No rows are left to test.{cause}")
