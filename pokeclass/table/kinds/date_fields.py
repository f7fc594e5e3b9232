"""Dates and times are taken apart a whole column at a time.

A text's shape has a 0 for each digit. Texts of one shape have their fields in the same places, so
one match of a pattern serves them all, and a long column has few shapes.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.table.coded import Coded

SECONDS_PER_DAY = 86_400
# These say which of three numbers, as in 01/02/03, is the day, the month and the year.
DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "dmy", "mdy", "ymd"

# A month may be cut short after three letters. The names are English, German, French, Spanish,
# Portuguese, Italian and Dutch.
_MONTHS = (
    "january januar janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
# Each zone is so many hours ahead of UTC.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "jst": 9, "kst": 9}
_ZONES |= {"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}

_WEEKDAY = r"^(mon|tue|wed|thu|fri|sat|sun)(|day|s|sday|nesday|rs?|rsday|urday)\b\.?|\(\w\)"
_ZONE = (
    rf"(?: ?(?P<zone>{'|'.join(_ZONES)}))?"
    r"(?: ?(?P<sign>[+-])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?)?"
)
_BEFORE_TIME = "(?:t|at |(?<=/0000):|(?<![0:]))"
_HALF = r" ?(?P<half>[ap])\.? ?m\b\.?"
_SECOND = r"(?P<second>00)(?:[.,](?P<fraction>0{1,9}))?"
_TIMES = (
    rf"{_BEFORE_TIME}(?P<hour>00?):(?P<minute>00)(?::{_SECOND})?(?:{_HALF})?{_ZONE}",
    rf"(?:at |(?<![0:.]))(?P<hour>00?)(?:\.(?P<minute>00))?{_HALF}{_ZONE}",
    rf"(?<=0{{8}})t(?P<hour>00)(?P<minute>00)(?:{_SECOND})?{_ZONE}",
    r"(?P<hour>00?)[時时시] ?(?:(?P<minute>00?)[分분] ?(?:(?P<second>00?)[秒초])?)?",
)
_YEAR, _MONTH, _DAY = "(?P<year>0000)", "(?P<month>00?)", "(?P<day>00?)"
_ANY_YEAR, _NAME = "'?(?P<year>0000|00)", r"(?P<name>[^\W\d]{3,})"
_NTH, _THEN = f"{_DAY}(?:st|nd|rd|th|er)?", "[-/., ]*(?:of |de )?"
_MARK = r"(?P<mark>[-/]|\. ?)"
_DATES = (
    "",
    rf"{_YEAR}{_MARK}{_MONTH}(?P=mark){_DAY}\.?",
    rf"(?P<first>00?){_MARK}(?P<middle>00?)(?P=mark){_ANY_YEAR}\.?",
    f"(?P<bare>{_YEAR}(?P<month>00)(?P<day>00))",
    f"{_ANY_YEAR} ?[年년] ?{_MONTH} ?[月월](?: ?{_DAY} ?[日号일])?",
    f"{_YEAR}[-/m](?P<month>00)",
    f"{_MONTH}[-/]{_YEAR}",
    f"{_NTH}{_THEN}{_NAME}{_THEN}{_ANY_YEAR}",
    f"{_NAME}{_THEN}{_NTH}[-/., ]+{_ANY_YEAR}",
    f"{_NAME}{_THEN}{_YEAR}",
    f"(?P<brief>{_NAME}-(?P<year>00))",
    f"{_YEAR}{_THEN}{_NAME}(?:{_THEN}{_NTH})?",
)
_ZEROS = str.maketrans("123456789", "0" * 9)
_LONGEST = 60
_NUMBERS = ("year", "month", "day", "first", "middle", "hour", "minute", "second")


class Shape(NamedTuple):
    """For each field that the shape has, `spans` holds its place and `texts` its text."""

    spans: dict[str, tuple[int, int]]
    texts: dict[str, str]


@lru_cache(maxsize=4096)
def _match(shape: str) -> Shape | None:
    if len(shape) > _LONGEST or "0" not in shape:
        return None
    # What has been matched is blanked out, so that the other fields keep their places.
    rest = re.sub(_WEEKDAY, lambda day: " " * len(day[0]), shape)
    if time := next(filter(None, (re.search(pattern, rest) for pattern in _TIMES)), None):
        rest = rest[: time.start()] + " " * len(time[0]) + rest[time.end() :]
    dates = (re.fullmatch(f"[, ]*{pattern}[, ]*", rest) for pattern in _DATES)
    if not (date := next(filter(None, dates), None)):
        return None
    found = {name: m for m in (date, time) if m for name, text in m.groupdict().items() if text}
    if "name" in found and not _month_named(date["name"]):
        return None
    return Shape({n: m.span(n) for n, m in found.items()}, {n: m[n] for n, m in found.items()})


def _month_named(name: str) -> int:
    """Return 0 unless just one month's name starts so."""
    months = [n for n, names in enumerate(_MONTHS, 1) if f" {name}" in f" {names}"]
    return months[0] if len(months) == 1 else 0


class Fields:
    """Each array has an item for each text. A field that a text lacks is −1."""

    def __init__(self, texts: Sequence[str]) -> None:
        joined = "\n".join(texts)
        if joined.count("\n") >= len(texts):
            joined = "\n".join([text.replace("\n", " ") for text in texts])
        joined = unicodedata.normalize("NFKC", joined).lower()
        shapes = Coded.of(joined.translate(_ZEROS).split("\n")[: len(texts)])
        self._codes, self._shapes = shapes.codes, list(map(_match, shapes.distinct))
        lengths = np.array(list(map(len, shapes.distinct)), np.intp)[shapes.codes] + 1
        self._starts = np.cumsum(lengths) - lengths
        self._characters = np.frombuffer(joined.encode("ascii", "replace"), np.uint8)
        self.year, month, self.day, self.first, self.middle, hour, minute, second = map(
            self._number, _NUMBERS
        )
        self.month = np.where(self.has("name"), self._by_text("name", _month_named), month)
        self.is_matched = self.has("year") | self.has("hour")
        self.has_short_year = self.width("year") == 2
        self.seconds = self._seconds(hour, minute.clip(0), second.clip(0))

    def has(self, field: str) -> Mask:
        return self.width(field) > 0

    def width(self, field: str) -> Ints:
        return self._by_text(field, len)

    def is_written(self, field: str, text: str) -> Mask:
        return self._by_text(field, lambda own: own.startswith(text)) > 0

    def minutes_ahead(self) -> Floats:
        """Return how far each text's zone is ahead of UTC, or NaN if it names none."""
        size = 60 * self._number("zone_hour").clip(0) + self._number("zone_minute").clip(0)
        named = 60 * self._by_text("zone", _ZONES.__getitem__)
        ahead = np.where(
            self.has("sign"), np.where(self.is_written("sign", "-"), -size, size), named
        )
        return np.where(self.has("sign") | self.has("zone"), ahead, np.nan)

    def calendar(self, order: str) -> tuple[Ints, Ints, Ints]:
        """Return the years as they are written, the months and the days."""
        first, middle, last = self.first, self.middle, self.year
        year, month, day = {
            DAY_FIRST: (last, middle, first),
            MONTH_FIRST: (last, first, middle),
            YEAR_FIRST: (first, np.where(self.has_short_year, middle, 0), last),
        }[order]
        is_open = first >= 0
        return (
            np.where(is_open, year, self.year),
            np.where(is_open, month, self.month),
            np.where(is_open, day, self.day),
        )

    def days(self, order: str, middle_year: int = 2000) -> Floats:
        """Return the days since 1970 by each text's own clock, or NaN if there is no such date.

        A year of two digits is the one nearest to `middle_year`. A time alone is on day 0.
        """
        year, month, day = self.calendar(order)
        earliest = middle_year - 50
        year = np.where(self.has_short_year, earliest + (year - earliest) % 100, year)
        months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
        following = months + np.timedelta64(1, "M")
        start, end = (m.astype("datetime64[D]").astype(np.intp) for m in (months, following))
        days = start + np.where(day < 0, 0, day - 1)
        is_real = (year >= 1000) & (month >= 1) & (month <= 12) & (start <= days) & (days < end)
        dates = np.where(self.year < 0, 0, np.where(is_real, days, np.nan))
        return np.where(self.is_matched, dates + self.seconds / SECONDS_PER_DAY, np.nan)

    def is_real_in_some_order(self) -> Mask:
        """Tell which texts are dates with the day first, or with the month first."""
        return np.asarray(np.isfinite(self.days(DAY_FIRST)) | np.isfinite(self.days(MONTH_FIRST)))

    def _seconds(self, hour: Ints, minute: Ints, second: Ints) -> Floats:
        """Return the time since midnight, or NaN if no clock shows it."""
        has_half = self.has("half")
        is_real = (minute < 60) & (second <= 60) & ~(has_half & (hour > 12))
        hour = np.where(has_half, hour % 12 + 12 * self.is_written("half", "p"), hour.clip(0))
        fraction = self._number("fraction").clip(0) / 10.0 ** self.width("fraction")
        seconds = 3600 * hour + 60 * minute + second + fraction
        return np.where(is_real & (seconds <= SECONDS_PER_DAY), seconds, np.nan)

    def _by_text(self, field: str, convert: Callable[[str], int]) -> Ints:
        """Convert the field's text in each shape. A shape that lacks the field gives 0."""
        texts = (shape and shape.texts.get(field) for shape in self._shapes)
        return np.array([convert(text) if text else 0 for text in texts], np.intp)[self._codes]

    def _number(self, field: str) -> Ints:
        widths, numbers = self.width(field), np.zeros(len(self._codes), np.intp)
        if not widths.any():
            return numbers - 1
        ends = [shape.spans.get(field, (0, 0))[1] if shape else 0 for shape in self._shapes]
        last = self._starts + np.array(ends)[self._codes] - 1
        for place in range(widths.max()):
            digits = self._characters.take(last - place, mode="clip").astype(np.intp) - ord("0")
            numbers += digits * (place < widths) * 10**place
        return np.where(widths > 0, numbers, -1)
