"""The text of a cell is read as yes or no."""

import re
from math import nan

from pokeclass.table.numbers import is_gap

_ANSWERS = dict.fromkeys(("true", "t", "yes", "y", "1", "vrai", "wahr"), 1.0)
_ANSWERS |= dict.fromkeys(("verdadero", "vero", "oui", "ja", "sí", "sì", "是", "はい", "예"), 1.0)
_ANSWERS |= dict.fromkeys(("false", "f", "no", "n", "0", "faux", "falsch"), 0.0)
_ANSWERS |= dict.fromkeys(("falso", "non", "nein", "否", "いいえ", "아니요"), 0.0)


def yes_or_no(text: str) -> float:
    """Return 1 or 0, or NaN for a gap. Raise ValueError for any other text."""
    if is_gap(text):
        return nan
    # A flag may have been saved as a number, such as 1.00.
    word = re.sub(r"(?<=^[01])[.,]0*$", "", text.strip().lower())
    if (answer := _ANSWERS.get(word)) is None:
        raise ValueError("is neither true nor false")
    return answer
