"""A fitted classifier is scored on a table, which may be its own or a new one."""

from dataclasses import replace

import numpy as np

from pokeclass.learn import scoring
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.extrapolation import note_odd_scales
from pokeclass.learn.recognising import (
    Overlap,
    copies_among,
    matches_by_chance,
    overlap_with,
    training_part,
)
from pokeclass.learn.report import Report
from pokeclass.learn.selection import drop_unsplittable_rows, with_types
from pokeclass.learn.subject import AnySubject
from pokeclass.messages import PokeclassError, count, option, some
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.rows import Table
from pokeclass.table.source import Source, Split, is_share
from pokeclass.table.splitting import is_for_testing

# A file that holds this share of the training rows may be their own, however often rows repeat.
_NEARLY_ALL = 0.9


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
    overlap = overlap_with(classifier, rows, source)
    if not (is_split_given or overlap.is_same_table):
        source = whole
    rows, split = drop_unsplittable_rows(rows, source), source.split
    is_saved_split = overlap.is_same_table and split is not None and split == settings.split
    # A random split would fall on other rows once any row has moved, so it is not drawn again.
    is_the_rest = is_saved_split and is_share(split) and not overlap.is_unchanged
    _note_changes(classifier, source, overlap, is_the_rest)
    if is_the_rest and overlap.is_trained is not None:
        is_test = ~overlap.is_trained
    else:
        is_test = is_for_testing(rows, split, settings.seed) | (split is None)
    scored = rows.take(is_test)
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
            doubt = _proves_little(seen, scored)
        else:
            _note_unnumbered(classifier, scored)
            doubt = None if is_saved_split and not is_the_rest else _doubt(classifier, overlap)
        report = replace(report, also_trained_on=seen, doubt=doubt)
    elif is_share(split):
        report = doubting_copies(report, rows, scored)
    return report.tested(scored, subject.judge(classifier, scored), mistakes)


def doubting_copies(report: Report, rows: Table, test: Table) -> Report:
    """Say so if duplicates have put the same rows on both sides of a random split."""
    if not (copies := copies_among(report.classifier, rows, test)):
        return report
    note(
        f"{copies:,} of the {len(test):,} test rows are duplicates of training rows, which "
        f"flatters the result. Delete them, or keep them together with {option('group')}."
    )
    return replace(report, doubt=_proves_little(copies, test))


def _proves_little(seen: int, rows: Table) -> str:
    return f"{seen:,} of the {len(rows):,} rows were also trained on, so this proves little"


def _note_changes(
    classifier: Classifier, source: Source, overlap: Overlap, is_the_rest: bool
) -> None:
    is_intact = is_the_rest and overlap.found - overlap.edited >= classifier.training.rows
    if overlap.is_own_file and is_intact:
        note(f"{source.data} has changed. Its test rows are those that were not trained on.")
    elif overlap.is_own_file and not overlap.is_unchanged:
        note(f"The training rows of {source.data} have changed since the model was saved.")
    if is_the_rest and overlap.edited:
        edited = count(overlap.edited, "row")
        note(f"Not scored: {edited} that the model was trained on, though with other values.")
    training = classifier.training
    is_uncounted = not training.packed_copies and len(training.marks) < training.rows
    if is_the_rest and is_uncounted and overlap.found > training.rows:
        note(
            "An earlier version saved this model, so every row that equals a training row is left "
            "out, which may lower the scores. Train it again to score all the test rows."
        )


def _recounted(classifier: Classifier, rows: Table, overlap: Overlap) -> Classifier:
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


def _seen(classifier: Classifier, rows: Table, is_match_proof: bool) -> int:
    """Count the rows that were trained on, and note them."""
    seen = int(classifier.was_trained_on(rows).sum())
    if seen <= (0 if is_match_proof else matches_by_chance(classifier, rows)):
        return 0
    note(
        f"{seen:,} of the {len(rows):,} scored rows were also trained on, "
        "which flatters the result."
    )
    return seen


def _note_unnumbered(classifier: Classifier, rows: Table) -> None:
    if isinstance(classifier.settings.split, int) and not rows.has("id").any():
        note("The rows have no numbers, so any that were trained on cannot be recognised.")


def _doubt(classifier: Classifier, overlap: Overlap) -> str | None:
    """Say why training rows may be among the scored rows, though none was recognised."""
    total = classifier.training.rows
    if (overlap.is_own_file or overlap.is_same_table) and overlap.found < total:
        lost = count(total - overlap.found, "training row")
        return f"{lost} cannot be found, and any that was edited counts as a test row"
    if not overlap.is_same_table and overlap.found >= _NEARLY_ALL * total:
        return f"{overlap.found:,} of the rows have the values of training rows, and may be those"
    return None


def note_nothing_to_test(rows: Table, split: Split) -> None:
    numbers = [number for number in rows.ids() if isinstance(number, int)]
    if isinstance(split, int) and numbers:
        two_thirds = int(np.quantile(numbers, 2 / 3)) + 1
        note(f"No rows are left to test from number {split} on. Try {option('split', two_thirds)}.")
    else:
        cause = " Each label keeps its rows for training, and has none to spare." * is_share(split)
        note(f"No rows are left to test.{cause}")
