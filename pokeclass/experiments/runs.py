"""Whole experiments: train and test, cross-validate, score a saved model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.fitting import fit
from pokeclass.classifier.hashes import fingerprint, value_hashes
from pokeclass.classifier.labelled import class_numbers, families, held_out
from pokeclass.classifier.selection import (
    Selection,
    complete,
    placing_columns,
    read_selection,
    with_types,
)
from pokeclass.classifier.settings import Settings
from pokeclass.core.arrays import Mask
from pokeclass.core.model import Generative
from pokeclass.dex.loading import load
from pokeclass.dex.schema import LISTS, TRAITS, Source, stored_columns
from pokeclass.dex.table import Dex, respelled
from pokeclass.experiments.scores import Evaluation, Score, assess
from pokeclass.messages import PokeclassError, option, wrong_value
from pokeclass.reporting import collecting_notes, note, tracked


@dataclass(frozen=True)
class CrossValidation(Score):
    folds: int


@dataclass(frozen=True)
class Outcome:
    classifier: Fitted
    data: str
    split: int | None
    test: Evaluation | None
    cv: CrossValidation | None
    notes: list[str] = field(default_factory=list)

    @property
    def train(self) -> Score:
        """The classifier on the rows that it was trained on."""
        return Score(self.classifier.training.rows, self.classifier.training.correct)


def run_all(runs: Sequence[Settings], folds: int | None) -> list[Outcome]:
    """The runs share their data, so each feature set is read once. Each keeps its own notes."""
    selections: dict[tuple[str, ...], tuple[Selection, list[str]]] = {}
    outcomes = []
    for settings in tracked("Fitting", runs):
        with collecting_notes() as notes:
            if settings.features not in selections:
                selections[settings.features] = read_selection(settings), list(notes)
            selection, on_reading = selections[settings.features]
            note(*on_reading)
            outcomes.append(replace(run(selection, settings, folds), notes=notes))
    return outcomes


def run(selection: Selection, settings: Settings, folds: int | None = None) -> Outcome:
    """Each fold repeats the whole fit, tuning included, so its held-out rows choose nothing."""
    types, rows, test_rows = selection
    correct = 0
    for held in tracked("Fitting", [*_folds(selection, folds, settings.seed), None]):
        if held is None:
            classifier = fit(rows, types, settings)
            continue
        with collecting_notes():
            fitted = fit(rows.take(~held), types, settings)
        answers = np.array(fitted.types)[fitted.scores(rows.take(held)).argmax(axis=1)]
        correct += int((answers == rows["type1"][held]).sum())
    cv = None if folds is None else CrossValidation(len(rows), correct, folds)
    test = assess(classifier, test_rows)
    if test is None and settings.split is not None:
        _note_nothing_to_test(rows, settings.split)
    return Outcome(classifier, settings.source.data, settings.split, test, cv)


def score_saved(classifier: Fitted, source: Source, split: int | None) -> Outcome:
    settings = classifier.settings
    needed = wanted = stored_columns(settings.features)
    # Few files hold all that a model of taught moves reads, so it does with what is there.
    if "taught_moves" in wanted and isinstance(classifier.model, Generative):
        needed = [column for column in wanted if column not in (*TRAITS, *LISTS)]
    dex = load(source, [*placing_columns(split), *needed], wanted, settings.source.columns)
    dex = complete(respelled(dex, classifier.types), placing_columns(split), "everything")
    if settings.types:
        dex = with_types(dex, classifier.types)
    if not len(dex):
        raise PokeclassError(
            f"{source.data} has no rows of the model's types ({', '.join(classifier.types)}). "
            f"Give other {option('data')}, or train on this file."
        )
    is_own = source.data == settings.source.data and source.frame is settings.source.frame
    if is_own and _training_rows_changed(classifier, dex):
        note(f"The training rows of {source.data} have changed since the model was saved.")
    rows = dex if split is None else dex.take(dex["id"] >= split)
    if seen := int(classifier.was_trained_on(rows).sum()):
        note(
            f"{seen:,} of the {len(rows):,} scored rows were also trained on, "
            "which flatters the result."
        )
    test = assess(classifier, rows)
    if test is None:
        _note_nothing_to_test(dex, split)
    return Outcome(classifier, source.data, split, test, None)


def _training_rows_changed(classifier: Fitted, dex: Dex) -> bool:
    settings = classifier.settings
    rows = dex if settings.split is None else dex.take(dex["id"] < settings.split)
    with collecting_notes():
        rows = complete(rows, settings.features, "training")
    return fingerprint(value_hashes(rows, settings.features)) != classifier.training.fingerprint


def _note_nothing_to_test(rows: Dex, split: int | None) -> None:
    if split is None:
        note("No rows are left to test.")
        return
    two_thirds = int(np.quantile(rows["id"], 2 / 3)) + 1
    note(f"No rows are left to test from number {split} on. Try {option('split', two_thirds)}.")


def _folds(selection: Selection, folds: int | None, seed: int) -> list[Mask]:
    if folds is None:
        return []
    types, rows, _ = selection
    groups = families(rows)
    most = groups.max() + 1
    if not 2 <= folds <= most:
        raise wrong_value("cv", folds, f"from 2 to {most} folds, the number of families")
    held_rows = list(held_out(groups, class_numbers(rows["type1"], types), folds, seed))
    if len(held_rows) < folds:
        raise PokeclassError(
            f"A fold would leave one type to train on. Add rows, or drop {option('cv')}."
        )
    return held_rows
