"""What `explain` prints about a model."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rich.console import RenderableType

from pokeclass.answers.parameters import Parameters
from pokeclass.core.arrays import Floats
from pokeclass.views.output import Row, View
from pokeclass.views.report import heading
from pokeclass.views.text import figure, percent
from pokeclass.views.widgets import plain, table

_MOST_COLUMNS_IN_FULL = 7
_MOST_TYPES_IN_FULL = 4


def parameters_view(found: Parameters) -> View:
    return View(lambda: _tables(found), lambda: _json(found), lambda: _rows(found), found.notes)


def _json(found: Parameters) -> dict[str, Any]:
    classifier = found.classifier

    def by_type(values: Floats | Sequence[Floats]) -> dict[str, Any]:
        return {name: value.tolist() for name, value in zip(classifier.types, values, strict=True)}

    document = {
        "model": classifier.settings.model,
        "features": classifier.settings.features,
        "types": classifier.types,
        "columns": found.columns,
        "parameter_count": found.count,
        "log_likelihood": classifier.training.log_likelihood,
        "temperature": classifier.knobs.temperature,
        "priors": by_type(found.priors),
        "means": by_type(found.means),
        "strongest": found.strongest,
    }
    if found.covariances:
        document["covariances"] = by_type(found.covariances)
    if found.weights is not None and found.biases is not None:
        document |= {"weights": by_type(found.weights), "biases": by_type(found.biases)}
    if boundary := found.boundary:
        document |= {"w": boundary[0].tolist(), "b": boundary[1]}
    return document


def _rows(found: Parameters) -> list[Row]:
    document = _json(found)
    rows: list[Row] = []
    for name in ("priors", "means", "covariances", "weights", "biases", "w", "b"):
        values = document.get(name, {})
        for type_name, array in values.items() if isinstance(values, dict) else [("", values)]:
            for index, value in np.ndenumerate(array):
                first, second = [*(found.columns[j] for j in index), "", ""][:2]
                cells = name, type_name, first, second, float(value)
                titles = "parameter", "type", "feature", "other_feature", "value"
                rows.append(dict(zip(titles, cells, strict=True)))
    return rows


def _tables(found: Parameters) -> Iterator[RenderableType]:
    classifier = found.classifier
    yield from heading(classifier)
    yield f"{found.count:,} parameters, fitted on {classifier.training.rows:,} rows"
    if (likelihood := classifier.training.log_likelihood) is not None:
        event = "x | type" if found.covariances else "type | x"
        yield f"Training log-likelihood, the sum of ln P({event}): {likelihood:,.2f}"
    yield ""
    is_narrow = len(found.columns) <= _MOST_COLUMNS_IN_FULL
    if is_narrow and len(classifier.types) <= _MOST_TYPES_IN_FULL:
        yield from _in_full(found)
        return
    rows = (
        [name, percent(prior), ", ".join(found.strongest[name])]
        for name, prior in zip(classifier.types, found.priors, strict=True)
    )
    yield table(["Type", "Prior", "Strongest features"], rows, left=(0, 2))
    yield from ("", "--json prints every parameter.")


def _in_full(found: Parameters) -> Iterator[RenderableType]:
    types, columns = found.classifier.types, found.columns
    labels = ["Prior", *(f"Mean {column}" for column in columns)]
    yield _matrix(labels, types, np.vstack([found.priors, found.means.T]))
    if covariances := found.covariances:
        is_shared = all(np.array_equal(covariances[0], other) for other in covariances)
        for name, covariance in zip(
            ["all types"] if is_shared else types, covariances, strict=False
        ):
            yield from ("", plain(f"Covariance of {name}"), _matrix(columns, columns, covariance))

    has_probabilities = found.classifier.model.GIVES_PROBABILITIES
    terms = [*(f"w: {column}" for column in columns), "b"]
    if boundary := found.boundary:
        formula = f"P({types[0]} | x) = sigmoid(w.x + b)"
        yield from ("", plain(formula if has_probabilities else f"{types[0]} if w.x + b > 0"))
        yield _matrix(terms, ["Value"], np.append(*boundary)[:, None])
    elif found.weights is not None and found.biases is not None:
        yield from (
            "",
            "P(type | x) = softmax(w.x + b)" if has_probabilities else "Score = w.x + b",
        )
        yield _matrix(terms, types, np.vstack([found.weights.T, found.biases]))


def _matrix(rows: list[str], columns: list[str], values: Floats) -> RenderableType:
    cells = ([name, *map(figure, row)] for name, row in zip(rows, values, strict=True))
    return table(["", *columns], cells)
