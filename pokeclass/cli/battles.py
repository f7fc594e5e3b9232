"""The commands for a battle: scout and matchup."""

from typing import Annotated, Any

from typer import Argument

import pokeclass
from pokeclass.cli import options as o
from pokeclass.cli import terminal

_SEEN = "What was seen"

Moves = Annotated[list[str] | None, o.option("--move", "NAME", "A move. Repeatable.", _SEEN)]
Hits = Annotated[
    list[str] | None,
    o.option(
        "--hit",
        "ATTACK=RESULT",
        "A type or a move, and super, normal, resisted, none or a multiplier. Repeatable.",
        _SEEN,
    ),
]
Abilities = Annotated[list[str] | None, o.option("--ability", "NAME", "Its ability.", _SEEN)]
Stats = Annotated[list[str] | None, o.option("--stats", "LIST", "Its six base stats.", _SEEN)]
Color = Annotated[str | None, o.option("--color", "NAME", "Its Pokédex color.", _SEEN)]
Height = Annotated[str | None, o.option("--height", "M", "Its height in metres.", _SEEN)]
Weight = Annotated[str | None, o.option("--weight", "KG", "Its weight in kilograms.", _SEEN)]
EggGroups = Annotated[
    list[str] | None, o.option("--egg-group", "NAME", "An egg group. Repeatable.", _SEEN)
]
MyMoves = Annotated[
    list[str] | None, o.option("--my-move", "MOVE", "A move of yours, to be ranked. Repeatable.")
]
Opponents = Annotated[
    list[str] | None,
    Argument(help="Names, numbers and typings, or - for standard input.", show_default=False),
]


def scout(
    *,
    move: Moves = None,
    hit: Hits = None,
    ability: Abilities = None,
    stats: Stats = None,
    color: Color = None,
    height: Height = None,
    weight: Weight = None,
    egg_group: EggGroups = None,
    my_move: MyMoves = None,
    file: o.File = None,
    table: Annotated[dict[str, Any], o.table("national", "none")],
    output: o.Output,
) -> None:
    """Name an unknown opponent's typing, and what to try next.

    \b
    pokeclass scout --move surf --move "ice beam" --hit electric=none
    """
    from pokeclass.api.answers import streaming
    from pokeclass.views.predictions import answer_tables

    with terminal.progress_bar(), streaming():
        answers = pokeclass.scout(
            moves=move or (),
            ability=ability or (),
            hits=hit or (),
            my_moves=my_move or (),
            stats=o.stat_line(stats),
            color=color,
            height=height,
            weight=weight,
            egg_groups=egg_group or (),
            file=file,
            **table,
        )
    terminal.show(answers, output, lambda: answer_tables(answers.predictions))


def matchup(
    *,
    pokemon: Opponents = None,
    ability: Annotated[list[str] | None, o.option("--ability", "NAME", "Their ability.")] = None,
    my_move: MyMoves = None,
    file: o.File = None,
    table: Annotated[dict[str, Any], o.table("national")],
    output: o.Output,
) -> None:
    """Give exact multipliers against known Pokémon or typings.

    Several make one grid, and none makes the type chart.

    \b
    pokeclass matchup zapdos fire/flying
    """

    from pokeclass.views.matchups import matchup_tables

    matchups = pokeclass.matchup(
        terminal.with_input(pokemon),
        ability=",".join(ability or ()),
        my_moves=my_move or (),
        file=file,
        **table,
    )
    terminal.show(matchups, output, lambda: matchup_tables(matchups))
