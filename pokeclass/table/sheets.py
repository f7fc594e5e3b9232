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
from pokeclass.table.kinds.survey import Survey
from pokeclass.table.numbers import is_gap, split_number
from pokeclass.table.reading.files import read_table
from pokeclass.table.reading.frames import frame_sheet
from pokeclass.table.reading.sheet import Sheet, Trained
from pokeclass.table.rows import FRAME, Table
from pokeclass.table.source import Source

_WHOLE = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,14})?\n)*")
_FRACTION = re.compile(r"[.,]\d*[1-9]")
_GLANCE = 20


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
    cells = Written(sheet.columns[place], sheet.kinds.get(place))
    cells.may_have_commas = sheet.separator not in ("", ",")
    return cells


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
    first = [h for h in free[:1] if h == next(iter(headers.places)) and key(h) != "name"]
    shares = {}
    for header in dict.fromkeys([*named, *first]):
        cells = cells_at(sheet, headers.places[header])
        survey = survey_of(table_of(sheet, headers, {header: cells}), header, header)
        shares[header] = _share_of_ids(survey)
        if shares[header] == 1 and (header in named or describe(survey).identifies_rows(survey)):
            return headers.places[header]
    if not headers.written[0] and any(_glance(cells_at(sheet, 0))):
        return 0
    repeating = (h for h in named if is_id_header(h) and (shares[h] > 0.5 or key(h) == "id"))
    return next(map(headers.places.get, repeating), None)


def _glance(cells: Packed) -> list[str]:
    return cells.texts_at(np.arange(0, len(cells), 1 + len(cells) // _GLANCE))


def _share_of_ids(survey: Survey) -> float:
    """Return the share of the filled cells that differ, or 0 if the column cannot hold IDs."""
    numerals = [split_number(text) for text in _glance(survey.cells) if not is_gap(text)]
    # A refractive index is named like an ID too.
    if all(numerals) and any(n and (n.sign or _FRACTION.search(n.digits)) for n in numerals):
        return 0
    if 2 * survey.filled <= len(survey.cells):
        return 0
    is_exact = survey.numerals.plain and np.abs(survey.numbers).max() < 2**53
    return (count_distinct(survey.numbers) if is_exact else len(survey.uses)) / survey.filled
