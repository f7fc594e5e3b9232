"""The lecture's pictures. Each kind has a function from its keywords to its numbers."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from inspect import signature
from typing import TYPE_CHECKING, Any, Unpack

from pokeclass import defaults
from pokeclass.api.arguments import (
    LabelledTable,
    Table,
    make_source,
    plain_argument,
    public,
)
from pokeclass.api.training import evaluate, lecture_source
from pokeclass.core.knobs import Descent
from pokeclass.game.dex import Dex
from pokeclass.game.loading import load
from pokeclass.game.schema import DexSource
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.pictures.boundaries import Boundaries, boundaries, log_odds
from pokeclass.learn.pictures.learning import LearningCurve, learning_curves
from pokeclass.learn.pictures.losses import Race, Surfaces, race, surfaces
from pokeclass.learn.report import Report
from pokeclass.learn.selection import read_selection
from pokeclass.learn.settings import (
    Settings,
    check_descent,
    feature_names,
    make_settings,
    parse_models,
)
from pokeclass.messages import PokeclassError, needs_extra, option
from pokeclass.names import Names, choose
from pokeclass.reporting import note

if TYPE_CHECKING:
    from pokeclass.display.picture import Picture


@public("size", "options")
def plot(
    kind: str,
    classifier: Classifier | None = None,
    *,
    size: str | tuple[float, float] | None = None,
    **options: Any,
) -> "Picture":
    """A Matplotlib figure. The keywords are the options of `pokeclass plot KIND`.

    `confusion` and `calibration` draw a classifier. `boundary`, `sigmoid`, `loss`, `surface` and
    `learning` fit their own models. `dex` draws a table's typings.
    """
    kind = choose(kind, {name: name for name in _KINDS}, "picture")
    known = [name for name in signature(_KINDS[kind]).parameters if name != "rows"]
    if "classifier" in known or classifier is not None:
        options["classifier"] = classifier
    if "rows" in signature(_KINDS[kind]).parameters:
        known += _ROW_KEYWORDS
    if unknown := [name for name in options if name not in known]:
        raise PokeclassError(f"The {kind} picture takes no {unknown[0]}. Give {', '.join(known)}.")
    if not find_spec("matplotlib"):
        raise needs_extra("Writing a picture", "plot", "matplotlib")
    from pokeclass.api.drawings import DRAWINGS
    from pokeclass.display.picture import Picture, Size

    wanted = None if size is None else Size.of(plain_argument("size", size))
    subject = _KINDS[kind](**options)
    note(*getattr(subject, "notes", ()))
    return Picture.of(DRAWINGS[kind], subject, wanted)


@public("model")
def _runs(
    model: Names,
    features: Names | None,
    tune: bool | None = None,
    *,
    types: Names | None = None,
    seed: int = 0,
    **table: Unpack[LabelledTable],
) -> list[Settings]:
    source = lecture_source(table)
    models = parse_models(plain_argument("model", model, like="features"))
    return [make_settings(name, features, types, source, tune, seed) for name in models]


def _on_two(model: Names, features: Names | None, tune: bool | None, **rows: Any) -> list[Settings]:
    """By default the lecture's two features or, in a table of other things, its first two."""
    if features is not None or not rows.get("label"):
        return _runs(
            model, defaults.LECTURE_FEATURES[0] if features is None else features, tune, **rows
        )
    runs = _runs(model, None, tune, **rows)
    _, train, _, settings = read_selection(runs[0])
    two = tuple(name for name in settings.features if train[name].dtype != object)[:2]
    if len(two) < len(settings.features):
        note(f"Drawn on {' and '.join(feature_names(two))}. {option('features')} chooses others.")
    return [replace(run, features=two or settings.features) for run in runs]


def boundary(
    model: Names = defaults.MODEL,
    features: Names | None = None,
    tune: bool | None = None,
    **rows: Any,
) -> Boundaries:
    """The terminal's drawing starts here too, so that it needs no Matplotlib."""
    return boundaries(_on_two(model, features, tune, **rows))


def _sigmoid(
    model: str = defaults.MODEL,
    features: Names | None = None,
    tune: bool | None = None,
    **rows: Any,
) -> Boundaries:
    settings, *others = _runs(model, features, tune, **rows)
    if others:
        raise PokeclassError(f"The sigmoid is of one model. Give {option('model')} one name.")
    return log_odds(settings)


def _learning(
    model: Names = defaults.LEARNING_MODELS,
    features: Names | None = None,
    tune: bool | None = None,
    **rows: Any,
) -> list[LearningCurve]:
    return learning_curves(_runs(model, features, tune, **rows))


def _loss(
    features: Names | None = None,
    learning_rate: float = Descent.learning_rate,
    steps: int = Descent.steps,
    **rows: Any,
) -> Race:
    descent = Descent(
        plain_argument("learning_rate", learning_rate), plain_argument("steps", steps)
    )
    check_descent(descent)
    return race(_runs("logistic", features, **rows)[0], descent)


def _surface(features: Names | None = None, **rows: Any) -> Surfaces:
    return surfaces(_on_two("logistic", features, None, **rows)[0])


@public()
def _tested(classifier: Classifier | None, **table: Unpack[LabelledTable]) -> Report:
    report = evaluate(classifier, **table)
    if report.test is None:
        raise PokeclassError(f"There are no test rows to draw. Change {option('split')}.")
    return report


@public()
def _typings(**table: Unpack[Table]) -> Dex:
    return load(make_source(table, DexSource("national")), ["type1"])


_ROW_KEYWORDS = [p.name for p in signature(_runs).parameters.values() if p.kind is p.KEYWORD_ONLY]
_KINDS: dict[str, Callable[..., object]] = {
    "boundary": boundary,
    "sigmoid": _sigmoid,
    "loss": _loss,
    "surface": _surface,
    "learning": _learning,
    "dex": _typings,
    "confusion": _tested,
    "calibration": _tested,
}
