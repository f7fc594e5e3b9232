"""The text of one cell as a value. A bad cell raises ValueError with the reason."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import chain
from math import nan

from pokeclass.dex.schema import FIELDS, LISTS, MEASURES, user_header
from pokeclass.game.rules import Game
from pokeclass.names import key

# How R, pandas, spreadsheets and people write an empty cell, dashes aside.
_BLANKS = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "none", "(none)", "null", "\\n", "?", "nan"}
_DASHES = "-–—−\u2015\u30fc\uff0d"
# These say "no second type" or "no ability". Elsewhere they may be a label or an answer.
_NOTHING = {"无", "無", "なし", "없음", "aucun", "keine", "keiner", "ninguno", "nessuno"}
_PLAIN_MARKS = str.maketrans("−\uff0d\uff0e", "--.")
_UNITS = {"height": "m", "weight": "kg"}
# Within these, squares and ratios of values stay far from overflow.
_SMALLEST, _LARGEST = 1e-15, 1e15
_ANSWERS = dict.fromkeys(("true", "t", "yes", "y", "1", "vrai", "wahr"), 1.0)
_ANSWERS |= dict.fromkeys(("verdadero", "vero", "oui", "ja", "sí", "sì", "是", "はい", "예"), 1.0)
_ANSWERS |= dict.fromkeys(("false", "f", "no", "n", "0", "faux", "falsch"), 0.0)
_ANSWERS |= dict.fromkeys(("falso", "non", "nein", "否", "いいえ", "아니요"), 0.0)

# Left to be compiled when first used, since most calls read no file.
_NUMBER = r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?"
_MAYBE_THOUSANDS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
# Forms are numbered 003-1, 003.1 or 003a.
_ID = r"(?i)(?:#|no\.?|n°)?\s*(\d{1,15})(?:[-_.,]\d{1,2}|[.,]0+|-[a-z][\w -]*|[a-z]{1,2})?"
# The slash of N/A and the commas of 10,000,000 Volt Thunderbolt part nothing.
_BETWEEN_ITEMS = r",(?!000)|[;\uff0c\u3001]|(?<!\b[Nn])/|/(?![Aa]\b)"
_LIST_DRESSING = r"(?i)^\s*\d\.\s|\(hidden[^)]*\)"


def is_blank(text: str) -> bool:
    return text.strip().lower() in _BLANKS or not text.strip().strip(_DASHES)


def is_nothing(text: str) -> bool:
    return is_blank(text) or text.strip().lower() in _NOTHING


def parser(column: str, texts: Iterable[str], game: Game) -> Callable[[str], object]:
    """The parser for a column's cells. All of them together decide what a comma means."""
    if column in MEASURES:
        bare = (_without_unit(text, column) for text in texts if "," in text)
        return partial(measure, column=column, decimal_commas=has_decimal_commas(bare))
    if column in LISTS:
        return lambda text: current_names(column, _parts(text), game)
    if user_header(column) is not None:
        return _own_text
    return {"id": _number, "legendary": yes_or_no, "name": _name}.get(column, _label)


def has_decimal_commas(texts: Iterable[str]) -> bool:
    """Whether a cell such as 6,9 shows that the column's commas are decimal marks."""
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


def measure(text: str, column: str, decimal_commas: bool = False) -> float:
    value = signed_number(_without_unit(text, column), decimal_commas, _UNITS.get(column))
    if value < 0:
        raise ValueError("is negative")
    return value


def names(text: str) -> tuple[str, ...]:
    """A list written a|b, or a, b or ['a', 'b'] or 1. a, b (hidden ability)."""
    return distinct(map(_bare, _parts(text)))


def _parts(text: str) -> list[str]:
    return text.split("|") if "|" in text else re.split(_BETWEEN_ITEMS, text)


def _bare(part: str) -> str:
    return re.sub(_LIST_DRESSING, "", part).strip().strip("[]'\" ")


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple({key(item): item for item in items if not is_nothing(item)}.values())


def current_names(column: str, items: Iterable[str], game: Game) -> tuple[str, ...]:
    """A list without repeats or blanks, its known moves or abilities spelled as the game does."""
    return tuple(dict(chain.from_iterable(map(_speller(column, game), items))).values())


@lru_cache(maxsize=16)
def _speller(column: str, game: Game) -> Callable[[str], tuple[tuple[str, str], ...]]:
    """From an item to its names, with their keys. The cache makes all rows share one string."""

    @lru_cache(maxsize=2**14)
    def spell(part: str) -> tuple[tuple[str, str], ...]:
        if is_nothing(item := _bare(part)):
            return ()
        known = game.find_abilities(item) if column == "abilities" else []
        if FIELDS[column].kind == "moves" and (move := game.find_move(item)):
            known = [move.spelling]
        return tuple((key(name), name) for name in known or [item])

    return spell


def _without_unit(text: str, column: str) -> str:
    """2.2 m (7 ft 3 in) becomes 2.2. Any other unit stays, and is refused."""
    if column not in _UNITS:
        return text.strip()
    return re.sub(rf"(?<=[\d\s]){_UNITS[column]}\s*(\(.*\))?$", "", text.strip()).strip()


def _number(text: str) -> float:
    if is_blank(text):
        return nan
    if match := re.fullmatch(_ID, text.strip()):
        return float(match[1])
    # A spreadsheet's scientific format
    if re.search(r"\d[eE]", text) and (value := signed_number(text)) >= 0 and value.is_integer():
        return value
    raise ValueError("is not a Pokédex number")


def yes_or_no(text: str) -> float:
    if is_blank(text):
        return nan
    # A flag may have been saved as a number, such as 1.00.
    word = re.sub(r"(?<=^[01])[.,]0*$", "", text.strip().lower())
    if (answer := _ANSWERS.get(word)) is None:
        raise ValueError("is neither true nor false")
    return answer


def _own_text(text: str) -> str:
    """None stays, since in a category it is a value, as in None, Mild and Severe."""
    word = text.strip()
    return "" if word.lower() != "none" and (is_blank(word)) else word


def _name(text: str) -> str:
    return " ".join(text.split())


def _label(text: str) -> str:
    return "" if is_blank(text) else _name(text)
