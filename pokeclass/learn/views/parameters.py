"""`explain` prints these tables about a model."""

from collections.abc import Iterator

import numpy as np
from rich.console import RenderableType

from pokeclass.core.arrays import Floats
from pokeclass.display.output import figure, percent
from pokeclass.display.widgets import plain, table
from pokeclass.learn.importance import leading_columns
from pokeclass.learn.parameters import Parameters
from pokeclass.learn.views.coefficients import coefficient_tables, importance_table
from pokeclass.learn.views.report import heading

_FEW_TYPES = 4
_MOST_COLUMNS_IN_FULL = 12
_COLUMNS_IN_PART = 6
# With many types the columns stand side by side, and their names may be long.
_COLUMNS_ACROSS = 4


def parameter_tables(found: Parameters) -> Iterator[RenderableType]:
    classifier = found.classifier
    noun = classifier.words.type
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
    is_plain = found.is_of_plain_table
    # The lecture's models keep its notation, with w and b last.
    has_p_values = classifier.findings and classifier.findings.inference
    if found.table and (is_plain or has_p_values):
        yield from coefficient_tables(classifier, found.table)
    if is_plain and len(found.importance or ()) > 1:
        yield from ("", importance_table(classifier, found.importance or ()))
    if found.covariances or not is_plain:
        yield from _arrays(found)


def _arrays(found: Parameters) -> Iterator[RenderableType]:
    classifier = found.classifier
    noun, plural = classifier.words.type, classifier.words.types
    types, total = classifier.types, len(found.columns)
    has_few = len(types) <= _FEW_TYPES
    follows_coefficients = found.is_of_plain_table and found.table
    is_small = has_few and total <= _MOST_COLUMNS_IN_FULL and not follows_coefficients
    shows_all = is_small or total <= _COLUMNS_IN_PART
    most = _COLUMNS_IN_PART if has_few else _COLUMNS_ACROSS
    shown = list(range(total)) if shows_all else leading_columns(classifier, range(total), most)
    columns = [found.columns[j] for j in shown]
    left_out = [] if shows_all else [f"{total - len(columns):,} of the {total:,} columns"]
    if not (is_small or (follows_coefficients and has_few)):
        rows = (
            [name, percent(prior), ", ".join(found.strongest[name])]
            for name, prior in zip(types, found.priors, strict=True)
        )
        yield from ("", table([noun.title(), "Prior", "Strongest features"], rows, left=(0, 2)))

    means = found.means[:, shown]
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
        corner = covariance[np.ix_(shown, shown)]
        yield from ("", plain(f"Covariance of {name}"), _matrix(columns, columns, corner))

    if not found.is_of_plain_table:
        yield from _weights(found, shown)
    if left_out:
        yield from ("", f"Not shown: {' and '.join(left_out)}.")
        yield f"--json{'' if follows_coefficients else ' or --format csv'} prints every parameter."


def _weights(found: Parameters, shown: list[int]) -> Iterator[RenderableType]:
    types = found.classifier.types
    has_probabilities = found.classifier.model.GIVES_PROBABILITIES
    terms = [*(f"w: {found.columns[j]}" for j in shown), "b"]
    if boundary := found.boundary:
        w, b = boundary
        formula = f"P({types[0]} | x) = sigmoid(w.x + b)"
        yield from ("", plain(formula if has_probabilities else f"{types[0]} if w.x + b > 0"))
        yield _matrix(terms, ["Value"], np.append(w[shown], b)[:, None])
    elif found.weights is not None and found.biases is not None:
        yield ""
        yield (
            f"P({found.classifier.words.type} | x) = softmax(w.x + b)"
            if has_probabilities
            else "Score = w.x + b"
        )
        values = np.column_stack([found.weights[:, shown], found.biases])
        if len(types) <= _FEW_TYPES:
            yield _matrix(terms, types, values.T)
        else:
            yield _matrix(types, terms, values)


def _matrix(rows: list[str], columns: list[str], values: Floats) -> RenderableType:
    cells = ([name, *map(figure, row)] for name, row in zip(rows, values, strict=True))
    return table(["", *columns], cells)
