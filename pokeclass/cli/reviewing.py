"""The review command parses its options, calls `pokeclass.review`, and shows the result."""

from typing import Annotated, Any

from typer import Argument

import pokeclass
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.messages import count


def review(
    *,
    pokemon: Annotated[
        list[str] | None,
        Argument(help="Report only these names or numbers, fit or not.", show_default=False),
    ] = None,
    table: Annotated[dict[str, Any], o.table("national")],
    roles: o.Roles,
    top: Annotated[int, o.option("--top", "N", "Show this many misfits.")] = 10,
    all_rows: Annotated[
        bool, o.option("--all", "", "List the misfits among official Pokémon too.")
    ] = False,
    strict: Annotated[bool, o.option("--strict", "", "Exit 3 if there are problems.")] = False,
    seed: o.Seed = 0,
    output: o.Output,
) -> None:
    """Show which typings do not fit, and why.

    It also says how far to trust the model, how balanced the types are, and what is broken in
    the files. With --data and --label, it finds the doubtful labels of any table.

    \b
    pokeclass review --game gen1 --top 5
    pokeclass review butterfree --game gen1
    """
    from pokeclass.reviews.view import review_tables

    found = pokeclass.review(
        *terminal.with_input(pokemon), top=top, all=all_rows, seed=seed, **roles, **table
    )
    terminal.show(found, output, lambda: review_tables(found))
    if strict and found.problems:
        terminal.fall_short(f"The review found {count(len(found.problems), 'problem')}.")
