"""Other spellings of official names mean the same in every game. They load on first use."""

import re
from functools import cache, lru_cache

from pokeclass.game.files import data_rows, translated_terms
from pokeclass.names import key, label_key

# Quotes, footnote marks and invisible characters around a standard type do not make it another.
_DRESSING = "'\"[]().*"
REGION_ADJECTIVES = {
    "Alola": "Alolan",
    "Galar": "Galarian",
    "Hisui": "Hisuian",
    "Paldea": "Paldean",
}
# One tool writes "Origin Forme", "Fire Type" or "Forma de Alola" where another has a single word.
_WORDS_FOR_FORM = (
    "form forme forma de d di mode standard style cloak size type breed mask rider face flower"
)
_SHORT_WORDS = {long.lower(): short.lower() for short, long in REGION_ADJECTIVES.items()} | {
    "female": "f",
    "male": "m",
}


@cache
def standard_types() -> list[str]:
    """Return the English names of the types that have translations."""
    return list(translated_terms("type-names.csv"))


@cache
def _translations() -> dict[str, str]:
    terms = translated_terms("type-names.csv")
    return {label_key(word): name for name, words in terms.items() for word in words}


@lru_cache(maxsize=2**10)
def standard_type(label: str) -> str | None:
    """Return the English name of the standard type that a label names, in any language."""
    if not (plain := label_key(label).strip(_DRESSING)):
        return None
    if plain.title() in standard_types():
        return plain.title()
    # Chinese and Japanese often add the word for "type".
    return _translations().get(re.sub("(?<=.)(系|属性|屬性|タイフ\u309a)$", "", plain))


def type_key(label: str) -> str:
    """Two labels have the same key just when they name one type."""
    return standard_type(label) or label_key(label)


@cache
def _aliases() -> dict[tuple[str, str], str]:
    return {(kind, alias): name for kind, alias, name in data_rows("aliases.csv")[1:]}


def meant_by(kind: str, alias: str) -> list[str]:
    """Return today's names for an alias. A shared name such as As One has more than one."""
    names = _aliases().get((kind, key(alias)))
    return names.split("|") if names else []


@cache
def _languages() -> dict[str, list[str]]:
    return {key(name): row for row in data_rows("species-names.csv")[1:] for name in row}


def translations(name: str) -> list[str]:
    """Return a species' name in every language, English first, or nothing if it is unknown."""
    return _languages().get(key(name), [])


def form_words(form_name: str, species: str) -> tuple[str, ...]:
    """Return the words that tell a form, which Raichu-Alola and "Alolan Form" have in common."""
    words = map(key, re.findall(r"\w+", form_name.replace(species, " ")))
    return tuple(_SHORT_WORDS.get(w, w) for w in words if w not in _WORDS_FOR_FORM.split())


@cache
def _official_moves() -> set[str]:
    return {key(name) for name, *_ in data_rows("moves.csv")[1:]}


def is_official_move(name: str) -> bool:
    return key(name) in _official_moves()
