"""The commands train, evaluate and compare fit or score models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import pokeclass
from pokeclass import defaults
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.messages import PokeclassError
from pokeclass.names import choose

if TYPE_CHECKING:
    from pokeclass.cli.gates import Gates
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
    int | None, o.option("--mistakes", "N", "List the N most confident wrong answers.", o.TESTING)
]
MinAccuracy = Annotated[
    str | None,
    o.option("--min-accuracy", "X", "Short for --min accuracy=X, such as 75%.", o.TESTING),
]
Least = Annotated[
    list[str] | None,
    o.option(
        "--min",
        "MEASURE=X",
        "Exit 3 below this, such as auc=0.9, recall:Yes=50% or accuracy=baseline. Repeatable.",
        o.TESTING,
    ),
]
Most = Annotated[
    list[str] | None,
    o.option(
        "--max",
        "MEASURE=X",
        "Exit 3 above this, such as log_loss=0.3 or log_loss=baseline. Repeatable.",
        o.TESTING,
    ),
]
NoSave = Annotated[bool, o.option("--no-save", "", "Write no model file.")]


def _gates(least: Least = None, most: Most = None, min_accuracy: MinAccuracy = None) -> "Gates":
    from pokeclass.cli.gates import gates_of

    return gates_of(least or (), most or (), min_accuracy)


Bounds = Annotated["Gates", _gates]


def train(
    *,
    model: o.Model = defaults.MODEL,
    features: Annotated[
        list[str] | None, o.features("every column of a table; for Pokémon, all, or full with dual")
    ] = None,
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
    gates: Bounds,
    output: o.Output,
) -> None:
    """Fit one model, print its scores and save it.

    For a table of your own, give the file as --data and the column to predict as --label. The
    model learns from the other columns, and is tested on 30% of the rows. --model best looks for
    the most accurate model. For p-values, give --model logistic --no-tune and then run explain.

    With no --data, it tells Water Pokémon from Normal ones, as in the lecture.

    \b
    pokeclass train --data train.csv --label passed --model logistic --no-tune
    pokeclass train --model tied --features stats --mistakes 5
    pokeclass train --threshold water=0.4 --min recall:water=80%
    """
    from pokeclass.learn.model_file.storage import check_destination
    from pokeclass.learn.views.report import report_tables

    _check_mistakes(mistakes, output)
    descends = choose(solver, {"lbfgs": False, "gd": True}, "solver")
    if not descends and (learning_rate, steps, loss) != (None, None, None):
        raise PokeclassError("--learning-rate, --steps and --loss need --solver gd. Add it.")
    path = o.model_path(model_file)
    if not no_save:
        check_destination(path)
    with gates.checked_before_fitting():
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
    shortfalls = gates.shortfalls([report])
    if saves := not (no_save or shortfalls):
        report.classifier.save(path)
    terminal.show(report, output, lambda: report_tables(report, path if saves else None))
    _conclude(gates, [report], shortfalls, output, " The model was not saved.")


def evaluate(
    *,
    model: o.AnyModel,
    table: o.OwnSplitTable,
    labels: o.Labels,
    threshold: o.Threshold = None,
    mistakes: Mistakes = None,
    gates: Bounds,
    output: o.Output,
) -> None:
    """Score the saved or the built-in model, without refitting.

    By default it is scored on the test rows or test file that train used. To score every row of
    a new table, give it as --data, and add --label-file if its labels are in another file.

    \b
    pokeclass evaluate --data test.csv --label-file answers.csv
    pokeclass evaluate --data national --min-accuracy 50%
    pokeclass evaluate --min auc=0.75 --max log_loss=baseline
    """

    from pokeclass.learn.views.report import report_tables

    _check_mistakes(mistakes, output)
    with o.naming_missing_model(model, table["data"]):
        report = pokeclass.evaluate(
            model.classifier, mistakes=mistakes, threshold=threshold, **labels, **table
        )
    shortfalls = gates.shortfalls([report])
    terminal.show(report, output, lambda: report_tables(report), model.credit)
    _conclude(gates, [report], shortfalls, output)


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
    gates: Bounds,
    output: o.Output,
) -> None:
    """Score several models and sets of features side by side.

    With --data and --label, it fits five models to your table and scores them on the same test
    rows. With neither, it uses the lecture's four sets of features. Each value in a list of
    --shrinkage, --l2 or --smoothing gets a row. Nothing is saved.

    \b
    pokeclass compare --data train.csv --label passed
    pokeclass compare --model tied,nb --features stats --features traits
    """

    from pokeclass.learn.views.comparison import comparison_tables

    with gates.checked_before_fitting():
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
    shortfalls = gates.shortfalls(reports)
    terminal.show(reports, output, lambda: comparison_tables(reports))
    _conclude(gates, reports, shortfalls, output)


def _check_mistakes(mistakes: int | None, output: str) -> None:
    if mistakes and output == "csv":
        terminal.tell(
            "Note", "The CSV's one row has no room for mistakes. The table and --json do."
        )


def _conclude(
    gates: "Gates", reports: Sequence["Report"], shortfalls: list[str], output: str, end: str = ""
) -> None:
    if not shortfalls:
        gates.tell_doubts(reports, are_warnings_shown=output == "table")
        return
    for shortfall in shortfalls[:-1]:
        terminal.tell("Not met", shortfall)
    terminal.fall_short(shortfalls[-1] + end)
