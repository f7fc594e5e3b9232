"""`compare` prints these tables."""

from collections.abc import Callable, Iterator, Sequence

from rich.console import RenderableType

from pokeclass.display.output import percent
from pokeclass.display.widgets import plain, table
from pokeclass.learn.evaluation import Evaluation, Score
from pokeclass.learn.report import Comparison, Report
from pokeclass.learn.views.report import baselines, decimal, interval
from pokeclass.learn.views.threshold import threshold_title

_SIGNIFICANCE = 0.05
# Once one class has this share of the rows, accuracy hardly tells models apart.
_DOMINANT = 0.7


def comparison_tables(reports: Comparison) -> Iterator[RenderableType]:
    first = reports[0]
    yield plain(f"{first.classifier.types_title} ({first.scored_on})", "bold")
    yield from _settings(reports)
    if first.cv:
        title = f"Right in {first.cv.folds}-fold cross-validation on the training rows"
        yield from _score_grid(title, reports, lambda report: report.cv)
    if any(report.test for report in reports):
        yield from _test_tables(reports)
    else:
        yield from _score_grid("Right on the training rows", reports, lambda report: report.train)
    if (scored := first.main_evaluation) and max(scored.by_type.values()) > _DOMINANT * scored.rows:
        yield from _rare_class_tables(reports, scored)


def _settings(reports: Comparison) -> Iterator[RenderableType]:
    if takers := [r.classifier.settings.model for r in reports if r.classifier.settings.priors]:
        yield f"With the priors that you gave: {', '.join(dict.fromkeys(takers))}"
    if all(report.curves for report in reports):
        yield "With a curve for each number"
    if all(report.products for report in reports):
        yield "With the products of the columns"
    thresholds = (report.classifier.threshold for report in reports)
    yield from map(
        plain, reports.each_once([[threshold_title(t)] if t else [] for t in thresholds])
    )
    for report in reports:
        if report.candidates:
            yield plain(f"best chose {report.classifier.settings.title}")


def _test_tables(reports: Comparison) -> Iterator[RenderableType]:
    tests = [report.test for report in reports if report.test]
    if fuller := next(filter(None, (test.fuller_scores() for test in tests)), None):
        yield from _score_grid(f"{fuller.title} right on the test rows", reports, _fuller_score)
    mark = _mark if len(tests) > 1 else _no_mark
    yield from _score_grid("Right on the test rows", reports, lambda report: report.test, mark)
    yield ""
    if len(tests) > 1:
        yield f"* Cannot be told from the best: McNemar's exact test gives p >= {_SIGNIFICANCE}."
    for name, score in dict(pair for test in tests for pair in baselines(test)).items():
        yield plain(f"{name}, {score.correct} of {score.rows} ({percent(score.accuracy)}).")
    best = max(tests, key=lambda test: test.accuracy)
    yield f"The best score, {percent(best.accuracy)}, has a 95% interval of {interval(best)}."


def _rare_class_tables(reports: Comparison, first: Evaluation) -> Iterator[RenderableType]:
    """Show the measures that a model cannot reach by always giving the commonest class."""
    sizes = first.by_type
    rarest = min(reports[0].classifier.types, key=lambda name: sizes[name] or first.rows)
    measures: dict[str, Callable[[Evaluation], str]] = {
        "AUC": lambda scored: decimal(scored.auc),
        "Balanced accuracy": lambda scored: percent(scored.balanced_accuracy),
        f"Average precision for {rarest}": lambda e: percent(e.average_precision.get(rarest)),
    }
    commonest = max(sizes, key=sizes.__getitem__)
    share = percent(sizes[commonest] / first.rows)
    rows = "test" if reports[0].test else "held-out" if reports[0].cv else "training"
    yield from ("", plain(f"{commonest} has {share} of the {rows} rows, so these say more:"))
    for title, write in measures.items():
        cells = [write(r.main_evaluation) if r.main_evaluation else "-" for r in reports]
        yield from _grid(title, reports, cells)
    if warnings := reports.each_once([report.warnings for report in reports]):
        yield ""
        yield from map(plain, warnings)


def _fuller_score(report: Report) -> Score | None:
    fuller = report.test.fuller_scores() if report.test else None
    return next(iter(fuller.scores.values())) if fuller else None


def _no_mark(report: Report) -> str:
    return ""


def _mark(report: Report) -> str:
    paired = report.test and report.test.against_best
    return "*" if paired and paired.p_value >= _SIGNIFICANCE else ""


def _score_grid(
    title: str,
    reports: Sequence[Report],
    pick: Callable[[Report], Score | None],
    mark: Callable[[Report], str] = _no_mark,
) -> Iterator[RenderableType]:
    totals = {score.rows for report in reports if (score := pick(report))}

    def cell(report: Report) -> str:
        if not (score := pick(report)):
            return "-"
        total = "" if len(totals) == 1 else f"/{score.rows}"
        return f"{mark(report)}{score.correct}{total} ({score.accuracy:.0%})"

    title = f"{title}, of {min(totals)}" if len(totals) == 1 else title
    return _grid(title, reports, list(map(cell, reports)))


def _grid(title: str, reports: Sequence[Report], cells: Sequence[str]) -> Iterator[RenderableType]:
    """Put each report's cell in the row of its features and the column of its model."""
    placed: dict[tuple[str, object], dict[str, str]] = {}
    for report, cell in zip(reports, cells, strict=True):
        row = report.variant_title, report.classifier.settings.features
        placed.setdefault(row, {})[report.model_title] = cell
    models = list(dict.fromkeys(report.model_title for report in reports))
    rows = ([name, *(row.get(model, "") for model in models)] for (name, _), row in placed.items())
    yield from ("", plain(title), table(["Features", *models], rows))
