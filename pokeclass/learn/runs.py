"""A run fits on one part of the rows and scores on the other, and may cross-validate too."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from pokeclass.core.arrays import Mask
from pokeclass.core.metrics import mcnemar
from pokeclass.learn import scoring
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.evaluating import doubting_copies, note_nothing_to_test, score_test_file
from pokeclass.learn.evaluation import Evaluation, PairedTest
from pokeclass.learn.outcomes import Outcomes
from pokeclass.learn.recognising import remembering_split
from pokeclass.learn.report import Report
from pokeclass.learn.selection import Selection, held_out
from pokeclass.learn.settings import Settings
from pokeclass.learn.subject import AnySubject
from pokeclass.messages import PokeclassError, option, wrong_value
from pokeclass.reporting import collecting_notes, holding, note, portion, tracked

AnySelection = Selection[Any, Any]
Check = Callable[[AnySubject, AnySelection], None]

_check: ContextVar[Check | None] = ContextVar("check", default=None)


def before_fitting(check: Check) -> AbstractContextManager[None]:
    """Inside this, `run_all` calls the check on the rows that it has read, before it fits them."""
    return holding(_check, check)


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
        with collecting_notes() as notes:
            if (
                asked := (settings.features, settings.types, settings.source.drop)
            ) not in selections:
                selections[asked] = subject.select(settings), list(notes)
            selection, on_reading = selections[asked]
            note(*on_reading)
            if check := _check.get():
                check(subject, selection)
            report = run(subject, selection, settings, folds, mistakes)
            if settings.test:
                fitted, source = report.classifier, report.classifier.settings.source
                tested = score_test_file(subject, fitted, source, settings.test, mistakes)
                report = replace(tested, cv=report.cv)
            elif report.test is None:
                report = _without_test_rows(report, selection, mistakes)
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
    settings = replace(
        settings, types=found.types, features=found.features, source=found.source, pairs=found.pairs
    )
    held_rows = [] if folds is None else _folds(selection, folds, settings.seed)
    # The largest fit comes first, so that one too large is refused before any other is made.
    with portion(0, share := 1 / (1 + len(held_rows))):
        classifier = subject.fit(selection.train, selection.types, settings)
    classifier = remembering_split(classifier, selection.train, selection.test)
    with portion(share, 1):
        cv = _cross_validate(subject, selection, settings, held_rows, classifier)
    report = subject.REPORT(classifier, settings.source.data, settings.split, cv=cv)
    if len(selection.test):
        report = doubting_copies(report, selection.train, selection.test)
        return report.tested(selection.test, subject.judge(classifier, selection.test), mistakes)
    if settings.split is not None:
        note_nothing_to_test(selection.train, settings.split)
    return report


def _without_test_rows(report: Report, selection: AnySelection, mistakes: int | None) -> Report:
    """Measure the training rows in full, as a textbook does."""
    if mistakes and report.split is None:
        note(f"Mistakes are listed for test rows, and there are none. Change {option('split')}.")
    # Training has said all there is to say of these rows.
    with collecting_notes():
        outcomes = scoring.judge(report.classifier, selection.train)
    return replace(report, on_training_rows=outcomes.evaluation(report.classifier.training.by_type))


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
    held_rows = list(held_out(groups, rows.class_numbers(types), folds, seed))
    if len(held_rows) < folds:
        raise PokeclassError(
            f"A fold would leave one {selection.settings.source.words.type} to train on. "
            f"Add rows, or drop {option('cv')}."
        )
    return held_rows


def _cross_validate(
    subject: AnySubject,
    selection: AnySelection,
    settings: Settings,
    held_rows: list[Mask],
    whole: Classifier,
) -> Evaluation | None:
    """Each fold repeats the whole fit, tuning included, so its held-out rows choose nothing."""
    rows, folds = selection.train, list[Outcomes]()
    for held in tracked("Cross-validating", held_rows):
        with collecting_notes():
            classifier = subject.fit(rows.take(~held), selection.types, settings)
            folds.append(subject.judge(classifier, rows.take(held)))
    if not folds:
        return None
    # A fold may learn a class from second labels alone, where the whole fit does not.
    types = dict.fromkeys([*whole.types, *(name for fold in folds for name in fold.types)])
    outcomes = folds[0].pooled(folds, list(types))
    return replace(outcomes.evaluation(whole.training.by_type), folds=len(folds))
