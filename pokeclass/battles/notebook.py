"""The text file that keeps a battle's lines."""

import os
from pathlib import Path

from pokeclass.messages import PokeclassError

_MOST_BYTES = 10_000_000


class Notebook:
    """Each line is added by one write, so that a kill cannot leave half of one."""

    def __init__(self, path: str) -> None:
        self.path, self._content = path, b""
        try:
            if os.path.lexists(path):
                if not Path(path).is_file() or Path(path).stat().st_size > _MOST_BYTES:
                    raise self.refusal("it is no small file")
                self._content = Path(path).read_bytes()
        except (OSError, ValueError) as error:
            raise PokeclassError(
                f"Cannot read {path}: {getattr(error, 'strerror', error)}."
            ) from error

    @property
    def is_cut_short(self) -> bool:
        return self._content[-1:] not in (b"", b"\n", b"\r")

    def lines(self) -> list[str]:
        # What is not UTF-8 becomes no word of the battle, and is refused with its line.
        return [line.decode("utf-8-sig", "replace") for line in self._content.splitlines()]

    def refusal(self, cause: str) -> PokeclassError:
        return PokeclassError(
            f"{self.path} is not the notes of this battle, so it is left as it is: {cause}"
        )

    def begin(self, drops_last: bool) -> None:
        """A last line that was cut short and makes no sense is kept as a comment."""
        if drops_last:
            last = self._content.splitlines()[-1]
            self._write(b"# " + last + b"\n", len(self._content) - len(last))
        else:
            self._write(b"\n" if self.is_cut_short else b"")

    def add(self, line: str) -> None:
        self._write(f"{line}\n".encode(errors="replace"))

    def _write(self, content: bytes, place: int | None = None) -> None:
        try:
            with Path(self.path).open("ab" if place is None else "r+b", buffering=0) as file:
                if place is not None:
                    file.seek(place)
                file.write(content)
        except (OSError, ValueError) as error:
            raise PokeclassError(
                f"Cannot write {self.path}: {getattr(error, 'strerror', error)}."
            ) from error
