"""The commands predict, explain and sample ask a model something."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, cast

from typer import Argument, Option

import pokeclass
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.messages import PokeclassError

Pokemon = Annotated[
    list[str] | None,
    Argument(
        help="Rows of --data, by ID, number or name. With -, they are read from standard input.",
        show_default=False,
    ),
]
Expect = Annotated[
    str | None,
    o.option("--expect", "CLASS", "Exit 3 unless every answer is this class, or this typing."),
]
Probability = Annotated[
    str | None,
    o.option(
        "--probability", "CLASS", "Submit this class's probability, not the answer.", o.OUTPUT
    ),
]
Header = Annotated[
    str | None, o.option("--header", "A,B", "The two headers of a submission.", o.OUTPUT)
]


def predict(
    *,
    pokemon: Pokemon = None,
    stats: o.Stats = None,
    file: o.File = None,
    model: o.AnyModel,
    table: o.OwnTable,
    threshold: o.Threshold = None,
    expect: Expect = None,
    output: Annotated[str, o.output("table", "submission")],
    probability: Probability = None,
    header: Header = None,
) -> None:
    """Answer for a file's rows, for typed values, or for Pokémon.

    It uses the model that train saved. Give a table of new rows as --file, and add --format
    submission to get just each row's ID and answer. Or type one row's values as --stats. With no
    model file, a built-in model gives a Pokémon's whole typing.

    \b
    pokeclass predict --file test.csv --format submission
    pokeclass predict 503 pikachu "mega charizard x"
    """
    from pokeclass.answers.answers import streaming
    from pokeclass.cli.expectation import Expectation

    if output != "submission" and (probability, header) != (None, None):
        flag = "--header" if probability is None else "--probability"
        raise PokeclassError(f"{flag} shapes a submission. Add --format submission.")
    with streaming(output), o.naming_missing_model(model, file):
        answers = pokeclass.predict(
            model.classifier,
            terminal.with_input(pokemon),
            stats=o.stat_line(stats),
            file=file,
            threshold=threshold,
            **table,
        )
    gate = None if expect is None else Expectation(expect, model.classifier, file is not None)
    if gate:
        answers = replace(answers, batches=map(gate.check, answers.batches))
    if output == "submission":
        from pokeclass.answers.submission import Submission

        submission = Submission.of(answers, model.classifier, header, probability)
        terminal.show(submission, output, list)
    else:
        terminal.show(answers, output, lambda: _tables(answers, model), model.credit)
    if gate and gate.wrong:
        terminal.fall_short(gate.shortfall)


def _tables(answers: "pokeclass.Answers", model: o.ChosenModel) -> Iterable[Any]:
    # Imported here, since JSON and CSV do without Rich.
    from pokeclass.answers.view import answer_tables

    return answer_tables(answers, model.words)


def explain(
    *,
    pokemon: Annotated[str | None, Argument(help="A row's ID or name.", show_default=False)] = None,
    stats: o.Stats = None,
    against: Annotated[
        str | None, o.option("--against", "CLASS", "Compare the answer with this class or typing.")
    ] = None,
    type: Annotated[
        str | None, Option("--type", metavar="CLASS", help="Score a Gaussian on this class's rows.")
    ] = None,
    mean: Annotated[str | None, Option(metavar="LIST", help="That Gaussian's mean.")] = None,
    covariance: Annotated[
        str | None, Option(metavar="LIST", help="Its covariance, row by row.")
    ] = None,
    model: o.AnyModel,
    table: o.OwnTable,
    threshold: o.Threshold = None,
    output: o.Output,
) -> None:
    """Show a model's parameters, or the reasons for one answer.

    For a table, it shows a linear model's coefficients and odds ratios, and which columns matter
    most. P-values need train --model logistic --no-tune. To explain one answer, name a row of the
    training table or a Pokémon, or type a row's values as --stats.

    \b
    pokeclass explain
    pokeclass explain --data test.csv 41
    pokeclass explain 503
    """

    from pokeclass.answers.reasons_view import likelihood_table, reason_tables
    from pokeclass.learn.views.parameters import parameter_tables

    classifier = model.classifier
    if (type, mean, covariance) != (None, None, None):
        if type is None or pokemon is not None or stats or against:
            raise PokeclassError(
                "To score a Gaussian, give --type, and no Pokémon, row, --stats or --against."
            )
        found = pokeclass.likelihood(
            classifier,
            type,
            mean=mean,
            covariance=covariance,
            **table,
        )
        terminal.show(found, output, lambda: likelihood_table(found), model.credit)
        return
    if pokemon is None and not stats and against is None:
        learned = pokeclass.parameters(classifier, game=_game_of(table))
        terminal.show(learned, output, lambda: parameter_tables(learned), model.credit)
        return
    reasons = pokeclass.explain(
        classifier,
        pokemon,
        stats=o.stat_line(stats),
        against=against,
        threshold=threshold,
        **table,
    )
    terminal.show(reasons, output, lambda: reason_tables(reasons, model.words), model.credit)


def _game_of(table: dict[str, Any]) -> str | None:
    """A model's parameters need no rows, but a folder that is given as data is a game."""
    if table["data"] and os.path.isdir(table["data"]):  # noqa: PTH112
        return f"{table['data']}/"
    if table["data"] or table["columns"] or table["encoding"]:
        terminal.tell(
            "Note", "With no row to look up, --data, --column and --encoding are not used."
        )
    return cast(str | None, table["game"])


def sample(
    *,
    type: Annotated[str, Argument(help="One of the model's classes.", show_default=False)],
    count: Annotated[int, Option("-n", metavar="N", help="How many to draw.")] = 5,
    seed: o.Seed = 0,
    game: o.Game = None,
    model: o.AnyModel,
    output: Annotated[str, o.output("csv")],
) -> None:
    """Make up new rows of one class, from a generative model.

    Name a value of your table's label, or a Pokémon type. The saved model must be tied, separate,
    naive-bayes or dual. The rows are printed as CSV.

    \b
    pokeclass sample water -n 5 --seed 1
    """

    from pokeclass.display.widgets import rows_table

    draws = pokeclass.sample(model.classifier, type, count, seed=seed, game=game)
    terminal.show(draws, output, lambda: rows_table(draws.as_rows()))
