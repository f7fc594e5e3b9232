"""The review command parses its options, calls `pokeclass.review`, and shows the result."""

from typing import Annotated, Any

import pokeclass
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.messages import count


def review(
    *,
    table: Annotated[dict[str, Any], o.table("national")],
    roles: o.Roles,
    top: Annotated[int, o.option("--top", "N", "How many misfits the table shows.")] = 10,
    all_rows: Annotated[
        bool, o.option("--all", "", "List official misfits too, and not only a game's own.")
    ] = False,
    strict: Annotated[bool, o.option("--strict", "", "Exit 3 if there are problems.")] = False,
    seed: o.Seed = 0,
    output: o.Output,
) -> None:
    """Show which typings do not fit, and why.

    Also how far to trust that, the balance of the types, and what is broken in the files.

    \b
    pokeclass review --game gen1 --top 5
    """
    from pokeclass.reviews.view import review_tables

    with terminal.progress_bar():
        found = pokeclass.review(top=top, all=all_rows, seed=seed, **roles, **table)
    terminal.show(found, output, lambda: review_tables(found))
    if strict and found.problems:
        terminal.fall_short(f"The review found {count(len(found.problems), 'problem')}.")
