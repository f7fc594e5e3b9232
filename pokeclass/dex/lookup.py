"""Find Pokémon by number or name."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from pokeclass.dex.loading import load
from pokeclass.dex.schema import Source
from pokeclass.dex.table import Dex
from pokeclass.messages import PokeclassError, option, quote
from pokeclass.names import key, suggestion

_ADJECTIVES = {"Alola": "Alolan", "Galar": "Galarian", "Hisui": "Hisuian", "Paldea": "Paldean"}
_MOST_SUGGESTED = 4
_NUMBER = re.compile(r"#?(-?\d{1,15})")


class _Index:
    def __init__(self, dex: Dex) -> None:
        self.dex = dex
        self.names: list[str] = dex["name"].tolist()

    def find(self, query: str) -> int | None:
        if number := _NUMBER.fullmatch(query):
            return self.by_number.get(int(number[1]))
        return self.by_name.get(key(query))

    @cached_property
    def by_number(self) -> dict[int | None, int]:
        """The base form: the first row, unless a later one's name is a part of its name."""
        rows: dict[int | None, int] = {}
        for row, number in enumerate(self.dex.numbers()):
            name, earlier = self.names[row], self.names[rows.setdefault(number, row)]
            if name and name != earlier and name in earlier:
                rows[number] = row
        return rows

    @cached_property
    def by_name(self) -> dict[str, int]:
        named = [(name, row) for row, name in enumerate(self.names) if name]
        spoken = [(form, row) for name, row in named for form in _spoken(name)]
        return {key(name): row for name, row in reversed(named + spoken)}


def _spoken(name: str) -> Iterator[str]:
    """Charizard-Mega-X is also Mega Charizard X, and Vulpix-Alola is Alolan Vulpix."""
    if "-" in name:
        species, form, *rest = name.split("-")
        for prefix in {form, _ADJECTIVES.get(form, form)}:
            yield " ".join([prefix, species, *rest])


def look_up(dex: Dex, queries: Sequence[str]) -> Dex:
    index = _Index(dex)
    rows = []
    for query in map(str.strip, queries):
        if (row := index.find(query)) is None:
            raise _not_found(query, index)
        rows.append(row)
    return dex.take(np.array(rows))


def _not_found(query: str, index: _Index) -> PokeclassError:
    message = f"No Pokémon {quote(query)} in {index.dex.source}."
    if _Index(load(Source("national"))).find(query) is not None:
        fix = option("data", "national")
        return PokeclassError(f"{message} The national data set has it: add {fix}.")
    numbers = [number for number in index.by_number if number is not None]
    if numbers and _NUMBER.fullmatch(query):
        return PokeclassError(f"{message} Its numbers run from {min(numbers)} to {max(numbers)}.")
    starts = {row for spelling, row in index.by_name.items() if spelling.startswith(key(query))}
    if 0 < len(starts) <= _MOST_SUGGESTED:
        hint = f" Did you mean {' or '.join(index.names[row] for row in sorted(starts))}?"
    else:
        hint = suggestion(query, filter(None, index.names))
    return PokeclassError(f"{message}{hint} A name with spaces needs quotes.")
