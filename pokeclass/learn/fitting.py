"""Fit a classifier on training rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask, row_blocks
from pokeclass.core.knobs import Caveat, Knobs, Remark
from pokeclass.core.metrics import log_loss
from pokeclass.core.model import Generative, Model
from pokeclass.core.models import DUAL, model_class
from pokeclass.core.posterior import Calibrated
from pokeclass.core.training_set import TrainingSet
from pokeclass.game.dex import Dex
from pokeclass.game.marks import name_hashes, value_hashes
from pokeclass.game.schema import Words
from pokeclass.learn.classifier import Classifier, ColumnSummary, TrainingSummary
from pokeclass.learn.model_file.document import ARRAYS
from pokeclass.learn.model_file.storage import builtin
from pokeclass.learn.selection import families, held_out
from pokeclass.learn.settings import Settings, priors_for
from pokeclass.learn.tuning import FOLDS, Labelled, class_numbers, count_pairs, middle, tune
from pokeclass.messages import PokeclassError, option, some
from pokeclass.reporting import note, portion
from pokeclass.table.encoder import Encoder
from pokeclass.table.features import vocabulary_of
from pokeclass.table.rows import fingerprint
from pokeclass.typings import dual
from pokeclass.typings.clues import FEWEST_FAMILIES, RECIPES, SMALL_GAME_RECIPES
from pokeclass.typings.dual_classifier import DualClassifier
from pokeclass.typings.trainer import TypingTrainer, subsets

# Keeps a model file within the size that can be read back.
MOST_PARAMETERS = 8_000_000
MOST_MEMORY = 4e9
# So that the tied model knows every type, even one that never comes first.
_INSIDE_DUAL = {"second_type_weight": 0.5}

# The model, its knob, the value from which the outcome holds, and that outcome.
_RESHAPINGS = (
    (
        "separate",
        "pooling",
        1.0,
        "separate has one covariance for all, and is the same model as tied",
    ),
    (
        "separate",
        "pooling",
        0.9,
        "separate has nearly one covariance for all, and is much like tied",
    ),
    ("separate", "shrinkage", 0.95, "separate goes by little but the nearest mean"),
    (
        "tied",
        "shrinkage",
        0.95,
        "tied all but ignores how features go together, much as naive-bayes does",
    ),
    (
        "naive-bayes",
        "shrinkage",
        1.0,
        "naive-bayes has one variance for all, and a straight boundary",
    ),
)
_CAVEATS = {
    Caveat.FLAT_CLASS: (
        "Too few or too alike rows to give a spread in every direction for {types}. "
        "Regularised with the spread of all {plural}."
    ),
    Caveat.FLAT_EVERYWHERE: (
        "A feature, or a mix of them, is constant within every {single} and differs between them. "
        "It gets a tiny variance and decides the answer. If there are just too few rows for so "
        "many features, use {tune} or {shrinkage}."
    ),
    Caveat.SEPARABLE: (
        "The training rows of some {plural} are perfectly separable, so the weights would grow "
        "without end. A small L2 penalty keeps them finite; {l2} sets your own."
    ),
    Caveat.NOT_CONVERGED: (
        "The solver did not converge, so the weights are short of the optimum. Try a larger {l2} "
        "or, for gradient descent, more {steps} or another {learning_rate}."
    ),
}


def fit(rows: Dex, types: Sequence[str], settings: Settings) -> Classifier:
    encoder = Encoder.learn(rows, settings.features)
    _check_size(settings, rows, len(types), len(encoder.columns))
    encoder.note_slips(rows)
    groups = families(rows) if settings.tune or settings.model == DUAL else np.arange(0)
    first = class_numbers(rows["type1"], types)
    folds = list(held_out(groups, first, FOLDS, settings.seed)) if settings.tune else []
    if settings.tune and not folds:
        note("There are too few rows to cross-validate, so nothing was tuned.")
    if settings.model != DUAL:
        return _fit_first_type(rows, types, settings, encoder, folds)
    with portion(0, 0.2):
        inner = _fit_first_type(rows, types, settings, encoder, folds)
    if settings.adapts and settings.types is None:
        inner = _with_every_type(inner, types)
    return _with_typings(inner, rows, groups, folds)


def _with_every_type(inner: Classifier, labels: Sequence[str]) -> Classifier:
    """A type that no row has yet gets the mean of all rows, and the prior of one."""
    game, training, model = inner.game, inner.training, inner.model
    assert isinstance(model, Generative)
    known = set(map(game.find_type, labels))
    unused = [name for name in game.types if name not in known] if inner.knows_chart else []
    types = game.in_order([*labels, *unused])
    places = [inner.types.index(name) if name in inner.types else -1 for name in types]
    priors = np.append(model.priors, 1 / training.rows)[places]
    means = np.vstack([model.means, model.priors @ model.means])[places]
    pairs = {name: training.pairs.get(name, {}) for name in types}
    return replace(
        inner,
        model=replace(model, priors=priors / priors.sum(), means=means),
        training=replace(training, pairs=pairs, means=tuple(map(tuple, means.tolist()))),
    )


def _fit_first_type(
    rows: Dex, types: Sequence[str], settings: Settings, encoder: Encoder, folds: Sequence[Mask]
) -> Classifier:
    model_type = model_class(settings.first_type_model)
    x = encoder.encode(rows)
    if settings.adapts and (gaps := np.isnan(x)).any():
        x = np.where(gaps, np.nansum(x, axis=0) / np.maximum((~gaps).sum(axis=0), 1), x)
    labelled = Labelled.of(rows, types, x, encoder.kinds)
    fixed = settings.fixed_knobs
    if settings.model == DUAL:
        fixed = (_INSIDE_DUAL if folds else middle(model_type.CANDIDATES) | _INSIDE_DUAL) | fixed
    tuned = tune(model_type, labelled, folds, fixed) if folds else {}
    knobs = Knobs(**fixed, **tuned)
    _note_reshaping(settings, tuned)
    data, present = labelled.weighted(knobs.second_type_weight)
    learned = [types[number] for number in present]
    if settings.priors:
        data = replace(data, priors=priors_for(settings.priors, types, learned, rows.game))
    model, remarks = model_type.fit(data, knobs, settings.descent)
    if not settings.adapts:
        note(*(_explain(remark, learned, settings.source.words) for remark in remarks))

    summary = _summary(rows, learned, settings, data, Calibrated(model, knobs.temperature))
    second_only = [name for name, total in summary.by_type.items() if not total]
    if second_only and not settings.adapts:
        note(
            f"No training row has {some(second_only)} as first type. "
            "The model learned that from second types alone."
        )
    return Classifier(settings, encoder, knobs, tuple(tuned), summary, model)


def _with_typings(inner: Classifier, rows: Dex, groups: Ints, folds: Sequence[Mask]) -> Classifier:
    types = (*inner.types, *rows.game.in_order(set(rows["type2"]) - set(inner.types)))
    start = builtin().dual if inner.settings.adapts else None
    recipes = SMALL_GAME_RECIPES if start and groups.max() < FEWEST_FAMILIES else RECIPES
    trainer = TypingTrainer(rows, groups, types, inner.encoder.features, recipes, start=start)
    choices = {k: v for k, v in dual.CANDIDATES.items() if k not in inner.settings.fixed_knobs}
    tuned: dict[str, float] = {}
    if folds:
        with portion(0.2, 0.8):
            tuned, temperature = trainer.tune(choices, inner.knobs, folds)
        tuned["typing_temperature"] = temperature
    usual = dual.CARRIED_KNOBS if start else middle(choices)
    knobs = replace(inner.knobs, **{name: usual[name] for name in choices} | tuned)
    with portion(0.8, 1):
        model = trainer.fit(
            knobs,
            subsets(trainer.features, bool(start)),
            dual.ROUGH if start else dual.EXACT,
            on_demand=inner.settings.always_adapts,
        )
    inner = replace(inner, knobs=knobs, tuned=(*tuned, *inner.tuned))
    fitted = DualClassifier(**vars(inner), dual=model)
    right = fitted.scores(rows).argmax(axis=1) == class_numbers(rows["type1"], fitted.types)
    return replace(fitted, training=replace(fitted.training, correct=int(right.sum())))


def _check_size(settings: Settings, rows: Dex, classes: int, columns: int) -> None:
    model = settings.first_type_model
    shapes = ARRAYS[model].values()
    size = sum(classes ** axes.count("k") * columns ** axes.count("d") for axes in shapes)
    if size > MOST_PARAMETERS:
        raise PokeclassError(
            f"{model} with {classes} types and {columns:,} columns holds {size:,} numbers, over "
            f"the limit of {MOST_PARAMETERS:,}. Use {option('model', 'tied')} or fewer features."
        )
    if (needed := memory_needed(settings, rows, classes, columns)) > MOST_MEMORY:
        lighter = "" if settings.model == "tied" else f", or {option('model', 'tied')}"
        raise PokeclassError(
            f"{settings.model} on {len(rows):,} rows, {columns:,} columns and {classes} types "
            f"needs about {needed / 1e9:.1f} GB of memory, over the limit of "
            f"{MOST_MEMORY / 1e9:g} GB. Use at most {int(len(rows) * MOST_MEMORY / needed):,} "
            f"training rows, fewer features or types{lighter}."
        )


def memory_needed(settings: Settings, rows: Dex, classes: int, columns: int) -> int:
    """Bytes at the peak, from how many copies of a row's columns and scores a fit holds."""
    if settings.model == DUAL:
        if "taught_moves" in settings.features:
            columns += len(vocabulary_of(rows["taught_moves"]))
        # Each class has several clues, and tuning scores every pair of classes.
        numbers = 4 * columns + 60 * classes + 4 * classes**2 * settings.tune
    else:
        copies = 2 if issubclass(model_class(settings.model), Generative) else 4
        numbers = copies * columns + (12 if settings.tune else 5) * classes
    return 8 * numbers * len(rows)


def _note_reshaping(settings: Settings, tuned: Mapping[str, float]) -> None:
    """Tuning can go so far that a model is no longer the one that was asked for."""
    for model, knob, least, outcome in _RESHAPINGS:
        if model == settings.model and tuned.get(knob, 0) >= least:
            note(
                f"Tuning set {knob} to {tuned[knob]:g}, so {outcome}. "
                f"{option('tune', False)} stops that."
            )
            return


def _explain(remark: Remark, types: Sequence[str], words: Words) -> str:
    if remark.caveat is Caveat.DIVERGED:
        raise PokeclassError(
            "Gradient descent diverged: the loss ended above its start. "
            f"Lower {option('learning_rate')}."
        )
    names = some([types[number] for number in remark.classes], most=18)
    options = {name: option(name) for name in ("tune", "shrinkage", "l2", "steps", "learning_rate")}
    return _CAVEATS[remark.caveat].format(
        types=names, single=words.type, plural=words.types, **options
    )


def _summary(
    rows: Dex,
    types: list[str],
    settings: Settings,
    data: TrainingSet,
    calibrated: Calibrated[Model],
) -> TrainingSummary:
    # The examples for second types come after the rows themselves.
    x, y = data.x, data.y[: len(rows)]
    scores = calibrated.log_scores(x)
    mean = x.mean(axis=0)
    squares = sum(((x[part] - mean) ** 2).sum(axis=0) for part in row_blocks(*x.shape))
    summaries = x.min(axis=0), x.max(axis=0), mean, np.sqrt(squares / len(x))
    by_values = value_hashes(rows, settings.features)
    return TrainingSummary(
        pairs=count_pairs(rows, types),
        correct=int((scores.argmax(axis=1) == y).sum()),
        log_likelihood=_log_likelihood(calibrated.model, x, y, scores),
        spread=ColumnSummary(*(tuple(summary.tolist()) for summary in summaries)),
        means=tuple(map(tuple, data.moments.means.tolist())),
        fingerprint=fingerprint(by_values),
        row_hashes=tuple(sorted({*by_values, *name_hashes(rows)} - {""})),
    )


def _log_likelihood(model: Model, x: Floats, y: Ints, scores: Floats) -> float | None:
    """Σ ln P(x | type) for a generative model, and Σ ln P(type | x) for logistic regression."""
    if isinstance(model, Generative):
        each = [model.log_likelihoods(x[part]) for part in row_blocks(*x.shape)]
        return float(np.vstack(each)[np.arange(len(y)), y].sum())
    return -len(y) * log_loss(scores, y) if model.GIVES_PROBABILITIES else None
