"""A file as a sheet of text cells, indexed by line number, with its header row found."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pokeclass.dex.schema import BUNDLED, MOST_BYTES, MOST_CELLS
from pokeclass.messages import PokeclassError, count, needs_extra, option, quote, some, some_of
from pokeclass.reporting import note

# How much a row looks like the header; the best of the first rows is taken.
Likeness = Callable[[Sequence[str]], tuple[int, int]]

_SEPARATORS = ",;\t"
_ROWS_SEARCHED = 50
_WORKBOOKS = (".xlsx", ".xlsm")


class Sheet(NamedTuple):
    headers: list[str]
    cells: pd.DataFrame


def read_sheet(path: Path, encoding: str | None, likeness: Likeness) -> Sheet:
    try:
        _check_size(path.stat().st_size, path)
        # A pipe has no size to ask for, so the read is bounded too.
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise PokeclassError(
            f"Cannot read {path}: {cause}. Give the path of a local file; "
            f"{option('data')} also takes {' or '.join(BUNDLED)}."
        ) from error
    _check_size(len(content), path)
    if path.suffix.lower() in _WORKBOOKS:
        cells, widths = _workbook_cells(content, path, likeness), None
    else:
        cells, widths = _text_cells(_decode(content, encoding, path), path, likeness)

    top = _first_rows(cells)
    if not any(cell.strip() for row in top for cell in row):
        raise PokeclassError(f"{path} has no header in its first {_ROWS_SEARCHED} lines. Add one.")
    position = top.index(max(top, key=likeness))
    headers = [cell.strip() for cell in top[position]]
    body = cells.iloc[position + 1 :]
    kept = ~(_equals(body, [""] * len(headers)) | _equals(body, headers))
    sheet = Sheet(headers, body[kept])
    if widths is not None:
        note(*_check_widths(sheet.cells, headers, widths[position + 1 :][kept], path))
    note(*_unnamed_columns(sheet))
    return sheet


def _check_size(size: int, path: Path, state: str = "") -> None:
    if size > MOST_BYTES:
        raise PokeclassError(
            f"{path} is over the limit of {MOST_BYTES // 10**6} MB{state}. Keep fewer rows."
        )


def _check_shape(rows: int, columns: int, path: Path) -> None:
    if rows * columns > MOST_CELLS:
        raise PokeclassError(
            f"{path} has {rows:,} rows of {columns:,} cells, over the limit of "
            f"{MOST_CELLS:,} cells. Remove the rows or columns that are not needed."
        )


def _decode(content: bytes, encoding: str | None, path: Path) -> str:
    if encoding:
        try:
            return content.decode(encoding)
        except (LookupError, ValueError) as error:
            raise PokeclassError(
                f"Cannot read {path} as {quote(encoding)}: {error}. "
                f"Correct or drop {option('encoding')}."
            ) from error
    from charset_normalizer import from_bytes

    if (match := from_bytes(content).best()) is None:
        raise PokeclassError(
            f"{path} is not text. Save it as CSV or .xlsx, or give {option('encoding')}."
        )
    return str(match)


def _text_cells(text: str, path: Path, likeness: Likeness) -> tuple[pd.DataFrame, np.ndarray]:
    """The cells, and how many each row really has: pandas pads short rows without a word."""
    if "\0" in text:
        raise PokeclassError(
            f"{path} holds NUL characters. Save it as CSV, or give {option('encoding')}."
        )
    stream = io.StringIO(text.lstrip("\ufeff"), newline=None)

    def best_row(separator: str) -> tuple[int, int]:
        stream.seek(0)
        rows = csv.reader(islice(stream, _ROWS_SEARCHED), delimiter=separator)
        return max(map(likeness, rows), default=(0, 0))

    try:
        separator = max(_SEPARATORS, key=best_row)
        stream.seek(0)
        records = csv.reader(stream, delimiter=separator, skipinitialspace=True)
        shape = np.fromiter(((records.line_num, len(row)) for row in records), dtype=(np.intp, 2))
        last_lines, widths = shape.T
        if not widths.any():
            return pd.DataFrame(), widths
        _check_shape(len(widths), widths.max(), path)
        stream.seek(0)
        cells = pd.read_csv(
            stream,
            sep=separator,
            names=range(widths.max()),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
        return cells.set_axis(np.append(1, last_lines[:-1] + 1)), widths
    except (csv.Error, ValueError) as error:
        raise PokeclassError(
            f"{path} is not a readable table ({str(error).strip()}). Look for an unclosed quote."
        ) from error


def _workbook_cells(content: bytes, path: Path, likeness: Likeness) -> pd.DataFrame:
    """The sheet with the best header."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            _check_size(sum(item.file_size for item in archive.infolist()), path, " unpacked")
            # openpyxl warns about styles and extensions, which are not read here.
            warnings.simplefilter("ignore")
            with pd.ExcelFile(io.BytesIO(content), engine="openpyxl") as book:
                for sheet in book.book.worksheets:
                    _check_shape(sheet.max_row or 0, sheet.max_column or 0, path)
                sheets = pd.read_excel(book, None, header=None, dtype=str, na_filter=False)
    except ImportError as error:
        raise needs_extra(f"Reading {path}", "excel", "openpyxl") from error
    except PokeclassError:
        raise
    except Exception as error:  # A damaged workbook can fail in any of openpyxl's parsers.
        raise PokeclassError(f"{path} is not a readable workbook. Save it again.") from error
    # pandas turns a formula's error, such as #REF!, into NaN.
    filled = {name: sheet.fillna("#ERROR") for name, sheet in sheets.items() if not sheet.empty}
    if not filled:
        return pd.DataFrame()
    scores = {name: max(map(likeness, _first_rows(sheet))) for name, sheet in filled.items()}
    best = max(scores, key=scores.__getitem__)
    if others := [quote(name) for name, (known, _) in scores.items() if known and name != best]:
        note(
            f"Only the sheet {quote(best)} is read, not {some(others)}. Put all rows on one sheet."
        )
    return filled[best].astype(object).set_axis(np.arange(len(filled[best])) + 1)


def _first_rows(cells: pd.DataFrame) -> list[list[str]]:
    rows: list[list[str]] = cells.head(_ROWS_SEARCHED).to_numpy().tolist()
    return rows


def _equals(cells: pd.DataFrame, row: Sequence[str]) -> np.ndarray:
    """Which rows hold just these cells, padding aside."""
    matches = np.ones(len(cells), dtype=bool)
    for (_, column), expected in zip(cells.items(), row, strict=True):
        matches[matches] = [cell.strip() == expected for cell in column.to_numpy()[matches]]
    return matches


def _check_widths(
    cells: pd.DataFrame, headers: list[str], widths: np.ndarray, path: Path
) -> list[str]:
    """A row with a cell too many or too few may have its values under the wrong headers."""
    width = max(position for position, header in enumerate(headers) if header) + 1
    overflowing = ~_equals(cells.iloc[:, width:], headers[width:])
    if overflowing.any():
        raise PokeclassError(
            f"{path}, line {cells.index[overflowing][0]}: the row runs past the header's "
            f"{count(width, 'column')}. Quote a cell that holds the separator, or add a header."
        )
    short = cells.index[widths < width]
    if short.empty:
        return []
    lines = some_of((f"line {line}" for line in short), len(short))
    return [
        f"Fewer cells than the header's {width}, so the last columns are taken as empty: {lines}. "
        "Check that no cell is missing in the middle."
    ]


def _unnamed_columns(sheet: Sheet) -> list[str]:
    """A merged header cell leaves such columns. One before the first header is just an index."""
    unnamed = [
        str(position + 1)
        for position, header in enumerate(sheet.headers)
        if not header and any(sheet.headers[:position])
        if any(map(str.strip, sheet.cells.iloc[:, position]))
    ]
    return [f"Ignored for lack of a header: column {some(unnamed)}."] if unnamed else []
