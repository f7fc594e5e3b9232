"""What a notebook gets from a result that is a table."""

from typing import TYPE_CHECKING

from pokeclass.views.output import Row

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_SHOWN = 30


class Tabular:
    def _rows(self) -> list[Row]:
        raise NotImplementedError

    def _notes(self) -> list[str]:
        return list(getattr(self, "notes", ()))

    def to_frame(self) -> "DataFrame":
        """The rows and columns of `--format csv`."""
        from pandas import DataFrame

        return DataFrame(self._rows())

    def _repr_html_(self) -> str:
        from html import escape

        frame = self.to_frame().dropna(axis="columns", how="all")
        if len(frame) == 1:
            table = frame.T.to_html(header=False)
        else:
            table = frame.to_html(index=False, max_rows=_ROWS_SHOWN, na_rep="")
        return table + "".join(f"<p>Note: {escape(n)}</p>" for n in self._notes())
