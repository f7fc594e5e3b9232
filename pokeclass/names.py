"""Names match whatever their case, accents, spaces and punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from pokeclass.messages import PokeclassError, quote, some

T = TypeVar("T")

_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_SPELLED_OUT = str.maketrans({"♀": "f", "♂": "m"})


@lru_cache(maxsize=2**14)
def key(name: str) -> str:
    plain = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", name.translate(_SPELLED_OUT)))
    # Other marks stay, since in kana and Indic scripts they tell words apart.
    kept = "".join(c for c in plain.casefold() if unicodedata.category(c)[0] in "LMN")
    return kept or name.strip()


def spellings(names: Iterable[str]) -> dict[str, str]:
    """One spelling for each key: the first in alphabetical order, so row order plays no part."""
    return {key(name): name for name in sorted(set(names), reverse=True)}


def nearest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    by_key = spellings(known)
    matches = get_close_matches(key(name), by_key, n=1, cutoff=likeness)
    return by_key[matches[0]] if matches else None


def suggestion(name: str, known: Iterable[str]) -> str:
    match = nearest(name, known)
    return f" Did you mean {match}?" if match else ""


def choose(name: str, choices: Mapping[str, T], noun: str) -> T:
    for choice, value in choices.items():
        if key(choice) == key(name):
            return value
    raise PokeclassError(
        f"Unknown {noun} {quote(name)}.{suggestion(name, choices)} "
        f"Choose from: {some(list(choices), most=20)}."
    )
