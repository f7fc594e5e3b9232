"""The balance says how many rows each type has, and how many are weak to it or resist it."""

from collections import Counter
from math import prod

import numpy as np

from pokeclass.game.dex import Dex
from pokeclass.reviews.result import Balance


def balance(rows: Dex) -> list[Balance]:
    game, typings, totals = rows.game, rows.whole_typings(), rows["total"]
    uses = Counter(label for typing in typings for label in typing)
    known, has_chart = set(map(game.find_type, uses)), game.covers(uses)
    attacks = Counter(move.type for move in game.moves.values() if move.is_attack)
    defenders = Counter(
        tuple(game.find_type(t) or "" for t in typing) for typing in typings if typing
    )
    found = []
    for label in game.in_order([*uses, *(t for t in game.types if has_chart and t not in known)]):
        counted = totals[[label in typing for typing in typings] & ~np.isnan(totals)]
        mean = float(counted.mean()) if len(counted) else None
        if not (has_chart and (name := game.find_type(label))):
            found.append(Balance(label, uses[label], mean))
            continue
        taken = [(prod(game.chart[name].get(t, 1) for t in d), n) for d, n in defenders.items()]
        weak, resist = sum(n for x, n in taken if x > 1), sum(n for x, n in taken if x < 1)
        found.append(Balance(label, uses[label], mean, weak, resist, attacks[name]))
    return found
