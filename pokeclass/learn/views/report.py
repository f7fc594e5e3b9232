"""`train` and `evaluate` print these tables."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import RenderableType

from pokeclass.display.output import chance, percent
from pokeclass.display.widgets import long_table, plain, table
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.report import Evaluation, Mistake, Report, Score

_PAGE_WIDTH = 80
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
    if descent := settings.descent:
        yield plain(
            f"Gradient descent on {descent.loss}: {descent.steps:,} steps at rate "
            f"{descent.learning_rate:g}"
        )


def _wrapped(opening: str, items: Iterable[str]) -> Iterator[RenderableType]:
    """Keep a comma list to the page, and break it only between items."""
    lines = [opening]
    for item in items:
        if lines[-1] != opening and len(f"{lines[-1]}{item},") > _PAGE_WIDTH:
            lines.append("  ")
        lines[-1] += f"{item}, "
    lines[-1] = lines[-1].removesuffix(", ")
    return map(plain, lines)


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
    has_typings = report.test and report.test.typing_accuracy is not None
    if report.test and has_typings:
        yield from _typings(report.test)
    yield _score_table("First type" if has_typings else "", _scores(report))
    if test := report.test:
        yield from (
            "",
            *_further_measures(test, bool(settings.source.label)),
            "",
            _per_type(report, test),
            "",
        )
        yield from _confusion(test, report.classifier.words.types)
        if test.mistakes is not None:
            yield from ("", *_mistakes(test.mistakes))
    if saved_to:
        yield from ("", plain(f"Saved to {saved_to}"))


def _candidates(report: Report) -> RenderableType:
    rows = (
        [c.model + " with products" * c.products, f"{c.log_loss:.3f}", percent(c.accuracy)]
        for c in report.candidates
    )
    return table(["Cross-validated, best first", "Log loss", "Accuracy"], rows)


def _typings(test: Evaluation) -> Iterator[RenderableType]:
    shares = {
        "Test": test.typing_accuracy,
        "Test, in the top 3": test.typing_top3_accuracy,
        "Best attack super effective": test.super_effective_rate,
        "Baseline: commonest move types": test.move_rule.typing_accuracy
        if test.move_rule
        else None,
    }
    scores = (
        (name, Score(test.rows, round(s * test.rows)))
        for name, s in shares.items()
        if s is not None
    )
    yield _score_table("Whole typing", scores)
    yield from ("", f"Calibration error of the typing {test.typing_calibration_error:.3f}", "")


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
        yield from baselines(report.test)


def baselines(test: Evaluation) -> Iterator[tuple[str, Score]]:
    commonest = test.commonest_type
    yield f"Baseline: always {commonest}", Score(test.rows, test.by_type[commonest])
    if test.move_rule:
        yield "Baseline: commonest move type", test.move_rule


def _further_measures(test: Evaluation, has_one_label: bool) -> Iterator[RenderableType]:
    parts = [] if has_one_label else [f"either type {percent(test.either_type_accuracy)}"]
    if len(test.types) > 3:
        parts.append(f"top 3 {percent(test.top3_accuracy)}")
    measures = {"log loss": test.log_loss, "calibration error": test.calibration_error}
    parts += [f"{name} {value:.3f}" for name, value in measures.items() if value is not None]
    yield ", ".join(parts).capitalize()
    if test.either_type_accuracy > test.accuracy:
        yield "Either type also counts an answer that is the Pokémon's second type."


def _per_type(report: Report, test: Evaluation) -> RenderableType:
    trained, precision, recall = report.classifier.training.by_type, test.precision, test.recall
    rows = (
        [name, str(trained.get(name, 0)), str(n), percent(precision[name]), percent(recall[name])]
        for name, n in test.by_type.items()
    )
    return table(
        [report.classifier.words.type.title(), "Training", "Test", "Precision", "Recall"], rows
    )


def _confusion(test: Evaluation, noun: str) -> Iterator[RenderableType]:
    """Show the matrix, with short headers if need be, or else its largest mistakes."""
    digits = [len(str(max(column))) for column in zip(*test.confusion, strict=True)]
    for headers in (test.types, [name[:3] for name in test.types]):
        widths = (1 + max(cell_len(header), n) for header, n in zip(headers, digits, strict=True))
        fits = max(map(cell_len, test.types)) + sum(widths) <= _PAGE_WIDTH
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
