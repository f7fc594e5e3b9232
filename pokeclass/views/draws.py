"""What `sample` prints."""

from pokeclass.answers.draws import Draws
from pokeclass.dex.schema import FIELDS
from pokeclass.views.output import Row, View
from pokeclass.views.widgets import long_table


def draws_view(draws: Draws) -> View:
    rows: list[Row] = [
        {"Name": f"{draws.type} sample {number}", "Type 1": draws.type}
        | {FIELDS[stat].title: value for stat, value in line.items()}
        for number, line in enumerate(draws.stats, 1)
    ]
    titles = list(rows[0])
    return View(
        lambda: long_table(
            titles, [[*map(str, row.values())] for row in rows], range(2, len(titles))
        ),
        lambda: [{"type": draws.type, **line} for line in draws.stats],
        lambda: rows,
        draws.notes,
    )
