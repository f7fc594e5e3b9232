"""Training rows' clues are centred once, and kept in the form that multiplies quickest.

A scout trains on many sightings of a few moves each, so most of its columns are nearly all zeros.
Those are kept as their nonzero cells, and their centres are taken off after each product.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask

# A column is rare if no more than this share of the rows have a value in it.
_RARE = 0.02
# With fewer rows, the plain product is as quick.
_FEWEST_ROWS = 3000


class _Cells(NamedTuple):
    """These are the nonzero cells of a matrix."""

    rows: Ints
    columns: Ints
    values: Floats


@dataclass(frozen=True, eq=False)
class RareColumns:
    """One feature's rare columns are `cells − centre` in the rows that know it, and else 0."""

    places: Ints  # (r,), among all columns
    cells: _Cells  # row after row
    centre: Floats  # (r,)
    is_known: Mask  # (n,)

    def times(self, weights: Floats) -> Floats:
        """Return columns @ weights, as (n, k)."""
        product = np.zeros((len(self.is_known), weights.shape[1]), weights.dtype)
        places, layers = self._layers
        for columns, values in layers:
            product[: len(columns)] += weights.take(columns, axis=0) * values
        product[: self.is_known.sum()] -= (self.centre @ weights).astype(weights.dtype)
        return np.asarray(product.take(places, axis=0))

    def pull(self, slopes: Floats) -> Floats:
        """Return slopesᵀ @ columns, as (k, r)."""
        (rows, columns, values), starts = self._by_column
        terms = np.ascontiguousarray(slopes.T).take(rows, axis=1)
        terms *= values
        pulled = -np.outer(self.is_known.astype(slopes.dtype) @ slopes, self.centre)
        pulled[:, columns[starts]] += np.add.reduceat(terms, starts, axis=1)
        return np.asarray(pulled)

    def squares(self) -> Floats:
        _, columns, values = self.cells
        excess = values * (values - 2 * self.centre[columns])
        if_all_zero = self.is_known.sum() * self.centre**2
        return np.asarray(np.bincount(columns, excess, len(self.places)) + if_all_zero)

    def among(self, rows: Mask, columns: Mask) -> Self:
        own, (cell_rows, cell_columns, values) = columns[self.places], self.cells
        kept = rows[cell_rows] & own[cell_columns]
        cells = _Cells(
            _renumbered(rows)[cell_rows[kept]], _renumbered(own)[cell_columns[kept]], values[kept]
        )
        places = _renumbered(columns)[self.places[own]]
        return type(self)(places, cells, self.centre[own], self.is_known[rows])

    @cached_property
    def _layers(self) -> tuple[Ints, list[tuple[Ints, Floats]]]:
        """Rank the rows by how many cells they have. Layer j then has the top rows' jth cells."""
        rows, columns, values = self.cells
        sizes = np.bincount(rows, minlength=len(self.is_known))
        ranked = np.argsort(-sizes - self.is_known, kind="stable")
        starts = (np.cumsum(sizes) - sizes)[ranked]
        layers = (starts[: np.count_nonzero(sizes > j)] + j for j in range(sizes.max(initial=0)))
        return np.argsort(ranked), [(columns[cells], values[cells, None]) for cells in layers]

    @cached_property
    def _by_column(self) -> tuple[_Cells, Ints]:
        """Return the cells column after column, and where each column starts among them."""
        order = np.argsort(self.cells.columns, kind="stable")
        rows, columns, values = self.cells
        cells = _Cells(rows[order], columns[order], values[order])
        return cells, np.flatnonzero(np.diff(cells.columns, prepend=-1))


@dataclass(frozen=True, eq=False)
class TrainingClues:
    """A missing value counts as the centre. `shared` is centred only once the labels are known."""

    centre: Floats  # (d,)
    is_common: Mask  # (d,)
    common: Floats  # (n, common columns), centred
    rare: tuple[RareColumns, ...]
    shared: Floats  # (n, k, c)

    @classmethod
    def of(cls, columns: Floats, shared: Floats) -> Self:
        """Compact the clues of one feature, whose wide columns a row has either all or none of."""
        size, width = columns.shape
        is_common, centre, rare = np.ones(width, dtype=bool), np.zeros(width), []
        if size >= _FEWEST_ROWS and width * _RARE >= 1:
            is_known = ~np.isnan(columns[:, 0])
            rows, places = np.divmod(np.flatnonzero((columns != 0) & is_known[:, None]), width)
            values = columns[rows, places]
            is_common = np.bincount(places, minlength=width) > _RARE * size
            is_common[places[np.isnan(values)]] = True
            centre = np.bincount(places, values, width) / max(is_known.sum(), 1)
            whole = RareColumns(np.arange(width), _Cells(rows, places, values), centre, is_known)
            part = whole.among(np.ones(size, dtype=bool), ~is_common)
            rare, columns = (
                [replace(part, places=np.flatnonzero(~is_common))],
                columns[:, is_common],
            )
        centre[is_common] = mean(columns, True)
        return cls(centre, is_common, centred(columns, centre[is_common]), tuple(rare), shared)

    @classmethod
    def side_by_side(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(part.centre) for part in parts)])
        return cls(
            np.concatenate([part.centre for part in parts]),
            np.concatenate([part.is_common for part in parts]),
            np.hstack([part.common for part in parts]),
            tuple(
                replace(rare, places=rare.places + start)
                for part, start in zip(parts, starts, strict=False)
                for rare in part.rare
            ),
            np.concatenate([part.shared for part in parts], axis=2),
        )

    def in_single_precision(self) -> Self:
        rare = (
            replace(r, cells=r.cells._replace(values=r.cells.values.astype(np.float32)))
            for r in self.rare
        )
        common, shared = (part.astype(np.float32) for part in (self.common, self.shared))
        return replace(self, common=common, rare=tuple(rare), shared=shared)

    def among(self, rows: Mask, columns: Mask) -> Self:
        return type(self)(
            self.centre[columns],
            self.is_common[columns],
            self.common[np.ix_(rows, columns[self.is_common])],
            tuple(r.among(rows, columns) for r in self.rare if columns[r.places].any()),
            self.shared[rows],
        )

    def scores(self, per_class: Floats, shared: Floats, bias: Floats) -> Floats:
        weights = per_class.T.astype(self.common.dtype, order="C")
        scores = self.common @ weights[self.is_common]
        for rare in self.rare:
            scores += rare.times(weights[rare.places])
        return np.asarray(scores + np.tensordot(self.shared, shared.astype(scores.dtype), 1) + bias)

    def pull(self, slopes: Floats) -> Floats:
        """Return slopesᵀ @ columns, as (k, d)."""
        pulled = np.empty((slopes.shape[1], len(self.centre)))
        pulled[:, self.is_common] = slopes.T @ self.common
        for rare in self.rare:
            pulled[:, rare.places] = rare.pull(slopes)
        return pulled

    def squares(self) -> Floats:
        """Return each column's sum of squares."""
        squares = np.empty(len(self.centre))
        squares[self.is_common] = np.einsum("nd,nd->d", self.common, self.common, dtype=float)
        for rare in self.rare:
            squares[rare.places] = rare.squares()
        return squares


def mean(values: Floats, where: Mask | bool) -> Floats:
    """Average over the first axis, passing over what is missing."""
    counted = ~np.isnan(values) & where
    return np.asarray(values.sum(axis=0, where=counted) / np.maximum(counted.sum(axis=0), 1))


def centred(values: Floats, centre: Floats) -> Floats:
    """What is missing counts as nothing out of the ordinary."""
    values = values - centre
    if np.isnan(values.sum()):
        values[np.isnan(values)] = 0
    return values


def _renumbered(kept: Mask) -> Ints:
    return np.asarray(np.cumsum(kept) - 1)
