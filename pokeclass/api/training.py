"""Fit models, and score them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack, cast

from pokeclass import defaults
from pokeclass.api.subjects import (
    in_its_game,
    plain_source,
    source_for,
    subject_of,
    training_source,
)
from pokeclass.arguments import (
    Data,
    FittingKeywords,
    LabelKeywords,
    Threshold,
    file_keywords,
    plain_argument,
    public,
)
from pokeclass.core.knobs import Descent
from pokeclass.core.models import MODELS
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.evaluating import score_saved, score_test_file
from pokeclass.learn.report import Comparison, Report
from pokeclass.learn.runs import against_best, run_all
from pokeclass.learn.settings import options_of, parse_model, parse_models, varied
from pokeclass.messages import PokeclassError, option
from pokeclass.names import Names
from pokeclass.reporting import note
from pokeclass.table.source import Source

Numbers = float | str | Iterable[float] | None


@public()
def train(
    *,
    model: str = defaults.MODEL,
    features: Names | None = None,
    types: Names | None = None,
    shrinkage: float | None = None,
    l2: float | None = None,
    smoothing: float | None = None,
    descent: Descent | None = None,
    test: "Data | None" = None,
    cv: int | None = None,
    mistakes: int | None = None,
    **table: Unpack[FittingKeywords],
) -> Report:
    """Fit one model and test it. The report's `classifier` is the model; nothing is saved.

    With no `types` it is Water against Normal; for `dual`, or a table of other things, it is all.
    """
    has_own_rows = any(table.get(name) is not None for name in ("data", "game"))
    if parse_model(model) == defaults.DUAL and not has_own_rows:
        # The lecture's data has no moves, so dual takes that of the built-in model.
        table["data"] = "national"
    source, test_file = _sources(table, [features], test)
    subject = subject_of(source)
    given = {"shrinkage": shrinkage, "l2": l2, "smoothing": smoothing, "descent": descent}
    settings = subject.settings(options_of(model, {**table, **given}), features, types, source)
    return run_all(subject, varied([replace(settings, test=test_file)]), cv, mistakes)[0]


@public("model", "features", "shrinkage", "l2", "smoothing")
def compare(
    *,
    model: Names | None = None,
    features: str | Iterable[Names] | None = None,
    types: Names | None = None,
    shrinkage: Numbers = None,
    l2: Numbers = None,
    smoothing: Numbers = None,
    test: "Data | None" = None,
    cv: int | None = None,
    **table: Unpack[FittingKeywords],
) -> Comparison:
    """Make a report for each model on each set of features. The default is the lecture's table."""
    sets = [each if each is None else plain_argument("features", each) for each in _each(features)]
    source, test_file = _sources(table, sets, test)
    models = parse_models(
        MODELS if model is None else plain_argument("model", model, like="features")
    )
    if types is None and defaults.DUAL in models:
        types = "all"
    subject = subject_of(source)
    is_lecture = source.game_name is not None and not source.label
    usual: Sequence[str | None] = defaults.LECTURE_FEATURES if is_lecture else [None]
    runs = [
        replace(subject.settings(options_of(name, table), chosen, types, source), test=test_file)
        for chosen in sets or usual
        for name in models
    ]
    knobs = {"shrinkage": shrinkage, "l2": l2, "smoothing": smoothing}
    lists = {k: plain_argument(k, v, like="mean") for k, v in knobs.items() if v is not None}
    return Comparison(against_best(run_all(subject, varied(runs, **lists), cv)))


@public()
def evaluate(
    classifier: Classifier | None,
    *,
    mistakes: int | None = None,
    threshold: Threshold | None = None,
    builtin: bool = False,
    **table: Unpack[LabelKeywords],
) -> Report:
    """Score a classifier without refitting.

    By default it is scored on its own test rows or test file. Another table is scored whole.
    """
    source: Source
    if builtin or classifier is None:
        from pokeclass.pokedex.classifiers import builtin_to_test

        classifier, source = builtin_to_test(table)
    else:
        classifier, keywords = in_its_game(classifier, table)
        source = source_for(classifier, keywords)
    saved, subject = classifier, subject_of(source)
    classifier = saved.with_threshold(cast(Any, threshold))
    settings, is_split_given = classifier.settings, "split" in table
    names_rows = is_split_given or any(table.get(k) is not None for k in ("data", "label_file"))
    if settings.test and not names_rows and source.data == settings.source.data:
        # Like any later file of a plain table, it falls back on the training file's encoding.
        encoding = table.get("encoding") if plain_source(classifier) else source.encoding
        test = replace(settings.test, encoding=encoding, decimal=source.decimal)
        report = score_test_file(subject, classifier, source, test, mistakes)
    else:
        report = score_saved(subject, classifier, source, mistakes, is_split_given)
    if classifier.threshold != saved.threshold and report.classifier.training is saved.training:
        note(f"The score of the training rows is from before {option('threshold')} was given.")
    return report


def _sources(
    table: Mapping[str, Any], features: Iterable[Names | None], test: "Data | None"
) -> tuple[Source, Source | None]:
    """With a test file, every row of the data trains."""
    if test is None:
        return training_source(table, features), None
    if table.get("split") is not None:
        raise PokeclassError(
            f"{option('test')} and {option('split')} each say which rows test. Give one of the two."
        )
    file = Source(**file_keywords(test, table.get("encoding")), decimal=table.get("decimal"))
    return training_source({**table, "split": None}, features), file


def _each(values: object) -> list[object]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [] if values is None else [values]
