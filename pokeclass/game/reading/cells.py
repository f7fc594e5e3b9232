"""The text of one cell is read as a value. A bad cell raises ValueError with the reason."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import chain
from math import nan

from pokeclass.game.rules import Game
from pokeclass.game.schema import FIELDS, LISTS, MEASURES
from pokeclass.names import key
from pokeclass.table.cells import yes_or_no
from pokeclass.table.numbers import UNKNOWN, decimal_marks, is_gap, parse_number, split_number
from pokeclass.table.rows import user_header

# These words say "no second type" or "no ability". Elsewhere they may be a label or an answer.
_NOTHING = {"无", "無", "なし", "없음", "aucun", "keine", "keiner", "ninguno", "nessuno"}
# Within these, squares and ratios of values stay far from overflow.
_SMALLEST, _LARGEST = 1e-15, 1e15
_UNITS = {"height": "m", "weight": "kg"}
# Forms are numbered 003-1, 003.1 or 003a.
_ID = r"(?i)(?:#|no\.?|n°)?\s*(\d{1,15})(?:[-_.,]\d{1,2}|[.,]0+|-[a-z][\w -]*|[a-z]{1,2})?"
# The slash of N/A and the commas of 10,000,000 Volt Thunderbolt part nothing.
_BETWEEN_ITEMS = r",(?!000)|[;\uff0c\u3001]|(?<!\b[Nn])/|/(?![Aa]\b)"
_LIST_DRESSING = r"(?i)^\s*\d\.\s|\(hidden[^)]*\)"


def _lacks_name(text: str) -> bool:
    """Unknown is a gap among numbers, but a type or an egg group may be called so."""
    return is_gap(text) and text.strip().lower() not in UNKNOWN


def is_nothing(text: str) -> bool:
    return _lacks_name(text) or text.strip().lower() in _NOTHING


def parser(
    column: str, texts: Iterable[str], game: Game, decimal: str | None = None
) -> Callable[[str], object]:
    """Return the parser for a column. Without `decimal`, its cells decide what a comma means."""
    if column in MEASURES:
        marks = decimal_marks(_without_unit(text, column) for text in texts if "," in text)
        return partial(measure, column=column, decimal=decimal or ("," if "," in marks else ""))
    if column in LISTS:
        return lambda text: current_names(column, _parts(text), game)
    if user_header(column) is not None:
        return _own_text
    return {"id": _number, "legendary": yes_or_no, "name": _name}.get(column, _label)


def measure(text: str, column: str, decimal: str = "") -> float:
    """With no `decimal`, 1.234 is about one, and 1,234 is an error."""
    if is_gap(text):
        return nan
    numeral = split_number(_without_unit(text, column))
    if numeral is None or numeral.sign or numeral.unit:
        raise ValueError("is not a number" + (f" in {_UNITS[column]}" if column in _UNITS else ""))
    value = numeral.value(decimal or ("" if "," in text else "."))
    if value < 0:
        raise ValueError("is negative")
    if value and not _SMALLEST <= value <= _LARGEST:
        raise ValueError(f"is outside the range from {_SMALLEST:g} to {_LARGEST:g}")
    return value


def names(text: str) -> tuple[str, ...]:
    """Split a list that is written a|b, or a, b or ['a', 'b'] or 1. a, b (hidden ability)."""
    return distinct(map(_bare, _parts(text)))


def _parts(text: str) -> list[str]:
    return text.split("|") if "|" in text else re.split(_BETWEEN_ITEMS, text)


def _bare(part: str) -> str:
    return re.sub(_LIST_DRESSING, "", part).strip().strip("[]'\" ")


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple({key(item): item for item in items if not is_nothing(item)}.values())


def current_names(column: str, items: Iterable[str], game: Game) -> tuple[str, ...]:
    """Drop repeats and blanks, and spell known moves or abilities as the game does."""
    return tuple(dict(chain.from_iterable(map(_speller(column, game), items))).values())


@lru_cache(maxsize=16)
def _speller(column: str, game: Game) -> Callable[[str], tuple[tuple[str, str], ...]]:
    """Return a function from an item to its keys and names. Its cache lets rows share strings."""

    @lru_cache(maxsize=2**14)
    def spell(part: str) -> tuple[tuple[str, str], ...]:
        # A number among moves is the level at which the next is learned.
        if is_nothing(item := _bare(part)) or (item.isdigit() and FIELDS[column].kind == "moves"):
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
    if is_gap(text):
        return nan
    if match := re.fullmatch(_ID, text.strip()):
        return float(match[1])
    # A spreadsheet may write a number in scientific format.
    if re.search(r"\d[eE]", text) and (value := parse_number(text)) >= 0 and value.is_integer():
        return value
    raise ValueError("is not a Pokédex number")


def _own_text(text: str) -> str:
    """The word None stays, since in a category it is a value, as in None, Mild and Severe."""
    word = text.strip()
    return "" if word.lower() != "none" and _lacks_name(word) else word


def _name(text: str) -> str:
    return " ".join(text.split())


def _label(text: str) -> str:
    return "" if _lacks_name(text) else _name(text)
