"""A workbook's numbers and dates are written as the spreadsheet writes them into CSV."""

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from pokeclass.table.reading.frames import cell_text

# These two formats stand for the user's own locale, which the file does not name.
_LOCAL_FORMATS = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_LITERAL = r'"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]|[_*].'
_DATE_PART = re.compile(rf"{_LITERAL}|am/pm|\[[hms]+\]|y+|m+|d+|h+|s+|\.0+|.", re.IGNORECASE)
_FIRST_DAY = datetime(1899, 12, 30)


def number_text(value: float, number_format: str) -> str:
    """A percentage keeps its sign and a code its zeros, but no digit is rounded away."""
    is_percentage, digits = _number_style(number_format)
    if is_percentage:
        whole, _, fraction = f"{Decimal(f'{value:.15g}').scaleb(2):f}".partition(".")
        return f"{whole}.{fraction.ljust(digits, '0')}".removesuffix(".") + "%"
    return cell_text(value).zfill(digits)


@lru_cache(maxsize=2**8)
def _number_style(number_format: str) -> tuple[bool, int]:
    """Return whether a format is a percentage, and its decimals or else the digits it pads to."""
    plain = re.sub(_LITERAL, "", number_format).partition(";")[0]
    if "%" in plain:
        return True, plain.partition(".")[2].count("0")
    return False, len(plain) if set(plain) == {"0"} else 0


def date_text(value: date | time | timedelta, number_format: str) -> str:
    if isinstance(value, timedelta):
        moment = _FIRST_DAY + value
    elif isinstance(value, time):
        moment = datetime.combine(_FIRST_DAY, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    parts = _date_parts(number_format)
    return "".join(_date_part(part, moment, "am/pm" in parts) for part in parts).strip()


@lru_cache(maxsize=2**8)
def _date_parts(number_format: str) -> tuple[str, ...]:
    """Split a format into its codes. Minutes, which share their letter with months, become n."""
    written = _LOCAL_FORMATS.get(number_format, number_format).partition(";")[0]
    if written.lower() == "general" or "[$-F800]" in written:
        written = "yyyy-mm-dd"
    parts = [p if p[0] in '"\\' else p.lower() for p in _DATE_PART.findall(written)]
    codes = [n for n, part in enumerate(parts) if re.fullmatch(r"\[?[ymdhs]+\]?", part)]
    for before, own, after in zip([None, *codes], codes, [*codes[1:], None], strict=False):
        follows_hours = before is not None and "h" in parts[before]
        if parts[own] in ("m", "mm") and (follows_hours or (after and "s" in parts[after])):
            parts[own] = parts[own].replace("m", "n")
    return tuple(parts)


def _date_part(part: str, moment: datetime, has_twelve_hours: bool) -> str:
    hour = (moment.hour - 1) % 12 + 1 if has_twelve_hours else moment.hour
    numbers = {
        "m": moment.month,
        "d": moment.day,
        "h": hour,
        "n": moment.minute,
        "s": moment.second,
    }
    if part[0] in numbers and len(part) <= 2:
        return str(numbers[part[0]]).zfill(len(part))
    if part[0] in "md":
        names = calendar.month_name if part[0] == "m" else calendar.day_name
        name = names[moment.month if part[0] == "m" else moment.weekday()]
        return name if len(part) == 4 else name[:3]
    if part[0] == "y":
        return f"{moment.year:04}" if len(part) > 2 else f"{moment.year % 100:02}"
    if part == "am/pm":
        return "AM" if moment.hour < 12 else "PM"
    if re.fullmatch(r"\[[hms]+\]", part):
        unit = timedelta(seconds={"h": 3600, "m": 60, "s": 1}[part[1]])
        return str((moment - _FIRST_DAY) // unit).zfill(len(part) - 2)
    if part.startswith(".0"):
        return f".{moment.microsecond:06}"[: len(part)]
    return "" if part[0] in "[_*" else part.strip('"').removeprefix("\\")
