"""One cell is read as a gap or as a number here, for every reader of the package."""

import re
from collections.abc import Iterable
from functools import cache
from math import nan
from typing import NamedTuple

# R, databases and spreadsheets write these for a value that is not there.
NOT_AVAILABLE = ("na", "n/a", "<na>", "null")
# People write these. Among names they may be meant as values.
UNKNOWN = (".", "missing", "unknown", "nat", "inf", "-inf", "+inf", "infinity", "-infinity")
_ERROR_VALUES = "#ref! #value! #div/0! #name? #num! #null! #n/a #spill! #calc!"
EMPTY = frozenset(["", "?", "nan", *_ERROR_VALUES.split()])
NUMBER_GAPS = EMPTY | {*NOT_AVAILABLE, *UNKNOWN, "n.a.", "none", "(none)", "\\n"}
_DASHES = "-–—−\u2015\u30fc\uff0d"

# Within these, squares and ratios of values stay far from overflow and underflow.
LARGEST, NEGLIGIBLE = 1e30, 1e-50
# A cell such as 1,234 has this in place of a decimal mark.
EITHER = "?"
TOO_LARGE = f"is outside the range from -{LARGEST:g} to {LARGEST:g}"

_PLAIN_MARKS = str.maketrans("−\uff0d\uff0e\uff05\uff04\uffe1\uffe5\uffe6", "--.%$£¥₩")
# These are the characters of Unicode's category Sc. A dollar may have letters, as in R$ or US$.
# Other letters need a space after them, which tells USD 5 from a code such as CAD5.
_SIGN = (
    r"(?:USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|BRL|MXN|SEK|NOK|DKK|PLN|Rs|Rp|kr)(?=\s)|Rs\.|"
    r"[A-Z]{0,3}\$|[%\xa2-\xa5\u058f\u060b\u07fe\u07ff\u09f2\u09f3\u09fb\u0af1\u0bf9\u0e3f\u17db"
    r"\u20a0-\u20cf\ua838\ufdfc\ufe69\uffe0]"
)


class UnclearMarkError(ValueError):
    """A cell such as 1,234 has two readings."""


class Numeral(NamedTuple):
    """A number as it is written, taken apart."""

    digits: str  # with any minus, points, commas and exponent
    decimal: str  # the decimal mark that it proves, or EITHER, or "" if it has no mark
    sign: str = ""  # a percent or currency sign
    unit: str = ""  # a word such as kg

    def mark(self, decimal: str) -> str:
        """Return the decimal mark by which to read it. `decimal` settles a cell such as 1,234."""
        return decimal if self.decimal == EITHER else self.decimal or "."

    def value(self, decimal: str = "") -> float:
        """`decimal` settles a cell such as 1,234. Raise ValueError if there is no value."""
        if not (mark := self.mark(decimal)):
            raise UnclearMarkError("could hold a decimal mark or a thousands separator")
        value = float(self.digits.replace(other_mark(mark), "").replace(",", "."))
        if abs(value) > LARGEST:
            raise ValueError(TOO_LARGE)
        return 0.0 if abs(value) < NEGLIGIBLE else value


def is_gap(text: str, among_numbers: bool = True) -> bool:
    """Tell whether a cell is a gap. A word such as None or a dash is one only among numbers."""
    word = text.strip().lower()
    return (word in NUMBER_GAPS or not word.strip(_DASHES)) if among_numbers else word in EMPTY


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


def split_number(text: str) -> Numeral | None:
    """Take apart a cell such as -1.5e3, $1,200, (123), 85% or 70 kg. Return None for a word."""
    patterns = _patterns()
    text = text.strip() if text.isascii() else text.strip().translate(_PLAIN_MARKS)
    if not (found := patterns.number.fullmatch(text)):
        # Excel's accounting format writes zero as a currency sign and a dash.
        zero = patterns.zero.fullmatch(text)
        return zero and Numeral("0", "", zero[1] or zero[2])
    outer, before, inner, digits, exponent, closing, after, unit, end = found.groups("")
    minus = outer + inner + closing + end
    if minus not in ("", "-", "+", "()") or (before and after):
        return None
    if digits.isdigit():
        # Accounts write 12.50- for a debit, but 5- is a grade.
        if closing == "-":
            return None
        decimal = ""
    else:
        digits = patterns.spaces.sub("", digits)
        by_point, by_comma = patterns.point.fullmatch(digits), patterns.comma.fullmatch(digits)
        if not (by_point or by_comma):
            return None
        decimal = (
            "," if not by_point else "." if not by_comma else "" if digits.isdigit() else EITHER
        )
        if decimal == EITHER and exponent:
            decimal = digits[-4]
    return Numeral("-" * (minus in ("-", "()")) + digits + exponent, decimal, before or after, unit)


def is_number(text: str) -> bool:
    """Tell whether a cell is a number in any notation, with no word after it."""
    return (numeral := split_number(text)) is not None and not numeral.unit


def parse_number(text: str, decimal: str = "") -> float:
    """Return a cell's number, or NaN for a gap. Otherwise raise ValueError with the reason."""
    if is_gap(text):
        return nan
    if (numeral := split_number(text)) is None or numeral.unit:
        raise ValueError("is not a number")
    return numeral.value(decimal)


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """Return the marks that some cell proves to be decimal, as 6,9 and 1.020.000 do a comma."""
    numerals = map(split_number, (text for text in texts if "." in text or "," in text))
    return {numeral.decimal for numeral in numerals if numeral} - {"", EITHER}


class _Patterns(NamedTuple):
    number: re.Pattern[str]
    zero: re.Pattern[str]
    spaces: re.Pattern[str]
    point: re.Pattern[str]
    comma: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    """These are compiled when first used, since most calls read no file."""
    space = r"[ \xa0\u202f'\u2019]"
    digits = rf"(?:\d{{1,3}}(?:{space}\d{{3}})+(?:[.,]\d*)?|[.,]?\d[\d.,]*)"
    return _Patterns(
        re.compile(
            rf"([-+(]?)(?:({_SIGN})\s*([-+(]?))?({digits})([eE][-+]?\d+)?"
            rf"([-)]?)\s*(?:({_SIGN})|([^\W\d]+|°[CF]?))?(\)?)"
        ),
        re.compile(rf"(?!%)({_SIGN})\s*-|-\s+(?!%)({_SIGN})"),
        re.compile(space),
        # In India, 1,23,456 has groups of two before the last.
        re.compile(r"(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
        re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?"),
    )
