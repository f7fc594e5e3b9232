"""A fitted classifier is scored on a table, which may be its own or a new one."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pokeclass.learn import scoring
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.extrapolation import note_odd_scales
from pokeclass.learn.report import Report
from pokeclass.learn.selection import drop_unsplittable_rows, is_for_testing, with_types
from pokeclass.learn.subject import AnySubject
from pokeclass.messages import PokeclassError, count, option, some
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.marks import are_among, distinct, fingerprint
from pokeclass.table.rows import Table
from pokeclass.table.source import Source, Split, is_share

# A file that holds this share of the training rows may be their own, however often rows repeat.
_NEARLY_ALL = 0.9


class _Overlap(NamedTuple):
    """This says how much of a model's training rows a table holds."""

    found: int
    is_unchanged: bool  # the saved split gives just the training rows
    is_same_table: bool  # rows may have been added, deleted or moved
    is_own_file: bool


def score_test_file(
    subject: AnySubject, classifier: Classifier, trained: Source, file: Source, mistakes: int | None
) -> Report:
    """Score every row of the file that was set aside to test, read as `trained` is."""
    report = score_saved(subject, classifier, trained.of_file(file), mistakes)
    return replace(report, data=trained.data, test_file=file.data)


def score_saved(
    subject: AnySubject,
    classifier: Classifier,
    source: Source,
    mistakes: int | None = None,
    is_split_given: bool = True,
) -> Report:
    """Unless the user gave it, the split holds only in the table that the model was trained on."""
    settings = classifier.settings
    whole = replace(source, split=None)
    rows = subject.labelled_rows(classifier, source if is_split_given else whole)
    rows = _of_known_classes(classifier, drop_unsplittable_rows(rows, whole))
    overlap = _overlap(classifier, rows, source)
    if overlap.is_own_file and not overlap.is_unchanged:
        note(f"The training rows of {source.data} have changed since the model was saved.")
    if not (is_split_given or overlap.is_same_table):
        source = whole
    rows, split = drop_unsplittable_rows(rows, source), source.split
    is_saved_split = overlap.is_same_table and split is not None and split == settings.split
    # A random split would fall on other rows once any row has moved, so it is not drawn again.
    is_the_rest = is_saved_split and is_share(split) and not overlap.is_unchanged
    if is_the_rest:
        scored = _untrained(classifier, rows)
    else:
        scored = rows if split is None else rows.take(is_for_testing(rows, split, settings.seed))
    report = subject.REPORT(_recounted(classifier, rows, overlap), source.data, split)
    if not len(scored):
        note_nothing_to_test(rows, split)
        return report
    if not (is_saved_split and overlap.is_unchanged):
        note_odd_scales(classifier, scored)
        is_proof = (overlap.is_own_file or overlap.is_same_table) and not is_the_rest
        seen = _seen(classifier, scored, is_proof) if overlap.found else 0
        doubt: str | None
        if seen:
            doubt = (
                f"{seen:,} of the {len(scored):,} rows were also trained on, so this proves little"
            )
        else:
            _note_unnumbered(classifier, scored)
            doubt = None if is_saved_split and not is_the_rest else _doubt(classifier, overlap)
        report = replace(report, also_trained_on=seen, doubt=doubt)
    return report.tested(scored, subject.judge(classifier, scored), mistakes)


def _recounted(classifier: Classifier, rows: Table, overlap: _Overlap) -> Classifier:
    """Count the right training rows again, since the threshold may have been overridden."""
    if not (classifier.threshold and overlap.is_unchanged):
        return classifier
    with collecting_notes():
        correct = int(scoring.judge(classifier, training_part(classifier, rows)).is_right.sum())
    return replace(classifier, training=replace(classifier.training, correct=correct))


def _of_known_classes(classifier: Classifier, rows: Table) -> Table:
    """A model that was trained on a choice of classes is scored on those alone."""
    labels = rows.naming.in_order(rows.label_counts())
    if not set(labels) & set(classifier.types):
        raise PokeclassError(
            f"{rows.source} has no rows of the model's {classifier.words.types} "
            f"({some(classifier.types, 18)}). Its labels are {some(labels, 18) or 'all empty'}. "
            "Write them as the model's are written, or train on this file."
        )
    return with_types(rows, classifier.types) if classifier.settings.types else rows


def _overlap(classifier: Classifier, rows: Table, source: Source) -> _Overlap:
    trained, total = classifier.settings.source, classifier.training.rows
    is_own = source.data == trained.data and source.frame is trained.frame
    found = int(classifier.training_rows_among(rows).sum())
    if (is_own or 2 * found > total) and _has_same_training_rows(classifier, rows):
        return _Overlap(total, True, True, is_own)
    if is_own:
        is_part = is_share(trained.split) and found > _matches_by_chance(classifier, rows)
        return _Overlap(found, False, is_part or 2 * found > total, True)
    is_same = 2 * found > total and 2 * _distinct_training_rows(classifier, rows) > total
    return _Overlap(found, False, is_same, False)


def _distinct_training_rows(classifier: Classifier, rows: Table) -> int:
    """Count each training row once, since in another file a row that repeats proves little."""
    features, known = classifier.settings.features, classifier.training.marks
    marks = rows.marks_by_identity(features), rows.marks_by_value(features)
    return max(int(are_among(distinct(each), known).sum()) for each in marks)


def _has_same_training_rows(classifier: Classifier, rows: Table) -> bool:
    """A model with no fillings may be of an earlier format, which left rows with gaps out."""
    training, features = training_part(classifier, rows), classifier.settings.features
    marks = training.marks_by_value(features)
    whole = marks[~classifier.gaps(training).incomplete]
    return classifier.training.fingerprint in (fingerprint(marks), fingerprint(whole))


def _matches_by_chance(classifier: Classifier, rows: Table) -> float:
    """Where training rows repeat each other, about twice as many new rows equal one by chance."""
    training = classifier.training
    return 3 * (1 - len(training.marks) / training.rows) * len(rows)


def _untrained(classifier: Classifier, rows: Table) -> Table:
    """Leave out the training rows. Of rows with equal values, their IDs tell which those are."""
    is_trained, features = classifier.training_rows_among(rows), classifier.settings.features
    by_id = are_among(rows.marks_by_identity(features), classifier.training.marks)
    return rows.take(~(by_id if by_id.sum() >= is_trained.sum() else is_trained))


def _seen(classifier: Classifier, rows: Table, is_match_proof: bool) -> int:
    """Count the rows that were trained on, and note them."""
    seen = int(classifier.was_trained_on(rows).sum())
    if seen <= (0 if is_match_proof else _matches_by_chance(classifier, rows)):
        return 0
    note(
        f"{seen:,} of the {len(rows):,} scored rows were also trained on, "
        "which flatters the result."
    )
    return seen


def _note_unnumbered(classifier: Classifier, rows: Table) -> None:
    if isinstance(classifier.settings.split, int) and not rows.has("id").any():
        note("The rows have no numbers, so any that were trained on cannot be recognised.")


def _doubt(classifier: Classifier, overlap: _Overlap) -> str | None:
    """Say why training rows may be among the scored rows, though none was recognised."""
    total = classifier.training.rows
    if (overlap.is_own_file or overlap.is_same_table) and overlap.found < total:
        lost = count(total - overlap.found, "training row")
        return f"{lost} cannot be found, and any that was edited counts as a test row"
    if not overlap.is_same_table and overlap.found >= _NEARLY_ALL * total:
        return f"{overlap.found:,} of the rows have the values of training rows, and may be those"
    return None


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
        cause = " Each label keeps its rows for training, and has none to spare." * is_share(split)
        note(f"No rows are left to test.{cause}")
