"""An error in a dex says which columns it is about, so that a caller can add advice."""

from collections.abc import Iterable

from pokeclass.messages import PokeclassError


class ColumnError(PokeclassError):
    """These columns, by their keys, are absent or hold a cell that cannot be read."""

    def __init__(self, message: str, columns: Iterable[str] = (), is_absent: bool = False) -> None:
        super().__init__(message)
        self.columns, self.is_absent = tuple(columns), is_absent
