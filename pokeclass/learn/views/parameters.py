"""`explain` prints these tables about a model."""

from collections.abc import Iterator

import numpy as np
from rich.console import RenderableType

from pokeclass.core.arrays import Floats
from pokeclass.display.output import figure, percent
from pokeclass.display.widgets import plain, table
from pokeclass.learn.parameters import Parameters
from pokeclass.learn.views.report import heading

_FEW_TYPES = 4
_MOST_COLUMNS_IN_FULL = 12
_COLUMNS_IN_PART = 6


def parameter_tables(found: Parameters) -> Iterator[RenderableType]:
    classifier = found.classifier
    noun, plural = classifier.words.type, classifier.words.types
    yield from heading(classifier)
    yield f"{found.count:,} parameters, fitted on {classifier.training.rows:,} rows"
    if found.shared_weights:
        yield from ("", "What every type's score gains from each clue about that type")
        yield table(
            ["Clue", "Weight"], ([name, figure(w)] for name, w in found.shared_weights.items())
        )
    if found.shared_weights is not None:
        yield from ("", "The rest is the tied model inside, for rows with too little to go by.")
    if (likelihood := classifier.training.log_likelihood) is not None:
        event = f"x | {noun}" if found.covariances else f"{noun} | x"
        yield f"Training log-likelihood, the sum of ln P({event}): {likelihood:,.2f}"
    types, total = classifier.types, len(found.columns)
    has_few = len(types) <= _FEW_TYPES
    is_small = has_few and total <= _MOST_COLUMNS_IN_FULL
    columns = found.columns if is_small else found.columns[:_COLUMNS_IN_PART]
    left_out = (
        [f"{total - len(columns):,} of the {total:,} columns"] if len(columns) < total else []
    )
    if not is_small:
        rows = (
            [name, percent(prior), ", ".join(found.strongest[name])]
            for name, prior in zip(types, found.priors, strict=True)
        )
        yield from ("", table([noun.title(), "Prior", "Strongest features"], rows, left=(0, 2)))

    means = found.means[:, : len(columns)]
    if has_few:
        labels = ["Prior", *(f"Mean {column}" for column in columns)]
        yield from ("", _matrix(labels, types, np.vstack([found.priors, means.T])))
    else:
        yield from ("", "Means", _matrix(types, columns, means))

    covariances = dict(zip(types, found.covariances or (), strict=False))
    if covariances and all(np.array_equal(covariances[types[0]], c) for c in covariances.values()):
        covariances = {f"all {plural}": covariances[types[0]]}
    if len(covariances) > _FEW_TYPES:
        covariances = {types[0]: covariances[types[0]]}
        left_out.append(f"the other {plural}' covariances")
    for name, covariance in covariances.items():
        corner = covariance[: len(columns), : len(columns)]
        yield from ("", plain(f"Covariance of {name}"), _matrix(columns, columns, corner))

    yield from _weights(found, columns)
    if left_out:
        yield from ("", f"Not shown: {' and '.join(left_out)}.")
        yield "--json or --format csv prints every parameter."


def _weights(found: Parameters, columns: list[str]) -> Iterator[RenderableType]:
    types = found.classifier.types
    has_probabilities = found.classifier.model.GIVES_PROBABILITIES
    terms = [*(f"w: {column}" for column in columns), "b"]
    if boundary := found.boundary:
        w, b = boundary
        formula = f"P({types[0]} | x) = sigmoid(w.x + b)"
        yield from ("", plain(formula if has_probabilities else f"{types[0]} if w.x + b > 0"))
        yield _matrix(terms, ["Value"], np.append(w[: len(columns)], b)[:, None])
    elif found.weights is not None and found.biases is not None:
        yield ""
        yield (
            f"P({found.classifier.words.type} | x) = softmax(w.x + b)"
            if has_probabilities
            else "Score = w.x + b"
        )
        values = np.column_stack([found.weights[:, : len(columns)], found.biases])
        if len(types) <= _FEW_TYPES:
            yield _matrix(terms, types, values.T)
        else:
            yield _matrix(types, terms, values)


def _matrix(rows: list[str], columns: list[str], values: Floats) -> RenderableType:
    cells = ([name, *map(figure, row)] for name, row in zip(rows, values, strict=True))
    return table(["", *columns], cells)
