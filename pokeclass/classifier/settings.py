"""What to fit on what: the options of a training run, checked before any work starts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any, get_args

from pokeclass.core.knobs import Descent, Loss
from pokeclass.core.models import MODELS, model_class
from pokeclass.defaults import FEATURE_SETS
from pokeclass.dex.schema import FEATURES, Source
from pokeclass.game.types import type_key
from pokeclass.messages import PokeclassError, option, wrong_value
from pokeclass.names import choose

Names = str | Iterable[str]

_MODEL_ALIASES = {"qda": "separate", "lda": "tied", "nb": "naive-bayes"}
_STRONGEST_L2 = 1e12
_MOST_STEPS = 10**9


@dataclass(frozen=True)
class Settings:
    model: str
    features: tuple[str, ...]
    types: tuple[str, ...] | None  # None for all
    source: Source
    split: int | None  # None trains on every row
    tune: bool
    shrinkage: float | None = None
    l2: float | None = None
    descent: Descent | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.shrinkage is not None and not 0 <= self.shrinkage <= 1:
            raise wrong_value("shrinkage", self.shrinkage, "a number from 0 to 1")
        if self.l2 is not None and not 0 <= self.l2 <= _STRONGEST_L2:
            raise wrong_value("l2", self.l2, f"a number from 0 to {_STRONGEST_L2:g}")
        if self.descent:
            check_descent(self.descent)
            if self.model != "logistic":
                raise PokeclassError(
                    f"Gradient descent fits logistic only. Add {option('model', 'logistic')}."
                )

    @property
    def fixed_knobs(self) -> dict[str, float]:
        given = {"shrinkage": self.shrinkage, "l2": self.l2}
        return {name: float(value) for name, value in given.items() if value is not None}


def make_settings(
    model: str,
    features: Names,
    types: Names,
    source: Source,
    split: int | None,
    tune: bool | None = None,
    seed: int = 0,
) -> Settings:
    """Settings from names as people type them."""
    chosen = parse_features(features)
    if tune is None:
        # Stats alone stay plain maximum likelihood, so that the lecture's results are exact.
        tune = not set(chosen) <= set(FEATURE_SETS["all"])
    return Settings(parse_model(model), chosen, parse_types(types), source, split, tune, seed=seed)


def with_strengths(runs: Sequence[Settings], **strengths: float | None) -> list[Settings]:
    """Each run with those of `shrinkage` and `l2` that its model has."""
    runs = list(runs)
    for name, value in strengths.items():
        if value is None:
            continue
        takers = [model for model in MODELS if name in model_class(model).CANDIDATES]
        if not any(run.model in takers for run in runs):
            raise PokeclassError(
                f"{option(name)} applies to {', '.join(takers)}. "
                "Drop it or choose one of those models."
            )
        change: dict[str, Any] = {name: value}
        runs = [replace(run, **change) if run.model in takers else run for run in runs]
    return runs


def check_descent(descent: Descent) -> None:
    if not (isfinite(descent.learning_rate) and descent.learning_rate > 0):
        raise wrong_value("learning_rate", descent.learning_rate, "a number above 0")
    if not 1 <= descent.steps <= _MOST_STEPS:
        raise wrong_value("steps", descent.steps, f"from 1 to {_MOST_STEPS:,}")
    if descent.loss not in get_args(Loss):
        raise wrong_value("loss", descent.loss, " or ".join(get_args(Loss)))


def split_names(names: Names) -> list[str]:
    groups = [names] if isinstance(names, str) else names
    parts = (name.strip() for group in groups for name in re.split("[,\uff0c\u3001]", group))
    return [name for name in parts if name]


def parse_model(name: str) -> str:
    return choose(name, {model: model for model in MODELS} | _MODEL_ALIASES, "model")


def parse_models(names: Names) -> list[str]:
    return list(dict.fromkeys(map(parse_model, split_names(names) or [""])))


def parse_features(names: Names) -> tuple[str, ...]:
    choices = FEATURE_SETS | {feature: (feature,) for feature in FEATURES}
    features = [f for name in split_names(names) for f in choose(name, choices, "feature")]
    if not features:
        raise PokeclassError(f"No features were given. Try {option('features', 'stats')}.")
    return tuple(dict.fromkeys(features))


def describe_features(features: tuple[str, ...]) -> str:
    """The shortest way to type these features."""
    rest, parts = list(features), []
    for name in sorted(FEATURE_SETS, key=lambda name: -len(FEATURE_SETS[name])):
        if set(FEATURE_SETS[name]) <= set(rest):
            rest = [feature for feature in rest if feature not in FEATURE_SETS[name]]
            parts.append(name)
    return ",".join(parts + rest)


def parse_types(names: Names) -> tuple[str, ...] | None:
    types = {type_key(name): name for name in split_names(names)}
    if list(types) == ["all"]:
        return None
    if len(types) < 2:
        raise PokeclassError(
            f"A classifier needs two or more types. Try {option('types', 'water,normal')} or "
            f"{option('types', 'all')}."
        )
    return tuple(types.values())
