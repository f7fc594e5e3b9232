"""An axis shows a feature's values in the user's own units."""

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from pokeclass.core.arrays import Floats
from pokeclass.table.kinds import Feature

_TICKS = 5


def mark_values(axis: Axis, feature: Feature, low: float, high: float, are_whole: bool) -> None:
    """Put a few round values on an axis, between low and high alone."""
    locator = MaxNLocator(_TICKS, integer=are_whole, steps=[1, 2, 5, 10])
    ticks = np.array(locator.tick_values(low, high))
    slack = 0.03 * (high - low)
    ticks = ticks[(low - slack <= ticks) & (ticks <= high + slack)] if slack else np.array([low])
    axis.set_ticks(ticks, [_written(tick, ticks) for tick in ticks.tolist()])


def _written(tick: float, ticks: Floats) -> str:
    """Part thousands from 10,000 on, so that a year stays as it is."""
    tick = 0.0 if abs(tick) < 1e-9 * np.ptp(ticks) else tick
    return f"{tick:,.12g}" if np.abs(ticks).max() >= 10_000 else f"{tick:.12g}"
