"""An Excel workbook, of which the visible sheet with the best header is read."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

import pandas as pd

from pokeclass.messages import PokeclassError, needs_extra, quote, some
from pokeclass.reporting import note
from pokeclass.table.reading.sheet import (
    ROWS_SEARCHED,
    Likeness,
    Sheet,
    cell_text,
    check_shape,
    from_grid,
)
from pokeclass.table.reading.text import PACKED_FILES, check_size, not_a_table

_MERGE = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
# A formula of text whose value is empty has the type str.
_BARE_FORMULA = re.compile(
    rb'<c (?![^>]*t="str")[^>]*?\br="(\w+)"[^>]*>\s*'
    rb"<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:<v\s*/>|<v></v>)?\s*</c>"
)


def read_workbook(content: bytes, path: str, likeness: Likeness) -> Sheet:
    if content.startswith(PACKED_FILES[1]) or b"opendocument" in content[:200]:
        raise not_a_table(path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            check_size(sum(item.file_size for item in archive.infolist()), path, " unpacked")
            from openpyxl import load_workbook  # type: ignore[import-untyped]

            # openpyxl warns about styles and extensions, which are not read here.
            warnings.simplefilter("ignore")
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            with closing(book):
                sheet = _best_sheet(book.worksheets, likeness)
                # When it streams a sheet, openpyxl tells of neither merges nor bare formulas.
                cells, xml = _cells(sheet, path), archive.read(sheet._worksheet_path)
            spans = _unmerge(cells, xml)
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
    return from_grid(cells, likeness, path, spans)


def _unmerge(cells: pd.DataFrame, xml: bytes) -> dict[int, list[range]]:
    """Copy each merged cell's value down. What is left, by line, is the merges across."""
    from openpyxl.utils import range_boundaries  # type: ignore[import-untyped]

    spans: dict[int, list[range]] = {}
    for found in _MERGE.finditer(xml):
        left, top, right, bottom = range_boundaries(found[1].decode())
        if top in cells.index and left <= cells.shape[1]:
            cells.loc[top:bottom, left - 1] = cells.loc[top, left - 1]
            columns = range(left - 1, min(right, cells.shape[1]))
            for line in cells.loc[top:bottom].index if len(columns) > 1 else ():
                spans.setdefault(line, []).append(columns)
    return spans


def _rows(sheet: Any) -> Iterator[list[str]]:
    # The size that a sheet declares may be far too large, or too small.
    sheet.reset_dimensions()
    for values in sheet.iter_rows(values_only=True):
        filled = len(values)
        while filled and values[filled - 1] is None:
            filled -= 1
        yield ["" if value is None else cell_text(value) for value in values[:filled]]


def _best_sheet(sheets: list[Any], likeness: Likeness) -> Any:
    scores = {
        sheet: max(map(likeness, islice(_rows(sheet), ROWS_SEARCHED)), default=(0, 0))
        for sheet in sheets
    }
    best = max(scores, key=lambda s: (scores[s][0] > 0, s.sheet_state == "visible", scores[s]))
    if others := [quote(s.title) for s, (known, _) in scores.items() if known and s is not best]:
        note(
            f"Only the sheet {quote(best.title)} is read, not {some(others)}. "
            "Put all rows on one sheet."
        )
    return best


def _cells(sheet: Any, path: str) -> pd.DataFrame:
    rows, width = {}, 0
    for line, row in enumerate(_rows(sheet), 1):
        if row:
            rows[line], width = row, max(width, len(row))
            check_shape(line, width, path)
    padded = [row + [""] * (width - len(row)) for row in rows.values()]
    return pd.DataFrame(padded, index=list(rows), dtype=object)
