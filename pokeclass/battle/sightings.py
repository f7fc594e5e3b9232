"""Simulated battles: what a player might have seen of each Pokémon."""

import random
from collections.abc import Sequence

import numpy as np

from pokeclass.dex.schema import STATS
from pokeclass.dex.table import Dex, as_column

_MOVES_SEEN = (0, 1, 1, 2, 3, 4, 4, 8, 16)
_CHANCE_SEEN = 0.3


def draw(items: Sequence[str], count: int, generator: random.Random) -> tuple[str, ...]:
    # Of all the generator's methods, only `random` is promised never to change.
    return tuple(sorted(sorted(items), key=lambda _: generator.random())[:count])


def glimpse(rows: Dex, generator: random.Random) -> Dex:
    """A few moves of each row and, now and then, one ability or any other trait."""

    def seen() -> np.ndarray:
        return np.array([generator.random() < _CHANCE_SEEN for _ in range(len(rows))])

    counts = {
        "moves": [
            _MOVES_SEEN[int(generator.random() * len(_MOVES_SEEN))] for _ in range(len(rows))
        ],
        "abilities": seen(),
        "color": seen(),
        "egg_groups": seen() * (1 + seen()),
    }
    columns = {}
    for name, how_many in counts.items():
        pairs = zip(rows[name], how_many, strict=True)
        columns[name] = as_column(name, [draw(v, int(n), generator) if n else () for v, n in pairs])
    for together in (STATS, ("height",), ("weight",)):
        visible = seen()
        columns |= {name: np.where(visible, rows[name], np.nan) for name in together}
    return Dex(rows.source, rows.lines, columns)
