"""Every result can be JSON, be the rows of a CSV file, and show in a notebook."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_SHOWN = 30


Row = dict[str, Any]


# Some rows of a table, by column. A column of numbers may be an array.
Block = dict[str, Any]


class Result:
    def as_json(self) -> Row | Iterable[Row]:
        raise NotImplementedError

    def as_rows(self) -> Iterable[Row]:
        raise NotImplementedError

    def as_blocks(self) -> Iterable[Block]:
        """Every row has the columns of the first."""
        rows = list(self.as_rows())
        return [{name: [row.get(name) for row in rows] for name in rows[0]}] if rows else []

    def all_notes(self) -> list[str]:
        return list(getattr(self, "notes", ()))

    def to_frame(self) -> "DataFrame":
        """Return the rows and columns of `--format csv`."""
        from pandas import DataFrame

        columns: dict[str, list[Any]] = {}
        for block in self.as_blocks():
            for name, values in block.items():
                columns.setdefault(name, []).extend(values)
        return DataFrame(columns)

    def _repr_html_(self) -> str:
        from html import escape

        frame = self.to_frame().dropna(axis="columns", how="all")
        if len(frame) == 1:
            table = frame.T.to_html(header=False)
        else:
            table = frame.to_html(index=False, max_rows=_ROWS_SHOWN, na_rep="")
        return table + "".join(f"<p>Note: {escape(n)}</p>" for n in self.all_notes())


def with_columns_after(columns: Block, **added: Block) -> Block:
    """Put each group of added columns right after the column that its keyword names."""
    merged: Block = {}
    for name, values in columns.items():
        merged |= {name: values, **added.get(name, {})}
    return merged
