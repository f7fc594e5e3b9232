"""Fit a classifier on training rows."""

from collections.abc import Mapping, Sequence

import numpy as np

from pokeclass.attacks import count_pairs
from pokeclass.classifier import Classifier, Record, Spread, fingerprint, name_marks, value_marks
from pokeclass.core import model_class
from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.knobs import Caveat, Knobs, Remark
from pokeclass.core.metrics import log_loss
from pokeclass.core.model import Generative, Model
from pokeclass.core.posterior import log_scores
from pokeclass.core.samples import Samples
from pokeclass.dex.table import Dex
from pokeclass.examples import Examples, families, held_out
from pokeclass.features import Encoder, unknown_values
from pokeclass.messages import PokeclassError, some
from pokeclass.settings import Settings
from pokeclass.tuning import FOLDS, Progress, silently, tune

# Keeps a model file within the size that can be read back.
MOST_PARAMETERS = 8_000_000

_CAVEATS = {
    Caveat.FLAT_CLASS: (
        "Too few or too alike rows to give a spread in every direction for {types}. "
        "Regularised with the spread of all types."
    ),
    Caveat.FLAT_EVERYWHERE: (
        "A feature, or a mix of them, is constant within every type and differs between types. "
        "It gets a tiny variance and decides the answer. If there are just too few rows for so "
        "many features, use --tune or --shrinkage."
    ),
    Caveat.SEPARABLE: (
        "The training rows of some types are perfectly separable, so the weights would grow "
        "without end. A small L2 penalty keeps them finite; --l2 sets your own."
    ),
    Caveat.NOT_CONVERGED: (
        "The solver did not converge, so the weights are short of the optimum. Try a larger --l2 "
        "or, for gradient descent, more --steps or another --learning-rate."
    ),
}


def fit(
    rows: Dex,
    types: Sequence[str],
    settings: Settings,
    notes: list[str],
    progress: Progress = silently,
    tuned: Mapping[str, float] | None = None,
) -> Classifier:
    """`tuned` stands in for tuning whose outcome is already known."""
    model_type = model_class(settings.model)
    encoder = Encoder.learn(rows, settings.features)
    _check_size(settings.model, len(types), len(encoder.columns))
    notes.extend(unknown_values(rows, settings.features, encoder.vocabulary))
    examples = Examples.of(rows, types, encoder.encode(rows), encoder.kinds)

    if tuned is None and settings.tune:
        if folds := list(held_out(families(rows), examples.first, FOLDS, settings.seed)):
            tuned = tune(model_type, examples, folds, settings.fixed_knobs, progress)
        else:
            notes.append("There are too few rows to cross-validate, so nothing was tuned.")
    knobs = Knobs(**settings.fixed_knobs, **(tuned or {}))
    samples, present = examples.samples(knobs.second_type_weight)
    model, remarks = model_type.fit(samples, knobs, settings.descent)
    learned = [types[number] for number in present]
    notes.extend(_explain(remark, learned) for remark in remarks)

    record = _record(rows, learned, settings, samples, model, knobs)
    if second_only := [name for name, total in record.by_type.items() if not total]:
        notes.append(
            f"No training row has {some(second_only)} as first type. "
            "The model learned that from second types alone."
        )
    return Classifier(settings, encoder, knobs, tuple(tuned or ()), record, model)


def _check_size(model: str, classes: int, columns: int) -> None:
    shapes = model_class(model).SHAPES.values()
    size = sum(classes ** axes.count("k") * columns ** axes.count("d") for axes in shapes)
    if size > MOST_PARAMETERS:
        raise PokeclassError(
            f"{model} with {classes} types and {columns:,} columns holds {size:,} numbers, over "
            f"the limit of {MOST_PARAMETERS:,}. Use --model tied or fewer features."
        )


def _explain(remark: Remark, types: Sequence[str]) -> str:
    if remark.caveat is Caveat.DIVERGED:
        raise PokeclassError(
            "Gradient descent diverged: the loss ended above its start. Lower --learning-rate."
        )
    names = some([types[number] for number in remark.classes], most=18)
    return _CAVEATS[remark.caveat].format(types=names)


def _record(
    rows: Dex, types: list[str], settings: Settings, samples: Samples, model: Model, knobs: Knobs
) -> Record:
    # The copies for second types come after the rows themselves.
    x, y = samples.x[: len(rows)], samples.y[: len(rows)]
    scores = log_scores(model, x, len(types)) / knobs.temperature
    summaries = x.min(axis=0), x.max(axis=0), x.mean(axis=0), x.std(axis=0)
    by_values = value_marks(rows, settings.features)
    return Record(
        pairs=count_pairs(rows, types),
        correct=int((scores.argmax(axis=1) == y).sum()),
        log_likelihood=_log_likelihood(model, x, y, scores),
        spread=Spread(*(tuple(summary.tolist()) for summary in summaries)),
        means=tuple(map(tuple, samples.moments.means.tolist())),
        fingerprint=fingerprint(by_values),
        marks=tuple(sorted({*by_values, *name_marks(rows)} - {""})),
    )


def _log_likelihood(model: Model, x: Floats, y: Ints, scores: Floats) -> float | None:
    """Σ ln P(x | type) for a generative model, and Σ ln P(type | x) for logistic regression."""
    if isinstance(model, Generative):
        return float(model.log_likelihoods(x)[np.arange(len(y)), y].sum())
    return -len(y) * log_loss(scores, y) if model.GIVES_PROBABILITIES else None
