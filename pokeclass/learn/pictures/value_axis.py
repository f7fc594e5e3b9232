"""An axis of a figure shows a feature's values in the user's own units."""

from datetime import UTC, time

import numpy as np
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, date2num
from matplotlib.ticker import MaxNLocator

from pokeclass.core.arrays import Floats
from pokeclass.learn.pictures.values import EPOCH, is_date, moment
from pokeclass.table.kinds import Feature

# The labels of one axis have room for about so many characters.
_ROOM = 40


def mark_values(
    axis: Axis, feature: Feature, low: float, high: float, are_whole: bool = False
) -> None:
    """Put a few round numbers or dates on an axis, between low and high alone."""
    if is_date(feature):
        ticks, names = _dates(low, max(high, low + 1 / 1440))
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


def _dates(low: float, high: float) -> tuple[Floats, list[str]]:
    locator = AutoDateLocator(minticks=3, maxticks=7, tz=UTC)  # type: ignore[no-untyped-call]
    ticks = np.array(locator.tick_values(moment(low), moment(high))) - date2num(EPOCH)  # type: ignore[no-untyped-call]
    ticks = ticks[(low <= ticks) & (ticks <= high)]
    moments = [moment(round(tick * 86_400) / 86_400) for tick in ticks.tolist()]
    if any(each.time() != time() for each in moments):
        form = ("%H:%M:%S" if high - low < 0.01 else "%H:%M") + "\n%Y-%m-%d" * (high > 1 or low < 0)
    elif any(each.day != 1 for each in moments):
        form = "%Y-%m-%d"
    else:
        form = "%Y-%m" if any(each.month != 1 for each in moments) else "%Y"
    return ticks, [each.strftime(form) for each in moments]
