"""What to fit on what: the options of a training run, checked before any work starts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any, get_args

import numpy as np

from pokeclass import defaults
from pokeclass.core.arrays import Floats
from pokeclass.core.knobs import Descent, Loss
from pokeclass.core.models import DUAL, MODELS
from pokeclass.game.rules import Game
from pokeclass.game.schema import (
    FEATURE_SETS,
    FEATURES,
    LISTS,
    REST,
    DexSource,
    Split,
    user_column,
    user_header,
)
from pokeclass.game.spellings import type_key
from pokeclass.messages import PokeclassError, option, quote, some, wrong_value
from pokeclass.names import Names, choose, key, label_key, split_names

_MODEL_ALIASES = {"qda": "separate", "lda": "tied", "nb": "naive-bayes"}
_MOST_STEPS = 10**9
EQUAL = "equal"
Priors = str | tuple[tuple[str, float], ...]
# Lets three thirds be written 0.333.
_SLACK = 0.002
# The knobs that a user may set, each with its highest value.
KNOB_LIMITS = {"shrinkage": 1.0, "l2": 1e12, "smoothing": 1e12}
_MODELS_WITH_SETTING = {
    "shrinkage": ("separate", "tied", "naive-bayes", DUAL),
    "l2": ("logistic", "least-squares", DUAL),
    "smoothing": ("naive-bayes",),
    "priors": ("separate", "tied", "naive-bayes"),
}


@dataclass(frozen=True)
class Settings:
    model: str
    features: tuple[str, ...]
    types: tuple[str, ...] | None  # None for all
    source: DexSource
    tune: bool
    shrinkage: float | None = None
    l2: float | None = None
    descent: Descent | None = None
    seed: int = 0
    smoothing: float | None = None
    priors: Priors | None = None
    # The default types give way to all, in a table that is not about Pokémon.
    has_default_types: bool = field(default=False, compare=False)
    # The default features of `dual` in a game give way to those that its dex has.
    has_default_features: bool = field(default=False, compare=False)
    # `dual` is fitted to answer one call, from the official shared weights even in that game.
    always_adapts: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        for name, value in self.fixed_knobs.items():
            if not 0 <= value <= KNOB_LIMITS[name]:
                raise wrong_value(name, value, f"a number from 0 to {KNOB_LIMITS[name]:g}")
        if self.descent:
            check_descent(self.descent)
            if self.model != "logistic":
                raise PokeclassError(
                    f"Gradient descent fits logistic only. Add {option('model', 'logistic')}."
                )

    @property
    def title(self) -> str:
        return f"{self.model} on {describe_features(self.features)}"

    @property
    def adapts(self) -> bool:
        """Whether it is the built-in model's kind, fitted again to all of a game's types."""
        return self.model == DUAL and (self.always_adapts or not self.source.game.is_latest)

    @property
    def split(self) -> Split:
        return self.source.split

    @property
    def fixed_knobs(self) -> dict[str, float]:
        given = {name: getattr(self, name) for name in KNOB_LIMITS}
        return {name: float(value) for name, value in given.items() if value is not None}

    @property
    def first_type_model(self) -> str:
        """`dual` holds a `tied` model, to draw from and to answer rows that have no moves."""
        return "tied" if self.model == DUAL else self.model


def make_settings(
    model: str,
    features: Names | None,
    types: Names | None,
    source: DexSource,
    tune: bool | None = None,
    seed: int = 0,
) -> Settings:
    """Settings from names as people type them."""
    model = parse_model(model)
    takes_all = features is None and model == DUAL and not source.game.is_latest
    usual = REST if source.label else "full" if takes_all else defaults.FEATURES
    chosen = parse_features(usual if features is None else features)
    if source.label:
        if model == DUAL:
            raise PokeclassError(
                f"dual predicts pairs, and {option('label')} gives one label. Try "
                f"{option('model', 'logistic')}."
            )
        # Here a column called Total is not a Pokémon's, unless a set such as all is named.
        typed = set(map(key, split_names(features or ())))
        chosen = tuple(
            user_column(f) if key(f) in typed and f in FEATURES and f not in LISTS else f
            for f in chosen
        )
    if tune is None:
        # Stats alone stay plain maximum likelihood, so that the lecture's results are exact.
        tune = (
            source.game.is_latest if model == DUAL else not set(chosen) <= set(FEATURE_SETS["all"])
        )
    named = parse_types(
        ("all" if model == DUAL or source.label else defaults.TYPES) if types is None else types
    )
    return Settings(
        model,
        chosen,
        named,
        source,
        tune,
        seed=seed,
        has_default_types=types is None,
        has_default_features=takes_all,
    )


def varied(runs: Sequence[Settings], **values: Sequence[Any]) -> list[Settings]:
    """Each run once for each value of the settings that its model has."""
    for name, choices in values.items():
        if choices and not any(run.model in _MODELS_WITH_SETTING[name] for run in runs):
            raise PokeclassError(
                f"{option(name)} applies to {', '.join(_MODELS_WITH_SETTING[name])}. "
                "Drop it or choose one of those models."
            )
        changes: list[dict[str, Any]] = [{name: value} for value in dict.fromkeys(choices)]
        runs = [
            replace(run, **change)
            for run in runs
            for change in (changes if changes and run.model in _MODELS_WITH_SETTING[name] else [{}])
        ]
    return list(runs)


def check_descent(descent: Descent) -> None:
    if not (isfinite(descent.learning_rate) and descent.learning_rate > 0):
        raise wrong_value("learning_rate", descent.learning_rate, "a number above 0")
    if not 1 <= descent.steps <= _MOST_STEPS:
        raise wrong_value("steps", descent.steps, f"from 1 to {_MOST_STEPS:,}")
    if descent.loss not in get_args(Loss):
        raise wrong_value("loss", descent.loss, " or ".join(get_args(Loss)))


def parse_model(name: str) -> str:
    return choose(name, {model: model for model in (*MODELS, DUAL)} | _MODEL_ALIASES, "model")


def parse_models(names: Names) -> list[str]:
    return list(dict.fromkeys(map(parse_model, split_names(names) or [""])))


def parse_features(names: Names) -> tuple[str, ...]:
    """A name that is neither a set nor a known feature is a header of the user's table.

    `own:` before it says so outright, for a header such as Total.
    """
    known = {key(n): f for n, f in (FEATURE_SETS | {f: (f,) for f in (*FEATURES, REST)}).items()}
    features = [
        f
        for name in split_names(names)
        for f in known.get(key(name), [user_column(user_header(name) or name)])
    ]
    if not features:
        raise PokeclassError(f"No features were given. Try {option('features', 'stats')}.")
    return tuple({label_key(feature): feature for feature in features}.values())


def feature_names(features: Iterable[str]) -> list[str]:
    """As the user types them."""
    return [user_header(feature) or feature for feature in features]


def describe_features(features: tuple[str, ...]) -> str:
    """The shortest way to type these features."""
    rest, parts = list(features), []
    for name in sorted(FEATURE_SETS, key=lambda name: -len(FEATURE_SETS[name])):
        if set(FEATURE_SETS[name]) <= set(rest):
            rest = [feature for feature in rest if feature not in FEATURE_SETS[name]]
            parts.append(name)
    return ",".join(parts + feature_names(rest))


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


def parse_priors(given: Names | Mapping[str, float | str]) -> Priors:
    parts = split_names(given)
    if isinstance(given, str) and given.strip().lower() == EQUAL:
        return EQUAL
    pairs = given.items() if isinstance(given, Mapping) else (p.rpartition("=")[::2] for p in parts)
    priors = tuple((name.strip(), _share(name, value)) for name, value in pairs)
    if abs((total := sum(share for _, share in priors)) - 1) > _SLACK:
        raise PokeclassError(f"The {option('priors')} sum to {total:g}. Make them sum to 1.")
    return priors


def priors_for(priors: Priors, types: Sequence[str], learned: Sequence[str], game: Game) -> Floats:
    """Of the `learned` types, which in a fold may be fewer than all."""
    if isinstance(priors, str):
        return np.full(len(learned), 1 / len(learned))
    shares = {game.choose_type(name, types): share for name, share in priors}
    if len(shares) < len(priors):
        raise PokeclassError(f"A type comes twice in {option('priors')}. Name each once.")
    if missing := [name for name in learned if name not in shares]:
        raise PokeclassError(
            f"No prior for {some(missing)}. Name every type in {option('priors')}."
        )
    total = sum(shares[name] for name in learned)
    return np.array([shares[name] / total for name in learned])


def _share(name: str, value: float | str) -> float:
    text = str(value).strip()
    try:
        numerator, _, denominator = text.removesuffix("%").partition("/")
        share = float(numerator) / float(denominator or 1) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        share = 0
    if not (name.strip() and 0 < share <= 1):
        raise PokeclassError(
            f"Cannot use {quote(f'{name}={text}'.lstrip('='))} in {option('priors')}. "
            "Give equal, or a positive share for each type, such as water=0.7,normal=0.3."
        )
    return share
