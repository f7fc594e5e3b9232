"""Results become text here: users' words are made safe, and JSON and CSV are written."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal, Overflow, localcontext
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from pokeclass.results import Block, Row

_MANY = 200
# A number is no formula, and neither are signs alone.
_HARMLESS = re.compile(r"[-+]+|[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
# Control characters, lone surrogates, and the marks that reorder or break a line.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def chance(probability: float, digits: int = 1) -> str:
    """Write a probability as `percent` does, but never claim certainty."""
    least = 0.1 ** (digits + 2)
    if probability > 1 - least:
        return f">{1 - least:.{digits}%}"
    return f"<{least:.{digits}%}" if probability < least else f"{probability:.{digits}%}"


def figure(value: float) -> str:
    return f"{value:.6g}"


def exponential(logarithm: float) -> str:
    """Write a number from its logarithm, since it may be far beyond a float's range."""
    with localcontext() as context:
        context.traps[Overflow] = False
        value = Decimal(logarithm).exp()
    return f"{value:.4e}" if value.is_normal() else f"exp({logarithm:.5g})"


def json_lines(document: Row | Iterable[Row]) -> Iterator[str]:
    """Write one member or item to a line, which is both readable and quick."""
    encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode
    if isinstance(document, dict):
        lines, ends = (f"{encode(key)}: {encode(value)}" for key, value in document.items()), "{}"
    else:
        start = list(islice(rest := iter(document), _MANY))
        lines, ends = (
            (line for line in map(encode if len(start) < _MANY else _compact, chain(start, rest))),
            "[]",
        )
    yield f"{ends[0]}\n  {next(lines)}"
    yield from (f",\n  {line}" for line in lines)
    yield f"\n{ends[1]}\n"


def _compact(value: object) -> str:
    """orjson is ten times as quick at numbers as the standard library, but slow to load."""
    import orjson

    try:
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    except TypeError:  # a lone surrogate
        return json.dumps(value)


def csv_lines(blocks: Iterable[Block], is_guarded: bool = False) -> Iterator[str]:
    """Yield CSV in runs of lines. Text is made safe for a spreadsheet, unless it `is_guarded`."""

    def cells(column: Any) -> Iterable[object]:
        if hasattr(column, "tolist"):
            return _numbers(column.tolist())
        return iter(column) if is_guarded else map(_cell, column)

    for place, block in enumerate(blocks):
        rows = chain([] if place else [cells(block)], zip(*map(cells, block.values()), strict=True))
        while True:
            csv.writer(text := io.StringIO(), lineterminator="\n").writerows(islice(rows, _MANY))
            if not text.tell():
                break
            yield text.getvalue()


def _numbers(numbers: list[float]) -> Iterable[object]:
    """Python's own way to spell many numbers would take a third of a long run."""
    if len(numbers) < _MANY:
        return numbers
    import orjson

    return orjson.dumps(numbers)[1:-1].decode().split(",")


@lru_cache(maxsize=4096, typed=True)
def _cell(value: object) -> object:
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else value
    # A spreadsheet would run such a cell as a formula, and the apostrophe marks it as text.
    is_formula = value.lstrip().startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(value)
    return "'" * is_formula + printable(value)
