"""An axis of a figure shows a feature's values in the user's own units."""

from datetime import UTC, time

import numpy as np
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, date2num
from matplotlib.ticker import MaxNLocator

from pokeclass.core.arrays import Floats
from pokeclass.learn.pictures.values import EPOCH, moment
from pokeclass.table.kinds import Date, Feature

# The labels of one axis have room for about so many characters.
_ROOM = 40


def mark_values(
    axis: Axis, feature: Feature, low: float, high: float, are_whole: bool = False
) -> None:
    """Put a few round numbers or dates on an axis, between low and high alone."""
    if isinstance(feature, Date):
        ticks, names = _dates(
            low, max(high, low + 1 / 1440), has_days=feature.middle_year is not None
        )
    elif low == high:
        ticks, names = np.array([low]), [f"{low:.15g}"]
    else:
        ticks, names = _numbers(low, high, are_whole)
    step = -(-sum(map(len, names)) // _ROOM) or 1
    axis.set_ticks(ticks[::step], names[::step])


def _numbers(low: float, high: float, are_whole: bool) -> tuple[Floats, list[str]]:
    locator, slack = MaxNLocator(5, integer=are_whole, steps=[1, 2, 5, 10]), 0.03 * (high - low)
    ticks = np.array(locator.tick_values(low, high))
    ticks = ticks[(low - slack <= ticks) & (ticks <= high + slack)]
    ticks[np.abs(ticks) < 1e-9 * slack] = 0
    # Thousands are parted from 10,000 on, so that a year stays as it is.
    form = ",.14g" if max(-low, high) >= 10_000 else ".12g"
    return ticks, [format(tick, form) for tick in ticks.tolist()]


def _dates(low: float, high: float, has_days: bool) -> tuple[Floats, list[str]]:
    locator = AutoDateLocator(minticks=3, maxticks=7, tz=UTC)  # type: ignore[no-untyped-call]
    ticks = np.array(locator.tick_values(moment(low), moment(high))) - date2num(EPOCH)  # type: ignore[no-untyped-call]
    ticks = ticks[(low <= ticks) & (ticks <= high)]
    moments = [moment(round(tick * 86_400) / 86_400) for tick in ticks.tolist()]
    if not has_days or any(each.time() != time() for each in moments):
        form = ("%H:%M:%S" if high - low < 0.01 else "%H:%M") + "\n%Y-%m-%d" * has_days
    elif any(each.day != 1 for each in moments):
        form = "%Y-%m-%d"
    else:
        form = "%Y-%m" if any(each.month != 1 for each in moments) else "%Y"
    return ticks, [each.strftime(form) for each in moments]
