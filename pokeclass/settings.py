"""What to fit on what: the options of a training run, checked before any work starts."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any, get_args

from pokeclass.core import MODELS, model_class
from pokeclass.core.knobs import Descent, Loss
from pokeclass.dex.schema import BUNDLED, COLUMNS, FEATURES, STATS, TRAITS, Source
from pokeclass.messages import PokeclassError
from pokeclass.names import choose, key

Names = str | Iterable[str]

DEFAULT_MODEL = "tied"
DEFAULT_FEATURES = "all"
DEFAULT_TYPES = "water,normal"
DEFAULT_DATA = "classic"
DEFAULT_SPLIT = 400
DEFAULT_MODEL_FILE = "pokeclass-model.json"

FEATURE_SETS = {
    "stats": STATS,
    "all": ("total", *STATS),
    "traits": TRAITS,
    "profile": (*STATS, *TRAITS, "moves"),
}
LECTURE_FEATURES = ("defense,sp_def", "attack,defense", "stats", "all")
_MODEL_ALIASES = {"qda": "separate", "lda": "tied", "nb": "naive-bayes"}
_STRONGEST_L2 = 1e12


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
            raise PokeclassError(f"--shrinkage is {self.shrinkage}. Give a number from 0 to 1.")
        if self.l2 is not None and not 0 <= self.l2 <= _STRONGEST_L2:
            raise PokeclassError(f"--l2 is {self.l2}. Give a number from 0 to {_STRONGEST_L2:g}.")
        if self.descent:
            check_descent(self.descent)
            if self.model != "logistic":
                raise PokeclassError("Gradient descent fits logistic only. Add --model logistic.")

    @property
    def fixed_knobs(self) -> dict[str, float]:
        given = {"shrinkage": self.shrinkage, "l2": self.l2}
        return {name: float(value) for name, value in given.items() if value is not None}


def make_settings(
    model: str = DEFAULT_MODEL,
    features: Names = DEFAULT_FEATURES,
    types: Names = DEFAULT_TYPES,
    source: Source | None = None,
    split: int | None = DEFAULT_SPLIT,
    tune: bool | None = None,
    seed: int = 0,
) -> Settings:
    """Settings from names as people type them."""
    chosen = parse_features(features)
    if tune is None:
        # Stats alone stay plain maximum likelihood, so that the lecture's results are exact.
        tune = not set(chosen) <= set(FEATURE_SETS["all"])
    source = source or Source(DEFAULT_DATA)
    return Settings(parse_model(model), chosen, parse_types(types), source, split, tune, seed=seed)


def with_strengths(runs: Sequence[Settings], **strengths: float | None) -> list[Settings]:
    """Each run with those of `shrinkage` and `l2` that its model has."""
    runs = list(runs)
    for name, value in strengths.items():
        if value is None:
            continue
        takers = [model for model in MODELS if name in model_class(model).GRID]
        if not any(run.model in takers for run in runs):
            raise PokeclassError(
                f"--{name} applies to {', '.join(takers)}. Drop it or choose one of those models."
            )
        change: dict[str, Any] = {name: value}
        runs = [replace(run, **change) if run.model in takers else run for run in runs]
    return runs


def make_source(
    data: str | os.PathLike[str], columns: Mapping[str, Names] | None, encoding: str | None
) -> Source:
    keys = {column: column for column in COLUMNS}
    mapping = tuple(
        (choose(column, keys, "--column key"), header)
        for column, headers in (columns or {}).items()
        for header in ([headers] if isinstance(headers, str) else headers)
    )
    name = os.fspath(data)
    return Source(name.lower() if name.lower() in BUNDLED else name, mapping, encoding)


def check_descent(descent: Descent) -> None:
    if not (isfinite(descent.learning_rate) and descent.learning_rate > 0):
        raise PokeclassError(f"--learning-rate is {descent.learning_rate}. Give a number above 0.")
    if descent.steps < 1:
        raise PokeclassError(f"--steps is {descent.steps}. Give 1 or more.")
    if descent.loss not in get_args(Loss):
        raise PokeclassError(f"--loss is {descent.loss}. Give {' or '.join(get_args(Loss))}.")


def split_names(names: Names) -> list[str]:
    groups = [names] if isinstance(names, str) else names
    return [name.strip() for group in groups for name in group.split(",") if name.strip()]


def parse_model(name: str) -> str:
    return choose(name, {model: model for model in MODELS} | _MODEL_ALIASES, "model")


def parse_models(names: Names) -> list[str]:
    return list(dict.fromkeys(map(parse_model, split_names(names) or [""])))


def parse_features(names: Names) -> tuple[str, ...]:
    choices = FEATURE_SETS | {feature: (feature,) for feature in FEATURES}
    features = [f for name in split_names(names) for f in choose(name, choices, "feature")]
    if not features:
        raise PokeclassError("No features were given. Try --features stats.")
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
    types = {key(name): name for name in split_names(names)}
    if list(types) == ["all"]:
        return None
    if len(types) < 2:
        raise PokeclassError(
            "A classifier needs two or more types. Try --types water,normal or --types all."
        )
    return tuple(types.values())
