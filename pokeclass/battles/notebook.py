"""A text file keeps a battle's lines. It is a player's only record, so it only ever grows."""

import codecs
import os
import re
import sys
import weakref
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, cast

from pokeclass.battles.run_options import is_options
from pokeclass.messages import PokeclassError, option, quote, wrong_value
from pokeclass.table.reading.text import as_text

if TYPE_CHECKING:
    from filelock import BaseFileLock

_MOST_BYTES = 10_000_000
# PowerShell makes an empty file of a byte-order mark alone.
_EMPTY_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# This follows a line that a crash left unfinished, since the line itself is never changed.
CUT_SHORT = "# pokeclass: the line above was cut short"
# A crash can leave NULs in a file, and bytes that are no text are read as the same mark.
DAMAGE = "\0"
_MARK_DAMAGE = "pokeclass.damage"
codecs.register_error(_MARK_DAMAGE, lambda error: (DAMAGE, cast(UnicodeDecodeError, error).end))
_TORN_CHARACTER = re.compile(rb"([\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z")


def _telling_bytes(content: bytes) -> bytes:
    """Leave out comments and what a crash tore, so that neither changes how a line is read."""
    if content.startswith(tuple(_EMPTY_UTF16)):
        return content[: 8 if content.startswith(codecs.BOM_UTF32_LE) else 4]
    if b"\0" in content[:2]:
        return content[: len(content) // 4 * 4]
    lines = re.split(b"\r\n?|\n", content.removeprefix(codecs.BOM_UTF8))
    whole = b"".join(
        line + b"\n"
        for line, following in pairwise(lines)
        if following != CUT_SHORT.encode() and _counts(line)
    )
    last = _TORN_CHARACTER.sub(b"", lines[-1].rstrip(b"\0"))
    return whole + last if whole.isascii() and _counts(last) else whole


def _counts(line: bytes) -> bool:
    return not line.lstrip().startswith(b"#") or is_options(line.decode("ascii", "ignore"))


def encoding_of(content: bytes, given: str | None) -> str | None:
    """Return the codec that reads these bytes and can write more, or None if they are no text."""
    content = _telling_bytes(content)
    if content.isascii() and b"\0" not in content:
        return "utf-8"
    if content in _EMPTY_UTF16:
        return _EMPTY_UTF16[content]
    found = text.encoding if (text := as_text(content)) else None
    is_utf8 = found and codecs.lookup(found).name.startswith("utf-8") and b"\0" not in content
    # The encoding that was given may be meant for the game's files, and pokeclass writes UTF-8.
    if given and not is_utf8:
        found = given
    try:
        name = codecs.lookup(found).name if found else None
    except LookupError as error:
        raise wrong_value("encoding", quote(found or ""), "one such as utf-8 or cp1252") from error
    # A codec that starts with a byte-order mark would put one before every added line.
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if content.startswith("\ufeff".encode(f"{name}-be")) else f"{name}-le"
    return "utf-8" if name in ("ascii", "utf-8-sig") else name


class Notebook:
    """One process has the file at a time, and each line is stored whole or not at all."""

    def __init__(self, path: str) -> None:
        self.path, self.encoding, self._is_mid_line = path, "utf-8", False
        try:
            if os.path.lexists(path) and (
                not Path(path).is_file() or Path(path).stat().st_size > _MOST_BYTES
            ):
                raise self.refusal("it is no small file.")
            self.close = weakref.finalize(self, _unlock, _lock(path))
            self._content = Path(path).read_bytes() if os.path.lexists(path) else b""
        except (OSError, ValueError) as error:
            raise PokeclassError(f"Cannot open {path}: {_cause(error)}.") from error
        self._size = len(self._content)

    def read(self, encoding: str | None) -> list[str]:
        """Return the lines that the file had when it was opened. Some may hold `DAMAGE`."""
        if (found := encoding_of(self._content, encoding)) is None:
            raise self.refusal(f"it is not text. If it is, give {option('encoding')}.")
        try:
            lines = re.split("\r\n?|\n", self._content.decode(found, _MARK_DAMAGE))
        except (ValueError, LookupError) as error:
            raise self.refusal(f"it is not {found} text. Give its {option('encoding')}.") from error
        self.encoding, self._is_mid_line = found, lines[-1] not in ("", "\ufeff")
        return [line.removeprefix("\ufeff") for line in lines]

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
