"""`dual` is fitted around a tied model, which answers the rows that suit none of its fits."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from pokeclass.core.arrays import Mask
from pokeclass.core.model import Generative
from pokeclass.core.models import model_class
from pokeclass.game.dex import Dex
from pokeclass.learn.size import check_memory
from pokeclass.learn.training import Training
from pokeclass.learn.tuning import middle
from pokeclass.reporting import collecting_notes, portion
from pokeclass.table.entries import vocabulary_of
from pokeclass.table.kinds import Feature
from pokeclass.typings import dual
from pokeclass.typings.builtin import builtin
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.clues import FEWEST_FAMILIES, RECIPES, SMALL_GAME_RECIPES
from pokeclass.typings.dual_classifier import DualClassifier
from pokeclass.typings.settings import DexSettings
from pokeclass.typings.trainer import TypingTrainer, subsets

# With this, the tied model knows every type, even one that never comes first.
_INSIDE_DUAL = {"second_type_weight": 0.5}


def fit_dual(
    rows: Dex, types: Sequence[str], settings: DexSettings, features: Sequence[Feature]
) -> DexClassifier:
    training = Training.of(rows, types, features, settings.seed)
    columns = len(training.encoder.columns)
    per_row = numbers_per_row(settings, rows, len(types), columns)
    check_memory(settings, len(rows), len(types), columns, per_row)
    training.check_size(settings)
    folds = training.folds if settings.tune else []
    untuned = {} if folds else middle(model_class(settings.core_model).CANDIDATES)
    fixed = untuned | _INSIDE_DUAL | settings.fixed_knobs
    # A small game always has too few rows for the tied model, which hardly ever answers there.
    with portion(0, 0.2), collecting_notes() if settings.adapts else nullcontext():
        inner = DexClassifier(**vars(training.fit(settings, fixed, training.tune(settings, fixed))))
    del training
    if settings.adapts and settings.types is None:
        inner = _with_every_type(inner, types)
    return _with_typings(inner, rows, folds)


def numbers_per_row(settings: DexSettings, rows: Dex, classes: int, columns: int) -> int:
    """In `dual` each class has several clues, and tuning scores every pair of classes."""
    if "taught_moves" in settings.features:
        columns += len(vocabulary_of(rows["taught_moves"]))
    return 4 * columns + 60 * classes + 4 * classes**2 * bool(settings.tune)


def _with_every_type(inner: DexClassifier, labels: Sequence[str]) -> DexClassifier:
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


def _with_typings(inner: DexClassifier, rows: Dex, folds: Sequence[Mask]) -> DexClassifier:
    types = (*inner.types, *rows.game.in_order(set(rows["type2"]) - set(inner.types)))
    groups = rows.fold_groups()
    start = builtin().dual if inner.settings.adapts else None
    recipes = SMALL_GAME_RECIPES if start and groups.max() < FEWEST_FAMILIES else RECIPES
    trainer = TypingTrainer(rows, groups, types, inner.encoder.features, recipes, start=start)
    choices = {k: v for k, v in dual.CANDIDATES.items() if k not in inner.settings.fixed_knobs}
    tuned: dict[str, float] = {}
    if folds:
        with portion(0.2, 0.8):
            choice = trainer.tune(choices, inner.knobs, folds)
        tuned = choice.knobs | {"typing_temperature": choice.temperature}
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
    right = fitted.scores(rows).argmax(axis=1) == rows.class_numbers(fitted.types)
    return replace(fitted, training=replace(fitted.training, correct=int(right.sum())))
