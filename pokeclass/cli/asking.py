"""The commands that ask a model something: predict, scout, explain and sample."""

from typing import Annotated

from typer import Argument, Option

import pokeclass
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.game.types import choose_type
from pokeclass.messages import PokeclassError, some

Pokemon = Annotated[
    list[str] | None,
    Argument(
        help="Numbers and names, or - for one to a line on standard input.", show_default=False
    ),
]
Expect = Annotated[
    str | None, Option("--expect", metavar="TYPE", help="Exit 3 unless every answer is this type.")
]
Moves = Annotated[
    list[str] | None, Option("--move", metavar="NAME", help="A move seen. Repeatable.")
]
EggGroups = Annotated[
    list[str] | None, Option("--egg-group", metavar="NAME", help="An egg group. Repeatable.")
]


def predict(
    pokemon: Pokemon = None,
    stats: o.Stats = None,
    file: o.File = None,
    model_file: o.ModelFile = None,
    data: o.OwnData = None,
    column: o.Column = None,
    encoding: o.Encoding = None,
    expect: Expect = None,
    format: o.Format = "table",
    json: o.Json = False,
) -> None:
    """Give type probabilities for Pokémon or raw stats.

    With no model file, a built-in model of all 18 types answers.

    \b
    pokeclass predict 503 pikachu "mega charizard x"
    """
    from pokeclass.views.predictions import answers_view

    output = o.output_format(format, json)
    queries = [
        q for word in pokemon or () for q in (terminal.read_lines() if word == "-" else [word])
    ]
    answers = pokeclass.predict(
        o.saved_model_if_any(model_file),
        *queries,
        stats=o.stat_line(stats),
        file=file,
        data=data,
        columns=o.column_map(column),
        encoding=encoding,
    )
    first = answers.predictions[0]
    types = sorted(first.probabilities or first.scores or ())
    expected = None if expect is None else choose_type(expect, types, "type for this model:")
    terminal.show(answers_view(answers.predictions, answers.notes), output)
    if expected and (others := [p for p in answers.predictions if p.predicted != expected]):
        listed = some([f"{p.predicted} for {p.name or 'an unnamed row'}" for p in others])
        terminal.fall_short(f"Expected {expected}, but the answer is {listed}.")


def scout(
    move: Moves = None,
    ability: Annotated[list[str] | None, Option(metavar="NAME", help="The ability seen.")] = None,
    stats: o.Stats = None,
    color: Annotated[str | None, Option(metavar="NAME", help="Its Pokédex color.")] = None,
    height: Annotated[str | None, Option(metavar="M", help="Its height in metres.")] = None,
    weight: Annotated[str | None, Option(metavar="KG", help="Its weight in kilograms.")] = None,
    egg_group: EggGroups = None,
    file: o.File = None,
    data: o.Data = "national",
    split: o.Split = "none",
    column: o.Column = None,
    encoding: o.Encoding = None,
    format: o.Format = "table",
    json: o.Json = False,
) -> None:
    """Name likely types and attacks from the little seen.

    \b
    pokeclass scout --move surf --move "ice beam" --ability torrent
    """
    from pokeclass.views.predictions import answers_view

    output = o.output_format(format, json)
    answers = pokeclass.scout(
        moves=move or (),
        ability=ability or (),
        stats=o.stat_line(stats),
        color=color,
        height=height,
        weight=weight,
        egg_groups=egg_group or (),
        file=file,
        data=data,
        split=o.split_number(split),
        columns=o.column_map(column),
        encoding=encoding,
    )
    terminal.show(answers_view(answers.predictions, answers.notes), output)


def explain(
    pokemon: Annotated[str | None, Argument(help="A number or a name.", show_default=False)] = None,
    stats: o.Stats = None,
    type: Annotated[
        str | None, Option("--type", metavar="TYPE", help="Score a Gaussian on this type's rows.")
    ] = None,
    mean: Annotated[str | None, Option(metavar="LIST", help="Its mean.")] = None,
    covariance: Annotated[
        str | None, Option(metavar="LIST", help="Its covariance, row by row.")
    ] = None,
    model_file: o.ModelFile = None,
    data: o.OwnData = None,
    column: o.Column = None,
    encoding: o.Encoding = None,
    format: o.Format = "table",
    json: o.Json = False,
) -> None:
    """Show a model's parameters, or the reasons for one answer.

    \b
    pokeclass explain 503
    """
    from pokeclass.views.likelihood import likelihood_view
    from pokeclass.views.parameters import parameters_view
    from pokeclass.views.reasons import reasons_view

    output = o.output_format(format, json)
    classifier = o.saved_model_if_any(model_file)
    if (type, mean, covariance) != (None, None, None):
        if type is None or pokemon is not None or stats:
            raise PokeclassError("To score a Gaussian, give --type, and no Pokémon or --stats.")
        found = pokeclass.likelihood(
            classifier,
            type,
            mean=mean,
            covariance=covariance,
            data=data,
            columns=o.column_map(column),
            encoding=encoding,
        )
        terminal.show(likelihood_view(found), output)
        return
    if pokemon is None and not stats:
        terminal.show(parameters_view(pokeclass.parameters(classifier)), output)
        return
    reasons = pokeclass.explain(
        classifier,
        pokemon,
        stats=o.stat_line(stats),
        data=data,
        columns=o.column_map(column),
        encoding=encoding,
    )
    terminal.show(reasons_view(reasons), output)


def sample(
    type: Annotated[str, Argument(help="One of the model's types.", show_default=False)],
    count: Annotated[int, Option("-n", metavar="N", help="How many to draw.")] = 5,
    seed: o.Seed = 0,
    model_file: o.ModelFile = None,
    format: o.Format = "csv",
    json: o.Json = False,
) -> None:
    """Draw new stat lines from a generative model.

    \b
    pokeclass sample water -n 5 --seed 1
    """
    from pokeclass.views.predictions import draws_view

    output = o.output_format(format, json)
    draws = pokeclass.sample(o.saved_model_if_any(model_file), type, count, seed=seed)
    terminal.show(draws_view(draws), output)
