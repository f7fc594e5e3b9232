"""A column must prove that it holds dates, and show which number is the day and which the month."""

import re

import numpy as np

from pokeclass.core.arrays import Ints, Mask
from pokeclass.table.identifiers import MANY_ROWS, is_id_header
from pokeclass.table.kinds.date_fields import DAY_FIRST, MONTH_FIRST, YEAR_FIRST, Fields

_DATE_HEADER = (
    r"(?i)(?<![a-z])(date|datum|fecha|day|dob|born|birth(day|date)?|time(stamp)?|datetime)(?![a-z])"
    r"|(?-i:[a-z](Date|Time))|yymmdd|日期|日付|날짜"
)
_MONTH_HEADER = r"(?i)month|period"
_ORDER_IN_HEADER = {
    YEAR_FIRST: r"(?i)yy[-/.]mm?[-/.]d",
    DAY_FIRST: r"(?i)\bdd?[-/.]mm?\b",
    MONTH_FIRST: r"(?i)\bmm?[-/.]dd?\b",
}
# With more different cells than this that are no dates, a column holds codes and not slips.
_FEW_STRAYS = 5
# A year such as 45 is 2045 at the latest, if it is a column's last.
_LATEST_SHORT_YEAR = 45
_SHORTEST_MONTH = 28


def fitting_orders(fields: Fields) -> list[str]:
    """Return the orders under which the most texts are real dates."""
    if not fields.has("first").any():
        return [DAY_FIRST, MONTH_FIRST]
    orders = (DAY_FIRST, MONTH_FIRST, YEAR_FIRST)
    misfits = {order: int(np.isnan(fields.days(order)).sum()) for order in orders}
    return [order for order in orders if misfits[order] == min(misfits.values())]


def shown_order(fields: Fields, header: str) -> str:
    """Return the order that the texts or their header show, or else an empty text."""
    if not (is_open := fields.has("first")).any():
        return ""
    orders = fitting_orders(fields)
    for order, pattern in _ORDER_IN_HEADER.items():
        if order in orders and re.search(pattern, header):
            return order
    if YEAR_FIRST in orders and len(orders) > 1:
        # 24/05/17 fits either way. The days are the numbers that run through a whole month.
        firsts, lasts = (np.unique(each[is_open]) for each in (fields.first, fields.year))
        only_lasts_fill = len(lasts) >= _SHORTEST_MONTH > firsts[-1]
        if lasts[-1] >= 30 and (only_lasts_fill or len(lasts) > 2 * len(firsts)):
            return YEAR_FIRST
        orders.remove(YEAR_FIRST)
    if len(orders) == 1:
        return orders[0]
    # Wherever points part a date, the day comes first.
    return DAY_FIRST if has_points(fields) else ""


def has_points(fields: Fields) -> bool:
    return bool(fields.is_written("mark", ".")[fields.has("first")].any())


def middle_year(years: Ints, is_short: Mask) -> int:
    """Return the middle of the years. Those of two digits are taken to lie as close as they can."""
    if not is_short.all():
        return int(np.median(years[~is_short]))
    short = np.unique(years)
    gaps = np.diff(short, append=short[0] + 100)
    last = int(short[gaps.argmax()])
    last += 2000 if last <= _LATEST_SHORT_YEAR else 1900
    return last - (100 - int(gaps.max())) // 2


def are_slips(strays: int, real: int) -> bool:
    """Tell whether so many different cells that are no dates are few, beside the real ones."""
    return real > 0 and strays <= max(_FEW_STRAYS, real / 100)


def are_dates(fields: Fields, order: str, header: str, has_few_values: bool) -> bool:
    """Tell whether these distinct texts are dates or times, but for a few slips."""
    is_real = ~np.isnan(fields.days(order))
    real, strays = int(is_real.sum()), int((~is_real).sum())
    has_year = (fields.year >= 0)[is_real]
    if not real or has_year.any() != has_year.all():
        return False
    is_named = bool(re.search(_DATE_HEADER, header))
    if strays:
        are_few = are_slips(strays, real) and 10 * strays <= real
        # Lap times and scores pass 24:00, and codes pass the twelfth month.
        could_be_codes = (fields.is_matched & ~is_real).any() and not (fields.day >= 0).any()
        if not are_few or (could_be_codes and not fields.has("first").any()):
            return False
    if not has_year.any():
        # A few time slots, or the ratios 1:10 and 1:20, are better kept as a category.
        return not has_few_values
    if fields.has("brief").any():
        # Excel writes March 2015 as Mar-15, but that may also be a day.
        is_no_day = (fields.year[is_real] == 0) | (fields.year[is_real] > 31)
        is_month = is_no_day.any() or re.search(_MONTH_HEADER, header)
        return bool(is_month and fields.has("brief")[is_real].all())
    if (fields.has("hour") | fields.has("name"))[is_real].any():
        return True
    year, month, day = (each[is_real] for each in fields.calendar(order))
    is_recent = fields.has_short_year[is_real] | ((year >= 1800) & (year <= 2200))
    if (day < 0).all():
        # The season 2011-12 is no December.
        return bool(is_recent.all() and (month != (year + 1) % 100).any())
    if not _may_be_codes(fields, is_real):
        return bool(is_named or 2 * is_recent.sum() >= real or real >= MANY_ROWS)
    fills_calendar = real >= MANY_ROWS and day.max() >= _SHORTEST_MONTH and np.ptp(month) > 1
    is_proved = is_named or (fills_calendar and not strays and not is_id_header(header))
    return bool(is_proved and (is_recent.all() or fields.has("mark").any()))


def _may_be_codes(fields: Fields, is_real: Mask) -> bool:
    """Tell whether the texts look like the ID 20240117 or the versions 1.2.10 and 2024.1.2."""
    widths = np.array([fields.width(name) for name in ("month", "day", "first", "middle")])
    is_padded = (widths != 1).all(axis=0)
    is_version = fields.is_written("mark", ".") & (fields.has_short_year | fields.has("day"))
    is_section = fields.is_written("mark", "-") & fields.has_short_year
    return bool((fields.has("bare") | ((is_version | is_section) & ~is_padded))[is_real].any())
