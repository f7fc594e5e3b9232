"""Notes on values that can be read but look wrong."""

from collections.abc import Callable

import numpy as np

from pokeclass.dex.schema import HIGHEST_STAT, STATS
from pokeclass.dex.table import Dex
from pokeclass.messages import count, some_of


def wrong_totals(dex: Dex) -> list[str]:
    if "total" not in dex.columns:
        return []
    written, computed = dex.columns["total"], dex["total"]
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


def row_numbers(dex: Dex, read_reference: Callable[[], Dex]) -> list[str]:
    """A true Pokédex also counts 1, 2, 3, so the stats have to tell which this is."""
    numbers = np.sort(dex["id"])
    if not (numbers[0] <= 1 and (np.diff(numbers) == 1).all()):
        return []
    true_numbers: dict[tuple[float, ...], set[int | None]] = {}
    reference = read_reference()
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
