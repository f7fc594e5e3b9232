"""Users' text made safe to show, and numbers written one way."""

import re
from decimal import Decimal, Overflow, localcontext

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
