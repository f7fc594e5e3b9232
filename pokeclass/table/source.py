"""A source says where rows come from, how to read them, and which of them test."""

from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, Self

from pokeclass.messages import option, quote, wrong_value
from pokeclass.table.labels import AS_WRITTEN, Naming

if TYPE_CHECKING:
    from pandas import DataFrame

# Rows test from this ID on, or this share of them does, such as "30%", or none does.
Split = int | str | None


@dataclass(frozen=True)
class Words:
    """Messages and views call a subject's things by these words."""

    type: str = "class"
    types: str = "classes"
    first_type: str = "class"
    row: str = "row"
    typing: str = "label"
    groups: str = "groups"

    def color(self, label: str) -> str | None:
        """Return the colour that readers expect of a class, if there is one."""
        return None


class Notation(NamedTuple):
    """A column's numbers were written so in training, which a short file may not show again."""

    separators: str = ""  # "1,234" or "1.234" for thousands, or "1,5" for a decimal comma alone
    unit: str = ""
    # Had a training row held a word, the column would have been a category.
    has_few_values: bool = False


@dataclass(frozen=True)
class Source:
    data: str  # a path, the name of a bundled table, or FRAME
    _: KW_ONLY
    encoding: str | None = None
    split: Split = None
    label: str | None = None  # the header of the column to predict
    drop: tuple[str, ...] = ()
    category: tuple[str, ...] = ()
    group: str | None = None
    notations: tuple[tuple[str, Notation], ...] = ()  # by column, from training
    frame: "DataFrame | None" = field(default=None, compare=False, repr=False)

    @property
    def words(self) -> Words:
        return Words()

    @property
    def naming(self) -> Naming:
        return AS_WRITTEN

    @property
    def game_name(self) -> str | None:
        return None

    @property
    def label_header(self) -> str:
        return self.label or "label"

    def of_file(self, file: "Source") -> Self:
        """Read all of another file as this one is read."""
        return replace(self, data=file.data, encoding=file.encoding, frame=file.frame, split=None)

    @property
    def title(self) -> str:
        if self.split is None:
            return f"{self.data}, every row"
        how = f"split at {self.split}" if isinstance(self.split, int) else f"{self.split} held out"
        return f"{self.data}, {how}"


@dataclass(frozen=True, kw_only=True)
class TableSource(Source):
    """The rows are of anything. Training fills in the last two fields, to read later files by."""

    label_file: Source | None = None
    headers: tuple[str, ...] = ()
    id_header: str | None = None

    def of_file(self, file: Source) -> Self:
        return replace(super().of_file(file), label_file=None)


def parse_split(value: float | str | None) -> Split:
    """Read a number, a share written "30%" or 0.3, or None. Any of them may come as text."""
    if value is None or (text := str(value).strip().lower()) == "none":
        return None
    with suppress(ValueError):
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < float(f"{number:g}") < 1:
            return f"{100 * number:g}%"
        if number.is_integer() and abs(number) < 1e15 and not text.endswith("%"):
            return int(number)
    wanted = f"a number such as 400, a share such as 30%, or {option('split', None)}"
    raise wrong_value("split", quote(text), wanted)
