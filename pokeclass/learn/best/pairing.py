"""Pairs of columns are added in rounds, by what they would gain. Each fold chooses its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.pair_gains import pair_gains
from pokeclass.learn.best.bending import feature_sizes, rescaled
from pokeclass.learn.best.design import design_matrix
from pokeclass.learn.best.entrants import Fit
from pokeclass.learn.best.factors import Factors, Pair

# After each round there are so many pairs.
ROUNDS = (4, 12, 36, 96, 192)
_SCALE = 1.0


def paired_fit(title: str, base: Fit, most: int) -> Fit | None:
    """Add up to `most` pairs to a fit, until the held-out loss rises. Return None if none exist."""
    contest, x = base.contest, base.contest.plain.x
    if not contest.plain.varies.any():
        return None
    factors, z = Factors.of(contest.plain), design_matrix(base.runs, x)
    search = _Search(factors, x, list(map(factors.worth_searching, feature_sizes(base, z))))
    chosen: list[list[Pair]] = [[] for _ in base.scales]
    best, width, known = base, z.shape[1], list[Pair]()
    for total in (total for total in ROUNDS if total <= most):
        for fit, own in enumerate(search.gains(best, z)):
            chosen[fit] += search.best_pairs(fit, own, chosen[fit], total - len(chosen[fit]))
        # The design holds every fit's pairs, and a scale of 0 hides those of the others.
        pairs = list(dict.fromkeys(known + [pair for own in chosen for pair in own]))
        if pairs == known:
            break
        run = factors.run(pairs, x)
        wider = np.hstack([z[:, :width], design_matrix([run], x)[:, 1:]])
        in_use = [[pair in own for pair in pairs] for own in map(set, chosen)]
        scales = np.hstack([base.scales, _SCALE * np.array(in_use)])
        start = np.pad(best.weights, [(0, 0), (0, 0), (0, len(pairs) - len(known))])
        trial = Fit.of(title, contest, [*base.runs, run], wider, scales, start)
        if known and trial.measure.log_loss >= best.measure.log_loss:
            break
        best, z, known = trial, wider, pairs
    return rescaled(best, z, slice(width, None)) if known else None


@dataclass(frozen=True)
class _Search:
    factors: Factors
    x: Floats
    searched: Sequence[Ints]  # each fit's factors, in rising order

    def gains(self, fit: Fit, z: Floats) -> list[Floats]:
        """Return the gain of each two searched factors, for each fit and from its own rows."""
        fits, (every, values) = fit.contest.fits, self._values
        each = zip(self.searched, fits.learns_from, *fits.residuals(z, fit.weights), strict=True)
        return [
            pair_gains(
                values[rows].take(np.searchsorted(every, among), axis=1),
                residuals[:, rows],
                curvatures[:, rows],
                1 / _SCALE**2,
            )
            for among, rows, residuals, curvatures in each
        ]

    def best_pairs(self, fit: int, gains: Floats, taken: Sequence[Pair], count: int) -> list[Pair]:
        """Return up to `count` pairs that are not taken, and gain most."""
        among = self.searched[fit]
        groups = self.factors.groups[among]
        gains = np.triu(gains * (groups[:, None] != groups))
        gains[tuple(np.searchsorted(among, np.reshape(taken, (-1, 2)).T))] = 0
        found = np.flatnonzero((gains > 0) & (gains >= np.sort(gains, axis=None)[-count:][0]))
        found = found[np.argsort(-gains.flat[found], kind="stable")[:count]]
        first, second = among[np.array(np.divmod(found, len(among)))].tolist()
        return list(zip(first, second, strict=True))

    @cached_property
    def _values(self) -> tuple[Ints, Floats]:
        """The factors that any fit searches, and their values, are computed once."""
        every = np.unique(self.searched)
        return every, self.factors.values(self.x, every)
