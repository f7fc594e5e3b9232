"""The commands train, evaluate and compare fit or score models."""

from typing import TYPE_CHECKING, Annotated, Any

import pokeclass
from pokeclass import defaults
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.messages import PokeclassError
from pokeclass.names import choose

if TYPE_CHECKING:
    from pokeclass.learn.report import Report

_KNOBS = {
    "shrinkage": "Covariance shrinkage of a generative model, from 0 to 1.",
    "l2": "L2 penalty of logistic, least-squares and dual.",
    "smoothing": "Pseudo-count of naive-bayes; 0 gives plain counts.",
}


def _knob(name: str, metavar: str = "X") -> Any:
    return o.option(f"--{name}", metavar, _KNOBS[name], o.FITTING)


Solver = Annotated[
    str, o.option("--solver", "NAME", "For logistic: lbfgs, or gd for gradient descent.", o.FITTING)
]
Loss = Annotated[
    str | None,
    o.option(
        "--loss", "NAME", "Of gradient descent: cross-entropy (default) or squared.", o.FITTING
    ),
]
Mistakes = Annotated[
    int | None, o.option("--mistakes", "N", "List the N surest wrong answers.", o.TESTING)
]
MinAccuracy = Annotated[
    str | None,
    o.option("--min-accuracy", "X", "Exit 3 below this test accuracy: 0.75 or 75%.", o.TESTING),
]
NoSave = Annotated[bool, o.option("--no-save", "", "Write no model file.")]


def train(
    *,
    model: o.Model = defaults.MODEL,
    features: Annotated[list[str] | None, o.features("all; full for dual in another game")] = None,
    types: o.Types = None,
    table: o.Table,
    roles: o.Roles,
    fitting: o.Fitting,
    shrinkage: Annotated[float | None, _knob("shrinkage")] = None,
    l2: Annotated[float | None, _knob("l2")] = None,
    smoothing: Annotated[float | None, _knob("smoothing")] = None,
    solver: Solver = "lbfgs",
    learning_rate: o.LearningRate = None,
    steps: o.Steps = None,
    loss: Loss = None,
    test: o.Test = None,
    cv: o.Folds = None,
    model_file: o.ModelFile = None,
    no_save: NoSave = False,
    mistakes: Mistakes = None,
    min_accuracy: MinAccuracy = None,
    output: o.Output,
) -> None:
    """Fit one model, print its accuracy and save it.

    \b
    pokeclass train --model tied --features stats --mistakes 5
    """
    from pokeclass.learn.model_file.storage import check_destination
    from pokeclass.learn.views.report import report_tables

    least = o.accuracy(min_accuracy)
    _check_mistakes(mistakes, output)
    descends = choose(solver, {"lbfgs": False, "gd": True}, "solver")
    if not descends and (learning_rate, steps, loss) != (None, None, None):
        raise PokeclassError("--learning-rate, --steps and --loss need --solver gd. Add it.")
    path = o.model_path(model_file)
    if not no_save:
        check_destination(path)
    with terminal.progress_bar():
        report = pokeclass.train(
            model=model,
            features=features or None,
            types=types,
            shrinkage=shrinkage,
            l2=l2,
            smoothing=smoothing,
            descent=o.descent(learning_rate, steps, loss) if descends else None,
            cv=cv,
            mistakes=mistakes,
            **fitting,
            test=test,
            **roles,
            **table,
        )
    shortfall = _shortfall(report, least)
    if saves := not (no_save or shortfall):
        report.classifier.save(path)
    terminal.show(report, output, lambda: report_tables(report, path if saves else None))
    if shortfall:
        terminal.fall_short(f"{shortfall} The model was not saved.")


def evaluate(
    *,
    model: o.AnyModel,
    table: o.OwnSplitTable,
    labels: o.Labels,
    mistakes: Mistakes = None,
    min_accuracy: MinAccuracy = None,
    output: o.Output,
) -> None:
    """Score the saved or the built-in model, without refitting.

    \b
    pokeclass evaluate --data national --min-accuracy 50%
    """

    from pokeclass.learn.views.report import report_tables

    least = o.accuracy(min_accuracy)
    _check_mistakes(mistakes, output)
    report = pokeclass.evaluate(
        model.classifier,
        mistakes=mistakes,
        **labels,
        **table,
    )
    shortfall = _shortfall(report, least)
    terminal.show(report, output, lambda: report_tables(report), model.credit)
    if shortfall:
        terminal.fall_short(shortfall)
    if least is not None and report.test and report.also_trained_on:
        terminal.tell(
            "Met",
            f"Accuracy is {report.test.accuracy:.2%}, but {report.also_trained_on:,} of the "
            f"{report.test.rows:,} rows were also trained on, so this proves little.",
        )


def compare(
    *,
    model: o.Models = None,
    features: o.FeatureSets = None,
    types: o.Types = None,
    table: o.Table,
    roles: o.Roles,
    fitting: o.Fitting,
    shrinkage: Annotated[str | None, _knob("shrinkage", "LIST")] = None,
    l2: Annotated[str | None, _knob("l2", "LIST")] = None,
    smoothing: Annotated[str | None, _knob("smoothing", "LIST")] = None,
    test: o.Test = None,
    cv: o.Folds = None,
    output: o.Output,
) -> None:
    """Put models and feature sets in one table.

    By default: the lecture's five models on its four feature sets. Each value in a list of
    --shrinkage, --l2 or --smoothing gets a row.

    \b
    pokeclass compare --model tied,nb --features stats --features traits
    """

    from pokeclass.learn.views.comparison import comparison_tables

    with terminal.progress_bar():
        reports = pokeclass.compare(
            model=model or None,
            features=features,
            types=types,
            shrinkage=shrinkage,
            l2=l2,
            smoothing=smoothing,
            cv=cv,
            **fitting,
            test=test,
            **roles,
            **table,
        )
    terminal.show(reports, output, lambda: comparison_tables(reports))


def _check_mistakes(mistakes: int | None, output: str) -> None:
    if mistakes and output == "csv":
        terminal.tell(
            "Note", "The CSV's one row has no room for mistakes. The table and --json do."
        )


def _shortfall(report: "Report", least: float | None) -> str | None:
    if least is None:
        return None
    kind, score = ("Test", report.test) if report.test else ("Cross-validated", report.cv)
    if score is None:
        raise PokeclassError(
            "--min-accuracy needs test rows, and there are none. "
            "Change --split, or train with --cv."
        )
    return (
        None
        if score.accuracy >= least
        else f"{kind} accuracy is {score.accuracy:.2%}, below {least:.2%}."
    )
