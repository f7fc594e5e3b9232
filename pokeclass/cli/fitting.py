"""The commands that fit or score models: train, evaluate and compare."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

import pokeclass
from pokeclass import defaults
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.messages import PokeclassError
from pokeclass.names import choose

if TYPE_CHECKING:
    from pokeclass.api.classifiers import Report

Solver = Annotated[
    str, Option("--solver", metavar="NAME", help="For logistic: lbfgs, or gd for gradient descent.")
]
Loss = Annotated[
    str | None,
    Option(
        "--loss", metavar="NAME", help="Of gradient descent: cross-entropy (default) or squared."
    ),
]
NoSave = Annotated[bool, Option("--no-save", help="Write no model file.")]


def train(
    model: o.Model = defaults.MODEL,
    features: o.Features = o.SEVEN_STATS,
    types: o.Types = o.TWO_TYPES,
    data: o.Data = defaults.DATA,
    split: o.Split = str(defaults.SPLIT),
    column: o.Column = None,
    encoding: o.Encoding = None,
    tune: o.Tune = None,
    shrinkage: o.Shrinkage = None,
    l2: o.L2 = None,
    solver: Solver = "lbfgs",
    learning_rate: o.LearningRate = None,
    steps: o.Steps = None,
    loss: Loss = None,
    cv: o.Folds = None,
    seed: o.Seed = 0,
    model_file: o.ModelFile = None,
    no_save: NoSave = False,
    min_accuracy: o.MinAccuracy = None,
    format: o.Format = "table",
    json: o.Json = False,
) -> None:
    """Fit one model, print its accuracy and save it.

    \b
    pokeclass train --model tied --types all --features profile
    """
    from pokeclass.api.classifiers import check_destination
    from pokeclass.views.report import report_view

    output, least = o.output_format(format, json), o.accuracy(min_accuracy)
    descends = choose(solver, {"lbfgs": False, "gd": True}, "solver")
    if not descends and (learning_rate, steps, loss) != (None, None, None):
        raise PokeclassError("--learning-rate, --steps and --loss need --solver gd. Add it.")
    path = o.model_path(model_file)
    if not no_save:
        check_destination(path)
    with terminal.progress_bar():
        report = pokeclass.train(
            model=model,
            features=features,
            types=types,
            data=data,
            split=o.split_number(split),
            tune=tune,
            shrinkage=shrinkage,
            l2=l2,
            descent=o.descent(learning_rate, steps, loss) if descends else None,
            cv=cv,
            seed=seed,
            columns=o.column_map(column),
            encoding=encoding,
        )
    shortfall = _shortfall(report, least)
    if saves := not (no_save or shortfall):
        report.classifier.save(path)
    terminal.show(report_view(report, path if saves else None), output)
    if shortfall:
        terminal.fall_short(f"{shortfall} The model was not saved.")


def evaluate(
    model_file: o.ModelFile = None,
    data: o.OwnData = None,
    split: o.OwnSplit = None,
    column: o.Column = None,
    encoding: o.Encoding = None,
    min_accuracy: o.MinAccuracy = None,
    format: o.Format = "table",
    json: o.Json = False,
) -> None:
    """Score a saved model, without refitting.

    \b
    pokeclass evaluate --data national --min-accuracy 50%
    """
    from pokeclass.views.report import report_view

    output, least = o.output_format(format, json), o.accuracy(min_accuracy)
    report = score_saved(model_file, data, split, column, encoding)
    shortfall = _shortfall(report, least)
    terminal.show(report_view(report), output)
    if shortfall:
        terminal.fall_short(shortfall)


def compare(
    model: o.Models = None,
    features: o.FeatureSets = None,
    types: o.Types = o.TWO_TYPES,
    data: o.Data = defaults.DATA,
    split: o.Split = str(defaults.SPLIT),
    column: o.Column = None,
    encoding: o.Encoding = None,
    tune: o.Tune = None,
    shrinkage: o.Shrinkage = None,
    l2: o.L2 = None,
    cv: o.Folds = None,
    seed: o.Seed = 0,
    format: o.Format = "table",
    json: o.Json = False,
) -> None:
    """Put models and feature sets in one table.

    By default: every model, on the lecture's four feature sets.

    \b
    pokeclass compare --model tied,nb --features stats --features traits
    """
    from pokeclass.views.comparison import comparison_view

    output = o.output_format(format, json)
    with terminal.progress_bar():
        reports = pokeclass.compare(
            model=model or None,
            features=features,
            types=types,
            data=data,
            split=o.split_number(split),
            tune=tune,
            shrinkage=shrinkage,
            l2=l2,
            cv=cv,
            seed=seed,
            columns=o.column_map(column),
            encoding=encoding,
        )
    terminal.show(comparison_view(reports), output)


def score_saved(
    model_file: str | None,
    data: str | None,
    split: str | None,
    column: list[str] | None,
    encoding: str | None,
) -> "Report":
    return pokeclass.evaluate(
        o.saved_model(model_file),
        data=data,
        split="own" if split is None else o.split_number(split),
        columns=o.column_map(column),
        encoding=encoding,
    )


def _shortfall(report: "Report", least: float | None) -> str | None:
    if least is None:
        return None
    if report.test is None:
        raise PokeclassError("--min-accuracy needs test rows, and there are none. Change --split.")
    if report.test.accuracy >= least:
        return None
    return f"Test accuracy is {report.test.accuracy:.2%}, below {least:.2%}."
