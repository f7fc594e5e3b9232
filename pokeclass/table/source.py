"""A source says where rows come from, how to read them, and which of them test."""

from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Self

from pokeclass.messages import option, quote, wrong_value
from pokeclass.table.labels import AS_WRITTEN, Naming

if TYPE_CHECKING:
    from pandas import DataFrame

    from pokeclass.table.kinds import Kind

# Rows test from this ID on, or a share of them does, such as "30%", or from a column's value on,
# such as "Year=2005", or none does.
Split = int | str | None
MEDIAN = "median"


@dataclass(frozen=True, repr=False)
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


@dataclass(frozen=True)
class Source:
    data: str  # a path, the name of a bundled table, or FRAME
    _: KW_ONLY
    encoding: str | None = None
    # The training file had this encoding, so a later one that does not show its own has it too.
    likely_encoding: str | None = field(default=None, compare=False)
    decimal: str | None = None
    split: Split = None
    label: str | None = None  # the header of the column to predict
    drop: tuple[str, ...] = ()
    category: tuple[str, ...] = ()
    text: tuple[str, ...] = ()  # the columns to read as words
    group: str | None = None
    gap: tuple[str, ...] = ()
    above: float | str | None = None  # a label that is a number is cut here, or at its MEDIAN
    # Training fills these in: where the label was cut, and how to read it and the split's column.
    cut: float | None = None
    kinds: tuple["Kind", ...] = ()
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
        other = replace(self, data=file.data, frame=file.frame, split=None)
        return replace(other, encoding=file.encoding, decimal=file.decimal)

    @property
    def title(self) -> str:
        if self.split is None:
            return f"{self.data}, every row"
        how = f"{self.split} held out" if is_share(self.split) else f"split at {self.split}"
        return f"{self.data}, {how}"


@dataclass(frozen=True, kw_only=True)
class TableSource(Source):
    """The rows are of anything. Training fills in the last fields, to read later files by."""

    label_file: Source | None = None
    headers: tuple[str, ...] = ()
    id_header: str | None = None
    # These words are gaps in the label. Formats up to 4 did not keep them, and have None.
    label_gaps: tuple[str, ...] | None = ()

    @property
    def is_headed(self) -> bool:
        """The columns of a file with no header are called 1, 2 and so on."""
        return not self.headers or self.headers != tuple(
            str(n + 1) for n in range(len(self.headers))
        )

    def of_file(self, file: Source) -> Self:
        return replace(super().of_file(file), label_file=None)


def is_share(split: Split) -> bool:
    return isinstance(split, str) and "=" not in split


def split_column(split: Split) -> tuple[str, str] | None:
    """Return the header and the value of a split such as Year=2005."""
    header, _, value = split.rpartition("=") if isinstance(split, str) else ("", "", "")
    return (header.strip(), value.strip()) if header.strip() and value.strip() else None


def parse_split(value: float | str | None) -> Split:
    """Read a number, a share written "30%" or 0.3, HEADER=VALUE, or None, also from text."""
    if value is None or (text := str(value).strip().lower()) == "none":
        return None
    if by_column := split_column(str(value)):
        return "=".join(by_column)
    with suppress(ValueError):
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < float(f"{number:g}") < 1:
            return f"{100 * number:g}%"
        if number.is_integer() and abs(number) < 1e15 and not text.endswith("%"):
            return int(number)
    wanted = f"a number such as 400, a share such as 30%, HEADER=VALUE, or {option('split', None)}"
    raise wrong_value("split", quote(text), wanted)
