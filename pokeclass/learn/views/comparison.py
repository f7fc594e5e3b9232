"""`compare` prints these tables."""

from collections.abc import Callable, Iterator, Sequence

from rich.console import RenderableType

from pokeclass.display.output import percent
from pokeclass.display.widgets import plain, table
from pokeclass.learn.report import Report, Score
from pokeclass.learn.views.report import baselines, interval

_SIGNIFICANCE = 0.05


def comparison_tables(reports: Sequence[Report]) -> Iterator[RenderableType]:
    first = reports[0]
    data = first.scored_on
    yield plain(f"{first.classifier.types_title} ({data})", "bold")
    if takers := [r.classifier.settings.model for r in reports if r.classifier.settings.priors]:
        yield f"With the priors that you gave: {', '.join(dict.fromkeys(takers))}"
    if all(report.products for report in reports):
        yield "With the products of the columns"
    for report in reports:
        if report.candidates:
            yield plain(f"best chose {report.classifier.settings.title}")
    if first.cv:
        title = f"Right in {first.cv.folds}-fold cross-validation on the training rows"
        yield from _grid(title, reports, lambda report: report.cv)
    if not (tests := [report.test for report in reports if report.test]):
        yield from _grid("Right on the training rows", reports, lambda report: report.train)
        return
    if any(test.typing_accuracy is not None for test in tests):
        yield from _grid("Whole typing right on the test rows", reports, _typing_score)
    mark = _mark if len(tests) > 1 else _no_mark
    yield from _grid("Right on the test rows", reports, lambda report: report.test, mark)
    yield ""
    if len(tests) > 1:
        yield f"* Cannot be told from the best: McNemar's exact test gives p >= {_SIGNIFICANCE}."
    for name, score in dict(pair for test in tests for pair in baselines(test)).items():
        yield plain(f"{name}, {score.correct} of {score.rows} ({percent(score.accuracy)}).")
    best = max(tests, key=lambda test: test.accuracy)
    yield f"The best score, {percent(best.accuracy)}, has a 95% interval of {interval(best)}."


def _typing_score(report: Report) -> Score | None:
    if report.test is None or report.test.typing_accuracy is None:
        return None
    return Score(report.test.rows, round(report.test.typing_accuracy * report.test.rows))


def _no_mark(report: Report) -> str:
    return ""


def _mark(report: Report) -> str:
    paired = report.test and report.test.against_best
    return "*" if paired and paired.p_value >= _SIGNIFICANCE else ""


def _grid(
    title: str,
    reports: Sequence[Report],
    pick: Callable[[Report], Score | None],
    mark: Callable[[Report], str] = _no_mark,
) -> Iterator[RenderableType]:
    totals = {score.rows for report in reports if (score := pick(report))}
    cells: dict[tuple[str, object], dict[str, str]] = {}
    for report in reports:
        settings, cell = report.classifier.settings, "-"
        if score := pick(report):
            total = "" if len(totals) == 1 else f"/{score.rows}"
            cell = f"{mark(report)}{score.correct}{total} ({score.accuracy:.0%})"
        knobs = (f", {name} {value:g}" for name, value in settings.fixed_knobs.items())
        row = settings.features_title + "".join(knobs), settings.features
        cells.setdefault(row, {})[report.model_title] = cell
    yield from ("", f"{title}, of {totals.pop()}" if len(totals) == 1 else title)
    models = list(dict.fromkeys(report.model_title for report in reports))
    rows = ([name, *(row.get(model, "") for model in models)] for (name, _), row in cells.items())
    yield table(["Features", *models], rows)
