"""Fit models, score them, and keep them in files."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from pokeclass import defaults
from pokeclass.api.arguments import LabelledTable, make_source, plain_argument, public
from pokeclass.core.knobs import Descent
from pokeclass.core.models import DUAL, MODELS
from pokeclass.game.bundled import dex_of
from pokeclass.game.files import data_file
from pokeclass.game.rules import Game
from pokeclass.game.schema import BUNDLED, DexSource
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.model_file import storage
from pokeclass.learn.report import Comparison, Report
from pokeclass.learn.runs import against_best, run_all, score_saved
from pokeclass.learn.settings import make_settings, parse_models, varied
from pokeclass.names import Names, choose
from pokeclass.typings.adapting import in_game, refitted

if TYPE_CHECKING:
    from pandas import DataFrame


Numbers = float | str | Iterable[float] | None


@public()
def train(
    *,
    model: str = defaults.MODEL,
    features: Names | None = None,
    types: Names | None = None,
    tune: bool | None = None,
    shrinkage: float | None = None,
    l2: float | None = None,
    smoothing: float | None = None,
    priors: Any = None,
    descent: Descent | None = None,
    cv: int | None = None,
    mistakes: int | None = None,
    seed: int = 0,
    **table: Unpack[LabelledTable],
) -> Report:
    """Fit one model and test it. The report's `classifier` is the model; nothing is saved.

    With no `types` it is Water against Normal; for `dual`, or a table of other things, it is all.
    """
    source = lecture_source(table)
    settings = make_settings(model, features, types, source, tune, seed)
    given = {"shrinkage": shrinkage, "l2": l2, "smoothing": smoothing, "priors": priors}
    runs = varied(
        [replace(settings, descent=descent)], **{k: [v] for k, v in given.items() if v is not None}
    )
    return run_all(runs, cv, mistakes)[0]


@public("model", "features", "shrinkage", "l2", "smoothing")
def compare(
    *,
    model: Names | None = None,
    features: str | Iterable[Names] | None = None,
    types: Names | None = None,
    tune: bool | None = None,
    shrinkage: Numbers = None,
    l2: Numbers = None,
    smoothing: Numbers = None,
    priors: Any = None,
    cv: int | None = None,
    seed: int = 0,
    **table: Unpack[LabelledTable],
) -> Comparison:
    """A report for each model on each set of features; by default, the lecture's table."""
    source = lecture_source(table)
    models = parse_models(
        MODELS if model is None else plain_argument("model", model, like="features")
    )
    if types is None and DUAL in models:
        types = "all"
    usual: Sequence[object] = [None] if source.label else list(defaults.LECTURE_FEATURES)
    runs = [
        make_settings(
            name,
            None if chosen is None else plain_argument("features", chosen),
            types,
            source,
            tune,
            seed,
        )
        for chosen in _each(features) or usual
        for name in models
    ]
    knobs = {"shrinkage": shrinkage, "l2": l2, "smoothing": smoothing}
    lists = {k: plain_argument(k, v, like="mean") for k, v in knobs.items() if v is not None}
    runs = varied(runs, **lists, priors=[] if priors is None else [priors])
    return Comparison(against_best(run_all(runs, cv)))


@public()
def evaluate(
    classifier: Classifier | None,
    *,
    mistakes: int | None = None,
    builtin: bool = False,
    **table: Unpack[LabelledTable],
) -> Report:
    """Score a classifier without refitting. `split=None` scores every row."""
    classifier, game = None if builtin else classifier, table.get("game")
    if classifier is None and isinstance(game, Game) and not game.is_latest:
        # The shipped weights have met most official species, so they cannot be tested on those.
        has_later = game.is_shipped and (dex_of(game)["id"] >= defaults.SPLIT).any()
        own = DexSource(game.dex, split=defaults.SPLIT if has_later else defaults.SHARE, game=game)
        source = make_source(table, own)
        classifier = refitted(source if source.data == game.dex else replace(own, split=None))
        return score_saved(classifier, source, mistakes)
    classifier = in_game(classifier, game)
    return score_saved(classifier, make_source(table, classifier.settings.source), mistakes)


@public()
def save(classifier: Classifier, path: str | os.PathLike[str]) -> None:
    """Write a model file, whole or not at all."""
    storage.save(plain_argument("classifier", classifier), os.fspath(path))


@public()
def load(path: str | os.PathLike[str]) -> Classifier:
    """Read a model file, and refuse it if any part is missing or malformed."""
    return storage.load(os.fspath(path))


@public()
def dataset(name: str = defaults.DATA) -> "DataFrame":
    """A bundled table, `classic` or `national`, with the headers of its file."""
    from pandas import read_csv

    file = choose(name, {known: f"{known}.csv" for known in BUNDLED}, "data set")
    return read_csv(data_file(file), keep_default_na=False, na_values=[""])


def lecture_source(table: LabelledTable) -> DexSource:
    game, label = table.get("game"), table.get("label")
    is_numbered = not label and (not isinstance(game, Game) or game.is_shipped)
    return make_source(
        table,
        DexSource(
            defaults.DATA, split=defaults.SPLIT if is_numbered else defaults.SHARE, label=label
        ),
    )


def _each(values: object) -> list[object]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [] if values is None else [values]
