"""A training set holds the rows, and the moments that every model starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from pokeclass.core import flags
from pokeclass.core.arrays import Floats, Ints, order_by_class, row_blocks
from pokeclass.core.subspace import Subspace, principal_axes

if TYPE_CHECKING:
    from pokeclass.core.sparse import Sparse

# A column's kind. Columns that share a kind of CATEGORY or above count the values of one variable.
NUMBER, FLAG, CATEGORY = 0, 1, 2
# A product is a number that keeps its own scale, so that a faint one is not magnified.
PRODUCT = -2

# Scaling a rare flag by its own tiny spread would magnify it, so flags take a fair coin's.
_FLAG_UNIT = 0.5
_WIDE = 32
# A class with more than this many rows to a column is condensed.
_TALL = 4
# A class with more cells than this is read in parts. A whole matrix with more is never copied.
_CELLS_PER_PART, LARGE = 2**23, 2**25


class Moments(NamedTuple):
    means: Floats  # (k, d)
    by_class: Sequence[Floats]  # (d, m) each: R with R Rᵀ = Σ weight · (x − μ_k)(x − μ_k)ᵀ


class ColumnMoments(NamedTuple):
    means: Floats  # (k, d)
    variances: Floats  # (k, d)


@dataclass(frozen=True, eq=False, repr=False)
class TrainingSet:
    """Each example is a row of x with a class. Every class from 0 to k − 1 has one.

    A row may serve in several examples or in none, so a fold needs no copy of x.
    """

    x: Floats  # (rows, d), or booleans if every value is 0 or 1
    rows: Ints  # (n,)
    y: Ints  # (n,)
    weights: Floats  # (n,)
    priors: Floats  # (k,)
    kinds: Ints  # (d,)

    @classmethod
    def of(cls, x: Floats, y: Ints, kinds: Ints | None = None) -> "TrainingSet":
        """Count each row once. Columns are numbers unless `kinds` says otherwise."""
        kinds = np.full(x.shape[1], NUMBER) if kinds is None else kinds
        return cls(x, np.arange(len(y)), y, np.ones(len(y)), np.bincount(y) / len(y), kinds)

    @property
    def layout(self) -> Literal["C", "F"]:
        """A (d, m) array is laid out so, since NumPy is quickest along a long contiguous axis."""
        return "C" if self.x.shape[1] < _WIDE else "F"

    @property
    def is_large(self) -> bool:
        return self.x.size > LARGE

    @cached_property
    def counts(self) -> Floats:
        """The weight of each class is n_k."""
        return np.bincount(self.y, self.weights).astype(float)

    @cached_property
    def shares(self) -> Floats:
        return self.counts / float(self.counts.sum())

    @cached_property
    def used(self) -> Ints:
        """These rows (m,) of x serve in an example."""
        return np.flatnonzero(np.bincount(self.rows))

    @cached_property
    def targets(self) -> Floats:
        """The targets (k, m) are the share of all weight that each used row has in each class."""
        size = len(self.x)
        cells = np.bincount(self.y * size + self.rows, self.weights, len(self.counts) * size)
        return cells.reshape(-1, size).take(self.used, axis=1) / float(self.counts.sum())

    @cached_property
    def moments(self) -> Moments:
        means, by_class = zip(*map(self._condensed, self._members()), strict=True)
        return Moments(np.array(means), by_class)

    @cached_property
    def column_moments(self) -> ColumnMoments:
        """These leave out how columns vary together, which is most of the work in a wide table."""
        if self.x.dtype == bool and (self.weights == 1).all():
            shares = np.array([flags.shares(self.x, self.rows[own]) for own in self._members()])
            return ColumnMoments(shares, shares * (1 - shares))
        each = map(self._condensed if self.is_large else self._residuals, self._members())
        means, squares = zip(
            *((mean, np.einsum("dn,dn->d", r, r)) for mean, r in each), strict=True
        )
        return ColumnMoments(np.array(means), np.array(squares) / self.counts[:, None])

    @property
    def means(self) -> Floats:
        """Return the classes' means (k, d), from whichever moments the model has asked for."""
        return (self.column_moments if "column_moments" in vars(self) else self.moments).means

    def _members(self) -> list[Ints]:
        """List each class's examples."""
        return np.split(order_by_class(self.y), np.cumsum(np.bincount(self.y))[:-1])

    def _condensed(self, own: Ints) -> tuple[Floats, Floats]:
        """Return what `_residuals` does, with at most d residuals in the place of very many."""
        width = self.x.shape[1]
        if len(own) <= _TALL * width:
            return self._residuals(own)
        parts = np.array_split(own, 1 + len(own) * width // _CELLS_PER_PART)
        means, scatter = [], np.zeros((width, width))
        for mean, block in map(self._residuals, parts):
            means.append(mean)
            scatter += block @ block.T
        # The whole's scatter is that within the parts, and that between their means.
        sizes, shifted = (
            np.array([self.weights[p].sum() for p in parts]),
            np.array(means) - means[0],
        )
        shares = sizes / sizes.sum()
        return means[0] + shares @ shifted, _root(scatter + sizes.sum() * between(shares, shifted))

    def _residuals(self, own: Ints) -> tuple[Floats, Floats]:
        """Return these examples' mean μ, and √weight · (x − μ) for each of them as (d, m)."""
        block = self.x.take(self.rows[own], axis=0).T.astype(float, self.layout, copy=False)
        # Measured from one of its own rows, a constant column has a spread of exactly zero.
        origin, weights = self.x[self.rows[own[0]]], self.weights[own]
        block -= origin[:, None]
        shift = block @ weights / weights.sum()
        block -= shift[:, None]
        if (weights != 1).any():
            block *= np.sqrt(weights)
        return origin + shift, block

    @cached_property
    def within(self) -> Floats:
        """The tied covariance is Σ = Σ_k (n_k / n) Σ_k."""
        residuals = np.hstack(self.moments.by_class)
        return residuals @ residuals.T / float(self.counts.sum())

    @cached_property
    def total(self) -> Floats:
        """This is the covariance of all rows, whatever their class."""
        return self.within + between(self.shares, self.moments.means)

    @cached_property
    def units(self) -> Floats:
        """Regularisation compares columns on this scale, which is zero for a constant one."""
        spread = np.sqrt(self.total.diagonal())
        return np.where((self.kinds == NUMBER) | (spread == 0), spread, _FLAG_UNIT)

    @cached_property
    def axes(self) -> tuple[Floats, Floats]:
        """The principal axes have these variances (r,) and directions (d, r), in `units`."""
        inverse = np.divide(1, self.units, out=np.zeros_like(self.units), where=self.units > 0)
        variances, axes = principal_axes(self.total * np.outer(inverse, inverse), len(self.y))
        return variances, axes * inverse[:, None]

    @cached_property
    def coordinates(self) -> Floats:
        """The used rows lie at these places (r, m) on those axes, measured from their mean."""
        coordinates = np.empty((self.axes[1].shape[1], len(self.used)), order=self.layout)
        for rows in row_blocks(len(self.used), self.x.shape[1]):
            coordinates[:, rows] = self.coordinates_of(rows)
        return coordinates

    def coordinates_of(self, rows: slice) -> Floats:
        """Compute the coordinates of some of the used rows."""
        x, centre = self.x.take(self.used[rows], axis=0).T, self.shares @ self.moments.means
        return np.asarray(self.axes[1].T @ np.subtract(x, centre[:, None], order=self.layout))

    @cached_property
    def sparse(self) -> "Sparse | None":
        """The used rows are kept sparse too, if that pays."""
        from pokeclass.core.sparse import Sparse

        if self.x.shape[1] < _WIDE:
            return None
        return Sparse.of(self.x, self.used, self.shares @ self.moments.means, self.units)


def _root(scatter: Floats) -> Floats:
    """Return R with R Rᵀ = scatter: at most d residuals that stand for any number of them."""
    space = Subspace.of_columns(scatter)
    variances, axes = np.linalg.eigh(space.restrict(scatter))
    root = np.zeros((len(scatter), len(variances)))
    root[space.varying] = space.spread[:, None] * axes * np.sqrt(np.maximum(variances, 0))
    return root


def offsets(priors: Floats, means: Floats) -> Floats:
    """Return each class's mean less the overall mean, exactly zero where the classes agree."""
    shifted: Floats = means - means[0]
    return shifted - priors @ shifted


def between(priors: Floats, means: Floats) -> Floats:
    """Return the covariance of the class means."""
    centred = offsets(priors, means)
    return (centred.T * priors) @ centred
