"""Training rows give each column one description, and every file's cells are then parsed by it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.reporting import note
from pokeclass.table.encoder import check_width
from pokeclass.table.identifiers import is_counter_header, is_id_header
from pokeclass.table.kinds import KINDS, Feature, Flag, Kind, Number, kind_named
from pokeclass.table.kinds.flag import are_zero_or_one
from pokeclass.table.kinds.kind import BadCellError
from pokeclass.table.kinds.number import Numeric
from pokeclass.table.notation import Locale
from pokeclass.table.rows import FRAME, Table, user_column, user_header

if TYPE_CHECKING:
    from pokeclass.table.kinds.survey import Survey

Rows = TypeVar("Rows", bound=Table)
# A column that its subject has parsed already, such as a Pokémon's stat, has None.
Descriptions = dict[str, Kind | None]


def describe(survey: "Survey") -> Kind:
    """Return the description by the first kind that recognises the column."""
    declared, kinds = survey.declared, map(kind_named, KINDS)
    allowed = (k for k in kinds if not declared or declared in k.DECLARED_AS or KINDS[-1] == k.KIND)
    return next(filter(None, (kind.recognise(survey) for kind in allowed)))


def survey_of(
    rows: Table, name: str, header: str, gaps: tuple[str, ...] = (), locale: Locale | None = None
) -> "Survey":
    """Survey one column in all of a table's rows."""
    # Imported here, since a dex with only its usual columns starts sooner without it.
    from pokeclass.table.kinds.survey import Survey

    cells = rows.cells(name)
    return Survey(name, header, cells, locale or Locale(rows), len(rows), cells.declared, gaps)


def choose_columns(
    training: Table,
    named: Iterable[str],
    optional: Iterable[str],
    declared: Mapping[str, str] | None = None,
    gaps: tuple[str, ...] = (),
    rows_in_file: int | None = None,
) -> Descriptions:
    """Describe each `named` column, and each `optional` one that is of use."""
    locale = Locale(training)

    def surveyed(name: str) -> "Survey":
        survey = survey_of(training, name, str(user_header(name)), gaps, locale)
        kind = (declared or {}).get(name, survey.declared)
        return replace(survey, rows_in_file=rows_in_file or len(training), declared=kind)

    found: Descriptions = {n: describe(surveyed(n)) if user_header(n) else None for n in named}
    constant, unread, identifying = list[str](), list[str](), list[Kind]()
    optional = list(optional)
    for place, name in enumerate(optional):
        # Describing the rest of a table that is far too wide would only delay the refusal.
        check_width(len(found), len(optional) - place)
        if not user_header(name):
            if training.has(name).any():
                found[name] = None
            else:
                constant.append(name)
        elif not (survey := surveyed(name)).varies:
            constant.append(survey.header)
        elif not (kind := describe(survey)).identifies_rows(survey):
            found[name] = kind
        elif presence := _presence(survey):
            found[name] = presence
        elif survey.has_unread_amounts:
            unread.append(survey.header)
        else:
            identifying.append(kind)
    # A table of hours 1, 2, 3 and a result has nothing else to learn from.
    if not found and len(counting := list(filter(_may_be_measured, identifying))) == 1:
        found[counting[0].name] = counting[0]
        identifying.remove(counting[0])
    causes = {
        "Left out, as it only identifies a row": [kind.title for kind in identifying],
        "Left out, as its cells cannot be read as numbers of one unit": unread,
        "Left out, as it never varies": constant,
        "Its values seldom repeat, so all that counts is whether it is empty": [
            kind.title for kind in found.values() if kind and kind.KIND == "presence"
        ],
    }
    note(*(f"{why}: {some(list(map(quote, each)))}." for why, each in causes.items() if each))
    return found


def _presence(survey: "Survey") -> Kind | None:
    from pokeclass.table.kinds.presence import Presence

    return Presence.in_place_of(survey)


def _may_be_measured(kind: Kind) -> bool:
    return isinstance(kind, Number) and not (
        is_id_header(kind.title) or is_counter_header(kind.title)
    )


def parsed(rows: Rows, features: Iterable[Feature | None]) -> Rows:
    """Parse the columns that these describe. One that the rows lack stays absent."""
    described = (each for each in features if isinstance(each, Kind) and each.name in rows.columns)
    # A subject's own columns, such as `hp`, are parsed by the subject and have no prefix.
    kinds = {
        kind.name: kind for kind in described if ":" in kind.name and kind.name not in rows.kinds
    }
    if not kinds:
        return rows
    locale = Locale(rows, {n: kind.marks for n, kind in kinds.items() if isinstance(kind, Numeric)})
    columns = {}
    for name, kind in kinds.items():
        try:
            columns[name] = kind.parse(rows.cells(name), locale)
        except BadCellError as error:
            raise _refusal(rows, kind, error) from None
    return replace(rows.with_columns(**columns), kinds={**rows.kinds, **kinds})


def _refusal(rows: Table, kind: Kind, error: BadCellError) -> PokeclassError:
    row, header = error.row, kind.title
    (text,) = rows.cells(kind.name).texts_at(np.array([row]))
    place, fix = "In the given values", "Correct it, or leave it empty."
    if rows.lines[row]:
        others = [option("category", header), option("drop", header)] * bool(user_header(kind.name))
        options = " or ".join([option("gap", text), *others])
        place = f"{rows.source}, {rows.where(row)}"
        fix = f"Correct the cell or empty it, or train with {options}."
    return PokeclassError(
        f"{place}, column {quote(header)}: {quote(text)} {error.reason}. {error.fix or fix}"
    )


def learn_features(training: Table, names: Iterable[str]) -> list[Feature]:
    """Complete the columns' descriptions by the rows of one fit."""
    return [training.kinds[name].learn(training) for name in names]


def table_of_numbers(headers: Sequence[str], x: Floats, lines: Ints) -> Table:
    """Make a table of a matrix, which needs no parsing. Every column is kept."""
    columns = dict(zip(map(user_column, headers), x.T, strict=True))
    kinds: dict[str, Kind] = {
        name: (Flag if are_zero_or_one(column) else Number)(name, str(user_header(name)))
        for name, column in columns.items()
    }
    return Table(FRAME, lines, columns, kinds=kinds)
