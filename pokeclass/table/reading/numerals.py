"""Numbers in any notation, for judging a layout."""

import re

from pokeclass.table.cells import signed_number
from pokeclass.table.numbers import is_gap

__all__ = ["is_gap", "is_number", "parse_number"]

_NUMBER = re.compile(
    r"[$€£]?[-+−]?[$€£]?(?:\d[\d.,' \xa0\u202f]*|[.,]\d+)(?:[eE][-+]?\d+)?\s?[%$€£]?"
)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def parse_number(cell: str, decimal: str) -> float:
    return signed_number(cell.strip(" %$€£").replace(",."[decimal == ","], ""), decimal == ",")
