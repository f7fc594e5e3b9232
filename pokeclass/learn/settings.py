"""Settings say what to fit on what, and are checked before any work starts."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from itertools import accumulate
from math import isfinite
from typing import Any, get_args

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.knobs import Descent, Loss
from pokeclass.core.models import MODELS
from pokeclass.defaults import BEST, DUAL
from pokeclass.learn.threshold import WantedThreshold
from pokeclass.messages import PokeclassError, count, option, quote, some, wrong_value
from pokeclass.names import Names, choose, split_names
from pokeclass.table.labels import Naming, exact_key
from pokeclass.table.rows import feature_names
from pokeclass.table.source import Source, Split

_MODEL_ALIASES = {"qda": "separate", "lda": "tied", "nb": "naive-bayes"}
_MOST_STEPS = 10**9
# A title names the features only while they take about this many characters.
_TITLE_ROOM = 32
EQUAL = "equal"
Priors = str | tuple[tuple[str, float], ...]
# This slack lets three thirds be written 0.333.
_SLACK = 0.002
# A user may set these knobs, up to these values.
KNOB_LIMITS = {"shrinkage": 1.0, "l2": 1e12, "smoothing": 1e12}
_MODELS_WITH_SETTING = {
    "shrinkage": ("separate", "tied", "naive-bayes", DUAL),
    "l2": ("logistic", "least-squares", DUAL),
    "smoothing": ("naive-bayes",),
    "priors": ("separate", "tied", "naive-bayes", "logistic"),
    "threshold": ("separate", "tied", "naive-bayes", "logistic", BEST),
}


@dataclass(frozen=True)
class Options:
    """These say how to fit, whatever the rows. Each is the API's keyword of the same name."""

    model: str
    _: KW_ONLY
    tune: bool | None = None  # None until the training rows settle it
    shrinkage: float | None = None
    l2: float | None = None
    smoothing: float | None = None
    priors: Priors | None = None
    descent: Descent | None = None
    products: bool = False
    curves: bool = False
    threshold: WantedThreshold | None = None
    seed: int = 0

    @property
    def added_columns(self) -> list[str]:
        """Name the options that are on, among those that make more columns."""
        return [name for name in ("curves", "products") if getattr(self, name)]

    @property
    def model_title(self) -> str:
        return " with ".join(filter(None, [self.model, " and ".join(self.added_columns)]))


def options_of(model: str, keywords: Mapping[str, Any]) -> Options:
    """Pick the options out of a call's checked keywords."""
    given = {field.name: keywords.get(field.name) for field in fields(Options)[1:]}
    return Options(parse_model(model), **{k: v for k, v in given.items() if v is not None})


@dataclass(frozen=True)
class Settings(Options):
    """Settings are the options, with the rows and columns that they are for."""

    features: tuple[str, ...]
    types: tuple[str, ...] | None  # None for all
    source: Source
    test: Source | None = None  # a file that holds the test rows
    # The products of two numbers that were named among the features.
    pairs: tuple[tuple[str, str], ...] = ()
    # Only `best` chooses pairs, so this describes a saved model and asks for nothing.
    has_chosen_pairs: bool = False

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
    def model_title(self) -> str:
        if not self.has_chosen_pairs:
            return super().model_title
        added = ", ".join(self.added_columns)
        return f"{self.model} with {added}{' and ' * bool(added)}pairs"

    @property
    def title(self) -> str:
        return f"{self.model_title} on {self.features_title}"

    @property
    def features_title(self) -> str:
        return shortened([*feature_names(self.features), *self.product_names])

    @property
    def product_names(self) -> list[str]:
        return ["*".join(feature_names(pair)) for pair in self.pairs]

    @property
    def core_model(self) -> str:
        """Name the model of `core/` that is fitted to the labels."""
        return self.model

    @property
    def split(self) -> Split:
        return self.source.split

    @property
    def fixed_knobs(self) -> dict[str, float]:
        given = {name: getattr(self, name) for name in KNOB_LIMITS}
        return {name: float(value) for name, value in given.items() if value is not None}


def check_applies(setting: str, runs: Sequence[Settings]) -> None:
    """Refuse a setting that none of the runs' models has."""
    models = _MODELS_WITH_SETTING[setting]
    if not any(run.model in models for run in runs):
        raise PokeclassError(
            f"{option(setting)} applies to {', '.join(models)}. "
            "Drop it or choose one of those models."
        )


def varied(runs: Sequence[Settings], **values: Sequence[Any]) -> list[Settings]:
    """Repeat each run for each of these values, and keep only the settings that its model has."""
    for name, models in _MODELS_WITH_SETTING.items():
        given = [value for run in runs if (value := getattr(run, name)) is not None]
        choices = list(dict.fromkeys(values.get(name, given)))
        if choices:
            check_applies(name, runs)
        changes: list[dict[str, Any]] = [{name: value} for value in choices]
        runs = [
            replace(run, **change)
            for run in runs
            for change in (changes if changes and run.model in models else [{name: None}])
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
    return choose(name, {model: model for model in (*MODELS, DUAL, BEST)} | _MODEL_ALIASES, "model")


def parse_models(names: Names) -> list[str]:
    return list(dict.fromkeys(map(parse_model, split_names(names) or [""])))


def parse_types(names: Names) -> tuple[str, ...] | None:
    types = {exact_key(name): name for name in split_names(names)}
    if [name.lower() for name in types] == ["all"]:
        return None
    if len(types) < 2:
        raise PokeclassError(
            f"A classifier needs two or more types. List them with commas in {option('types')}, "
            f"or give {option('types', 'all')}."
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


def priors_for(
    priors: Priors, types: Sequence[str], learned: Sequence[str], naming: Naming
) -> Floats:
    """Return the priors of the `learned` types, which in a fold may be fewer than all."""
    if isinstance(priors, str):
        return np.full(len(learned), 1 / len(learned))
    shares = {naming.choose_type(name, types): share for name, share in priors}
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


def shortened(names: Sequence[str]) -> str:
    """Name the first few features, and count the rest."""
    if len(whole := ",".join(names)) <= _TITLE_ROOM + len(" and 9 more"):
        return whole
    shown = names[: sum(end <= _TITLE_ROOM for end in accumulate(len(name) + 1 for name in names))]
    if not shown:
        return count(len(names), "feature")
    return f"{','.join(shown)} and {len(names) - len(shown):,} more"


def no_pairs() -> PokeclassError:
    return PokeclassError(
        f"dual predicts pairs, and {option('label')} gives one label. "
        f"Try {option('model', 'logistic')}."
    )
