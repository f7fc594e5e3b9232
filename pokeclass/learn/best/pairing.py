"""Pairs of columns are added in rounds, by what they would gain. Each fold chooses its own."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask, row_blocks
from pokeclass.core.pair_gains import pair_gains
from pokeclass.core.ramps import knots
from pokeclass.learn.best.bending import feature_sizes, rescaled
from pokeclass.learn.best.design import Run, design_matrix
from pokeclass.learn.best.entrants import Fit
from pokeclass.table.terms.base import PlainColumns
from pokeclass.table.terms.pairs import Pairs

# After each round there are so many pairs.
ROUNDS = (4, 12, 36, 96, 192)
_RAMPS = 8
_SCALE = 1.0
# A wide table's search keeps to so many factors, or to one for each column, up to the second.
_FACTORS, _MOST_FACTORS = 300, 600


@dataclass(frozen=True)
class _Factors:
    """A flag is a factor. So is a number as a whole, and each of a few ramps of it."""

    unpaired: Pairs
    units: Floats  # (m,): these give a whole number a fair coin's spread
    is_whole: Mask  # (m,)

    @classmethod
    def of(cls, plain: PlainColumns) -> "_Factors":
        found: list[tuple[int, float, float, bool]] = []
        for j in np.flatnonzero(plain.varies).tolist():
            ends = knots(plain.x[:, j], _RAMPS).tolist() if plain.is_number[j] else [0.0, 1.0]
            found += [(j, ends[0], ends[-1], True)] * (len(ends) > 1)
            found += [(j, *span, False) for span in pairwise(ends) if len(ends) > 2]
        columns, lows, highs, is_whole = zip(*found, strict=True) if found else ((),) * 4
        uncentred = Pairs(columns, lows, highs, (0.0,) * len(columns), ())
        centres, squares = np.zeros((2, len(columns)))
        for rows in row_blocks(len(plain.x), len(columns) + 1):
            block = uncentred.factors(plain.x[rows])
            centres += block.sum(axis=0) / len(plain.x)
            squares += (block**2).sum(axis=0) / len(plain.x)
        is_scaled = plain.is_number[list(columns)] & np.array(is_whole, dtype=bool)
        units = np.where(is_scaled, 2 * np.sqrt(np.maximum(squares - centres**2, 1e-6)), 1)
        return cls(
            replace(uncentred, centres=tuple(centres.tolist())), units, np.array(is_whole, bool)
        )

    def strongest(self, strengths: Floats) -> Ints:
        """Return the factors to search. Whole columns come first, as XOR shows in neither alone."""
        count = max(_FACTORS, min(int(self.is_whole.sum()), _MOST_FACTORS))
        return np.sort(np.lexsort((-strengths, ~self.is_whole))[:count])

    def values(self, x: Floats, among: Ints) -> Floats:
        """Map plain columns (n, d) to these factors, in their units."""
        some = self.unpaired.with_pairs([(factor, factor) for factor in among.tolist()])
        values = np.empty((len(x), len(among)), np.float32)
        for rows in row_blocks(len(x), len(among) + 1):
            values[rows] = some.factors(x[rows]) / self.units[among]
        return values

    def run(self, pairs: list[tuple[int, int]], x: Floats) -> Run:
        terms = self.unpaired.with_pairs(pairs)
        return Run.of(terms, x, 1 / self.units[np.array(pairs)].prod(axis=1))


def paired_fit(title: str, base: Fit, most: int) -> Fit | None:
    """Add up to `most` pairs to a fit, until the held-out loss rises. Return None if none exist."""
    contest, x = base.contest, base.contest.plain.x
    factors, z = _Factors.of(contest.plain), design_matrix(base.runs, x)
    owners = contest.plain.owners[list(factors.unpaired.columns)]
    searched = [factors.strongest(sizes[owners]) for sizes in feature_sizes(base, z)]
    # The factors that any fold searches are computed once.
    every = np.unique(searched)
    values = factors.values(x, every)
    chosen: list[list[tuple[int, int]]] = [[] for _ in searched]
    best, width, known = base, z.shape[1], list[tuple[int, int]]()
    for total in (total for total in ROUNDS if total <= most):
        residuals, curvatures = contest.fits.residuals(z, best.weights)
        for fit, (own, among) in enumerate(zip(chosen, searched, strict=True)):
            rows = contest.fits.learns_from[fit]
            seen = values[rows].take(np.searchsorted(every, among), axis=1)
            gains = pair_gains(seen, residuals[fit][:, rows], curvatures[fit][:, rows], _SCALE**-2)
            own += _best_pairs(gains, among, owners, own, total - len(own))
        pairs = list(dict.fromkeys(known + [pair for own in chosen for pair in own]))
        if not pairs or (best is not base and pairs == known):
            break
        run = factors.run(pairs, x)
        wider = np.hstack([z[:, :width], design_matrix([run], x)[:, 1:]])
        in_use = [[pair in own for pair in pairs] for own in map(set, chosen)]
        scales = np.hstack([base.scales, _SCALE * np.array(in_use)])
        start = np.pad(best.weights, [(0, 0), (0, 0), (0, len(pairs) - len(known))])
        trial = Fit.of(title, contest, [*base.runs, run], wider, scales, start)
        if best is not base and trial.measure.log_loss >= best.measure.log_loss:
            break
        best, z, known = trial, wider, pairs
    return None if best is base else rescaled(best, z, slice(width, None))


def _best_pairs(
    gains: Floats, among: Ints, owners: Ints, taken: list[tuple[int, int]], count: int
) -> list[tuple[int, int]]:
    """Return the new pairs that gain most. `gains` is for the factors `among`, which rise."""
    gains = np.triu(gains * (owners[among, None] != owners[among]))
    gains[tuple(np.searchsorted(among, np.reshape(taken, (-1, 2)).T))] = 0
    found = np.flatnonzero(gains >= np.sort(gains, axis=None)[-count:].min(initial=np.inf))
    found = found[gains.flat[found] > 0]
    first, second = np.divmod(
        found[np.argsort(-gains.flat[found], kind="stable")[:count]], len(among)
    )
    return list(zip(among[first].tolist(), among[second].tolist(), strict=True))
