"""Squares and pairwise products of the columns let a linear model's boundary bend."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.table.terms.base import FeatureColumn, PlainColumns, Terms

# A number is cut at this many deviations, since its square would magnify an outlier.
_REACH = 3.0
# A number has a long tail if its skewness or its kurtosis is above this.
_SKEWNESS, _KURTOSIS = 1.0, 6.0


@dataclass(frozen=True)
class Products(Terms):
    """A number's factor is (u − centre) / 2σ, with a fair coin's spread. A flag's is itself.

    u is the number x or, if that has a long tail, asinh((x − median) / width), which is straight
    near the median and a logarithm far from it. Such a factor is also a column by itself.
    """

    medians: tuple[float, ...]
    widths: tuple[float, ...]  # 0 for a column with no long tail
    centres: tuple[float, ...]
    deviations: tuple[float, ...]  # 0 for a column that is no number
    terms: tuple[tuple[int, ...], ...]  # the one or two columns whose factors each multiplies

    KIND = "products"
    FIELDS: ClassVar[dict[str, Any]] = {
        "medians": [float],
        "widths": [float],
        "centres": [float],
        "deviations": [float],
        "terms": [[int]],
    }

    @classmethod
    def learn(cls, plain: PlainColumns) -> Self:
        """Take every pair of columns that some row has, but never two of one feature's."""
        x, is_number, owners, varies = plain.x, plain.is_number, plain.owners, plain.varies
        medians, widths, centres, deviations = np.zeros((4, x.shape[1]))
        for j in np.flatnonzero(is_number & varies):
            if _has_long_tail(x[:, j]):
                medians[j] = np.median(x[:, j])
                distances = np.abs(x[:, j] - medians[j])
                widths[j] = np.median(distances[distances > 0])
            u = _compressed(x[:, j], medians[j], widths[j])
            centres[j], deviations[j] = u.mean(), u.std()
        occurs = (((x != 0) | is_number) & varies).astype(np.float32)
        is_wanted = (occurs.T @ occurs > 0) & ((owners[:, None] != owners) | np.diag(is_number))
        terms = [*np.argwhere(np.triu(is_wanted)).tolist(), *np.argwhere(widths).tolist()]
        return cls(
            tuple(medians.tolist()),
            tuple(widths.tolist()),
            tuple(centres.tolist()),
            tuple(deviations.tolist()),
            tuple(map(tuple, terms)),
        )

    @property
    def sources(self) -> tuple[tuple[int, ...], ...]:
        return self.terms

    def labels(self, plain: Sequence[FeatureColumn]) -> list[str]:
        return [
            " × ".join(plain[j].label for j in term) + ": compressed" * (len(term) == 1)
            for term in self.terms
        ]

    def write(self, x: Floats, out: Floats) -> None:
        medians, widths, deviations = map(np.array, (self.medians, self.widths, self.deviations))
        u = _compressed(x, medians, widths) - self.centres
        z = np.clip(u / np.where(deviations > 0, deviations, 1), -_REACH, _REACH)
        factors = np.column_stack([np.where(deviations > 0, z / 2, x), np.ones(len(z))])
        first, second = self._factors
        np.multiply(factors[:, first], factors[:, second], out=out)

    def fits(self, width: int) -> bool:
        fields = self.medians, self.widths, self.centres, self.deviations
        return all(len(field) == width for field in fields) and super().fits(width)

    @cached_property
    def _factors(self) -> Ints:
        """The places (2, terms) of each term's factors. A lone one is paired with a last 1."""
        return np.array([(*term, -1)[:2] for term in self.terms], dtype=np.intp).reshape(-1, 2).T


def _has_long_tail(values: Floats) -> bool:
    z = (values - values.mean()) / values.std()
    is_long = abs((z**3).mean()) > _SKEWNESS or (z**4).mean() > _KURTOSIS
    return bool(is_long) and len(np.unique(values)) > 2


def _compressed(x: Floats, medians: Floats, widths: Floats) -> Floats:
    return np.where(widths > 0, np.arcsinh((x - medians) / np.where(widths > 0, widths, 1)), x)
