"""A PBS file becomes text."""

from pathlib import Path
from typing import NamedTuple

from pokeclass.table.reading.text import Text, decode, read_bytes


class PbsText(NamedTuple):
    text: Text
    # These lines are not in the file's encoding.
    bad_lines: list[int]


def read_pbs(path: Path, encoding: str | None) -> PbsText:
    content = read_bytes(path)
    # A crash leaves NUL bytes at the end. In UTF-16, which has them throughout, the last one counts.
    unpadded = content.rstrip(b"\0")
    text = decode(content if b"\0" in unpadded else unpadded, str(path), encoding)
    return PbsText(text, list(text.bad_lines))
