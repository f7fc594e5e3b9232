"""A PBS file is read by whole lines, so that one stray byte spoils no other line."""

import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import NamedTuple

from pokeclass.messages import PokeclassError
from pokeclass.table.reading.text import Text, as_text, decode, read_bytes

# No answer uses a comment, a Pokédex entry or a description, which also ends a line of CSV.
_UNUSED = re.compile(rb'#.*|^\s*(?:Pokedex|Description)\s*=.*|,\s*"(?:[^"\\]|\\.)*"\s*$')
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")


class PbsText(NamedTuple):
    text: Text
    # These lines are not in the file's encoding, and have ? for what could not be read.
    bad_lines: list[int]


def read_pbs(path: Path, encoding: str | None) -> PbsText:
    """Only the text that answers use has a say in the encoding. The format's own is UTF-8."""
    content, name = read_bytes(path), str(path)
    # A crash leaves NUL bytes at the end. With others, as in UTF-16, bytes cannot be cut as lines.
    if b"\0" in (body := content.rstrip(b"\0")):
        return PbsText(decode(content, name, encoding), [])
    lines = body.removeprefix(BOM_UTF8).splitlines()
    foreign = {place: line for place, line in enumerate(lines) if not line.isascii()}
    used = (_UNUSED.sub(b"", line) for line in foreign.values())
    sample = b"\n".join(line for line in used if not line.isascii())
    # Where all that is used is ASCII, the rest may rightly be in any encoding.
    is_settled = bool(encoding or sample or body.startswith(BOM_UTF8))
    if not encoding:
        encoding = found.encoding if sample and (found := as_text(sample)) else "utf-8"
    bad = [place for place, line in foreign.items() if not _is_text(line, encoding)]
    for place in bad:
        lines[place] = _BEYOND_ASCII.sub(b"?", lines[place])
    text = decode(b"\n".join(lines), name, encoding)
    return PbsText(text, [place + 1 for place in bad if is_settled])


def _is_text(line: bytes, encoding: str) -> bool:
    try:
        decode(line, "", encoding)
    except PokeclassError:
        return False
    return True
