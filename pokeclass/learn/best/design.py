"""A design is the columns of a logistic fit, centred and scaled as its penalty needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, row_blocks
from pokeclass.table.terms.base import Terms


class LinearScores(NamedTuple):
    """Scores are the bias, plus each run of columns times its weights (k, columns)."""

    weights: Mapping[Terms | None, Floats]  # None stands for the plain columns
    bias: Floats  # (k,)


@dataclass(frozen=True)
class Run:
    """A run of columns enters a design as (columns − centre) · mixing."""

    terms: Terms | None  # None for the plain columns
    centre: Floats  # (m,)
    mixing: Floats  # (m, m), or its diagonal (m,)

    @classmethod
    def of(cls, terms: Terms | None, x: Floats, mixing: Floats) -> "Run":
        """Centre the columns on their mean over the plain training columns x."""
        totals = [block.sum(axis=0) for _, block in _blocks(terms, x)]
        return cls(terms, np.sum(totals, axis=0) / len(x), mixing)

    def write(self, x: Floats, out: Floats) -> None:
        for rows, block in _blocks(self.terms, x):
            centred = block - self.centre
            out[rows] = centred @ self.mixing if self.mixing.ndim == 2 else centred * self.mixing

    def column_weights(self, weights: Floats) -> Floats:
        """Turn weights on the design (..., m) into weights on the run's own columns."""
        return weights @ self.mixing.T if self.mixing.ndim == 2 else weights * self.mixing

    @property
    def first_sources(self) -> Ints:
        """Each column comes from this plain column, and perhaps from another too."""
        if self.terms is None:
            return np.arange(len(self.centre))
        return np.array([source[0] for source in self.terms.sources], dtype=np.intp)


def design_matrix(runs: Sequence[Run], x: Floats) -> Floats:
    """Map plain columns (n, d) to a column of ones and then each run, in single precision."""
    z = np.ones((len(x), 1 + sum(len(run.centre) for run in runs)), np.float32)
    for run, place in zip(runs, places(runs), strict=True):
        run.write(x, z[:, place])
    return z


def linear_scores(runs: Sequence[Run], weights: Floats) -> LinearScores:
    """Take weights on a design (k, d) back to the units of the columns."""
    found, bias = {}, weights[:, 0].astype(float)
    for run, place in zip(runs, places(runs), strict=True):
        found[run.terms] = run.column_weights(weights[:, place].astype(float))
        bias -= found[run.terms] @ run.centre
    return LinearScores(found, bias)


def places(runs: Sequence[Run]) -> Iterator[slice]:
    """Yield each run's columns in the design."""
    start = 1
    for run in runs:
        yield slice(start, start := start + len(run.centre))


def _blocks(terms: Terms | None, x: Floats) -> Iterator[tuple[slice, Floats]]:
    width = x.shape[1] if terms is None else len(terms.sources)
    for rows in row_blocks(len(x), max(width, 1)):
        block = x[rows].astype(float, copy=False)
        if terms is not None:
            terms.write(block, block := np.empty((len(block), width)))
        yield rows, block
