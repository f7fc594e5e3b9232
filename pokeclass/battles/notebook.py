"""A text file keeps a battle's lines. It is a player's only record, so it only ever grows."""

import codecs
import os
import re
import sys
import weakref
from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from pokeclass.battles.run_options import is_options
from pokeclass.messages import PokeclassError, option, quote, wrong_value
from pokeclass.reporting import note
from pokeclass.table.reading.text import as_text

if TYPE_CHECKING:
    from filelock import BaseFileLock

_MOST_BYTES = 10_000_000
# This follows a line that a crash left unfinished, since the line itself is never changed.
CUT_SHORT = "# pokeclass: the line above was cut short"
# A crash can leave NULs in a file. Half a character at its end is read as the same mark.
DAMAGE = "\0"
_STRAY_BYTE = "\ufffd"
# PowerShell makes an empty file of a byte-order mark alone.
_EMPTY_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def encoding_of(content: bytes, given: str | None) -> str | None:
    """Return the codec that reads these bytes and can write more, or None if they are no text.

    The given encoding may be meant for the game's files, so it does not overrule valid UTF-8.
    """
    if content in _EMPTY_UTF16:
        return _EMPTY_UTF16[content]
    text = as_text(content, likely=given)
    found = text.encoding if text and not (text.is_guess and given) else given
    try:
        return codecs.lookup(found).name.removesuffix("-sig") if found else None
    except LookupError as error:
        raise wrong_value("encoding", quote(found or ""), "one such as utf-8 or cp1252") from error


class Notebook:
    """One process has the file at a time, and each line is stored whole or not at all."""

    def __init__(self, path: str) -> None:
        self.path, self.encoding, self._is_mid_line = path, "utf-8", False
        try:
            if os.path.lexists(path) and (
                not Path(path).is_file() or Path(path).stat().st_size > _MOST_BYTES
            ):
                raise self.refusal("it is a folder, a device or a file of over 10 MB.")
            self.close = weakref.finalize(self, _unlock, _lock(path))
            self._content = Path(path).read_bytes() if os.path.lexists(path) else b""
        except (OSError, ValueError) as error:
            raise PokeclassError(f"Cannot open {path}: {_cause(error)}.") from error
        self._size = len(self._content)

    def read(self, encoding: str | None) -> list[str]:
        """Return the lines that the file had when it was opened. Some may hold `DAMAGE`."""
        if (found := encoding_of(self._content, encoding)) is None:
            raise self.refusal(f"it is not text. If it is, give {option('encoding')}.")
        # A comment or a line that a crash tore is no reason to stop reading and writing UTF-8.
        if not found.startswith("utf") and _STRAY_BYTE not in "".join(
            _whole_lines(self._lines("utf-8"))
        ):
            found = "utf-8"
        lines = self._lines(found)
        self.encoding, self._is_mid_line = found, bool(lines[-1])
        # Under an encoding that was given, a byte that does not fit shows that it is the wrong one.
        start = 0 if encoding else -1
        return lines[:start] + [line.replace(_STRAY_BYTE, DAMAGE) for line in lines[start:]]

    def note_doubts(self, lines: list[str]) -> None:
        """Show how the lines were read, if their encoding is a guess or a byte does not fit it."""
        is_guess = not self.encoding.startswith("utf")
        doubtful = (line for line in _whole_lines(lines) if is_guess or _STRAY_BYTE in line)
        if line := next(filterfalse(str.isascii, doubtful), None):
            note(
                f"{self.path} is not UTF-8 throughout. It is read as {self.encoding}, which gives "
                f"{quote(line)}. If that is wrong, correct the line or give {option('encoding')}."
            )

    def _lines(self, encoding: str) -> list[str]:
        try:
            text = self._content.decode(encoding, "replace")
        except (ValueError, LookupError) as error:
            fix = f"Give its {option('encoding')}."
            raise self.refusal(f"it is not {encoding} text. {fix}") from error
        return [line.removeprefix("\ufeff") for line in re.split("\r\n?|\n", text)]

    def refusal(self, cause: str) -> PokeclassError:
        return PokeclassError(
            f"{self.path} is not the notes of this battle, so it is left as it is: {cause}"
        )

    def add(self, *lines: str) -> None:
        """Append all of the lines or none. With no lines, only make sure that the file is there."""
        if not self.close.alive:
            raise PokeclassError(f"{self.path} was closed. Open the battle again.")
        text = "\n" * (self._is_mid_line and bool(lines)) + "".join(f"{line}\n" for line in lines)
        try:
            # Half a character of UTF-16 would shift all that follows, so it is filled up.
            filler = b"\xff" * (-self._size % len("\n".encode(self.encoding)) if lines else 0)
            self._append(filler + text.encode(self.encoding))
        except UnicodeEncodeError as error:
            raise PokeclassError(
                f"{self.path} is in {self.encoding}, which cannot hold "
                f"{quote(text[error.start : error.end])}. The line is not stored."
            ) from error
        except OSError as error:
            raise PokeclassError(
                f"Cannot write {self.path}: {_cause(error)}. The line is not stored."
            ) from error
        self._is_mid_line &= not lines

    def _append(self, content: bytes) -> None:
        with Path(self.path).open("ab", buffering=0) as file:
            if file.tell() != self._size:
                raise PokeclassError(
                    f"{self.path} has changed since this battle read it, so the line is not "
                    "stored. Open the battle again."
                )
            try:
                # A full disk first takes a part of the bytes, and only then reports an error.
                written = 0
                while written < len(content):
                    written += file.write(content[written:])
            except BaseException:
                file.truncate(self._size)
                raise
        self._size += written


def _whole_lines(lines: list[str]) -> Iterator[str]:
    """Yield the lines without the comments, and without what a crash tore."""
    for line, following in pairwise([*lines[:-1], lines[-1].rstrip(DAMAGE + _STRAY_BYTE), ""]):
        if following != CUT_SHORT and (is_options(line) or not line.lstrip().startswith("#")):
            yield line


def _cause(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


def _lock(path: str) -> "BaseFileLock":
    """The system holds this lock, so it ends with its process.

    Battles of one process share it, since `fight = battle(path)` opens before it drops the old one.
    """
    from filelock import FileLock, Timeout

    file = Path(path).resolve()
    # The library would make a missing folder, and so hide a misspelt path.
    file.parent.stat()
    lock = FileLock(file.with_name(f".{file.name}.lock"), thread_local=False, is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise PokeclassError(f"{path} is open in another battle. End that one first.") from None
    except OSError as error:
        raise PokeclassError(
            f"Cannot make a lock file in the folder {file.parent}: {_cause(error)}. A battle needs "
            f"one beside its notes, so make that folder writable, or move {file.name} to another."
        ) from error
    return lock


def _unlock(lock: "BaseFileLock") -> None:
    # On Windows the library removes its own file.
    if lock.lock_counter == 1 and sys.platform != "win32":
        with suppress(OSError):
            Path(lock.lock_file).unlink()
    lock.release()
