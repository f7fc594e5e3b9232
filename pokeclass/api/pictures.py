"""The numbers behind the plot commands."""

from pokeclass.api.arguments import ColumnMap, make_source
from pokeclass.classifier.settings import Names, check_descent, make_settings, parse_models
from pokeclass.core.knobs import Descent
from pokeclass.experiments import lecture


def boundaries(
    model: Names,
    features: Names,
    types: Names,
    data: str,
    split: int | None,
    columns: ColumnMap,
    encoding: str | None,
    tune: bool | None,
) -> lecture.Boundaries:
    source = make_source(data, columns, encoding)
    return lecture.boundaries(
        [make_settings(name, features, types, source, split, tune) for name in parse_models(model)]
    )


def race(
    features: Names,
    types: Names,
    data: str,
    split: int | None,
    columns: ColumnMap,
    encoding: str | None,
    descent: Descent,
) -> lecture.Race:
    source = make_source(data, columns, encoding)
    settings = make_settings("logistic", features, types, source, split)
    check_descent(descent)
    return lecture.race(settings, descent)
