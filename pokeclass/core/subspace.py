"""The subspace holds the directions in which the training rows vary.

A constant column, a copy or a sum of others adds no direction, so a model that works in these
coordinates is unchanged by it.
"""

from dataclasses import dataclass, replace

import numpy as np

from pokeclass.core.arrays import Floats, Ints


def _rounding_error(rows: float, columns: int) -> float:
    """Rounding moves an eigenvalue of a correlation matrix summed over rows by at most this."""
    return (rows + columns) * columns * float(np.finfo(float).eps)


def is_definite(standardised: Floats, rows: float) -> bool:
    """Tell whether every eigenvalue stands clear of rounding error."""
    size = len(standardised)
    lowered = standardised.copy()
    lowered[np.diag_indices(size)] -= _rounding_error(rows, size)
    try:
        np.linalg.cholesky(lowered)
    except np.linalg.LinAlgError:
        return False
    return True


def principal_axes(standardised: Floats, rows: float) -> tuple[Floats, Floats]:
    """Return the eigenvalues (r,) that stand clear of rounding error, and their vectors (d, r)."""
    variances, axes = np.linalg.eigh(standardised)
    kept = variances > _rounding_error(rows, len(variances))
    return variances[kept], axes[:, kept]


@dataclass(frozen=True, eq=False, repr=False)
class Subspace:
    width: int
    varying: Ints
    spread: Floats
    axes: Floats | None  # None when the varying columns are independent already

    @classmethod
    def of_columns(cls, covariance: Floats) -> "Subspace":
        """Take every varying column, whether independent or not."""
        varying = np.flatnonzero(covariance.diagonal() > 0)
        return cls(len(covariance), varying, np.sqrt(covariance.diagonal()[varying]), None)

    @classmethod
    def of(cls, covariance: Floats, rows: float) -> "Subspace":
        columns = cls.of_columns(covariance)
        correlation = columns.restrict(covariance)
        if is_definite(correlation, rows):
            return columns
        return replace(columns, axes=principal_axes(correlation, rows)[1])

    def coordinates(self, vectors: Floats) -> Floats:
        """Map vectors (m, d) to their coordinates (m, r)."""
        standardised = vectors.take(self.varying, axis=1) / self.spread
        return standardised if self.axes is None else standardised @ self.axes

    def restrict(self, covariance: Floats) -> Floats:
        """Map a covariance (d, d) to that of the coordinates (r, r)."""
        if len(self.varying) < self.width:
            covariance = covariance[self.varying].take(self.varying, axis=1)
        standardised: Floats = covariance / np.outer(self.spread, self.spread)
        return standardised if self.axes is None else self.axes.T @ standardised @ self.axes

    def lift(self, weights: Floats) -> Floats:
        """Turn weights on the coordinates (m, r) into weights on the columns (m, d)."""
        lifted = np.zeros((len(weights), self.width))
        on_standardised = weights if self.axes is None else weights @ self.axes.T
        lifted[:, self.varying] = on_standardised / self.spread
        return lifted

    def log_volume(self) -> float:
        """Return the log volume, in the data's units, of a unit cube of coordinates."""
        if self.axes is None:
            return float(np.log(self.spread).sum())
        _, edges = np.linalg.qr(self.axes * self.spread[:, None])
        return float(np.log(np.abs(edges.diagonal())).sum())
