"""Each kind of picture has a function from its keywords to its numbers."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from inspect import signature
from typing import TYPE_CHECKING, Any, Unpack, cast

from pokeclass import defaults
from pokeclass.api.subjects import in_its_game, subject_of, training_source
from pokeclass.api.training import compare, evaluate
from pokeclass.arguments import (
    Data,
    FittingKeywords,
    LabelKeywords,
    RowKeywords,
    Threshold,
    plain_argument,
    public,
)
from pokeclass.core.knobs import Descent
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.pictures.boundaries import Boundaries, Experiment, boundaries, log_odds
from pokeclass.learn.pictures.effects import Effects
from pokeclass.learn.pictures.learning import LearningCurve, learning_curves
from pokeclass.learn.pictures.losses import Race, Surfaces, race, surfaces
from pokeclass.learn.pictures.model_effects import effects_of_model
from pokeclass.learn.pictures.rankings import PRECISION_RECALL, ROC, CurveKind, Rankings, rankings
from pokeclass.learn.pictures.row_effects import effects_on_rows
from pokeclass.learn.recognising import training_part
from pokeclass.learn.report import Report
from pokeclass.learn.settings import check_descent, options_of, parse_models, varied
from pokeclass.messages import PokeclassError, needs_extra, option
from pokeclass.names import Names, choose
from pokeclass.reporting import note
from pokeclass.table.rows import FRAME, Table, feature_names

if TYPE_CHECKING:
    from rich.console import RenderableType

    from pokeclass.display.picture import Picture


@public("size", "options")
def plot(
    kind: str,
    classifier: Classifier | None = None,
    *,
    size: str | tuple[float, float] | None = None,
    **options: Any,
) -> "Picture":
    """Draw a Matplotlib figure. The keywords are the options of `pokeclass plot KIND`.

    `confusion`, `calibration` and `effects` draw a classifier. `boundary`, `sigmoid`, `loss`,
    `surface` and `learning` fit their own models. `roc` and `precision-recall` draw a classifier,
    or fit each model in `model`. `dex` draws a table's typings.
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


def in_characters(kind: str, **options: Any) -> "Iterable[RenderableType]":
    """Draw a boundary, or the curves of `roc` or `precision-recall`, without Matplotlib."""
    from pokeclass.learn.pictures.boundary_text import boundary_drawing
    from pokeclass.learn.pictures.ranking_text import ranking_drawing

    subject: Any = _KINDS[kind](**options)
    return (boundary_drawing if kind == "boundary" else ranking_drawing)(subject)


@public("model", "is_plane")
def _experiment(
    model: Names,
    features: Names | None,
    is_plane: bool = False,
    *,
    types: Names | None = None,
    **table: Unpack[FittingKeywords],
) -> Experiment:
    """A plane is by default of the lecture's two features, or of a table's first two numbers."""
    source = training_source(table, [features])
    subject, is_lecture = subject_of(source), source.game_name is not None and not source.label
    if is_plane and features is None and is_lecture:
        features = defaults.LECTURE_FEATURES[0]
    runs = [
        subject.settings(options_of(name, table), features, types, source)
        for name in parse_models(plain_argument("model", model, like="features"))
    ]
    runs = varied(runs)
    selection = subject.select(runs[0])
    every = selection.settings.features
    two = tuple(name for name in every if selection.train[name].dtype != object)[:2]
    if is_plane and features is None and 0 < len(two) < len(every):
        note(f"Drawn on {' and '.join(feature_names(two))}. {option('features')} chooses others.")
        selection = subject.select(replace(runs[0], features=two))
    return Experiment(subject, selection, runs)


def _boundary(
    model: Names = defaults.MODEL,
    features: Names | None = None,
    **rows: Any,
) -> Boundaries:
    return boundaries(_experiment(model, features, True, **rows))


def _sigmoid(
    model: str = defaults.MODEL,
    features: Names | None = None,
    **rows: Any,
) -> Boundaries:
    experiment = _experiment(model, features, **rows)
    if experiment.runs[1:]:
        raise PokeclassError(f"The sigmoid is of one model. Give {option('model')} one name.")
    return log_odds(experiment)


def _learning(
    model: Names = defaults.LEARNING_MODELS,
    features: Names | None = None,
    **rows: Any,
) -> list[LearningCurve]:
    return learning_curves(_experiment(model, features, **rows))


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
    return race(_plain_logistic(features, False, rows), descent)


def _surface(features: Names | None = None, **rows: Any) -> Surfaces:
    return surfaces(_plain_logistic(features, True, rows))


def _plain_logistic(features: Names | None, is_plane: bool, rows: dict[str, Any]) -> Experiment:
    """The pictures of losses show a fit's own weights, which these keywords do not change."""
    if given := [name for name in ("priors", "threshold") if rows.get(name) is not None]:
        raise PokeclassError(f"{option(given[0])} changes no loss. Drop it.")
    return _experiment("logistic", features, is_plane, **rows)


@public("threshold")
def _tested(
    classifier: Classifier | None,
    *,
    threshold: Threshold | None = None,
    **table: Unpack[LabelKeywords],
) -> Report:
    return _with_test_rows(evaluate(classifier, threshold=threshold, **table))


def _with_test_rows(report: Report) -> Report:
    if report.test is None:
        raise PokeclassError(f"There are no test rows to draw. Change {option('split')}.")
    return report


def _ranked(
    kind: CurveKind,
    classifier: Classifier | None = None,
    model: Names | None = None,
    features: Names | None = None,
    test: "Data | None" = None,
    **rows: Any,
) -> Rankings:
    """Rank rows by a classifier, or else fit each model and rank them by that."""
    if model is None:
        return rankings(kind, [_saved(classifier, {"features": features, "test": test, **rows})])
    if classifier is not None:
        raise PokeclassError(f"Give a classifier or {option('model')}, but not both.")
    reports = compare(model=model, features=cast(Names, [features]), test=test, **rows)
    note(*reports.all_notes())
    # With no split, textbooks draw the curve of the training rows.
    scored = [each if each.test or each.split else evaluate(each.classifier) for each in reports]
    return rankings(kind, list(map(_with_test_rows, scored)))


def _saved(classifier: Classifier | None, keywords: dict[str, Any]) -> Report:
    """Score a classifier, and refuse the keywords that only fitting could follow."""
    usual = signature(compare).parameters
    given = {name: value for name, value in keywords.items() if value is not usual[name].default}
    add_model = f"add {option('model', 'logistic')}"
    if unused := [name for name in given if name not in signature(_tested).parameters]:
        raise PokeclassError(f"{option(unused[0])} is for fitting. Drop it, or {add_model}.")
    if classifier is None and "label" in given:
        raise PokeclassError(f"There is no trained model to draw. Train one, or {add_model}.")
    report = _tested(classifier, **given)
    note(*report.notes)
    return report


@public()
def _effects(classifier: Classifier | None) -> Effects:
    classifier = classifier or in_its_game(None, {})[0]
    if classifier.settings.model != defaults.DUAL:
        return effects_of_model(classifier)
    source = classifier.settings.source
    if source.data == FRAME and source.frame is None:
        raise PokeclassError(
            "The effects of dual come from its training rows, and its file does not hold that "
            "DataFrame. Train it again, and draw the new classifier."
        )
    rows = subject_of(source).labelled_rows(classifier, source)
    return effects_on_rows(classifier, training_part(classifier, rows))


@public()
def _typings(**table: Unpack[RowKeywords]) -> Table:
    from pokeclass.game.arguments import make_source
    from pokeclass.game.loading import load
    from pokeclass.game.schema import DexSource

    return load(make_source(table, DexSource("national")), ["type1"])


_ROW_KEYWORDS = [
    p.name for p in signature(_experiment).parameters.values() if p.kind is p.KEYWORD_ONLY
]
_KINDS: dict[str, Callable[..., object]] = {
    "boundary": _boundary,
    "sigmoid": _sigmoid,
    "loss": _loss,
    "surface": _surface,
    "learning": _learning,
    "dex": _typings,
    "confusion": _tested,
    "calibration": _tested,
    "effects": _effects,
    "roc": partial(_ranked, ROC),
    "precision-recall": partial(_ranked, PRECISION_RECALL),
}
