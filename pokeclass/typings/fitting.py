"""A classifier is fitted to a dex: one of the lecture's models, or `dual`."""

from collections.abc import Sequence

from pokeclass.defaults import DUAL
from pokeclass.game.dex import Dex
from pokeclass.game.features import learn_features
from pokeclass.learn import fitting
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.settings import DexSettings


def fit(rows: Dex, types: Sequence[str], settings: DexSettings) -> DexClassifier:
    features = learn_features(rows, settings.features)
    if settings.model != DUAL:
        return DexClassifier(**vars(fitting.fit(rows, types, settings, features)))
    # Imported here, since the lecture's models start sooner without it.
    from pokeclass.typings.dual_fitting import fit_dual

    return fit_dual(rows, types, settings, features)
