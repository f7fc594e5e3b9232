"""A table of Pokémon becomes a dex in steps: sheet, headers, cells, types and checks."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from pokeclass.defaults import REST, STATS
from pokeclass.game.bundled import species_cells
from pokeclass.game.dex import Dex, as_column, blank
from pokeclass.game.reading import cells, checks
from pokeclass.game.reading.checks import in_metric
from pokeclass.game.reading.errors import ColumnError
from pokeclass.game.reading.files import read_dex_sheet
from pokeclass.game.reading.headers import Headers
from pokeclass.game.reading.types import is_pokemon, tidy_types
from pokeclass.game.schema import CONTEXT, FEATURES, Columns, DexSource
from pokeclass.messages import PokeclassError, quote
from pokeclass.reporting import note
from pokeclass.table.reading.entries import from_entries
from pokeclass.table.reading.frames import frame_sheet
from pokeclass.table.reading.sheet import Sheet
from pokeclass.table.rows import FRAME, Column, place, user_column, user_header


def read(
    source: DexSource, required: Collection[str], wanted: Collection[str], remembered: Columns
) -> Dex:
    is_bundled, used = source.is_bundled, [*required, *wanted]
    if source.data == FRAME:
        sheet = frame_sheet(source.frame)
    elif is_bundled and source.game.species and source.data == source.game.dex:
        species = species_cells(source.game)
        sheet = from_entries(species, range(-1, -len(species) - 1, -1), source.data)
    else:
        named = [
            *(h for _, h in source.columns + remembered),
            *filter(None, map(user_header, used)),
        ]
        sheet = read_dex_sheet(source, named)
    headers = Headers(source.data, sheet.headers, sheet.is_headed)
    positions = headers.match(source.columns, remembered, used, not source.label)
    if REST in wanted:
        wanted = [column for column in wanted if column != REST]
        rest = _rest(sheet.headers, positions, used, source)
        positions, used = positions | rest, [*used, *rest]
    if source.label and (lost := [c for c in required if user_header(c) and c not in positions]):
        raise PokeclassError(headers.without(str(user_header(lost[0]))))
    _check_columns(headers, positions, required, wanted)
    if not len(sheet.lines):
        raise PokeclassError(f"{source.data} has a header and no rows. Add some.")

    columns = {
        column: _parse_all(sheet, found, column, source, is_used=column in used)
        for column, found in positions.items()
        if column in used or column in CONTEXT
    }
    dex = Dex(
        source.data,
        sheet.lines,
        columns,
        source.game,
        separator=sheet.separator,
        decimal=source.decimal,
    )
    dex = tidy_types(dex, has_types := not source.label and is_pokemon(dex))
    if has_types and not is_bundled:
        note(*checks.wrong_totals(dex), *checks.impossible_stats(dex))
        note(*checks.row_numbers(dex))
    elif "family" in columns and "type1" in dict(source.columns + remembered):
        # In a table of other things, a column called Family is no evolution line.
        is_named = is_bundled or "family" in dict(source.columns + remembered)
        dex = dex if is_named else dex.with_columns(family=as_column("family", [""] * len(dex)))
    return dex if is_bundled else in_metric(dex)


def _rest(
    headers: Sequence[str],
    positions: Mapping[str, list[int]],
    used: Collection[str],
    source: DexSource,
) -> dict[str, list[int]]:
    """Return every column not yet in use. Among Pokémon, a known one keeps its meaning."""
    taken = (
        ("type1", *used)
        if source.label
        else ("type1", "type2", "type3", "family", *used, *FEATURES)
    )
    skipped = {place for column in taken for place in positions.get(column, ())}
    rest = {c: positions[c] for c in FEATURES if c in positions and not source.label}
    for position, header in enumerate(headers):
        if (
            header
            and position not in skipped
            and rest.setdefault(user_column(header), [position]) != [position]
        ):
            raise PokeclassError(f"{source.data} has two headers {quote(header)}. Rename one.")
    return rest


def _check_columns(
    headers: Headers,
    found: Collection[str],
    required: Collection[str],
    wanted: Collection[str],
) -> None:
    missing = [column for column in required if column not in found]
    absent = [column for column in wanted if column not in found]
    if not missing and len(absent) == len(wanted):
        missing = [column for column in absent if not (required and user_header(column))]
    if missing:
        raise ColumnError(headers.lacking(missing), missing, not any(map(user_header, missing)))
    # Some stats without the others suggest a spelling that is not known here.
    if (stats := [column for column in absent if column in STATS]) and (
        set(STATS) & set(found) or headers.stat_list()
    ):
        note(headers.lacking(stats))


def _parse_all(
    sheet: Sheet, positions: list[int], column: str, source: DexSource, is_used: bool
) -> Column:
    parts = [_parse(sheet, position, column, source, is_used) for position in positions]
    if len(parts) == 1:
        return parts[0]
    return as_column(column, [cells.distinct(chain(*row)) for row in zip(*parts, strict=True)])


def _parse(sheet: Sheet, position: int, column: str, source: DexSource, is_used: bool) -> Column:
    """Each distinct text is parsed once. A bad cell matters only in a column that is used."""
    codes, texts = sheet.columns[position].written
    parse = cells.parser(column, texts, source.game, source.decimal)
    gaps = {word.casefold() for word in source.gap}
    values = []
    for code, text in enumerate(texts):
        try:
            values.append(blank(column) if text.casefold() in gaps else parse(text))
        except ValueError as error:
            if is_used:
                line = sheet.lines[(codes == code).argmax()]
                raise ColumnError(
                    f"{source.data}, {place(source.data, line)}, "
                    f"column {quote(sheet.headers[position])}: "
                    f"{quote(text.strip())} {error}. Correct the cell or empty it.",
                    [column],
                ) from error
            values.append(blank(column))
    return as_column(column, values)[codes]
