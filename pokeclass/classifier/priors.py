"""Priors that the user sets, in place of the training rows' shares."""

from collections.abc import Mapping, Sequence

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.game.types import choose_type
from pokeclass.messages import PokeclassError, option, quote, some

EQUAL = "equal"
Priors = str | tuple[tuple[str, float], ...]

# Lets three thirds be written 0.333.
_SLACK = 0.002


def parse_priors(given: str | Mapping[str, float | str], parts: Sequence[str]) -> Priors:
    """`parts` is the text, cut at its commas."""
    if isinstance(given, str) and given.strip().lower() == EQUAL:
        return EQUAL
    pairs = given.items() if isinstance(given, Mapping) else (p.rpartition("=")[::2] for p in parts)
    priors = tuple((name.strip(), _share(name, value)) for name, value in pairs)
    if abs((total := sum(share for _, share in priors)) - 1) > _SLACK:
        raise PokeclassError(f"The {option('priors')} sum to {total:g}. Make them sum to 1.")
    return priors


def priors_for(priors: Priors, types: Sequence[str], learned: Sequence[str]) -> Floats:
    """Of the `learned` types, which in a fold may be fewer than all."""
    if isinstance(priors, str):
        return np.full(len(learned), 1 / len(learned))
    shares = {choose_type(name, types): share for name, share in priors}
    if len(shares) < len(priors):
        raise PokeclassError(f"A type comes twice in {option('priors')}. Name each once.")
    if missing := [name for name in learned if name not in shares]:
        raise PokeclassError(
            f"No prior for {some(missing)}. Name every type in {option('priors')}."
        )
    total = sum(shares[name] for name in learned)
    return np.array([shares[name] / total for name in learned])


def _share(name: str, value: float | str) -> float:
    text = str(value).strip()
    try:
        numerator, _, denominator = text.removesuffix("%").partition("/")
        share = float(numerator) / float(denominator or 1) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        share = 0
    if not (name.strip() and 0 < share <= 1):
        raise PokeclassError(
            f"Cannot use {quote(f'{name}={text}'.lstrip('='))} in {option('priors')}. "
            "Give equal, or a positive share for each type, such as water=0.7,normal=0.3."
        )
    return share
