"""Ramps between a number's quantiles let its effect bend."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.ramps import knots, ramps
from pokeclass.table.terms.base import FeatureColumn, PlainColumns, Terms

_RAMPS, _FEWEST_RAMPS = 10, 2


@dataclass(frozen=True)
class Curves(Terms):
    """Each column is 0 up to its low, rises in a straight line to ½ at its high, and stays there.

    A ramp's weight is a rise of the curve, so a penalty on the weights flattens the curve. Beyond
    the last ramp only the number's own column changes, and its effect goes on straight.
    """

    columns: tuple[int, ...]
    lows: tuple[float, ...]
    highs: tuple[float, ...]

    KIND, PLURAL = "curves", "ramps"
    FIELDS: ClassVar[dict[str, Any]] = {"columns": [int], "lows": [float], "highs": [float]}

    @classmethod
    def learn(cls, plain: PlainColumns, count: int = _RAMPS) -> Self:
        """Give each number `count` ramps, or fewer if it has few values or the table is wide."""
        numbers = np.flatnonzero(plain.is_number).tolist()
        count = max(min(count, plain.room // max(len(numbers), 1)), _FEWEST_RAMPS)
        columns, lows, highs = [], [], []
        for column in numbers:
            if len(found := knots(plain.x[:, column], count).tolist()) > 2:
                columns += [column] * (len(found) - 1)
                lows += found[:-1]
                highs += found[1:]
        return cls(tuple(columns), tuple(lows), tuple(highs))

    @property
    def sources(self) -> list[tuple[int, ...]]:
        return [(column,) for column in self.columns]

    def labels(self, plain: Sequence[FeatureColumn]) -> list[str]:
        spans = zip(self.columns, self.lows, self.highs, strict=True)
        return [ramp_label(plain[column], low, high) for column, low, high in spans]

    def write(self, x: Floats, out: Floats) -> None:
        out[:] = ramps(x[:, list(self.columns)], np.array(self.lows), np.array(self.highs)) / 2

    def fits(self, width: int) -> bool:
        is_even = len(self.columns) == len(self.lows) == len(self.highs)
        return is_even and bool(np.less(self.lows, self.highs).all()) and super().fits(width)


def ramp_label(column: FeatureColumn, low: float, high: float) -> str:
    # Imported here, since a model without curves starts sooner without it.
    from pokeclass.table.kinds import Date

    if isinstance(column.feature, Date):
        return f"{column.label}: {' to '.join(column.feature.written([low, high]))}"
    return f"{column.label}: {low:.10g} to {high:.10g}"
