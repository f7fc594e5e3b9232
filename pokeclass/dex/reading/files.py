"""A file as a sheet. Its content tells the format, since three of them are called .txt."""

from itertools import islice
from pathlib import Path

from pokeclass.dex.reading import delimited, essentials, json_dex, team
from pokeclass.dex.reading.sheet import ROWS_SEARCHED, Likeness, Sheet, check_size
from pokeclass.dex.reading.text import Text, as_text
from pokeclass.dex.reading.workbook import read_workbook
from pokeclass.dex.schema import BUNDLED, MOST_BYTES
from pokeclass.messages import PokeclassError, option, quote

_WORKBOOKS = (".xlsx", ".xlsm")


def read_sheet(path: Path, encoding: str | None, likeness: Likeness) -> Sheet:
    content = _content(path)
    if path.suffix.lower() in _WORKBOOKS:
        return read_workbook(content, str(path), likeness)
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
    return _read_text(text, str(path), likeness)


def _content(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, str(path))
        # A pipe has no size to ask for, so the read is bounded too.
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise PokeclassError(
            f"Cannot read {path}: {cause}. Give the path of a local file; "
            f"{option('data')} also takes {' or '.join(BUNDLED)}."
        ) from error
    check_size(len(content), str(path))
    return content


def _read_text(text: Text, path: str, likeness: Likeness) -> Sheet:
    lines = filter(None, map(str.strip, text.open()))
    start = "\n".join(islice((line for line in lines if line[0] != "#"), ROWS_SEARCHED))
    if json_dex.START.match(start):
        return json_dex.read_json(text, path, likeness)
    if essentials.START.match(start):
        return essentials.read_essentials(text, path)
    separator, is_headed = delimited.separator_of(text, likeness)
    if not is_headed and path.lower().endswith(".json"):
        return json_dex.read_json(text, path, likeness)
    if not is_headed and team.SIGN.search(start):
        return team.read_team(text, path)
    return delimited.read_delimited(text, separator, path, likeness)
