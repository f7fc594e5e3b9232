"""A run fits on one part of the rows and scores on the other, and may cross-validate too."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pokeclass.core.arrays import Mask
from pokeclass.core.metrics import mcnemar
from pokeclass.learn.evaluating import note_nothing_to_test, score_saved
from pokeclass.learn.report import CrossValidation, PairedTest, Report
from pokeclass.learn.selection import Selection, held_out
from pokeclass.learn.settings import Settings
from pokeclass.learn.subject import AnySubject
from pokeclass.learn.tuning import class_numbers
from pokeclass.messages import PokeclassError, option, wrong_value
from pokeclass.reporting import collecting_notes, note, portion, tracked

AnySelection = Selection[Any, Any]


def run_all(
    subject: AnySubject,
    runs: Sequence[Settings],
    folds: int | None,
    mistakes: int | None = None,
) -> list[Report]:
    """The runs share their data, so each selection is read once. Each keeps its own notes."""
    selections: dict[object, tuple[AnySelection, list[str]]] = {}
    reports = []
    for settings in tracked("Fitting", runs):
        test = settings.test
        with collecting_notes() as notes:
            if (
                asked := (settings.features, settings.types, settings.source.drop)
            ) not in selections:
                selections[asked] = subject.select(settings), list(notes)
            selection, on_reading = selections[asked]
            note(*on_reading)
            report = run(subject, selection, settings, folds, None if test else mistakes)
            if test:
                fitted = report.classifier
                tested = score_saved(
                    subject, fitted, fitted.settings.source.of_file(test), mistakes
                )
                report = replace(tested, data=report.data, cv=report.cv, test_file=test.data)
            reports.append(replace(report, notes=notes))
    return reports


def run(
    subject: AnySubject,
    selection: AnySelection,
    settings: Settings,
    folds: int | None = None,
    mistakes: int | None = None,
) -> Report:
    found = selection.settings
    settings = replace(settings, types=found.types, features=found.features, source=found.source)
    held_rows = [] if folds is None else _folds(selection, folds, settings.seed)
    # The largest fit comes first, so that one too large is refused before any other is made.
    with portion(0, share := 1 / (1 + len(held_rows))):
        classifier = subject.fit(selection.train, selection.types, settings)
    with portion(share, 1):
        cv = _cross_validate(subject, selection, settings, held_rows) if held_rows else None
    report = Report(classifier, settings.source.data, settings.split, None, cv)
    if len(selection.test):
        test, outcomes = subject.assess(classifier, selection.test, mistakes)
        return replace(report, test=test, outcomes=outcomes)
    if settings.split is not None:
        note_nothing_to_test(selection.train, settings.split)
    elif mistakes:
        note(f"Mistakes are listed for test rows, and there are none. Change {option('split')}.")
    return report


def against_best(reports: Sequence[Report]) -> list[Report]:
    """Test each report against the first of those with the highest test accuracy."""
    best = max(reports, key=lambda report: report.test.accuracy if report.test else -1).outcomes

    def paired(report: Report) -> Report:
        if report.test is None or report.outcomes is None or best is None:
            return report
        only_best, only_this = (
            int((best.is_right > report.outcomes.is_right).sum()),
            int((best.is_right < report.outcomes.is_right).sum()),
        )
        result = PairedTest(only_best, only_this, mcnemar(only_best, only_this))
        return replace(report, test=replace(report.test, against_best=result))

    return list(map(paired, reports))


def _folds(selection: AnySelection, folds: int, seed: int) -> list[Mask]:
    types, rows = selection.types, selection.train
    groups = rows.fold_groups()
    if not 2 <= folds <= groups.max() + 1:
        noun = selection.settings.source.words.groups if groups.max() + 1 < len(rows) else "rows"
        raise wrong_value("cv", folds, f"from 2 to {groups.max() + 1} folds, the number of {noun}")
    held_rows = list(held_out(groups, class_numbers(rows.labels, types), folds, seed))
    if len(held_rows) < folds:
        raise PokeclassError(
            f"A fold would leave one {selection.settings.source.words.type} to train on. "
            f"Add rows, or drop {option('cv')}."
        )
    return held_rows


def _cross_validate(
    subject: AnySubject, selection: AnySelection, settings: Settings, held_rows: list[Mask]
) -> CrossValidation:
    """Each fold repeats the whole fit, tuning included, so its held-out rows choose nothing."""
    types, rows, correct = selection.types, selection.train, 0
    for held in tracked("Cross-validating", held_rows):
        with collecting_notes():
            classifier = subject.fit(rows.take(~held), types, settings)
        answers = np.array(classifier.types)[classifier.scores(rows.take(held)).argmax(axis=1)]
        correct += int((answers == rows.labels[held]).sum())
    return CrossValidation(len(rows), correct, len(held_rows))
