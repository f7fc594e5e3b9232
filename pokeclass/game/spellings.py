"""Other spellings of official names, which mean the same in every game. Loaded on first use."""

import re
from functools import cache, lru_cache

from pokeclass.game.files import data_rows, translated_terms
from pokeclass.names import key, label_key

# Quotes, footnote marks and invisible characters around a standard type do not make it another.
_DRESSING = "'\"[]().*"


@cache
def standard_types() -> list[str]:
    """The English names of the types that have translations."""
    return list(translated_terms("type-names.csv"))


@cache
def _translations() -> dict[str, str]:
    terms = translated_terms("type-names.csv")
    return {label_key(word): name for name, words in terms.items() for word in words}


@lru_cache(maxsize=2**10)
def standard_type(label: str) -> str | None:
    """The English name of the standard type that a label names, in any language or case."""
    if not (plain := label_key(label).strip(_DRESSING)):
        return None
    if plain.title() in standard_types():
        return plain.title()
    # Chinese and Japanese often add the word for "type".
    return _translations().get(re.sub("(?<=.)(系|属性|屬性|タイフ\u309a)$", "", plain))


def type_key(label: str) -> str:
    """The same for two labels just when they name one type."""
    return standard_type(label) or label_key(label)


@cache
def _aliases() -> dict[tuple[str, str], str]:
    return {(kind, alias): name for kind, alias, name in data_rows("aliases.csv")[1:]}


def meant_by(kind: str, alias: str) -> list[str]:
    """Today's names of an ability, a move or a pokemon. A shared name such as As One gives more."""
    names = _aliases().get((kind, key(alias)))
    return names.split("|") if names else []


@cache
def _languages() -> dict[str, list[str]]:
    return {key(name): row for row in data_rows("species-names.csv")[1:] for name in row}


def translations(name: str) -> list[str]:
    """The species' name in every language, English first. Empty if no species has this name."""
    return _languages().get(key(name), [])
