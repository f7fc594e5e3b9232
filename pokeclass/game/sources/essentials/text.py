"""A PBS file becomes text."""

from pathlib import Path

from pokeclass.table.reading.text import Text, decode, read_bytes


def read_pbs(path: Path, encoding: str | None) -> Text:
    content = read_bytes(path)
    # A crash leaves NUL bytes at the end. UTF-16 has them throughout, and needs its last.
    unpadded = content.rstrip(b"\0")
    return decode(content if b"\0" in unpadded else unpadded, str(path), encoding)
