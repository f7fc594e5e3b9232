"""Results as text: users' words made safe, numbers written one way, and lines of JSON and CSV."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal, Overflow, localcontext
from itertools import chain
from types import SimpleNamespace

from pokeclass.results import Row

# Control characters, lone surrogates, and the marks that reorder or break a line.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def chance(probability: float, digits: int = 1) -> str:
    """Like `percent`, but it never claims certainty."""
    least = 0.1 ** (digits + 2)
    if probability > 1 - least:
        return f">{1 - least:.{digits}%}"
    return f"<{least:.{digits}%}" if probability < least else f"{probability:.{digits}%}"


def figure(value: float) -> str:
    return f"{value:.6g}"


def exponential(logarithm: float) -> str:
    """Written from its logarithm, since it may be far beyond a float's range."""
    with localcontext() as context:
        context.traps[Overflow] = False
        value = Decimal(logarithm).exp()
    return f"{value:.4e}" if value.is_normal() else f"exp({logarithm:.5g})"


def json_lines(document: Row | Iterable[Row]) -> Iterator[str]:
    """One member or item to a line, which is both readable and quick to write."""
    encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode
    if isinstance(document, dict):
        lines, ends = (f"{encode(key)}: {encode(value)}" for key, value in document.items()), "{}"
    else:
        lines, ends = (encode(item) for item in document), "[]"
    yield f"{ends[0]}\n  {next(lines)}"
    yield from (f",\n  {line}" for line in lines)
    yield f"\n{ends[1]}\n"


def csv_lines(rows: Iterable[Row]) -> Iterator[str]:
    """Every row has the columns of the first."""
    if (first := next(rest := iter(rows), None)) is None:
        return
    # A writer hands back whatever `write` does, so this one gives each line instead of storing it.
    writer = csv.writer(SimpleNamespace(write=str), lineterminator="\n")
    yield writer.writerow(map(_cell, first))
    yield from (writer.writerow(map(_cell, row.values())) for row in chain([first], rest))


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return str(value).lower() if value is True or value is False else value
    # A spreadsheet would run such a cell as a formula; the apostrophe marks it as text.
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
