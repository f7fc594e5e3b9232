"""Files and standard input become bytes, and bytes become text."""

import io
import sys
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from pokeclass.messages import PokeclassError, option, quote
from pokeclass.table.limits import MOST_BYTES, MOST_JSON_OBJECTS, MOST_JSON_VALUES

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

STANDARD_INPUT = "-"
# These bytes start a zip archive such as .xlsx or .ods, an .xls file and a gzipped file.
ZIP_START, XLS_START, _GZIP_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
# Some rare encoding always fits a short file better than its own, so only these are considered.
_LIKELY_ENCODINGS = (
    "ascii utf_8 utf_16 utf_32 cp1252 cp932 shift_jis big5 cp950 gb18030 gbk gb2312 cp949 euc_kr"
)


class UnreadableFileError(PokeclassError):
    """The system could not open or read a file."""


class Text(NamedTuple):
    """Text is kept as its bytes, which can take a quarter of a string's memory."""

    content: bytes
    encoding: str

    def open(self) -> TextIO:
        """Return a stream that has plain line ends and starts after any byte-order mark."""
        stream = io.TextIOWrapper(io.BytesIO(self.content), self.encoding)
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream


def pieces(stream: TextIO) -> Iterator[str]:
    """Read a stream in pieces, so that a long file is never one string."""
    return iter(partial(stream.read, 2**16), "")


def as_text(content: bytes) -> Text | None:
    """Return None for bytes that are no text. Valid UTF-8 is always read as UTF-8."""
    decoded = _decoder()(content)
    if decoded.contains_replacement_characters and decoded.unicode_markup:
        return None
    return Text(content, decoded.original_encoding or "utf-8")


@cache
def _decoder() -> "Callable[[bytes], UnicodeDammit]":
    """Set up the library on first use, since it is slow to import and bundled data needs none."""
    import logging

    import charset_normalizer
    from bs4 import dammit
    from charset_normalizer.constant import CHARDET_CORRESPONDENCE, IANA_SUPPORTED

    # The library prefers any other detector that is installed, which would change the answers.
    dammit.chardet_module = charset_normalizer
    logging.getLogger(dammit.__name__).addHandler(logging.NullHandler())
    rare = set(IANA_SUPPORTED) - set(_LIKELY_ENCODINGS.split())
    excluded = [CHARDET_CORRESPONDENCE.get(name, name) for name in rare]
    return lambda content: dammit.UnicodeDammit(
        content, user_encodings=["utf-8"], exclude_encodings=excluded
    )


def read_text(path: Path, encoding: str | None = None) -> Text:
    return decode(read_bytes(path), shown_name(path), encoding)


def decode(content: bytes, name: str, encoding: str | None = None) -> Text:
    """Return the text of the file `name`, or raise an error that says why it has none."""
    if content.startswith((ZIP_START, XLS_START)):
        raise not_a_table(name)
    text = Text(content, encoding) if encoding else as_text(content)
    try:
        if text is not None and not any("\0" in piece for piece in pieces(text.open())):
            return text
    except (LookupError, ValueError) as error:
        raise PokeclassError(
            f"Cannot read {name} as {quote(str(encoding))}: {error}. "
            f"Correct or drop {option('encoding')}."
        ) from error
    raise PokeclassError(
        f"{name} is not text{': it holds NUL characters' if text else ''}. "
        f"Save it as CSV or .xlsx, or give {option('encoding')}."
    )


def shown_name(path: Path | str) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def read_bytes(path: Path) -> bytes:
    """Read a file, or standard input for the path `-`, and unpack it if it is gzipped."""
    name = shown_name(path)
    try:
        if str(path) == STANDARD_INPUT:
            content = _piped_bytes(sys.stdin)
        else:
            check_size(path.stat().st_size, name)
            # A named pipe has no size to ask for, so the read is bounded too.
            with path.open("rb") as file:
                content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UnreadableFileError(
            f"Cannot read {name}: {cause}. Give the path of a local file."
        ) from error
    check_size(len(content), name)
    return _gunzip(content, name) if content.startswith(_GZIP_START) else content


@lru_cache(maxsize=1)
def _piped_bytes(stream: TextIO | None) -> bytes:
    """A pipe can be read only once, so its bytes are kept for a command that needs them twice."""
    if stream is None:
        raise ValueError("it is closed")
    return stream.buffer.read(MOST_BYTES + 1)


def _gunzip(content: bytes, name: str) -> bytes:
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            unpacked = file.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise PokeclassError(f"{name} is a damaged gzip file. Pack or fetch it again.") from error
    check_size(len(unpacked), name, " unpacked")
    return unpacked


def check_size(size: int, path: str, state: str = "") -> None:
    if size > MOST_BYTES:
        raise PokeclassError(
            f"{path} is over the limit of {MOST_BYTES // 10**6} MB{state}. Keep fewer rows."
        )


def not_a_table(path: str) -> PokeclassError:
    return PokeclassError(
        f"{path} is neither text nor an .xlsx workbook. If it is a spreadsheet such as .ods or "
        ".xls, save it as .xlsx or CSV. If it is a zip archive, unpack it."
    )


def check_json_size(content: bytes, path: str) -> None:
    """JSON has limits of its own, since parsing can multiply its size by thirty."""
    limits = {"objects and lists": (b"{[", MOST_JSON_OBJECTS), "values": (b",", MOST_JSON_VALUES)}
    for things, (marks, most) in limits.items():
        if sum(map(content.count, marks)) > most:
            raise PokeclassError(
                f"{path} is over the limit of {most:,} JSON {things}. Keep fewer rows."
            )
