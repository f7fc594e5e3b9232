"""A column's distinct texts are read as numbers together, since they settle what a comma means."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.table.cells import is_blank, signed_number
from pokeclass.table.source import Notation

# These are compiled when first used, since most calls read no file.
_ERROR_VALUE = r"(?i)#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!)"
_NUMERAL = r"[-+−]?[\d.,]*\d[.,]?(?:[eE][-+]?\d+)?"
_WITH_UNIT = rf"{_NUMERAL}\s*([^\W\d]+|°[CF]?)"
_SIGNS = r"[^\S\n]*[%$€£¥][^\S\n]*|(?<=\d)[ \u00a0\u202f'](?=\d{3}(?!\d))"
_PLAIN = r"[-+.0-9eE\n]*"
_OTHER_GAPS = (".", "missing", "unknown", "nat", "inf", "-inf", "+inf", "infinity", "-infinity")
LARGEST = 1e15
# A centred column may hold a rounding error such as 1e-17, but far below that squares underflow.
_NEGLIGIBLE = 1e-50


def is_empty(text: str) -> bool:
    """These cells are gaps in a column of any kind."""
    return text.lower() in ("", "?", "nan") or (
        text[0] == "#" and bool(re.fullmatch(_ERROR_VALUE, text))
    )


def is_gap(text: str) -> bool:
    """These cells are gaps among numbers. Elsewhere a word such as None or a dash is a value."""
    return is_blank(text) or is_empty(text) or text.lower() in _OTHER_GAPS


def words_among(texts: Collection[str]) -> list[str]:
    """Return the texts that are neither numbers nor gaps."""
    if _plain_numbers([text for text in texts if text]) is not None:
        return []
    is_numeral = re.compile(_NUMERAL).fullmatch
    return [text for text in texts if not (is_numeral(_bare(text)) or is_gap(text))]


def unit_of(texts: Collection[str]) -> str:
    """Return the unit that every number is written with, as in 70.5 kg, if there is one."""
    found = (re.fullmatch(_WITH_UNIT, text) for text in texts if not is_gap(text))
    unit = (first := next(found, None)) and first[1]
    return unit if unit and all(each and each[1] == unit for each in found) else ""


def decimal_marks(texts: Collection[str], unit: str) -> set[str]:
    """Return the marks that some cell proves to be decimal, as 6,9 and 1.020.000 do a comma."""
    lines = "\n".join((text.removesuffix(unit).strip() for text in texts) if unit else texts)
    if "." not in lines and "," not in lines:
        return set()
    lines = _bare(lines)
    return {
        mark
        for mark, other in (".,", ",.")
        if re.search(
            rf"(?m)^(?![-+−]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$)[-+−]?[\d{other}]*[{mark}]\d+(e[-+]?\d+)?$"
            rf"|^[-+−]?[1-9]\d{{0,2}}([{other}]\d{{3}}){{2,}}$",
            lines,
        )
    }


def separators(texts: Collection[str], own: set[str], in_file: set[str], remembered: str) -> str:
    """Settle a column's separators by its own cells, then the file's, then the training file's.

    The answer is "1,234", "1.234" or "1,5", or "" if there is nothing to settle or no telling.
    """
    joined, marks = "\n".join(texts), own or (in_file if len(in_file) == 1 else set())
    if marks == {","} and _are_grouped(texts, "."):
        return "1.234"
    if "," in marks:
        return "1,5" if "," in joined else ""
    if not marks and remembered:
        return remembered
    # Nobody writes 950 beside 1,234 and means about one by the second, nor $1,234.
    is_usual = marks or re.search(r"(?m)^(\d{3}$|[$£])", joined)
    return "1,234" if is_usual and _are_grouped(texts, ",") else ""


def _are_grouped(texts: Collection[str], mark: str) -> bool:
    grouped = re.compile(rf"[-+−]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+(?!\d)").match
    marked = [text for text in texts if mark in text and not is_gap(text)]
    return bool(marked) and all(grouped(_bare(text)) for text in marked)


def read_numbers(
    texts: Sequence[str], notation: Notation, on_fault: Callable[[str, str], float]
) -> Floats:
    """`on_fault` is given a text that is no usable number and the reason, and gives its value."""
    numbers = np.full(len(texts), np.nan)
    thousands = {"1,234": ",", "1.234": "."}.get(notation.separators, "")
    values = None if thousands == "." else _plain_numbers([text for text in texts if text])
    if values is not None and np.abs(values).max(initial=0) <= LARGEST:
        numbers[list(map(bool, texts))] = values
    else:
        has_decimal_commas = notation.separators in ("1.234", "1,5")
        for place, text in enumerate(texts):
            bare = _bare(text).removesuffix(notation.unit).replace(thousands, "")
            try:
                if not is_gap(text):
                    numbers[place] = signed_number(bare, has_decimal_commas, smallest=0)
            except ValueError as error:
                numbers[place] = on_fault(text, str(error))
    return np.where(np.abs(numbers) < _NEGLIGIBLE, 0.0, numbers)


def _plain_numbers(texts: Sequence[str]) -> Floats | None:
    """Most columns hold nothing but what Python reads as a float, and that is far quicker."""
    if re.fullmatch(_PLAIN, "\n".join(texts)):
        with suppress(ValueError):
            return np.fromiter(map(float, texts), float, len(texts))
    return None


def _bare(text: str) -> str:
    """85% is 85, $3 is 3, and 1 200 is 1200."""
    return re.sub(_SIGNS, "", text)
