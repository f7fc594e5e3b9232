"""`train` and `evaluate` print these tables."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import RenderableType

from pokeclass.display.output import chance, percent
from pokeclass.display.widgets import PAGE_WIDTH, long_table, plain, table
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.evaluation import Evaluation, Mistake, Score
from pokeclass.learn.report import Report
from pokeclass.learn.views.threshold import threshold_title

_MISTAKES_LISTED = 15


def heading(classifier: Classifier) -> Iterator[RenderableType]:
    settings = classifier.settings
    yield plain(classifier.title, "bold")
    for title, knobs in (("Set by hand", settings.fixed_knobs), ("Tuned", classifier.tuned_knobs)):
        if knobs:
            values = (f"{name.replace('_', ' ')} {value:g}" for name, value in knobs.items())
            yield from _wrapped(f"{title}: ", values)
    if priors := settings.priors:
        yield from _wrapped(
            "Priors: ", [priors] if isinstance(priors, str) else (f"{t} {p:.4g}" for t, p in priors)
        )
    if classifier.threshold:
        yield plain(threshold_title(classifier.threshold))
    if descent := settings.descent:
        yield plain(
            f"Gradient descent on {descent.loss}: {descent.steps:,} steps at rate "
            f"{descent.learning_rate:g}"
        )


def decimal(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _wrapped(opening: str, items: Iterable[str]) -> Iterator[RenderableType]:
    """Keep a comma list to the page, and break it only between items."""
    lines = [opening]
    for item in items:
        if lines[-1] != opening and len(f"{lines[-1]}{item},") > PAGE_WIDTH:
            lines.append("  ")
        lines[-1] += f"{item}, "
    lines[-1] = lines[-1].removesuffix(", ")
    return (plain(line.rstrip()) for line in lines)


def interval(score: Score) -> str:
    return " to ".join(map(percent, score.interval))


def report_tables(report: Report, saved_to: str | None = None) -> Iterator[RenderableType]:
    settings = report.classifier.settings
    yield from heading(report.classifier)
    if report.test_file:
        yield plain(f"Tested on {report.test_file}")
    elif (report.data, report.split) != (settings.source.data, settings.split):
        yield plain(f"Scored on {report.scored_on}")
    if report.candidates:
        yield from ("", _candidates(report))
    yield ""
    main = report.main_evaluation
    if fuller := main and main.fuller_scores():
        yield from (_score_table(fuller.title, fuller.scores.items()), "", fuller.remark, "")
    title = report.classifier.words.first_type.capitalize() if fuller else ""
    yield _score_table(title, _scores(report))
    if warnings := report.warnings:
        yield ""
        yield from map(plain, warnings)
    if report.on_training_rows:
        yield from _details(report, report.on_training_rows, "Training", is_named=True)
    if report.cv:
        yield from _details(report, report.cv, "Cross-validation", is_named=True)
    if report.test:
        yield from _details(report, report.test, "Test", is_named=bool(report.cv))
        if report.test.mistakes is not None:
            yield from ("", *_mistakes(report.test.mistakes))
    if saved_to:
        yield from ("", plain(f"Saved to {saved_to}"))


def _details(
    report: Report, scored: Evaluation, role: str, is_named: bool
) -> Iterator[RenderableType]:
    yield ""
    if is_named:
        yield plain(role if scored.folds else f"{role} rows", "bold")
    yield from _further_measures(report, scored)
    yield from ("", _per_type(report, scored, role == "Test"), "")
    yield from _confusion(scored, report.classifier.words.types)


def _candidates(report: Report) -> RenderableType:
    has_blend = any(each.weight for each in report.candidates)
    rows = (
        [c.title or c.model, decimal(c.log_loss), percent(c.accuracy)]
        + [f"{c.weight:.2f}" if c.weight else ""] * has_blend
        for c in report.candidates
    )
    headers = ["Cross-validated, best first", "Log loss", "Accuracy"]
    return table(headers + ["In the blend"] * has_blend, rows)


def _mistakes(mistakes: list[Mistake]) -> Iterator[RenderableType]:
    yield "Surest mistakes" if mistakes else "No mistakes to list."
    rows = [
        (
            f"{'' if m.id is None else f'#{m.id}'} {m.name or ''}".strip() or m.place,
            "/".join(m.actual),
            m.predicted,
            "" if m.probability is None else chance(m.probability),
        )
        for m in mistakes
    ]
    if rows:
        yield from long_table(["Row", "Actual", "Answer", "Chance"], rows, right=(3,))


def _score_table(title: str, scores: Iterable[tuple[str, Score]]) -> RenderableType:
    rows = (
        [name, f"{s.correct} of {s.rows}", percent(s.accuracy), interval(s)] for name, s in scores
    )
    return table([title, "Right", "Accuracy", "95% interval"], rows)


def _scores(report: Report) -> Iterator[tuple[str, Score]]:
    yield "Training", report.train
    if report.cv:
        yield f"Cross-validation, {report.cv.folds} folds", report.cv
    if report.test:
        yield "Test", report.test
    if main := report.main_evaluation:
        yield from baselines(main)


def baselines(scored: Evaluation) -> Iterator[tuple[str, Score]]:
    return ((f"Baseline: {name}", score) for name, score in scored.baselines().items())


def _further_measures(report: Report, scored: Evaluation) -> Iterator[RenderableType]:
    has_one_label, words = bool(report.classifier.settings.source.label), report.classifier.words
    # The lecture's two types are about as common as each other, and keep to one line.
    is_brief = not has_one_label and report.game is not None and len(scored.types) == 2
    parts = [] if has_one_label else [f"either type {percent(scored.either_type_accuracy)}"]
    if len(scored.types) > 3:
        parts.append(f"top 3 {percent(scored.top3_accuracy)}")
    if not is_brief:
        parts.append(f"balanced accuracy {percent(scored.balanced_accuracy)}")
    if scored.auc is not None:
        parts.append(f"AUC {decimal(scored.auc)}")
    if scored.log_loss is not None:
        rival = "" if is_brief else f" (baseline {decimal(scored.baseline_log_loss)})"
        parts.append(f"log loss {decimal(scored.log_loss)}{rival}")
    if scored.calibration_error is not None:
        parts.append(f"calibration error {decimal(scored.calibration_error)}")
    yield from _wrapped("", [parts[0][0].upper() + parts[0][1:], *parts[1:]])
    if scored.either_type_accuracy > scored.accuracy:
        yield f"Either type also counts an answer that is the {words.row}'s second {words.type}."


def _per_type(report: Report, scored: Evaluation, is_test: bool) -> RenderableType:
    counts = {"Training": report.classifier.training.by_type}
    counts |= {"Test": scored.by_type} if is_test else {}
    shares = {
        "Precision": scored.precision,
        "Recall": scored.recall,
        "F1": scored.f1,
        "Average precision": scored.average_precision,
    }
    rows = (
        [
            name,
            *(str(column.get(name, 0)) for column in counts.values()),
            *(percent(column[name]) for column in shares.values()),
        ]
        for name in scored.types
    )
    return table([report.classifier.words.type.title(), *counts, *shares], rows)


def _confusion(test: Evaluation, noun: str) -> Iterator[RenderableType]:
    """Show the matrix, with short headers if need be, or else its largest mistakes."""
    digits = [len(str(max(column))) for column in zip(*test.confusion, strict=True)]
    for headers in (test.types, [name[:3] for name in test.types]):
        widths = (1 + max(cell_len(header), n) for header, n in zip(headers, digits, strict=True))
        fits = max(map(cell_len, test.types)) + sum(widths) <= PAGE_WIDTH
        if fits and len(set(headers)) == len(headers):
            yield f"Confusion (rows are actual {noun}, columns are answers)"
            rows = (
                [plain(name), *(plain(str(n or "."), "bold" * (j == k)) for j, n in enumerate(row))]
                for k, (name, row) in enumerate(zip(test.types, test.confusion, strict=True))
            )
            yield table(["", *headers], rows, tight=True)
            return
    mistakes = sorted(
        (-n, actual, answer)
        for actual, row in zip(test.types, test.confusion, strict=True)
        for answer, n in zip(test.types, row, strict=True)
        if n and answer != actual
    )
    yield "Commonest mistakes (--json has the whole confusion matrix)"
    listed = ([actual, answer, str(-n)] for n, actual, answer in mistakes[:_MISTAKES_LISTED])
    yield table(["Actual", "Answer", "Rows"], listed, left=(0, 1))
