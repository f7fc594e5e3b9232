"""This picture is a grid of the typings in a dex."""

from collections import Counter
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from pokeclass.display.marks import label, name_ticks
from pokeclass.game.dex import Dex
from pokeclass.game.schema import DexWords
from pokeclass.messages import count

_MOST_TYPES_WITH_COUNTS = 60


def draw_dex(figure: Figure, rows: Dex) -> None:
    """Each typing stands once, in the lower triangle. Single types are on the diagonal."""
    game, uses = rows.game, Counter(name for typing in rows.typings() for name in typing)
    known = set(map(game.find_type, uses))
    offered = [t for t in game.types if t not in known and t not in game.pseudo_types]
    types = game.in_order([*uses, *(offered if game.covers(uses) else ())])
    counts = np.zeros((len(types), len(types)), dtype=int)
    for typing in filter(None, rows.typings()):
        places = sorted(map(types.index, typing))
        counts[places[-1], places[0]] += 1
    # A pseudo-type is not meant for species, so its empty cells are no gaps to fill.
    is_real = np.array([game.find_type(name) not in game.pseudo_types for name in types], bool)
    is_offered = np.tri(len(types), dtype=bool) & np.outer(is_real, is_real)
    is_typing = is_offered | (counts > 0)
    side = float(np.clip(2.5 + 0.36 * len(types), 5, 30))
    figure.set_size_inches(side, side)
    axes = figure.subplots()
    shades = np.where(
        is_typing,
        np.where(counts, 0.25 + 0.75 * np.sqrt(counts / counts.max(initial=1)), 0),
        np.nan,
    )
    axes.imshow(shades, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(is_typing) if len(types) <= _MOST_TYPES_WITH_COUNTS else ():
        number, ink = counts[row, column], "white" if shades[row, column] > 0.6 else "black"
        axes.text(
            column,
            row,
            str(number or "·"),
            ha="center",
            va="center",
            color=ink if number else "0.5",
        )
    name_ticks(axes, types, DexWords().color)
    axes.spines[:].set_visible(False)
    unused = f"{(is_offered & (counts == 0)).sum():,} of {is_offered.sum():,} typings are unused"
    title = label(game.name if rows.source == game.dex else Path(rows.source).name)
    axes.set_title(f"{title}: {count(int(counts.sum()), 'row')}\n{unused}")
