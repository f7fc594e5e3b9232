"""`explain` prints these tables about a model."""

from collections.abc import Iterable, Iterator

import numpy as np
from rich.console import RenderableType

from pokeclass.core.arrays import Floats
from pokeclass.display.output import figure, percent
from pokeclass.display.widgets import folded, plain, table
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.importance import column_strengths, leading_columns
from pokeclass.learn.parameters import Parameters
from pokeclass.learn.views.coefficients import coefficient_tables, importance_table
from pokeclass.learn.views.report import heading
from pokeclass.table.kinds import Date, Feature, Words

_FEW_TYPES = 4
_MOST_COLUMNS_IN_FULL = 12
_COLUMNS_IN_PART = 6
# With many types the columns stand side by side, and their names may be long.
_COLUMNS_ACROSS = 4
_WORDS_SHOWN = 12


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
        yield f"Training log-likelihood, the sum of ln P({event}): {likelihood:z,.2f}"
    is_plain = found.is_of_plain_table
    # The lecture's models keep its notation, with w and b last.
    has_p_values = classifier.findings and classifier.findings.inference
    if found.table and (is_plain or has_p_values):
        yield from coefficient_tables(classifier, found.table)
    if is_plain and len(found.importance or ()) > 1:
        yield from ("", importance_table(classifier, found.importance or ()))
    yield from _telling_words(classifier)
    if lacked := _with_stand_ins(classifier):
        yield ""
        yield folded(f"A row that lacks {lacked} may be answered by a fit to the rest.", 0)
    if found.covariances or not is_plain:
        yield from _arrays(found)


def _telling_words(classifier: Classifier) -> Iterator[RenderableType]:
    """List the words that speak most for each class, in each column of words."""
    encoder = classifier.encoder
    for feature in (each for each in encoder.features if isinstance(each, Words)):
        words = feature.vocabulary or ()
        own = [j for j, column in enumerate(encoder.columns) if column.feature is feature]
        strengths = column_strengths(classifier)[:, own[: len(words)]]
        told = [
            ", ".join(
                words[j] for j in np.argsort(-row, kind="stable")[:_WORDS_SHOWN] if row[j] > 0
            )
            for row in strengths
        ]
        headers = [classifier.words.type.title(), f'Telling words in "{feature.title}"']
        yield from ("", table(headers, zip(classifier.types, told, strict=True), left=(0, 1)))
        if any("#" in each for each in told):
            yield "Each # stands for a digit."


def _with_stand_ins(classifier: Classifier) -> str:
    """Name the features, or groups of them, without which the parameters shown do not apply."""
    titles = {feature.name: feature.title for feature in classifier.encoder.features}
    groups = [each.lacks for each in classifier.stand_ins]
    least = (group for group in groups if not any(set(other) < set(group) for other in groups))
    return " or ".join(_all_of([titles[name] for name in group]) for group in least)


def _all_of(titles: list[str]) -> str:
    return titles[0] if len(titles) == 1 else f"all of {', '.join(titles)}"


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
    has_words = any(isinstance(feature, Words) for feature in classifier.encoder.features)
    if not (is_small or ((follows_coefficients or has_words) and has_few)):
        rows = (
            [name, percent(prior), ", ".join(found.strongest[name])]
            for name, prior in zip(types, found.priors, strict=True)
        )
        yield from ("", table([noun.title(), "Prior", "Strongest features"], rows, left=(0, 2)))

    means = [_written(classifier.encoder.columns[j].feature, found.means[:, j]) for j in shown]
    if has_few:
        labels = ["Prior", *(f"Mean {column}" for column in columns)]
        yield from ("", _labelled(labels, types, [[*map(figure, found.priors)], *means]))
    else:
        yield from ("", "Means", _labelled(types, columns, zip(*means, strict=True)))

    covariances = dict(zip(types, found.covariances or (), strict=False))
    if found.is_of_plain_table and classifier.settings.model == "naive-bayes":
        # All its other covariances are 0 by design.
        variances = np.array([np.diag(each)[shown] for each in covariances.values()])
        sides = (columns, types, variances.T) if has_few else (types, columns, variances)
        yield from ("", "Variances", _matrix(*sides))
        covariances = {}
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
    return _labelled(rows, columns, (map(figure, row) for row in values))


def _labelled(
    rows: list[str], columns: list[str], cells: Iterable[Iterable[str]]
) -> RenderableType:
    return table(["", *columns], ([name, *row] for name, row in zip(rows, cells, strict=True)))


def _written(feature: Feature, values: Floats) -> list[str]:
    return feature.written(values) if isinstance(feature, Date) else [*map(figure, values)]
