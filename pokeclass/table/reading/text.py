"""Files and standard input become bytes, and bytes become text."""

import io
import re
import sys
from contextlib import redirect_stderr
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple, TextIO

from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.reporting import note
from pokeclass.table.limits import MOST_BYTES, MOST_JSON_OBJECTS, MOST_JSON_VALUES

STANDARD_INPUT = "-"
# These bytes start a zip archive such as .xlsx or .ods, an .xls file and a gzipped file.
ZIP_START, XLS_START, _GZIP_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
# Some rare encoding always fits a short file better than its own, so only these are considered.
_USUAL_ENCODINGS = (
    "ascii utf_8 utf_16 utf_32 cp1252 cp932 shift_jis big5 cp950 gb18030 gbk gb2312 cp949 euc_kr"
)


class UnreadableFileError(PokeclassError):
    """The system could not open or read a file."""


class Text(NamedTuple):
    """Text is kept as UTF-8, which pandas parses and which takes less memory than a string."""

    content: bytes
    encoding: str  # that of the bytes it came from
    is_guess: bool = False
    # These lines held a stray byte, which is now U+FFFD.
    bad_lines: tuple[int, ...] = ()

    @property
    def foreign_word(self) -> str:
        """The first word beyond ASCII, which shows a reader whether the encoding is right."""
        found = re.search(rb"[\x80-\xff][\w\x80-\xff]{0,30}", self.content)
        if found is None:
            return ""
        before = re.split(rb"\W", self.content[max(found.start() - 12, 0) : found.start()])[-1]
        return (before + found[0]).decode(errors="ignore")

    def open(self) -> TextIO:
        """Return a stream that has plain line ends and starts after any byte-order mark."""
        return io.TextIOWrapper(io.BytesIO(self.content), "utf-8-sig")


def as_text(content: bytes, likely: str | None = None) -> Text | None:
    """Decode bytes of an unknown encoding, or return None if they are no text.

    A byte-order mark counts first, then valid UTF-8, then `likely`, and then a guess.
    """
    if content.isascii() or _is_utf8(content):
        return Text(content, "utf-8")
    # Lines of ASCII say nothing of the encoding. UTF-16, which has NULs, cannot be cut so.
    lines = [content] if b"\0" in content else filterfalse(bytes.isascii, io.BytesIO(content))
    from bs4.dammit import UnicodeDammit
    from charset_normalizer.constant import CHARDET_CORRESPONDENCE, IANA_SUPPORTED

    rare = set(IANA_SUPPORTED) - set(_USUAL_ENCODINGS.split())
    # Nearly any bytes are valid UTF-16, so that needs its mark.
    first = ["utf-8", *([likely.lower()] if likely and "utf" not in likely.lower() else [])]
    # The library logs a line about bytes that are no text, which the caller reports better.
    with redirect_stderr(io.StringIO()):
        decoded = UnicodeDammit(
            b"".join(lines),
            user_encodings=first,
            exclude_encodings=[CHARDET_CORRESPONDENCE.get(n, n) for n in rare if n not in first],
        )
    found, marked = decoded.original_encoding or "utf-8", decoded.detector.sniffed_encoding
    is_broken = decoded.contains_replacement_characters
    if found == (marked or "utf-8") and not is_broken:
        return Text(content.decode(found).encode(), found)
    if text := _with_strays(content, marked or "utf-8", is_sure=bool(marked), is_likely=is_broken):
        return text
    if is_broken:
        return None
    return Text(content.decode(found, "replace").encode(), found, is_guess=found not in first)


def _is_utf8(content: bytes) -> bool:
    """Valid UTF-8 needs no detector, which is slow to import."""
    stream = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
    try:
        # A whole file as one string could take four times its size.
        while stream.read(2**20):
            pass
    except UnicodeDecodeError:
        return False
    return True


def _with_strays(content: bytes, encoding: str, is_sure: bool, is_likely: bool) -> Text | None:
    """Read Unicode that has a few bad lines. Older encodings are valid UTF-8 only now and then."""
    text = content.decode(encoding, "replace").encode()
    foreign = {n: line for n, line in enumerate(text.splitlines(), 1) if not line.isascii()}
    bad = tuple(n for n, line in foreign.items() if "\ufffd".encode() in line)
    good = len(foreign) - len(bad)
    if is_sure or ((good or is_likely) and len(bad) <= max(1, good // 10)):
        return Text(text, encoding, bad_lines=bad)
    return None


def decode(
    content: bytes, name: str, encoding: str | None = None, likely: str | None = None
) -> Text:
    """Return the text of the file `name`, or raise an error that says why it has none."""
    if content.startswith((ZIP_START, XLS_START)):
        raise not_a_table(name)
    text = _as_told(content, name, encoding) if encoding else as_text(content, likely)
    if text is None or b"\0" in text.content:
        raise PokeclassError(
            f"{name} is not text{': it holds NUL characters' if text else ''}. "
            f"Save it as CSV or .xlsx, or give {option('encoding')}."
        )
    return text


def note_doubts(text: Text, name: str) -> None:
    """Tell the user of a guessed encoding, or of bytes that could not be read."""
    fix = f"give {option('encoding')}"
    if text.is_guess:
        note(
            f"{name} is not UTF-8. It is read as {text.encoding}, which gives "
            f"{quote(text.foreign_word)}. If that is wrong, {fix}."
        )
    if text.bad_lines:
        lines = some(list(map(str, text.bad_lines)))
        note(
            f"{name} is {text.encoding} but for line {lines}, where a byte is read as \ufffd. "
            f"Retype that character, or {fix}."
        )


def _as_told(content: bytes, name: str, encoding: str) -> Text:
    try:
        return Text(content.decode(encoding).encode(errors="replace"), encoding)
    except (LookupError, ValueError) as error:
        is_utf8 = getattr(error, "encoding", "") == "utf-8"
        if is_utf8 and (text := _with_strays(content, "utf-8", is_sure=False, is_likely=True)):
            return text
        raise PokeclassError(
            f"Cannot read {name} as {quote(encoding)}: {error}. "
            f"Correct or drop {option('encoding')}."
        ) from error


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
