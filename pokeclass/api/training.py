"""Fit and test one model, or several side by side."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from pokeclass import defaults
from pokeclass.api.arguments import ColumnMap, Data, checked, make_source, public
from pokeclass.api.classifiers import Report
from pokeclass.api.tabular import Tabular
from pokeclass.classifier.settings import Names, make_settings, parse_models, with_strengths
from pokeclass.core.knobs import Descent
from pokeclass.core.models import MODELS
from pokeclass.dex.schema import BUNDLED
from pokeclass.experiments.runs import run_all
from pokeclass.game.files import data_file
from pokeclass.messages import count
from pokeclass.names import choose
from pokeclass.views.output import Row
from pokeclass.views.report_data import report_row

if TYPE_CHECKING:
    from pandas import DataFrame


class Comparison(Tabular, list[Report]):
    """A list of reports."""

    def _rows(self) -> list[Row]:
        return [report_row(report) for report in self]

    def __repr__(self) -> str:
        return f"<Comparison: {count(len(self), 'report')}>"


@public()
def train(
    *,
    model: str = defaults.MODEL,
    features: Names = defaults.FEATURES,
    types: Names = defaults.TYPES,
    data: Data = defaults.DATA,
    split: int | None = defaults.SPLIT,
    tune: bool | None = None,
    shrinkage: float | None = None,
    l2: float | None = None,
    descent: Descent | None = None,
    cv: int | None = None,
    seed: int = 0,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Report:
    """Fit one model and test it. The report's `classifier` is the model; nothing is saved."""
    source = make_source(data, columns, encoding)
    settings = make_settings(model, features, types, source, split, tune, seed)
    runs = with_strengths([replace(settings, descent=descent)], shrinkage=shrinkage, l2=l2)
    return Report.of(run_all(runs, cv)[0])


@public("model", "features")
def compare(
    *,
    model: Names | None = None,
    features: str | Iterable[Names] | None = None,
    types: Names = defaults.TYPES,
    data: Data = defaults.DATA,
    split: int | None = defaults.SPLIT,
    tune: bool | None = None,
    shrinkage: float | None = None,
    l2: float | None = None,
    cv: int | None = None,
    seed: int = 0,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Comparison:
    """A report for each model on each set of features; by default, the lecture's table."""
    source = make_source(data, columns, encoding)
    models = parse_models(MODELS if model is None else checked("model", model, like="features"))
    runs = [
        make_settings(name, checked("features", chosen), types, source, split, tune, seed)
        for chosen in _each(features) or defaults.LECTURE_FEATURES
        for name in models
    ]
    return Comparison(map(Report.of, run_all(with_strengths(runs, shrinkage=shrinkage, l2=l2), cv)))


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
