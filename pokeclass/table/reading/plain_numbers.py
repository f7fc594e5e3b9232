"""pandas' parser reads all of a file's columns of plain numbers in one pass."""

import io
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from pokeclass.core.arrays import Ints
from pokeclass.table.limits import MOST_COLUMNS
from pokeclass.table.reading.column import (
    FEW,
    MOST_WORDS,
    PLAIN_NUMBER,
    Numbers,
    SheetColumn,
    Texts,
)
from pokeclass.table.reading.records import Records

_ROWS_SAMPLED, _BLOCK, _FEWEST_ROWS = 12, 2**20, 2**11
# No model uses more columns than these, so the rest of a wider file may never need parsing.
_BATCH = MOST_COLUMNS + 100
# Before 3.1, pandas' quick parser could be wrong in the last digits of a number.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_PRECISION: dict[str, Any] = {} if _IS_EXACT else {"float_precision": "round_trip"}


def sheet_columns(records: Records, rows: Ints, columns: Sequence[int]) -> list[SheetColumn]:
    """Return columns that parse their numbers together, when the first is asked for them."""

    @cache
    def parsed(batch: int, decimal: str) -> dict[int, Numbers]:
        return _parse(records, rows, [own for own in columns if own // _BATCH == batch], decimal)

    def numbers(column: int, decimal: str) -> Numbers | None:
        return parsed(column // _BATCH, decimal).get(column)

    return [
        SheetColumn(len(rows), partial(_texts, records, rows, column), partial(numbers, column))
        for column in columns
    ]


def _texts(records: Records, rows: Ints, column: int, chosen: Ints) -> Texts:
    return records.texts(column, rows[chosen])


def _parse(
    records: Records, rows: Ints, columns: Sequence[int], decimal: str
) -> dict[int, Numbers]:
    """Return the columns that pandas could read. The others are left to be read as text."""
    if decimal == records.separator:
        return {}
    step = max(len(rows) // _ROWS_SAMPLED, 1)
    sample = [records.row(row) for row in rows[::step].tolist()]
    likely = [column for column in columns if _looks_plain(sample, column, decimal)]
    words = _words(records, rows, likely, decimal)
    if not (chosen := list(words)):
        return {}
    values, done = np.empty((len(chosen), len(rows))), 0
    for block in _blocks(records, rows, chosen, set().union(*words.values()), decimal):
        # Infinity marks a column in which pandas met text.
        if not set(kinds := [dtype.kind for dtype in block.dtypes]) <= set("iuf"):
            block = block.iloc[:, np.isin(kinds, list("iuf"))].reindex(
                columns=block.columns, fill_value=np.inf
            )
        values[:, done : done + len(block)] = block.to_numpy(dtype=float).T
        done += len(block)
    return {
        column: Numbers(own, records.texts(column, rows[np.isnan(own)]))
        for column, own in zip(chosen, values, strict=True)
        if not np.isinf(own).any()
    }


def _looks_plain(sample: Sequence[list[str]], column: int, decimal: str) -> bool:
    cells = [row[column] for row in sample if column < len(row) and row[column][-1:].isdigit()]
    return bool(cells) and all(map(PLAIN_NUMBER[decimal].fullmatch, cells))


def _words(
    records: Records, rows: Ints, columns: Sequence[int], decimal: str
) -> dict[int, set[str]]:
    """Return the words of each column that has few, spelt as pandas will meet them."""
    found = {}
    for column in columns:
        if len(odd := rows[~records.ends_in_digit(column, rows)]) >= FEW:
            # A number may be followed by a quote, a space or a carriage return.
            odd = odd[records.last_bytes(column, odd) - ord("0") >= 10]
        written = records.as_written(column, odd)[1] if len(odd) else []
        cells = (cell.removesuffix("\r").lstrip(" ").strip('"') for cell in written)
        words = {cell for cell in cells if not PLAIN_NUMBER[decimal].fullmatch(cell.strip())}
        if len(set(map(str.strip, words))) <= MOST_WORDS:
            found[column] = words
    return found


def _blocks(
    records: Records, rows: Ints, columns: Sequence[int], words: Collection[str], decimal: str
) -> Iterator[pd.DataFrame]:
    """Parse a few megabytes at a time, so that no second copy of a long table is made."""
    size = max(_BLOCK * len(rows) // len(records.content), _FEWEST_ROWS)
    width = max(int(records.widths[rows].max()), columns[-1] + 1)
    header, content = records.separator.join(map(str, range(width))), memoryview(records.content)
    for start in range(0, len(rows), size):
        own = rows[start : start + size]
        # Rows that follow each other in the file are one slice of it.
        jumps = np.flatnonzero(np.diff(own) != 1)
        starts = records.starts[own[np.append(0, jumps + 1)]].tolist()
        stops = records.stops[own[np.append(jumps, -1)]].tolist()
        runs = map(content.__getitem__, map(slice, starts, stops))
        block: Any = pd.read_csv(
            io.BytesIO(b"\n".join([header.encode(), *runs, b""])),
            sep=records.separator,
            decimal=decimal,
            usecols=list(columns) if len(columns) < width else None,
            index_col=False,
            na_values=["", *words],
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            **_PRECISION,
        )
        yield block
