"""Values that can be read but look wrong, often beside the known Pokémon's, get a note."""

import numpy as np

from pokeclass.defaults import STATS
from pokeclass.game.bundled import dex_of
from pokeclass.game.dex import Dex
from pokeclass.game.lookup import Index
from pokeclass.game.schema import HIGHEST_STAT
from pokeclass.game.sources.official import official
from pokeclass.messages import count, some_of
from pokeclass.reporting import note


def wrong_totals(dex: Dex) -> list[str]:
    if "total" not in dex.columns:
        return []
    written, computed = np.asarray(dex.columns["total"]), dex["total"]
    rows = np.flatnonzero(np.abs(written - computed) > 1e-6 * computed).tolist()
    if not rows:
        return []
    details = (f"{dex.where(r)} says {written[r]:g} for {computed[r]:g}" for r in rows)
    return [
        f"Total is not the sum of the six stats in {count(len(rows), 'row')}, so the sum is used: "
        f"{some_of(details, len(rows))}."
    ]


def impossible_stats(dex: Dex) -> list[str]:
    too_high = np.logical_or.reduce([dex[stat] > HIGHEST_STAT for stat in STATS])
    if not too_high.any():
        return []
    return [
        f"A stat is above the game's {HIGHEST_STAT} in {count(too_high.sum(), 'row')}: "
        f"{dex.locate(too_high)}. The values are used as given; check for shifted cells."
    ]


def row_numbers(dex: Dex) -> list[str]:
    """A true Pokédex also counts 1, 2, 3, so the stats have to tell which this is."""
    numbers = np.sort(dex["id"])
    if not (numbers[0] <= 1 and (np.diff(numbers) == 1).all()):
        return []
    true_numbers: dict[tuple[float, ...], set[int | None]] = {}
    reference = dex_of(official())
    for number, stats in zip(reference.numbers(), _stat_lines(reference), strict=True):
        true_numbers.setdefault(stats, set()).add(number)
    rows = enumerate(zip(dex.numbers(), _stat_lines(dex), strict=True))
    known = {row: n in true_numbers[stats] for row, (n, stats) in rows if stats in true_numbers}
    wrong = [row for row, is_right in known.items() if not is_right]
    # A fan game may borrow a few stat lines.
    if 2 * len(wrong) <= len(known) or 2 * len(known) < len(dex):
        return []
    return [
        f"The numbers look like row numbers, not Pokédex numbers: {dex.where(wrong[0])} has "
        f"{dex['id'][wrong[0]]:g}. They are used as given, which moves the split."
    ]


def _stat_lines(dex: Dex) -> "zip[tuple[float, ...]]":
    return zip(*(dex[stat].tolist() for stat in STATS), strict=True)


# This many of each unit make a metre or a kilogram.
_UNITS = {
    "height": {"decimetres": 10, "centimetres": 100, "inches": 1 / 0.0254, "feet": 1 / 0.3048},
    "weight": {"hectograms": 10, "grams": 1000, "pounds": 1 / 0.45359237},
}
_TOLERANCE = 0.05
_ROWS_COMPARED = 100


def in_metric(dex: Dex) -> Dex:
    if not (columns := [column for column in _UNITS if column in dex.columns]):
        return dex
    index = Index(dex_of(official()))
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
