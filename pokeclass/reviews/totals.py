"""A row's total of base stats is ranked among the game's species at the same stage of evolution."""

from math import isnan

import numpy as np

from pokeclass.game.bundled import dex_of
from pokeclass.game.dex import Dex
from pokeclass.game.families import Families
from pokeclass.game.lookup import Index
from pokeclass.reviews.result import TotalRank

_STAGES = ("first-stage", "second-stage", "third-stage")


def total_ranks(rows: Dex) -> list[TotalRank | None]:
    """A table's row that the game lacks has no known stage, and is ranked among all species."""
    index, families = Index(dex_of(rows.game)), Families.of(rows.game)
    stages = np.array([len(families.earlier_stages(name)) for name in index.names])
    # A form such as a Mega is ranked, but only each species' first row is a yardstick.
    is_species = np.isin(np.arange(len(stages)), list(index.by_number.values()))
    totals = index.dex["total"]
    is_species &= ~np.isnan(totals)
    peers = {n: np.sort(totals[is_species & (stages == n)]) for n in set(stages.tolist())}
    peers[None] = np.sort(totals[is_species])

    def rank(name: str, total: float) -> TotalRank | None:
        match = index.find(name) if name else None
        stage = int(stages[match.row]) if match else None
        if isnan(total) or not len(others := peers[stage]):
            return None
        below, up_to = others.searchsorted(total, "left"), others.searchsorted(total, "right")
        kind = (
            "" if stage is None else f"{_STAGES[stage] if stage < len(_STAGES) else 'late-stage'} "
        )
        percentile = float(50 * (below + up_to) / len(others))
        return TotalRank(total, percentile, f"{len(others):,} {kind}species")

    return list(map(rank, rows["name"].tolist(), rows["total"].tolist()))
