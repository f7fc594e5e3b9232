"""Whole experiments: train and test, cross-validate, compare, score a saved model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pokeclass.core.arrays import Mask
from pokeclass.core.metrics import mcnemar
from pokeclass.game.dex import Dex, respelled
from pokeclass.game.loading import load
from pokeclass.game.marks import value_hashes
from pokeclass.game.schema import DexSource, Split, stored_columns
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.fitting import fit
from pokeclass.learn.report import CrossValidation, PairedTest, Report
from pokeclass.learn.scoring import assess
from pokeclass.learn.selection import (
    Selection,
    families,
    held_out,
    is_for_testing,
    placeable,
    placing_columns,
    read_selection,
    trainable,
    with_types,
)
from pokeclass.learn.settings import Settings
from pokeclass.learn.tuning import class_numbers
from pokeclass.messages import PokeclassError, option, wrong_value
from pokeclass.reporting import collecting_notes, note, portion, tracked
from pokeclass.table.kinds import with_kinds
from pokeclass.table.rows import fingerprint


def run_all(
    runs: Sequence[Settings], folds: int | None, mistakes: int | None = None
) -> list[Report]:
    """The runs share their data, so each selection is read once. Each keeps its own notes."""
    selections: dict[object, tuple[Selection, list[str]]] = {}
    outcomes = []
    for settings in tracked("Fitting", runs):
        with collecting_notes() as notes:
            if (asked := (settings.features, settings.types)) not in selections:
                selections[asked] = read_selection(settings), list(notes)
            selection, on_reading = selections[asked]
            note(*on_reading)
            outcomes.append(replace(run(selection, settings, folds, mistakes), notes=notes))
    return outcomes


def run(
    selection: Selection, settings: Settings, folds: int | None = None, mistakes: int | None = None
) -> Report:
    settings = replace(
        settings, types=selection.settings.types, features=selection.settings.features
    )
    held_rows = [] if folds is None else _folds(selection, folds, settings.seed)
    # The largest fit comes first, so that one too large is refused before any other is made.
    with portion(0, share := 1 / (1 + len(held_rows))):
        classifier = fit(selection.train, selection.types, settings)
    with portion(share, 1):
        cv = _cross_validate(selection, settings, held_rows) if held_rows else None
    test, is_right = assess(classifier, selection.test, mistakes)
    if test is None and settings.split is not None:
        _note_nothing_to_test(selection.train, settings.split)
    elif test is None and mistakes:
        note(f"Mistakes are listed for test rows, and there are none. Change {option('split')}.")
    return Report(classifier, settings.source.data, settings.split, test, cv, is_right=is_right)


def against_best(outcomes: Sequence[Report]) -> list[Report]:
    """Each outcome, tested against the first of those with the highest test accuracy."""
    best = max(outcomes, key=lambda outcome: outcome.test.accuracy if outcome.test else -1).is_right

    def paired(outcome: Report) -> Report:
        pairs = [(best[line], right) for line, right in outcome.is_right.items() if line in best]
        only_best, only_this = pairs.count((True, False)), pairs.count((False, True))
        result = PairedTest(only_best, only_this, mcnemar(only_best, only_this))
        return replace(outcome, test=outcome.test and replace(outcome.test, against_best=result))

    return list(map(paired, outcomes))


def score_saved(classifier: Classifier, source: DexSource, mistakes: int | None = None) -> Report:
    settings, split = classifier.settings, source.split
    placing, features = placing_columns(split), stored_columns(settings.features)
    required, wanted = (features, []) if classifier.NEEDS_EVERY_COLUMN else ([], features)
    dex = load(source, [*placing, *required], wanted, settings.source.columns)
    dex = respelled(dex, classifier.typing_types or classifier.types)
    dex = placeable(dex, source)
    if settings.types:
        dex = with_types(dex, classifier.types)
    if not len(dex):
        raise PokeclassError(
            f"{source.data} has no rows of the model's {classifier.words.types} "
            f"({', '.join(classifier.types)}). "
            f"Give other {option('data')}, or train on this file."
        )
    dex = with_kinds(dex, classifier.encoder.user_kinds)
    is_own = source.data == settings.source.data and source.frame is settings.source.frame
    if is_own and _training_rows_changed(classifier, dex):
        note(f"The training rows of {source.data} have changed since the model was saved.")
    rows = dex if split is None else dex.take(is_for_testing(dex, split, settings.seed))
    if seen := int(classifier.was_trained_on(rows).sum()):
        note(
            f"{seen:,} of the {len(rows):,} scored rows were also trained on, "
            "which flatters the result."
        )
    elif isinstance(settings.split, int) and not rows.has("id").any() and len(rows):
        note("The rows have no Pokédex numbers, so any that were trained on cannot be recognised.")
    test = assess(classifier, rows, mistakes).evaluation
    if test is None:
        _note_nothing_to_test(dex, split)
    return Report(classifier, source.data, split, test, None, also_trained_on=seen)


def _training_rows_changed(classifier: Classifier, dex: Dex) -> bool:
    settings = classifier.settings
    with collecting_notes():
        dex = placeable(dex, settings.source)
        rows = dex.take(~is_for_testing(dex, settings.split, settings.seed))
        rows = trainable(rows, settings)
    return fingerprint(value_hashes(rows, settings.features)) != classifier.training.fingerprint


def _note_nothing_to_test(rows: Dex, split: Split) -> None:
    if not isinstance(split, int):
        cause = (
            " Each label keeps a family for training, and has no other to spare." if split else ""
        )
        note(f"No rows are left to test.{cause}")
        return
    two_thirds = int(np.quantile(rows["id"], 2 / 3)) + 1
    note(f"No rows are left to test from number {split} on. Try {option('split', two_thirds)}.")


def _folds(selection: Selection, folds: int, seed: int) -> list[Mask]:
    types, rows = selection.types, selection.train
    groups = families(rows)
    if not 2 <= folds <= groups.max() + 1:
        raise wrong_value(
            "cv", folds, f"from 2 to {groups.max() + 1} folds, the number of families"
        )
    held_rows = list(held_out(groups, class_numbers(rows["type1"], types), folds, seed))
    if len(held_rows) < folds:
        raise PokeclassError(
            f"A fold would leave one type to train on. Add rows, or drop {option('cv')}."
        )
    return held_rows


def _cross_validate(
    selection: Selection, settings: Settings, held_rows: list[Mask]
) -> CrossValidation:
    """Each fold repeats the whole fit, tuning included, so its held-out rows choose nothing."""
    types, rows, correct = selection.types, selection.train, 0
    for held in tracked("Cross-validating", held_rows):
        with collecting_notes():
            classifier = fit(rows.take(~held), types, settings)
        answers = np.array(classifier.types)[classifier.scores(rows.take(held)).argmax(axis=1)]
        correct += int((answers == rows["type1"][held]).sum())
    return CrossValidation(len(rows), correct, len(held_rows))
