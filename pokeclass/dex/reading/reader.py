"""Any table of Pokémon, read into the clean schema: sheet, headers, cells, types, checks."""

from collections.abc import Collection
from functools import partial
from itertools import chain
from pathlib import Path

import pandas as pd

from pokeclass.dex.loading import load
from pokeclass.dex.reading import cells, checks
from pokeclass.dex.reading.files import read_sheet
from pokeclass.dex.reading.frames import frame_sheet
from pokeclass.dex.reading.headers import Headers, likeness
from pokeclass.dex.reading.labels import is_pokemon, tidy_types
from pokeclass.dex.reading.sheet import Sheet
from pokeclass.dex.reading.units import in_metric
from pokeclass.dex.schema import BUNDLED, CONTEXT, FRAME, STATS, Columns, Source, own_header
from pokeclass.dex.table import Column, Dex, as_column, blank, place
from pokeclass.game.files import data_file
from pokeclass.messages import PokeclassError, quote
from pokeclass.reporting import note


def read(
    source: Source, required: Collection[str], wanted: Collection[str], remembered: Columns
) -> Dex:
    is_bundled, used = source.data in BUNDLED, [*required, *wanted]
    if source.data == FRAME:
        sheet = frame_sheet(source.frame)
    else:
        path = data_file(f"{source.data}.csv") if is_bundled else Path(source.data)
        encoding = "utf-8" if is_bundled else source.encoding
        named = [*(h for _, h in source.columns + remembered), *filter(None, map(own_header, used))]
        sheet = read_sheet(path, encoding, partial(likeness, given=named))
    headers = Headers(source.data, sheet.headers)
    positions = headers.match(source.columns, remembered, used)
    _check_columns(headers, positions, required, wanted)
    if sheet.cells.empty:
        raise PokeclassError(f"{source.data} has a header and no rows. Add some Pokémon.")

    columns = {
        column: _parse_all(sheet, found, column, source.data, is_used=column in used)
        for column, found in positions.items()
        if column in used or column in CONTEXT
    }
    dex = tidy_types(Dex(source.data, sheet.cells.index.to_numpy(), columns))
    if not is_bundled and is_pokemon(dex):
        note(*checks.wrong_totals(dex), *checks.impossible_stats(dex))
        note(*checks.row_numbers(dex, _national))
    elif "family" in columns and "type1" in dict(source.columns + remembered):
        # In a table of other things, a column called Family is no evolution line.
        is_named = is_bundled or "family" in dict(source.columns + remembered)
        dex = dex if is_named else dex.with_columns(family=as_column("family", [""] * len(dex)))
    return dex if is_bundled else in_metric(dex, _national)


def _national() -> Dex:
    return load(Source("national"), ("height", "weight"))


def _check_columns(
    headers: Headers,
    found: Collection[str],
    required: Collection[str],
    wanted: Collection[str],
) -> None:
    missing = [column for column in required if column not in found]
    absent = [column for column in wanted if column not in found]
    if not missing and len(absent) == len(wanted):
        missing = [column for column in absent if not (required and own_header(column))]
    if missing:
        raise PokeclassError(headers.lacking(missing))
    # Some stats without the others suggest a spelling that is not known here.
    if (stats := [column for column in absent if column in STATS]) and set(STATS) & set(found):
        note(headers.lacking(stats))


def _parse_all(
    sheet: Sheet, positions: list[int], column: str, source: str, is_used: bool
) -> Column:
    parts = [_parse(sheet, position, column, source, is_used) for position in positions]
    if len(parts) == 1:
        return parts[0]
    return as_column(column, [cells.distinct(chain(*row)) for row in zip(*parts, strict=True)])


def _parse(sheet: Sheet, position: int, column: str, source: str, is_used: bool) -> Column:
    """Each distinct text is parsed once. A bad cell matters only in a column that is used."""
    codes, distinct = pd.factorize(sheet.cells.iloc[:, position].to_numpy())
    texts: list[str] = distinct.tolist()
    parse = cells.parser(column, texts)
    values = []
    for code, text in enumerate(texts):
        try:
            values.append(parse(text))
        except ValueError as error:
            if is_used:
                line = sheet.cells.index[(codes == code).argmax()]
                raise PokeclassError(
                    f"{source}, {place(source, line)}, column {quote(sheet.headers[position])}: "
                    f"{quote(text.strip())} {error}. Correct the cell or empty it."
                ) from error
            values.append(blank(column))
    return as_column(column, values)[codes]
