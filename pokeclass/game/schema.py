"""The columns that pokeclass knows, where a table comes from, and how large it may be."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from pokeclass.game.rules import Game
from pokeclass.game.sources.official import official
from pokeclass.messages import option, quote, wrong_value
from pokeclass.table.rows import FRAME as FRAME
from pokeclass.table.rows import user_column as user_column
from pokeclass.table.rows import user_header as user_header

if TYPE_CHECKING:
    from pandas import DataFrame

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
STATS = ("hp", "attack", "defense", "sp_atk", "sp_def", "speed")
TRAITS = ("height", "weight", "color", "egg_groups", "abilities")
FEATURE_SETS = {
    "stats": STATS,
    "all": ("total", *STATS),
    "traits": TRAITS,
    "profile": (*STATS, *TRAITS, "moves"),
    "full": (*STATS, *TRAITS, "moves", "taught_moves"),
}
# Read whenever they are there, since they identify a row or show a fault in it.
CONTEXT = ("id", "name", "type1", "type2", "type3", "family", "total", *STATS)

BUNDLED = ("classic", "national")
HIGHEST_STAT = 255
# Among features: every other column that can be one.
REST = "rest"


Columns = tuple[tuple[str, str], ...]
# A Pokédex number, a share such as "30%", or None for no test rows.
Split = int | str | None


class Words(NamedTuple):
    """What messages call things."""

    type: str = "type"
    types: str = "types"
    first_type: str = "first type"
    pokemon: str = "Pokémon"
    typing: str = "typing"


@dataclass(frozen=True)
class DexSource:
    """Where rows come from, how to read them, and which of them test."""

    data: str  # a bundled data set's name, a path, or FRAME
    columns: Columns = ()  # (key, header), as given to --column
    encoding: str | None = None
    split: Split = None
    game: Game = field(default_factory=official)
    label: str | None = None  # the header to predict, in a table of other things than Pokémon
    frame: "DataFrame | None" = field(default=None, compare=False, repr=False)

    @property
    def words(self) -> Words:
        return Words("class", "classes", "class", "row", "label") if self.label else Words()

    @property
    def is_bundled(self) -> bool:
        return self.data in (*BUNDLED, self.game.dex)

    @property
    def title(self) -> str:
        if self.split is None:
            return f"{self.data}, every row"
        how = f"split at {self.split}" if isinstance(self.split, int) else f"{self.split} held out"
        return f"{self.data}, {how}"


def is_text(key: str) -> bool:
    return key in TEXTS or user_header(key) is not None


def stored_columns(features: Iterable[str]) -> list[str]:
    """The columns that these features are read from. Total is always computed."""
    columns = (column for name in features for column in (STATS if name == "total" else (name,)))
    return list(dict.fromkeys(columns))


def parse_split(value: float | str | None) -> Split:
    """A number, a share written "30%" or 0.3, or None. Any of them may come as text."""
    if value is None or (text := str(value).strip().lower()) == "none":
        return None
    with suppress(ValueError):
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < float(f"{number:g}") < 1:
            return f"{100 * number:g}%"
        if number.is_integer() and abs(number) < 1e15 and not text.endswith("%"):
            return int(number)
    raise wrong_value(
        "split",
        quote(text),
        f"a Pokédex number such as 400, a share such as 30%, or {option('split', None)}",
    )
