"""Whole experiments: train and test, cross-validate, score a saved model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pokeclass.classifier import Classifier, fingerprint, value_marks
from pokeclass.dex.schema import Source
from pokeclass.dex.table import Dex
from pokeclass.evaluation import Evaluation, Score, assess
from pokeclass.examples import class_numbers, families, held_out
from pokeclass.features import unknown_values
from pokeclass.messages import PokeclassError
from pokeclass.selection import (
    Selection,
    complete,
    placing_columns,
    read_labelled,
    select,
    with_types,
)
from pokeclass.settings import Settings
from pokeclass.training import fit
from pokeclass.tuning import Progress, silently


@dataclass(frozen=True)
class CrossValidation(Score):
    folds: int


@dataclass(frozen=True)
class Report:
    classifier: Classifier
    data: str
    split: int | None
    test: Evaluation | None
    cv: CrossValidation | None
    notes: list[str]

    @property
    def train(self) -> Score:
        """The classifier on the rows that it was trained on."""
        return Score(self.classifier.training.rows, self.classifier.training.correct)


def read_selection(settings: Settings, notes: list[str]) -> Selection:
    dex = read_labelled(settings.source, settings.features, settings.split, notes)
    return select(dex, settings, notes)


def run_all(
    runs: Sequence[Settings], folds: int | None, progress: Progress = silently
) -> list[Report]:
    """The runs differ in nothing but model and features, so each feature set is read once."""
    selections: dict[tuple[str, ...], tuple[Selection, list[str]]] = {}
    reports = []
    for done, settings in enumerate(runs):
        if settings.features not in selections:
            notes: list[str] = []
            selections[settings.features] = read_selection(settings, notes), notes
        selection, notes = selections[settings.features]
        its_part = _part(progress, done, len(runs))
        reports.append(run(selection, settings, list(notes), folds, its_part))
    return reports


def run(
    selection: Selection,
    settings: Settings,
    notes: list[str],
    folds: int | None = None,
    progress: Progress = silently,
) -> Report:
    fits = 1 + (folds or 0)
    cv = None if folds is None else _cross_validate(selection, settings, folds, progress)
    last_part = _part(progress, fits - 1, fits)
    classifier = fit(selection.train, selection.types, settings, notes, last_part)
    notes.extend(unknown_values(selection.test, settings.features, classifier.encoder.vocabulary))
    test = assess(classifier, selection.test, notes)
    if test is None and settings.split is not None:
        notes.append(_nothing_to_test(selection.train, settings.split))
    notes = list(dict.fromkeys(notes))
    return Report(classifier, settings.source.data, settings.split, test, cv, notes)


def score_saved(classifier: Classifier, source: Source, split: int | None) -> Report:
    settings = classifier.settings
    notes: list[str] = []
    dex = read_labelled(source, settings.features, split, notes, settings.source.columns)
    dex = complete(dex, placing_columns(split), "everything", notes)
    if settings.types:
        dex = with_types(dex, classifier.types)
    if not len(dex):
        raise PokeclassError(
            f"{source.data} has no rows of the model's types ({', '.join(classifier.types)}). "
            "Give other --data, or train on this file."
        )
    if source.data == settings.source.data and _training_rows_changed(classifier, dex):
        notes.append(f"The training rows of {source.data} have changed since the model was saved.")
    rows = dex if split is None else dex.take(dex["id"] >= split)
    notes.extend(unknown_values(rows, settings.features, classifier.encoder.vocabulary))
    if seen := int(classifier.was_trained_on(rows).sum()):
        notes.append(
            f"{seen:,} of the {len(rows):,} scored rows were also trained on, "
            "which flatters the result."
        )
    test = assess(classifier, rows, notes)
    if test is None:
        notes.append(_nothing_to_test(dex, split))
    return Report(classifier, source.data, split, test, None, notes)


def _training_rows_changed(classifier: Classifier, dex: Dex) -> bool:
    settings = classifier.settings
    rows = dex if settings.split is None else dex.take(dex["id"] < settings.split)
    marks = value_marks(complete(rows, settings.features, "training", []), settings.features)
    return fingerprint(marks) != classifier.training.fingerprint


def _nothing_to_test(rows: Dex, split: int | None) -> str:
    if split is None:
        return "No rows are left to test."
    two_thirds = int(np.quantile(rows["id"], 2 / 3)) + 1
    return f"No rows are left to test from number {split} on. Try --split {two_thirds}."


def _cross_validate(
    selection: Selection, settings: Settings, folds: int, progress: Progress
) -> CrossValidation:
    """Each fold repeats the whole fit, tuning included, so its held-out rows choose nothing."""
    types, rows, _ = selection
    groups = families(rows)
    if not 2 <= folds <= groups.max() + 1:
        raise PokeclassError(
            f"--cv is {folds}. Give from 2 to {groups.max() + 1} folds, the number of families."
        )
    held_rows = list(held_out(groups, class_numbers(rows["type1"], types), folds, settings.seed))
    if len(held_rows) < folds:
        raise PokeclassError("A fold would leave one type to train on. Add rows, or drop --cv.")
    correct = 0
    for fold, held in enumerate(held_rows):
        its_part = _part(progress, fold, folds + 1)
        classifier = fit(rows.take(~held), types, settings, [], its_part)
        answers = np.array(classifier.types)[classifier.scores(rows.take(held)).argmax(axis=1)]
        correct += int((answers == rows["type1"][held]).sum())
    return CrossValidation(len(rows), correct, folds)


def _part(progress: Progress, done: int, parts: int) -> Progress:
    """Reports the parts that are done, and gives a report for the next one to use."""
    progress("Fitting", done / parts)
    return lambda task, share: progress(task, (done + share) / parts)
