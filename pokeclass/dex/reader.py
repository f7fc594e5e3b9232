"""Any table of Pokémon, read into the clean schema: grid, headers, cells, types, checks."""

from collections.abc import Collection
from functools import partial
from itertools import chain
from pathlib import Path

import pandas as pd

from pokeclass.dex import cells, checks
from pokeclass.dex.game import data_file
from pokeclass.dex.grid import Grid, read_grid
from pokeclass.dex.headers import Headers, likeness
from pokeclass.dex.labels import tidy_types
from pokeclass.dex.schema import BUNDLED, STATS, Columns, Source
from pokeclass.dex.table import Column, Dex, as_column, blank
from pokeclass.messages import PokeclassError, quote

# Read whenever they are there, since they identify a row or show a fault in it.
_CONTEXT = ("id", "name", "type1", "type2", "family", "total", *STATS)


def read(
    source: Source,
    notes: list[str],
    required: Collection[str] = (),
    wanted: Collection[str] = (),
    remembered: Columns = (),
) -> Dex:
    """The `required` columns must all be there, and at least one of the `wanted`.

    `remembered` is a saved model's --column mapping, which applies where its headers occur.
    """
    is_bundled = source.data in BUNDLED
    path = data_file(source.data) if is_bundled else Path(source.data)
    encoding = "utf-8" if is_bundled else source.encoding
    grid = read_grid(path, encoding, partial(likeness, given=source.columns + remembered), notes)
    headers = Headers(source.data, grid.headers)
    used = [*required, *wanted]
    positions = headers.match(source.columns, remembered, used)
    _check_columns(headers, positions, required, wanted, notes)
    if grid.cells.empty:
        raise PokeclassError(f"{source.data} has a header and no rows. Add some Pokémon.")

    columns = {
        column: _parse_all(grid, found, column, source.data, is_used=column in used)
        for column, found in positions.items()
        if column in used or column in _CONTEXT
    }
    dex = tidy_types(Dex(source.data, grid.cells.index.to_numpy(), columns), notes)
    if not is_bundled:
        notes.extend(checks.wrong_totals(dex) + checks.impossible_stats(dex))
        notes.extend(checks.row_numbers(dex, lambda: read(Source("national"), [])))
    return dex


def _check_columns(
    headers: Headers,
    found: Collection[str],
    required: Collection[str],
    wanted: Collection[str],
    notes: list[str],
) -> None:
    missing = [column for column in required if column not in found]
    absent = [column for column in wanted if column not in found]
    if not missing and len(absent) == len(wanted):
        missing = absent
    if missing:
        no_split = " With no Pokédex number to split on, use --split none." * ("id" in missing)
        raise PokeclassError(
            f"{headers.source} has no column for {', '.join(missing)}. "
            f"{headers.advice(missing[0])}{no_split}"
        )
    # Some stats without the others suggest a spelling that is not known here.
    if (stats := [column for column in absent if column in STATS]) and set(STATS) & set(found):
        notes.append(
            f"{headers.source} has no column for {', '.join(stats)}. {headers.advice(stats[0])}"
        )


def _parse_all(grid: Grid, positions: list[int], column: str, source: str, is_used: bool) -> Column:
    parts = [_parse(grid, position, column, source, is_used) for position in positions]
    if len(parts) == 1:
        return parts[0]
    return as_column(column, [cells.distinct(chain(*row)) for row in zip(*parts, strict=True)])


def _parse(grid: Grid, position: int, column: str, source: str, is_used: bool) -> Column:
    """Each distinct text is parsed once. A bad cell matters only in a column that is used."""
    codes, distinct = pd.factorize(grid.cells.iloc[:, position].to_numpy())
    texts: list[str] = distinct.tolist()
    parse = cells.parser(column, texts)
    values = []
    for code, text in enumerate(texts):
        try:
            values.append(parse(text))
        except ValueError as error:
            if is_used:
                line = grid.cells.index[(codes == code).argmax()]
                raise PokeclassError(
                    f"{source}, line {line}, column {quote(grid.headers[position])}: "
                    f"{quote(text.strip())} {error}. Correct the cell or empty it."
                ) from error
            values.append(blank(column))
    return as_column(column, values)[codes]
