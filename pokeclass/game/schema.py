"""A dex has these known columns, and comes from a `DexSource`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pokeclass.defaults import BUNDLED, STATS
from pokeclass.game.rules import Game
from pokeclass.game.sources.official import official
from pokeclass.game.spellings import standard_type
from pokeclass.table.rows import user_header
from pokeclass.table.source import Source, Words

Kind = Literal["id", "text", "number", "flag", "category", "list", "moves"]


class Field(NamedTuple):
    kind: Kind
    title: str  # of the column, or of one value if each value gets a column


FIELDS = {
    "id": Field("id", "#"),
    "name": Field("text", "Name"),
    "type1": Field("text", "Type 1"),
    "type2": Field("text", "Type 2"),
    "type3": Field("text", "Type 3"),  # and any more, joined with |. Only matchups read it.
    "family": Field("text", "Family"),
    "hits": Field("text", "Hits"),
    "item": Field("text", "Item"),
    "team": Field("text", "Team"),
    "total": Field("number", "Total"),
    "hp": Field("number", "HP"),
    "attack": Field("number", "Attack"),
    "defense": Field("number", "Defense"),
    "sp_atk": Field("number", "Sp. Atk"),
    "sp_def": Field("number", "Sp. Def"),
    "speed": Field("number", "Speed"),
    "legendary": Field("flag", "Legendary"),
    "height": Field("number", "Height"),
    "weight": Field("number", "Weight"),
    "color": Field("category", "color"),
    "egg_groups": Field("list", "egg group"),
    "abilities": Field("list", "ability"),
    "moves": Field("moves", "moves"),
    "taught_moves": Field("moves", "taught moves"),
}


def _of_kind(*kinds: Kind) -> tuple[str, ...]:
    return tuple(name for name, (kind, _) in FIELDS.items() if kind in kinds)


TEXTS = _of_kind("text")
MEASURES = _of_kind("number")
LISTS = _of_kind("category", "list", "moves")
POOLED = _of_kind("list", "moves")  # may be joined from several columns
FEATURES = _of_kind("number", "flag", "category", "list", "moves")
# These are read whenever they are there, since they identify a row or show a fault in it.
CONTEXT = ("id", "name", "type1", "type2", "type3", "family", "total", *STATS)

HIGHEST_STAT = 255


_COLORS = {
    "Normal": "#A8A878",
    "Fire": "#F08030",
    "Water": "#6890F0",
    "Electric": "#F8D030",
    "Grass": "#78C850",
    "Ice": "#98D8D8",
    "Fighting": "#C03028",
    "Poison": "#A040A0",
    "Ground": "#E0C068",
    "Flying": "#A890F0",
    "Psychic": "#F85888",
    "Bug": "#A8B820",
    "Rock": "#B8A038",
    "Ghost": "#705898",
    "Dragon": "#7038F8",
    "Dark": "#705848",
    "Steel": "#B8B8D0",
    "Fairy": "#EE99AC",
}

Columns = tuple[tuple[str, str], ...]


@dataclass(frozen=True, repr=False)
class DexWords(Words):
    type: str = "type"
    types: str = "types"
    first_type: str = "first type"
    row: str = "Pokémon"
    typing: str = "typing"
    groups: str = "families"

    def color(self, label: str) -> str | None:
        return _COLORS.get(standard_type(label) or "")


@dataclass(frozen=True, kw_only=True)
class DexSource(Source):
    """The rows are Pokémon of a game. With a `label`, that column stands for the first type."""

    columns: Columns = ()  # (key, header), as given to --column
    game: Game = field(default_factory=official)

    @property
    def words(self) -> Words:
        return super().words if self.label else DexWords()

    @property
    def naming(self) -> Game:
        return self.game

    @property
    def game_name(self) -> str:
        return self.game.name

    @property
    def label_header(self) -> str:
        return dict(self.columns).get("type1", FIELDS["type1"].title)

    @property
    def is_bundled(self) -> bool:
        return self.data in (*BUNDLED, self.game.dex)


def is_text(key: str) -> bool:
    return key in TEXTS or user_header(key) is not None


def stored_columns(features: Iterable[str]) -> list[str]:
    """Return the columns that these features are read from. Total is always computed."""
    columns = (column for name in features for column in (STATS if name == "total" else (name,)))
    return list(dict.fromkeys(columns))
