"""The columns that pokeclass knows, where a table comes from, and how large it may be."""

from collections.abc import Iterable
from dataclasses import dataclass

STATS = ("hp", "attack", "defense", "sp_atk", "sp_def", "speed")
TRAITS = ("height", "weight", "color", "egg_groups", "abilities")
FEATURES = ("total", *STATS, "legendary", *TRAITS, "moves")
COLUMNS = ("id", "name", "type1", "type2", "family", *FEATURES)

MEASURES = ("total", *STATS, "height", "weight")
TEXTS = ("name", "type1", "type2", "family")
LISTS = ("color", "egg_groups", "abilities", "moves")

TITLES = {
    "total": "Total",
    "hp": "HP",
    "attack": "Attack",
    "defense": "Defense",
    "sp_atk": "Sp. Atk",
    "sp_def": "Sp. Def",
    "speed": "Speed",
    "legendary": "Legendary",
    "height": "Height",
    "weight": "Weight",
}

BUNDLED = ("classic", "national")
HIGHEST_STAT = 255

MOST_BYTES = 200_000_000
MOST_CELLS = 100_000_000
MOST_TYPES = 200
MOST_COLUMNS = 2000

Columns = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Source:
    data: str  # a bundled data set's name, or a path
    columns: Columns = ()  # (key, header), as given to --column
    encoding: str | None = None


def stored_columns(features: Iterable[str]) -> list[str]:
    """The columns that these features are read from. Total is always computed."""
    columns = (column for name in features for column in (STATS if name == "total" else (name,)))
    return list(dict.fromkeys(columns))
