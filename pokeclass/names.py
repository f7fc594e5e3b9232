"""Names match whatever their case, accents, spaces and punctuation. Labels keep punctuation."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from pokeclass.messages import PokeclassError, quote, some

T = TypeVar("T")
# A comma list, or several.
Names = str | Iterable[str]

_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_NOT_ALPHANUMERIC = re.compile("[^a-z0-9]+")
_SPELLED_OUT = str.maketrans({"♀": "f", "♂": "m", "−": "-", "–": "-"})


def _folded(name: str) -> str:
    decomposed = unicodedata.normalize("NFKD", name.translate(_SPELLED_OUT))
    return _LATIN_ACCENTS.sub("", decomposed).casefold()


@lru_cache(maxsize=2**14)
def key(name: str) -> str:
    """Model files hold hashes of these, so a name's key must never change."""
    if name.isascii():
        return _NOT_ALPHANUMERIC.sub("", name.lower()) or name.strip()
    # Other marks stay, since in kana and Indic scripts they tell words apart.
    return "".join(c for c in _folded(name) if unicodedata.category(c)[0] in "LMN") or name.strip()


@lru_cache(maxsize=2**10)
def label_key(label: str) -> str:
    """Unlike a name's key, it tells A+ from A-, and 1.5 from 15."""
    return "".join(c for c in _folded(label) if unicodedata.category(c) not in ("Zs", "Cc", "Cf"))


def split_names(names: Names) -> list[str]:
    groups = [names] if isinstance(names, str) else names
    parts = (name.strip() for group in groups for name in re.split("[,\uff0c\u3001]", group))
    return [name for name in parts if name]


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Choose each key's first spelling in alphabetical order, so row order plays no part."""
    return {key(name): name for name in sorted(set(names), reverse=True)}


def nearest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    from difflib import get_close_matches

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
    raise unknown(name, choices, noun)


def unknown(name: str, choices: Collection[str], noun: str) -> PokeclassError:
    return PokeclassError(
        f"Unknown {noun} {quote(name)}.{suggestion(name, choices)} "
        f"Choose from: {some(list(choices), most=20)}."
    )
