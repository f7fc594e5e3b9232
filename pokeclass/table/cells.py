"""The text of a cell is read as a value. A bad cell raises ValueError with the reason."""

import re
from collections.abc import Iterable
from math import nan

# R, pandas, spreadsheets and people write an empty cell in these ways, or with dashes.
_BLANKS = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "none", "(none)", "null", "\\n", "?", "nan"}


_DASHES = "-–—−\u2015\u30fc\uff0d"


_PLAIN_MARKS = str.maketrans("−\uff0d\uff0e", "--.")
# Within these, squares and ratios of values stay far from overflow.
_SMALLEST, _LARGEST = 1e-15, 1e15
_ANSWERS = dict.fromkeys(("true", "t", "yes", "y", "1", "vrai", "wahr"), 1.0)
_ANSWERS |= dict.fromkeys(("verdadero", "vero", "oui", "ja", "sí", "sì", "是", "はい", "예"), 1.0)
_ANSWERS |= dict.fromkeys(("false", "f", "no", "n", "0", "faux", "falsch"), 0.0)
_ANSWERS |= dict.fromkeys(("falso", "non", "nein", "否", "いいえ", "아니요"), 0.0)

# These are compiled when first used, since most calls read no file.
_NUMBER = r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?"
_MAYBE_THOUSANDS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"


def is_blank(text: str) -> bool:
    return text.strip().lower() in _BLANKS or not text.strip().strip(_DASHES)


def has_decimal_commas(texts: Iterable[str]) -> bool:
    """A cell such as 6,9 shows that the column's commas are decimal marks."""
    with_comma = (text for text in texts if "," in text)
    return any(
        re.fullmatch(_NUMBER, t) and not re.fullmatch(_MAYBE_THOUSANDS, t) for t in with_comma
    )


def signed_number(
    text: str, decimal_commas: bool = False, unit: str | None = None, smallest: float = _SMALLEST
) -> float:
    if is_blank(text):
        return nan
    text = text.strip().translate(_PLAIN_MARKS)
    if not re.fullmatch(_NUMBER, text):
        raise ValueError("is not a number" + (f" in {unit}" if unit else ""))
    if ("." if decimal_commas else ",") in text and re.fullmatch(_MAYBE_THOUSANDS, text):
        raise ValueError("could hold a decimal mark or a thousands separator")
    value = float(text.replace(",", "."))
    if value and not smallest <= abs(value) <= _LARGEST:
        raise ValueError(f"is outside the range from {smallest:g} to {_LARGEST:g}")
    return value


def yes_or_no(text: str) -> float:
    if is_blank(text):
        return nan
    # A flag may have been saved as a number, such as 1.00.
    word = re.sub(r"(?<=^[01])[.,]0*$", "", text.strip().lower())
    if (answer := _ANSWERS.get(word)) is None:
        raise ValueError("is neither true nor false")
    return answer
