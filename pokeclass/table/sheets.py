"""A source's sheet is opened, and its columns are handed out unparsed."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from pokeclass.messages import PokeclassError
from pokeclass.names import key
from pokeclass.table.coded import Packed, Written
from pokeclass.table.describing import describe, survey_of
from pokeclass.table.headers import Headers
from pokeclass.table.identifiers import count_distinct, is_counter_header, is_id_header
from pokeclass.table.reading.files import read_table
from pokeclass.table.reading.frames import frame_sheet
from pokeclass.table.reading.sheet import Sheet, Trained
from pokeclass.table.rows import FRAME, Table
from pokeclass.table.source import Source

_WHOLE = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,14})?\n)*")


def open_sheet(
    source: Source, expected: Iterable[str | None] = (), trained: Trained | None = None
) -> tuple[Sheet, Headers]:
    if source.data == FRAME:
        sheet = frame_sheet(source.frame)
    else:
        sheet = read_table(source.data, source.encoding, list(filter(None, expected)), trained)
    name = "standard input" if source.data == "-" else source.data
    if not len(sheet.lines) and not (trained and sheet.blank_lines):
        raise PokeclassError(f"{name} has a header and no rows. Add some.")
    return sheet, Headers(name, sheet.headers, sheet.is_headed)


def cells_at(sheet: Sheet, place: int) -> Written:
    return Written(sheet.columns[place], sheet.kinds.get(place))


def ids_at(sheet: Sheet, place: int) -> Written:
    return Written(sheet.columns[place], convert=_as_ids)


def _as_ids(texts: list[str]) -> Sequence[int | str]:
    """IDs stay as written, so they are numbers only if none has a form such as 007."""
    are_whole = _WHOLE.fullmatch("\n".join([*texts, ""])) and "\n" not in "".join(texts)
    return [text and int(text) for text in texts] if are_whole else texts


def table_of(
    sheet: Sheet, headers: Headers, columns: Mapping[str, Packed], decimal: str | None = None
) -> Table:
    return Table(headers.source, sheet.lines, columns, separator=sheet.separator, decimal=decimal)


def find_id(sheet: Sheet, headers: Headers, taken: Collection[str | None]) -> int | None:
    """Return the place of the column that names the rows, among those that are not `taken`.

    It is headed like an ID and seldom repeats, or it comes first and never repeats, or it is the
    index that pandas and R write first with no header.
    """
    free = [header for header in headers.places if header not in taken]
    named = [header for header in free if is_id_header(header) or is_counter_header(header)]
    named.sort(key=lambda header: (key(header) != "id", not is_id_header(header)))
    first = [h for h in free if h == next(iter(headers.places)) and key(h) != "name"]
    candidates = [(header, _share_of_ids(sheet, headers, header)) for header in named]
    if unique := [header for header, share in candidates if share == 1]:
        return headers.places[unique[0]]
    for header in first:
        survey = survey_of(_alone(sheet, headers, header), header, header)
        if describe(survey).identifies_rows(survey) and _share_of_ids(sheet, headers, header) == 1:
            return headers.places[header]
    if headers.written[0] == "" and any(
        sheet.columns[0].written_at(np.arange(1)[: len(sheet.lines)]).distinct
    ):
        return 0
    repeating = (
        h for h, share in candidates if is_id_header(h) and (share > 0.5 or key(h) == "id")
    )
    return next(map(headers.places.get, repeating), None)


def _alone(sheet: Sheet, headers: Headers, header: str) -> Table:
    return table_of(sheet, headers, {header: cells_at(sheet, headers.places[header])})


def _share_of_ids(sheet: Sheet, headers: Headers, header: str) -> float:
    """Return the share of the filled cells that differ, or 0 if the column cannot hold IDs."""
    survey = survey_of(_alone(sheet, headers, header), header, header)
    if 2 * survey.filled <= len(sheet.lines):
        return 0
    # A refractive index is named like an ID too.
    if not survey.numerals.words and (survey.numbers % 1).any():
        return 0
    is_exact = survey.numerals.plain and np.abs(survey.numbers).max() < 2**53
    return (count_distinct(survey.numbers) if is_exact else len(survey.uses)) / survey.filled
