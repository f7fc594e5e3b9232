"""A date is a number of days since 1970, and a time of day is a share of one day."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.messages import option, quote, some
from pokeclass.reporting import note
from pokeclass.table.coded import Packed
from pokeclass.table.kinds.date_evidence import (
    are_dates,
    are_slips,
    fitting_orders,
    has_points,
    middle_year,
    shown_order,
)
from pokeclass.table.kinds.date_fields import (
    DAY_FIRST,
    MONTH_FIRST,
    SECONDS_PER_DAY,
    YEAR_FIRST,
    Fields,
)
from pokeclass.table.kinds.kind import BadCellError, Kind
from pokeclass.table.kinds.number import Number
from pokeclass.table.kinds.survey import Survey
from pokeclass.table.notation import Locale
from pokeclass.table.numbers import is_gap
from pokeclass.table.rows import Table

# A value is shown to one of these, each with NumPy's code for it.
_UNITS = {"month": "M", "day": "D", "minute": "m", "second": "s"}
_SAMPLE = 40
# Databases write this for a date that is not there.
_NO_DATE = "0000-00-00"
_SWAPPED = "has its day and month in another order than the other dates"
_UNCLEAR = "could have the day or the month first, and nothing in its column tells which"


@dataclass(frozen=True)
class Date(Number):
    """The fields say how the training file wrote the column, which a short file may not show."""

    order: str = field(default="", kw_only=True)  # of 01/02/03, if training had such dates
    has_points: bool = field(default=False, kw_only=True)  # as 01.02.03 has
    # A year of two digits is the one nearest to this. Times of day alone have None.
    middle_year: int | None = field(default=2000, kw_only=True)
    # Values are on the clock that is so many minutes ahead of UTC, if training named any zone.
    zone: int | None = field(default=None, kw_only=True)
    precision: str = field(default="day", kw_only=True)

    KIND = "date"
    # Databases and spreadsheets write these for a date that is not known, or has not come.
    LOOKS_LIKE_A_GAP = r"((2[019]|99)99-|1753-01-01|1899-12-3|19[07]0-01-01).*"
    SAVED: ClassVar[dict[str, Any]] = Kind.SAVED | {
        "order": str,
        "has_points": bool,
        "middle_year": (int, None),
        "zone": (int, None),
        "precision": str,
    }
    DECLARED_AS = ("text",)

    @classmethod
    def recognise(cls, survey: Survey) -> Self | None:
        if not _may_be_dates(survey):
            return None
        fields = Fields(_without_gaps(survey.uses))
        order = shown_order(fields, survey.header)
        if not order and fields.has("first").any():
            # The file's other rows are spelt in the same way.
            order = shown_order(Fields(survey.cells.coded.distinct), survey.header)
        if not are_dates(fields, order or DAY_FIRST, survey.header, survey.has_few_values):
            return None
        is_real = ~np.isnan(fields.days(order or DAY_FIRST))
        years, zones = fields.calendar(order or DAY_FIRST)[0][is_real], fields.minutes_ahead()
        zones = np.sort(zones[~np.isnan(zones)])
        found = cls(survey.name, survey.header, gaps=survey.gaps, precision=_precision(fields))
        return replace(
            found,
            order=order,
            has_points=has_points(fields),
            middle_year=None
            if years[0] < 0
            else middle_year(years, fields.has_short_year[is_real]),
            zone=int(zones[len(zones) // 2]) if len(zones) else None,
        )

    def identifies_rows(self, survey: Survey) -> bool:
        return False

    def check(self) -> None:
        is_known = (
            self.order in ("", DAY_FIRST, MONTH_FIRST, YEAR_FIRST) and self.precision in _UNITS
        )
        if not (is_known and 0 < (self.middle_year or 1) < 10_000 and abs(self.zone or 0) < 10_000):
            raise ValueError("a date's spelling is unknown")

    def parse(self, cells: Packed, locale: Locale) -> Floats:
        texts = cells.coded.used_values()
        if not locale.rows.lines.any():
            # A year that is typed in, as for a split, stands for its first day.
            texts = [re.sub(r"^(\d{4})$", r"\1-01", text) for text in texts]
        fields, rows = Fields(texts), cells.coded.spread(np.arange(len(texts)))
        order = self._order_of(fields)
        days = fields.days(order or DAY_FIRST, self.middle_year or 2000)
        days[(fields.year < 0) != (self.middle_year is None)] = np.nan
        days[fields.has("brief") & (self.precision != "month")] = np.nan
        is_bad, gaps = np.isnan(days), {word.casefold() for word in self.gaps}
        is_bad[is_bad] = [not _is_gap(texts[place], gaps) for place in np.flatnonzero(is_bad)]
        if is_bad.any():
            self._report(is_bad, texts, fields, rows)
        if gaps:
            days[np.array([text.casefold() in gaps for text in texts], dtype=bool)] = np.nan
            # The same date is the same gap in another spelling.
            days[np.isin(days, Fields(self.gaps).days(order or DAY_FIRST))] = np.nan
        if not order and (is_unclear := (fields.first != fields.middle) & ~np.isnan(days)).any():
            raise BadCellError(int(is_unclear[rows].argmax()), _UNCLEAR, self._ways_out)
        if self.zone is not None:
            days += np.nan_to_num(self.zone - fields.minutes_ahead()) * 60 / SECONDS_PER_DAY
        return days[rows]

    def value_in(self, rows: Table, row: int) -> str | None:
        days = super().value_in(rows, row)
        return None if days is None else self.written([float(days)])[0]

    def written(self, days: Floats | Sequence[float]) -> list[str]:
        """Write values in ISO's form, as finely as the training rows had them."""
        seconds = np.rint(np.multiply(days, SECONDS_PER_DAY)).astype("datetime64[s]")
        texts = seconds.astype(f"datetime64[{_UNITS[self.precision]}]").astype(str).tolist()
        if self.middle_year is None:
            return [text.partition("T")[2] for text in texts]
        return [text.replace("T", " ") for text in texts]

    def _told(self, value: float, digits: int = 6) -> str:
        return self.written([value])[0]

    def _report(self, is_bad: Mask, texts: list[str], fields: Fields, rows: Ints) -> None:
        """Note a few slips, and refuse any more. `rows` has each row's place in `texts`."""
        wanted = "time of day" if self.middle_year is None else "date"
        # A date that is real in the other order casts doubt on all the rest.
        is_swapped = is_bad & fields.has("first") & fields.is_real_in_some_order()
        if is_swapped.any():
            raise BadCellError(int(is_swapped[rows].argmax()), _SWAPPED)
        if not are_slips(int(is_bad.sum()), int((fields.is_matched & ~is_bad).sum())):
            raise BadCellError(int(is_bad[rows].argmax()), f"is not a {wanted}")
        slips = some([quote(texts[place]) for place in np.flatnonzero(is_bad)])
        note(f"In {quote(self.title)}, what is not a {wanted} counts as a gap: {slips}.")

    def _order_of(self, fields: Fields) -> str:
        """Keep the order of training, unless these texts are spelt in another way."""
        is_alike = self.has_points == has_points(fields)
        if is_alike and self.order in fitting_orders(fields):
            return self.order
        return shown_order(fields, self.title)

    @property
    def _ways_out(self) -> str:
        return (
            "Write the dates year first, as 2024-05-31. Or train with (dd/mm) or (mm/dd) in the "
            f"column's header, or with {option('category', self.title)} or "
            f"{option('drop', self.title)}."
        )


def _may_be_dates(survey: Survey) -> bool:
    """Look at a few cells, so that a long column of anything else costs next to nothing."""
    if survey.numerals.plain:
        numbers = survey.numbers[:_SAMPLE]
        if not len(numbers) or numbers.min() < 1e7 or numbers.max() >= 1e8:
            return False
        texts = [f"{number:.15g}" for number in numbers.tolist()]
    else:
        texts = _without_gaps(islice(survey.uses, _SAMPLE))
    return any(map(re.compile(r"\d").search, texts)) and (
        2 * Fields(texts).is_matched.sum() > len(texts)
    )


def _is_gap(text: str, gaps: Collection[str]) -> bool:
    return is_gap(text) or text.startswith(_NO_DATE) or text.casefold() in gaps


def _without_gaps(texts: Iterable[str]) -> list[str]:
    """No usual word for a gap starts with a digit from 1 to 9, which saves most of the calls."""
    return [text for text in texts if "1" <= text[:1] <= "9" or not _is_gap(text, ())]


def _precision(fields: Fields) -> str:
    seconds = np.nan_to_num(fields.seconds)
    if seconds.any() or (fields.year < 0).all():
        return "second" if (seconds % 60).any() else "minute"
    return "day" if (fields.has("day") | fields.has("first")).any() else "month"
