"""The text of one cell as a value. A bad cell raises ValueError with the reason."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import nan

from pokeclass.dex.schema import LISTS, MEASURES, STATS
from pokeclass.messages import PokeclassError, option, quote
from pokeclass.names import key

# How R, spreadsheets and people write an empty cell.
_BLANKS = {"", "na", "n/a", "none", "null", "-", "–", "—"}
_UNITS = {"height": "m", "weight": "kg"}
# Within these, squares and ratios of values stay far from overflow.
_SMALLEST, _LARGEST = 1e-15, 1e15
_ANSWERS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "vrai", "wahr"), 1.0)
_ANSWERS |= dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "faux", "falsch"), 0.0)

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# Forms are numbered 003-1 or 003.1.
_ID = re.compile(r"(?:#|no\.?)?\s*(\d{1,15})(?:[-_.,]\d{1,2}|-[a-z][\w -]*)?", re.IGNORECASE)
_LIST_DRESSING = re.compile(r"^\s*\d\.\s|\(hidden[^)]*\)", re.IGNORECASE)


def is_blank(text: str) -> bool:
    return text.strip().lower() in _BLANKS


def parser(column: str, texts: Iterable[str]) -> Callable[[str], object]:
    """The parser for a column's cells. All of them together decide what a comma means."""
    if column in MEASURES:
        bare = (_without_unit(text, column) for text in texts if "," in text)
        commas = any(_NUMBER.fullmatch(t) and not _MAYBE_THOUSANDS.fullmatch(t) for t in bare)
        return partial(measure, column=column, decimal_commas=commas)
    if column in LISTS:
        return names
    return {"id": _number, "legendary": _answer, "name": _name}.get(column, _label)


def measure(text: str, column: str, decimal_commas: bool = False) -> float:
    if is_blank(text):
        return nan
    text = _without_unit(text, column)
    if not _NUMBER.fullmatch(text):
        raise ValueError("is not a number" + (f" in {_UNITS[column]}" if column in _UNITS else ""))
    if ("." if decimal_commas else ",") in text and _MAYBE_THOUSANDS.fullmatch(text):
        raise ValueError("could hold a decimal mark or a thousands separator")
    value = float(text.replace(",", "."))
    if value < 0:
        raise ValueError("is negative")
    if value and not _SMALLEST <= value <= _LARGEST:
        raise ValueError(f"is outside the range from {_SMALLEST:g} to {_LARGEST:g}")
    return value


def typed_measure(value: str | float, column: str) -> float:
    """A measure from the command line or the API, where nothing may be blank."""
    try:
        if is_blank(str(value)):
            raise ValueError("is not a number")
        return measure(str(value), column)
    except ValueError as error:
        raise PokeclassError(
            f"The value {quote(str(value))} for {column} {error}. Give a plain number, 0 or more."
        ) from error


def typed_stats(stats: str | Sequence[float]) -> dict[str, float]:
    values = re.split(r"\s*[,/;]\s*|\s+", stats.strip()) if isinstance(stats, str) else stats
    if len(values) != len(STATS):
        raise PokeclassError(
            f"{option('stats')} needs 6 values and got {len(values)}. Give HP,ATK,DEF,SPA,SPD,SPE "
            f"without the total, such as {option('stats', '95,100,85,108,70,70')}."
        )
    return {stat: typed_measure(value, stat) for stat, value in zip(STATS, values, strict=True)}


def names(text: str) -> tuple[str, ...]:
    """A list written a|b, or a, b or ['a', 'b'] or 1. a, b (hidden ability)."""
    if "|" in text:
        parts = text.split("|")
    else:
        parts = [_LIST_DRESSING.sub("", part) for part in re.split("[,;]|(?<!^[Nn])/", text)]
    return distinct(part.strip().strip("[]'\" ") for part in parts)


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple({key(item): item for item in items if not is_blank(item)}.values())


def _without_unit(text: str, column: str) -> str:
    """2.2 m (7 ft 3 in) becomes 2.2. Any other unit stays, and is refused."""
    if column not in _UNITS:
        return text.strip()
    return re.sub(rf"{_UNITS[column]}\s*(\(.*\))?$", "", text.strip()).strip()


def _number(text: str) -> float:
    if is_blank(text):
        return nan
    if match := _ID.fullmatch(text.strip()):
        return float(match[1])
    raise ValueError("is not a Pokédex number")


def _answer(text: str) -> float:
    if is_blank(text):
        return nan
    if (answer := _ANSWERS.get(text.strip().lower())) is None:
        raise ValueError("is neither true nor false")
    return answer


def _name(text: str) -> str:
    return " ".join(text.split())


def _label(text: str) -> str:
    return "" if is_blank(text) or text.strip().lower() == "nan" else _name(text)
