"""A workbook's numbers are written as they would be in its CSV, and its dates in ISO's form."""

import calendar
import re
from datetime import date, time, timedelta
from decimal import Decimal
from functools import lru_cache

from pokeclass.table.reading.frames import cell_text

_LITERAL = r'"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]|[_*].'


def number_text(value: float, number_format: str) -> str:
    """A percentage keeps its sign and a code its zeros, but no digit is rounded away."""
    is_percentage, digits = _number_style(number_format)
    if is_percentage:
        whole, _, fraction = f"{Decimal(f'{value:.15g}').scaleb(2):f}".partition(".")
        return f"{whole}.{fraction.ljust(digits, '0')}".removesuffix(".") + "%"
    return cell_text(value).zfill(digits)


@lru_cache(maxsize=2**8)
def _codes(number_format: str) -> str:
    """Return a format's codes for positive values, without its literal text."""
    return re.sub(_LITERAL, "", number_format).partition(";")[0].lower()


@lru_cache(maxsize=2**8)
def _number_style(number_format: str) -> tuple[bool, int]:
    """Return whether a format is a percentage, and its decimals or else the digits it pads to."""
    codes = _codes(number_format)
    if "%" in codes:
        return True, codes.partition(".")[2].count("0")
    return False, len(codes) if set(codes) == {"0"} else 0


def date_text(value: date | time | timedelta, number_format: str) -> str:
    """A date that shows only the name of its month or weekday is that name, a category."""
    codes = _codes(number_format)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, time):
        shows_minutes = "h" in codes and "s" not in codes and not value.second
        return value.isoformat("minutes" if shows_minutes else "auto")
    if codes in ("mmm", "mmmm", "ddd", "dddd"):
        name = (
            calendar.month_name[value.month] if "m" in codes else calendar.day_name[value.weekday()]
        )
        return name if len(codes) == 4 else name[:3]
    return cell_text(value)
