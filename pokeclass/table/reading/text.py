"""Files as bytes, and bytes as text, for piped input too."""

import io
import sys
from pathlib import Path
from typing import NamedTuple, TextIO

from pokeclass.messages import PokeclassError, option, quote
from pokeclass.table.limits import MOST_BYTES, MOST_JSON_OBJECTS, MOST_JSON_VALUES

# Among all the encodings that there are, some rare one fits a short file better than its own.
# ASCII has to be listed for the library to settle early on sound UTF-8.
_LIKELY = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp932", "big5", "gb18030", "cp949"]


# How a zip archive such as .ods starts, and how .xls does.
PACKED_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class UnreadableFileError(PokeclassError):
    """The system could not open or read a file."""


class Text(NamedTuple):
    """It stays as bytes, which take half the memory or less."""

    content: bytes
    encoding: str

    def open(self) -> TextIO:
        """With plain line ends, and past any byte-order mark."""
        stream = io.TextIOWrapper(io.BytesIO(self.content), self.encoding)
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream


def as_text(content: bytes) -> Text | None:
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=_LIKELY).best()
    return None if match is None else Text(content, match.encoding)


def read_text(path: Path, encoding: str | None = None) -> Text:
    if (content := read_bytes(path)).startswith(PACKED_FILES):
        raise not_a_table(str(path))
    text = Text(content, encoding) if encoding else as_text(content)
    if text is None:
        raise PokeclassError(
            f"{path} is not text. Save it as CSV or .xlsx, or give {option('encoding')}."
        )
    try:
        has_nuls = any("\0" in line for line in text.open())
    except (LookupError, ValueError) as error:
        raise PokeclassError(
            f"Cannot read {path} as {quote(text.encoding)}: {error}. "
            f"Correct or drop {option('encoding')}."
        ) from error
    if has_nuls:
        raise PokeclassError(
            f"{path} holds NUL characters. Save it as CSV, or give {option('encoding')}."
        )
    return text


def read_bytes(path: Path) -> bytes:
    try:
        if str(path) == "-":
            content = sys.stdin.buffer.read(MOST_BYTES + 1)
            check_size(len(content), "-")
            return content
        check_size(path.stat().st_size, str(path))
        # A pipe has no size to ask for, so the read is bounded too.
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UnreadableFileError(
            f"Cannot read {path}: {cause}. Give the path of a local file."
        ) from error
    check_size(len(content), str(path))
    return content


def check_size(size: int, path: str, state: str = "") -> None:
    if size > MOST_BYTES:
        raise PokeclassError(
            f"{path} is over the limit of {MOST_BYTES // 10**6} MB{state}. Keep fewer rows."
        )


def not_a_table(path: str) -> PokeclassError:
    return PokeclassError(
        f"{path} is neither text nor an .xlsx workbook. If it is a spreadsheet such as .ods or "
        ".xls, save it as .xlsx or CSV."
    )


def check_json_size(content: bytes, path: str) -> None:
    """Parsed, a few bytes of JSON can take thirty times their size."""
    limits = {"objects and lists": (b"{[", MOST_JSON_OBJECTS), "values": (b",", MOST_JSON_VALUES)}
    for things, (marks, most) in limits.items():
        if sum(map(content.count, marks)) > most:
            raise PokeclassError(
                f"{path} is over the limit of {most:,} JSON {things}. Keep fewer rows."
            )
