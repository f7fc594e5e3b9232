"""A column's distinct texts are read as numbers together, since they settle what a comma means."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.table.cells import has_decimal_commas, is_blank, signed_number

_ERROR_VALUE = re.compile(
    r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!)", re.IGNORECASE
)
_NUMERAL = re.compile(r"[-+−]?[\d.,]*\d[.,]?(e[-+]?\d+)?", re.IGNORECASE)
_SIGNS = re.compile(r"\s*[%$€£¥]\s*|(?<=\d)[ \u00a0\u202f'](?=\d{3}(?!\d))")
_PLAIN = re.compile(r"[-+.0-9eE\n]*")
_LARGEST = 1e15
# A centred column may hold a rounding error such as 1e-17, but far below that squares underflow.
_NEGLIGIBLE = 1e-50


def is_empty(text: str) -> bool:
    """These cells are gaps in a column of any kind."""
    return text.lower() in ("", "?", "nan") or bool(_ERROR_VALUE.fullmatch(text))


def is_gap(text: str) -> bool:
    """These cells are gaps among numbers. Elsewhere a word such as None or a dash is a value."""
    return is_blank(text) or is_empty(text) or text.lower() in (".", "missing", "nat")


def words_among(texts: Collection[str]) -> list[str]:
    """Return the texts that are neither numbers nor gaps."""
    if _plain_numbers([text for text in texts if text]) is not None:
        return []
    return [text for text in texts if not (_NUMERAL.fullmatch(_bare(text)) or is_gap(text))]


def read_numbers(texts: Sequence[str], on_fault: Callable[[str, str], float]) -> Floats:
    """`on_fault` is given a text that is no usable number and the reason, and gives its value."""
    values = _plain_numbers([text for text in texts if text])
    if values is not None and np.abs(values).max(initial=0) <= _LARGEST:
        numbers = np.full(len(texts), np.nan)
        numbers[list(map(bool, texts))] = values
    else:
        bare = _without_thousands([_bare(text) for text in texts], texts)
        decimal_commas, numbers = has_decimal_commas(bare), np.full(len(texts), np.nan)
        for place, text in enumerate(texts):
            try:
                if not is_gap(text):
                    numbers[place] = signed_number(bare[place], decimal_commas, smallest=0)
            except ValueError as error:
                numbers[place] = on_fault(text, str(error))
    return np.where(np.abs(numbers) < _NEGLIGIBLE, 0.0, numbers)


def _plain_numbers(texts: Sequence[str]) -> Floats | None:
    """Most columns hold nothing but what Python reads as a float, and that is far quicker."""
    if _PLAIN.fullmatch("\n".join(texts)):
        with suppress(ValueError):
            return np.fromiter(map(float, texts), float, len(texts))
    return None


def _bare(text: str) -> str:
    """85% is 85, $3 is 3, and 1 200 is 1200."""
    return _SIGNS.sub("", text)


def _without_thousands(bare: list[str], written: Sequence[str]) -> list[str]:
    """Remove a separator of thousands, if some cell shows that it is no decimal mark."""
    for mark, decimal in (",", "."), (".", ","):
        grouped = re.compile(rf"[-+−]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{decimal}]\d+)?")
        marked = [text for text in bare if mark in text and not is_gap(text)]
        if not (marked and all(map(grouped.fullmatch, marked))):
            continue
        is_shown = any(decimal in text or text.count(mark) > 1 for text in marked)
        # Nobody writes 950 beside 1,234 and means about one by the second, nor $1,234.
        is_usual = mark == "," and any(re.fullmatch(r"\d{3}|[$£].*|\d*\.\d+", t) for t in written)
        if is_shown or is_usual:
            return [text.replace(mark, "") for text in bare]
    return bare
