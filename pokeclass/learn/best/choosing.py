"""The candidates are cross-validated, and the winner is fitted."""

from dataclasses import replace

import numpy as np

from pokeclass.learn.best.candidate import Candidate
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.settings import Settings
from pokeclass.learn.training import Training
from pokeclass.messages import PokeclassError
from pokeclass.reporting import note, portion, tracked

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


def fit_best(plain: Training, settings: Settings) -> Classifier:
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
    return replace(training.fit(own, {}, choice), candidates=tuple(candidates))
