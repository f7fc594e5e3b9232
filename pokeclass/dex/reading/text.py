"""Bytes as text, for files and piped input alike."""

import io
from typing import NamedTuple, TextIO

# Among all the encodings that there are, some rare one fits a short file better than its own.
# ASCII has to be listed for the library to settle early on sound UTF-8.
_LIKELY = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp932", "big5", "gb18030", "cp949"]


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
