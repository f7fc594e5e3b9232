"""Heights and weights in other units, which the rows of known Pokémon give away."""

from collections.abc import Callable

import numpy as np

from pokeclass.dex.lookup import Index
from pokeclass.dex.table import Dex
from pokeclass.reporting import note

# How many of each make a metre or a kilogram.
_UNITS = {
    "height": {"decimetres": 10, "centimetres": 100, "inches": 1 / 0.0254, "feet": 1 / 0.3048},
    "weight": {"hectograms": 10, "grams": 1000, "pounds": 1 / 0.45359237},
}
_TOLERANCE = 0.05
_ROWS_COMPARED = 100


def in_metric(dex: Dex, read_reference: Callable[[], Dex]) -> Dex:
    if not (columns := [column for column in _UNITS if column in dex.columns]):
        return dex
    index = Index(read_reference())
    first = dex.take(np.arange(min(len(dex), _ROWS_COMPARED)))
    queries = (name or str(n) for name, n in zip(first["name"], first.numbers(), strict=True))
    known = {row: match.row for row, query in enumerate(queries) if (match := index.find(query))}
    # A few names may match by chance.
    for column in columns if 4 * len(known) >= len(first) else ():
        ratios = dex[column][list(known)] / index.dex[column][list(known.values())]
        for unit, factor in _UNITS[column].items():
            agreeing = np.abs(ratios / factor - 1) < _TOLERANCE
            if 2 * agreeing.sum() > np.isfinite(ratios).sum():
                row = list(known)[agreeing.argmax()]
                note(
                    f"The {column} is in {unit}, to judge by the known Pokémon: {dex.where(row)} "
                    f"has {dex[column][row]:g}. It was converted."
                )
                dex = dex.with_columns(**{column: dex[column] / factor})
    return dex
