"""A model is tuned and fitted, or the best of several is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pokeclass.core.training_set import CATEGORY
from pokeclass.defaults import BEST
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.settings import Settings
from pokeclass.learn.training import Training
from pokeclass.learn.word_limit import with_word_limit
from pokeclass.reporting import portion
from pokeclass.table.kinds import Feature
from pokeclass.table.rows import Table

# The plain fit suits this many columns, if the rarest class has so many rows for each.
_FEW_COLUMNS, _PLENTY_PER_COLUMN = 8, 5
# With so many rows for each column, a linear model gains nothing by a penalty, however wide.
_ABUNDANT_PER_COLUMN = 500
# In a smaller table, such as a textbook prints, every row that is held out changes the problem.
_FEWEST_ROWS_TO_TUNE = 20
# A stand-in answers few rows, so it is tuned more roughly.
_HELD_OUT_FOR_STAND_IN = 1500


def fit(
    rows: Table, types: Sequence[str], settings: Settings, features: Iterable[Feature]
) -> Classifier:
    if settings.threshold:
        settings.threshold.class_among(types, rows.naming)
    features = with_word_limit(features, rows, len(types), settings)
    training = Training.of(rows, types, features, settings.seed)
    fitted = _fit_one(training, settings)
    if not training.is_plain or settings.descent:
        return fitted
    # Imported here, since the lecture's run starts sooner without it.
    from pokeclass.learn.stand_ins import with_stand_ins

    def refit(sample: Table, kept: Sequence[Feature]) -> Classifier:
        names = tuple(feature.name for feature in kept)
        pairs = tuple(pair for pair in settings.pairs if set(pair) <= set(names))
        own = replace(settings, features=names, pairs=pairs, threshold=None)
        rest = Training.of(sample, types, kept, settings.seed)
        return _fit_one(replace(rest, enough_held_out=_HELD_OUT_FOR_STAND_IN), own)

    with portion(0.95, 1):
        return with_stand_ins(fitted, training, refit)


def _fit_one(training: Training, settings: Settings) -> Classifier:
    if settings.tune is None:
        settings = replace(settings, tune=_wants_tuning(training, settings))
    if settings.model == BEST:
        from pokeclass.learn.best.choosing import fit_best

        return fit_best(training, settings)
    training = training.with_terms(settings)
    training.check_size(settings)
    return training.fit(
        settings, settings.fixed_knobs, training.tune(settings, settings.fixed_knobs)
    )


def _wants_tuning(training: Training, settings: Settings) -> bool:
    """A few numbers with plenty of rows need no tuning, and their plain fit is the one in books."""
    is_narrow = len(training.encoder.features) <= _FEW_COLUMNS
    if len(training.rows) < _FEWEST_ROWS_TO_TUNE and is_narrow:
        return False
    kinds, sizes = training.encoder.kinds, np.bincount(training.first)
    rarest = sizes[sizes > 0].min()
    if settings.added_columns or settings.model == BEST:
        return True
    if (kinds >= CATEGORY).any() or training.encoder.fillings:
        return True
    if settings.model in ("tied", "logistic") and rarest >= _ABUNDANT_PER_COLUMN * len(kinds):
        return False
    return not (len(kinds) <= _FEW_COLUMNS and rarest >= _PLENTY_PER_COLUMN * len(kinds))
