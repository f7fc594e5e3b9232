"""Fit and test one model, or several side by side."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pokeclass import defaults
from pokeclass.api.arguments import ColumnMap, Data, checked, make_source, public
from pokeclass.api.classifiers import Report
from pokeclass.api.tabular import Tabular
from pokeclass.classifier.settings import make_settings, parse_models, varied
from pokeclass.classifier.splits import Split
from pokeclass.core.knobs import Descent
from pokeclass.core.models import DUAL, MODELS
from pokeclass.dex.schema import BUNDLED
from pokeclass.experiments.runs import against_best, run_all
from pokeclass.game.files import data_file
from pokeclass.messages import count
from pokeclass.names import Names, choose
from pokeclass.views.output import Row
from pokeclass.views.report_data import report_row

if TYPE_CHECKING:
    from pandas import DataFrame


Numbers = float | str | Iterable[float] | None


class Comparison(Tabular, list[Report]):
    """A list of reports."""

    def _rows(self) -> list[Row]:
        return [report_row(report) for report in self]

    def _notes(self) -> list[str]:
        return list(dict.fromkeys(note for report in self for note in report.notes))

    def __repr__(self) -> str:
        return f"<Comparison: {count(len(self), 'report')}>"


@public()
def train(
    *,
    model: str = defaults.MODEL,
    features: Names = defaults.FEATURES,
    types: Names | None = None,
    data: Data = defaults.DATA,
    split: Split = defaults.SPLIT,
    tune: bool | None = None,
    shrinkage: float | None = None,
    l2: float | None = None,
    smoothing: float | None = None,
    priors: Any = None,
    descent: Descent | None = None,
    cv: int | None = None,
    mistakes: int | None = None,
    seed: int = 0,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Report:
    """Fit one model and test it. The report's `classifier` is the model; nothing is saved.

    With no `types` it is Water against Normal; for `dual`, or a table of other things, it is all.
    """
    source = make_source(data, columns, encoding)
    settings = make_settings(model, features, types, source, split, tune, seed)
    given = {"shrinkage": shrinkage, "l2": l2, "smoothing": smoothing, "priors": priors}
    runs = varied(
        [replace(settings, descent=descent)], **{k: [v] for k, v in given.items() if v is not None}
    )
    return Report.of(run_all(runs, cv, mistakes)[0])


@public("model", "features", "shrinkage", "l2", "smoothing")
def compare(
    *,
    model: Names | None = None,
    features: str | Iterable[Names] | None = None,
    types: Names | None = None,
    data: Data = defaults.DATA,
    split: Split = defaults.SPLIT,
    tune: bool | None = None,
    shrinkage: Numbers = None,
    l2: Numbers = None,
    smoothing: Numbers = None,
    priors: Any = None,
    cv: int | None = None,
    seed: int = 0,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Comparison:
    """A report for each model on each set of features; by default, the lecture's table."""
    source = make_source(data, columns, encoding)
    models = parse_models(MODELS if model is None else checked("model", model, like="features"))
    if types is None and DUAL in models:
        types = "all"
    runs = [
        make_settings(name, checked("features", chosen), types, source, split, tune, seed)
        for chosen in _each(features) or defaults.LECTURE_FEATURES
        for name in models
    ]
    knobs = {"shrinkage": shrinkage, "l2": l2, "smoothing": smoothing}
    lists = {k: checked(k, v, like="mean") for k, v in knobs.items() if v is not None}
    runs = varied(runs, **lists, priors=[] if priors is None else [priors])
    return Comparison(map(Report.of, against_best(run_all(runs, cv))))


@public()
def dataset(name: str = defaults.DATA) -> "DataFrame":
    """A bundled table, `classic` or `national`, with the headers of its file."""
    from pandas import read_csv

    file = choose(name, {known: f"{known}.csv" for known in BUNDLED}, "data set")
    return read_csv(data_file(file), keep_default_na=False, na_values=[""])


def _each(values: object) -> list[object]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [] if values is None else [values]
