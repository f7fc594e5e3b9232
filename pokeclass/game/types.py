"""The standard types, their chart, and their names in other languages."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache, lru_cache

from pokeclass.game.files import data_rows, translated_terms
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import label_key, unknown

# Quotes, footnote marks and invisible characters around a standard type do not make it another.
_DRESSING = "'\"[]().*"
_JOINER = re.compile(r"(?<=[^\W\d])[-_.'](?=[^\W\d])")


@cache
def type_chart() -> dict[str, dict[str, float]]:
    """The damage multiplier, by attacking type and then by defending type."""
    (_, *types), *rows = data_rows("type-chart.csv")
    return {attack: dict(zip(types, map(float, row), strict=True)) for attack, *row in rows}


def standard_types() -> list[str]:
    return list(type_chart())


@cache
def _translations() -> dict[str, str]:
    terms = translated_terms("type-names.csv")
    return {label_key(word): name for name, words in terms.items() for word in words}


@lru_cache(maxsize=2**10)
def standard_type(label: str) -> str | None:
    """The English name of the standard type that a label names, in any language or case."""
    if not (plain := label_key(label).strip(_DRESSING)):
        return None
    if plain.title() in type_chart():
        return plain.title()
    # Chinese and Japanese often add the word for "type".
    return _translations().get(re.sub("(?<=.)(系|属性|屬性|タイフ\u309a)$", "", plain))


def chart_covers(rows_by_type: Mapping[str, int]) -> bool:
    """Whether most rows have a standard type."""
    standard = sum(rows for name, rows in rows_by_type.items() if standard_type(name))
    return 2 * standard > sum(rows_by_type.values())


def type_key(label: str) -> str:
    """The same for two labels just when they name one type."""
    return standard_type(label) or label_key(label)


def choose_type(name: str, labels: Collection[str], noun: str = "type") -> str:
    """The label that a typed name means. `iris setosa` finds Iris-setosa; `A-` never finds A+."""
    for spell in (str, type_key, lambda label: _JOINER.sub("", label_key(label))):
        if len(found := [label for label in labels if spell(label) == spell(name)]) == 1:
            return found[0]
    raise unknown(name, labels, noun)


def choose_typing(text: str, labels: Collection[str]) -> list[str]:
    """The one or two labels of a typing that is written like fire/flying."""
    with suppress(PokeclassError):
        return [choose_type(text, labels)]
    names = re.split("[/|,\uff0f]", text) if re.search("[/|,\uff0f]", text) else text.split()
    if not 1 <= len(names) <= 2:
        raise PokeclassError(f"A typing has one or two types, unlike {quote(text)}.")
    return list(dict.fromkeys(choose_type(name.strip(), labels) for name in names))
