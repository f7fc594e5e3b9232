"""A model is tuned and fitted, or the best of several is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pokeclass.core.training_set import CATEGORY
from pokeclass.defaults import BEST
from pokeclass.learn.classifier import Candidate, Classifier
from pokeclass.learn.settings import Settings
from pokeclass.learn.training import Training
from pokeclass.messages import PokeclassError
from pokeclass.reporting import note, portion, tracked
from pokeclass.table.features import Feature
from pokeclass.table.rows import Table

# `best` tries these models, each with or without products. A tie goes to the earlier.
_CANDIDATES = (
    ("tied", False),
    ("naive-bayes", False),
    ("logistic", False),
    ("separate", False),
    ("logistic", True),
)
# With more products than this, that candidate takes longer than it is worth.
_MOST_PRODUCTS_TRIED = 1000
# The plain fit suits this many columns, if the rarest class has so many rows for each.
_FEW_COLUMNS, _PLENTY_PER_COLUMN = 8, 5
# In a smaller table, such as a textbook prints, every row that is held out changes the problem.
_FEWEST_ROWS_TO_TUNE = 20


def fit(
    rows: Table, types: Sequence[str], settings: Settings, features: Iterable[Feature]
) -> Classifier:
    training = Training.of(rows, types, features, settings.seed)
    if settings.tune is None:
        settings = replace(settings, tune=_wants_tuning(training, settings))
    if settings.model == BEST:
        return _fit_best(training, settings)
    training = training.with_products() if settings.products else training
    training.check_size(settings)
    return training.fit(
        settings, settings.fixed_knobs, training.tune(settings, settings.fixed_knobs)
    )


def _wants_tuning(training: Training, settings: Settings) -> bool:
    """A few numbers with plenty of rows need no tuning, and their plain fit is the one in books."""
    is_narrow = len(training.encoder.features) <= _FEW_COLUMNS
    if len(training.rows) < _FEWEST_ROWS_TO_TUNE and is_narrow:
        return False
    kinds, rarest = training.encoder.kinds, min(Counter(training.rows.labels.tolist()).values())
    are_few_numbers = len(kinds) <= _FEW_COLUMNS and (kinds < CATEGORY).all()
    is_plenty = rarest >= _PLENTY_PER_COLUMN * len(kinds) and not training.encoder.fillings
    return settings.products or settings.model == BEST or not (are_few_numbers and is_plenty)


def _fit_best(plain: Training, settings: Settings) -> Classifier:
    """Every candidate is judged on the same folds, and only the winner is fitted to all rows."""
    if not plain.folds:
        raise PokeclassError("There are too few rows to cross-validate, so no model can be chosen.")
    plain = plain.with_products() if settings.products else plain
    tried = []
    with portion(0, 0.95):
        for model, adds_products in tracked(
            "Choosing", _CANDIDATES[: -1 if settings.products else None]
        ):
            own = replace(settings, model=model, products=settings.products or adds_products)
            try:
                training = plain.with_products(_MOST_PRODUCTS_TRIED) if adds_products else plain
                training.check_size(own)
                tried.append((training.cross_validate(own, {}, plain.folds), own, training))
            except (PokeclassError, np.linalg.LinAlgError) as error:
                cause = str(error).partition(". ")[0]
                note(f"Passed over {model}{' with products' * own.products}: {cause}.")
    if not tried:
        raise PokeclassError("No candidate is small enough to fit. Use fewer rows or features.")
    tried.sort(key=lambda each: round(each[0].log_loss, 6))
    candidates = (Candidate(own.model, own.products, c.log_loss, c.accuracy) for c, own, _ in tried)
    choice, own, training = tried[0]
    return replace(training.fit(own, {}, choice.knobs), candidates=tuple(candidates))
