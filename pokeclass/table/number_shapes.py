"""Numbers such as $1,234.56 are read a whole column at a time.

A text's shape has a 1 for each digit but 0. Texts of one shape have the same marks, sign and unit,
so one of them is taken apart for all, and a long column has few shapes.
"""

from collections.abc import Callable, Sequence

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.table.coded import Coded
from pokeclass.table.numbers import Numeral, is_gap, split_number

_ONES = bytes.maketrans(b"23456789", b"1" * 8)
_NO_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
# A float holds any whole number of so many digits, so dividing it by a power of ten rounds once.
_EXACT_DIGITS = 15


class NumberShapes:
    """`numerals` has one text of each shape taken apart, and None for a word or a gap."""

    def __init__(self, texts: Sequence[str]) -> None:
        joined = "\n".join(texts)
        if joined.count("\n") >= len(texts):
            joined = "\n".join([text.replace("\n", "\t") for text in texts])
        self._lines = joined.encode(errors="surrogatepass")
        self._codes = Coded.of(self._lines.translate(_ONES).split(b"\n")[: len(texts)]).codes
        examples = [texts[n] for n in np.unique(self._codes, return_index=True)[1].tolist()]
        self.numerals = list(map(split_number, examples))
        self.is_gap: Mask = np.array(list(map(is_gap, examples)), bool)[self._codes]

    def where(self, test: Callable[[Numeral], object]) -> Mask:
        """Tell which texts are numbers whose shape passes a test."""
        return np.array([bool(n and test(n)) for n in self.numerals], bool)[self._codes]

    def values(self, decimal: str) -> Floats:
        """Return each text's number, or NaN if it must be read by itself."""
        divisors = np.array([_divisor(n, decimal) for n in self.numerals])[self._codes]
        is_read = ~np.isnan(divisors)
        digits = np.array(self._lines.translate(None, _NO_DIGITS).split(b"\n"), object)
        # Adding zero turns −0 into 0.
        divisors[is_read] = digits[: len(is_read)][is_read].astype(float) / divisors[is_read] + 0.0
        return divisors


def _divisor(numeral: Numeral | None, decimal: str) -> float:
    """Return what turns a text's digits, read as one whole number, into its value, or else NaN."""
    if numeral is None or not (mark := numeral.mark(decimal)):
        return np.nan
    digits = numeral.digits.removeprefix("-").replace(".", "").replace(",", "")
    # The zero of accounts is written as a dash, with no digit.
    if not (digits.isascii() and digits.isdigit()) or len(digits) > _EXACT_DIGITS or digits == "0":
        return np.nan
    return (-1 if numeral.digits[0] == "-" else 1) * 10.0 ** len(numeral.digits.partition(mark)[2])
