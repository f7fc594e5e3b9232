"""Of an Excel workbook, the visible sheet with the best header is read as a grid."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from pokeclass.messages import PokeclassError, needs_extra, quote, some
from pokeclass.reporting import note
from pokeclass.table.reading.clues import Likeness
from pokeclass.table.reading.delimited import grid_of_rows
from pokeclass.table.reading.grid import ROWS_SEARCHED, Grid
from pokeclass.table.reading.number_formats import date_text, number_text
from pokeclass.table.reading.sheet import check_shape
from pokeclass.table.reading.text import check_size, not_a_table

_MERGE = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
# A formula whose stored value is empty text has the type str, and is not bare.
_BARE_FORMULA = re.compile(
    rb'<c (?![^>]*t="str")[^>]*?\br="(\w+)"[^>]*>\s*'
    rb"<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:<v\s*/>|<v></v>)?\s*</c>"
)
# XML cannot hold control characters, so a workbook writes a carriage return as _x000D_.
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
# Excel builds these date formats in for Chinese, Japanese and Korean, and openpyxl lacks them.
_ASIAN_DATES = {*range(27, 37), *range(50, 59)}


def read_workbook(content: bytes, path: str, likeness: Likeness) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            check_size(sum(item.file_size for item in archive.infolist()), path, " unpacked")
            if "[Content_Types].xml" not in archive.namelist():
                raise not_a_table(path)
            from openpyxl import load_workbook  # type: ignore[import-untyped]

            # openpyxl warns about styles and extensions, which are not read here.
            warnings.simplefilter("ignore")
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            with closing(book):
                sheet = _best_sheet(book.worksheets, likeness)
                # When it streams a sheet, openpyxl tells of neither merges nor bare formulas.
                rows, xml = _even_rows(sheet, path), archive.read(sheet._worksheet_path)
            spans = _unmerge(rows, xml)
    except ImportError as error:
        raise needs_extra(f"Reading {path}", "excel", "openpyxl") from error
    except PokeclassError:
        raise
    except Exception as error:  # A damaged workbook can fail in any of openpyxl's parsers.
        raise PokeclassError(f"{path} is not a readable workbook. Save it again.") from error
    if bare := [found[1].decode() for found in _BARE_FORMULA.finditer(xml)]:
        note(
            f"{path} stores no value for the formula in cell {some(bare)}, so that is taken as "
            "empty. Open the workbook in a spreadsheet and save it."
        )
    grid = grid_of_rows(rows.values(), list(rows), path)
    return replace(grid, spans=spans)


def _unmerge(rows: dict[int, list[str]], xml: bytes) -> dict[int, list[range]]:
    """Copy each merged cell's value down, and list the merges across, which a header numbers."""
    from openpyxl.utils import range_boundaries  # type: ignore[import-untyped]

    spans: dict[int, list[range]] = {}
    for found in _MERGE.finditer(xml):
        left, top, right, bottom = range_boundaries(found[1].decode())
        if left > len(rows.get(top, ())):
            continue
        columns = range(left - 1, min(right, len(rows[top])))
        for line in takewhile(rows.__contains__, range(top, bottom + 1)):
            if any(rows[line]):
                rows[line][left - 1] = rows[top][left - 1]
                if len(columns) > 1:
                    spans.setdefault(line, []).append(columns)
    return spans


def _rows(sheet: Any) -> Iterator[list[str]]:
    # The size that a sheet declares may be far too large, or too small.
    sheet.reset_dimensions()
    for cells in sheet.iter_rows():
        filled = len(cells)
        while filled and cells[filled - 1].value is None:
            filled -= 1
        yield list(map(_cell_text, cells[:filled]))


def _cell_text(cell: Any) -> str:
    """Return what a cell would be in CSV, except that an error value becomes a gap."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        unescaped = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
        return unescaped.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and cell.style_array.numFmtId in _ASIAN_DATES:
        from openpyxl.utils.datetime import from_excel  # type: ignore[import-untyped]

        with suppress(OverflowError, ValueError):
            value = from_excel(value, cell.parent.parent.epoch)
    return (number_text if isinstance(value, int | float) else date_text)(value, cell.number_format)


def _best_sheet(sheets: list[Any], likeness: Likeness) -> Any:
    scores = {
        sheet: max(map(likeness, islice(_rows(sheet), ROWS_SEARCHED)), default=(0, 0))
        for sheet in sheets
    }
    best = max(scores, key=lambda s: (scores[s][0] > 0, s.sheet_state == "visible", scores[s]))
    rivals = (
        sheet for sheet, score in scores.items() if score[0] or score == scores[best] > (0, 0)
    )
    if others := [quote(sheet.title) for sheet in rivals if sheet is not best]:
        note(
            f"Only the sheet {quote(best.title)} is read, not {some(others)}. "
            "Put all rows on one sheet."
        )
    return best


def _even_rows(sheet: Any, path: str) -> dict[int, list[str]]:
    """Return the rows by their lines, from the first filled one to the last, all as long."""
    rows, width = {}, 0
    for line, row in enumerate(_rows(sheet), 1):
        if row:
            rows[line], width = row, max(width, len(row))
            check_shape(line, width, path)
    lines = range(min(rows, default=1), max(rows, default=0) + 1)
    return {line: (row := rows.get(line, [])) + [""] * (width - len(row)) for line in lines}
