"""An Excel workbook, of which the sheet with the best header is read."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

import pandas as pd

from pokeclass.dex.reading.sheet import (
    ROWS_SEARCHED,
    Likeness,
    Sheet,
    cell_text,
    check_shape,
    from_grid,
)
from pokeclass.dex.reading.text import check_size
from pokeclass.messages import PokeclassError, needs_extra, quote, some
from pokeclass.reporting import note


def read_workbook(content: bytes, path: str, likeness: Likeness) -> Sheet:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            check_size(sum(item.file_size for item in archive.infolist()), path, " unpacked")
            from openpyxl import load_workbook  # type: ignore[import-untyped]

            # openpyxl warns about styles and extensions, which are not read here.
            warnings.simplefilter("ignore")
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            with closing(book):
                cells = _cells(_best_sheet(book.worksheets, likeness), path)
    except ImportError as error:
        raise needs_extra(f"Reading {path}", "excel", "openpyxl") from error
    except PokeclassError:
        raise
    except Exception as error:  # A damaged workbook can fail in any of openpyxl's parsers.
        raise PokeclassError(f"{path} is not a readable workbook. Save it again.") from error
    return from_grid(cells, likeness, path)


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
    best = max(scores, key=scores.__getitem__)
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
