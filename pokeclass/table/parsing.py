"""A column of text is parsed into the kind that training gave it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TypeVar

import numpy as np

from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.reporting import note
from pokeclass.table.cells import is_blank, yes_or_no
from pokeclass.table.kinds import Survey
from pokeclass.table.numbers import decimal_marks, read_numbers, separators, unit_of, words_among
from pokeclass.table.rows import Column, Table, mapped, user_header
from pokeclass.table.source import Notation

Rows = TypeVar("Rows", bound=Table)
Kinds = Mapping[str, str | None]
Notations = tuple[tuple[str, Notation], ...]


def learn_notations(training: Table, kinds: Kinds) -> Notations:
    surveys = {name: Survey.of(training[name]) for name in _numeric(training, kinds)}
    known = {name: Notation("", unit_of(s.uses), s.has_few_values) for name, s in surveys.items()}
    found = _settled({name: list(survey.uses) for name, survey in surveys.items()}, known)
    return tuple((name, notation) for name, notation in found.items() if any(notation))


def with_kinds(rows: Rows, kinds: Kinds, notations: Notations = ()) -> Rows:
    """Parse the text of these columns. One that the rows lack stays absent."""
    texts = {name: list(dict.fromkeys(rows[name].tolist())) for name in _numeric(rows, kinds)}
    parsed = {
        name: _numbers(rows, name, texts[name], kinds[name] == "flag", notation)
        for name, notation in _settled(texts, dict(notations)).items()
    }
    named = (name for name, kind in kinds.items() if kind == "name" and name in rows.columns)
    parsed |= {name: mapped(rows[name], _as_name) for name in named}
    return rows.with_columns(**parsed) if parsed else rows


def _numeric(rows: Table, kinds: Kinds) -> Iterable[str]:
    return (n for n, kind in kinds.items() if kind in ("number", "flag") and n in rows.columns)


def _settled(texts: Mapping[str, list[str]], known: Mapping[str, Notation]) -> dict[str, Notation]:
    """A file is written in one locale, so one column's decimal mark speaks for the others."""
    notations = {name: known.get(name, Notation()) for name in texts}
    marks = {name: decimal_marks(texts[name], notations[name].unit) for name in texts}
    in_file = set[str]().union(*marks.values())
    return {
        name: each._replace(
            separators=separators(texts[name], marks[name], in_file, each.separators)
        )
        for name, each in notations.items()
    }


def _numbers(rows: Table, name: str, texts: list[str], is_flag: bool, notation: Notation) -> Column:
    cells, header, unseen = rows[name].tolist(), user_header(name) or name, list[str]()

    def on_fault(text: str, reason: str) -> float:
        with suppress(ValueError):
            if is_flag:
                return yes_or_no(text)
        if (is_flag or notation.has_few_values) and not notation.unit and words_among([text]):
            unseen.append(quote(text))
            return np.nan
        row = cells.index(text)
        place = f"{rows.source}, {rows.where(row)}" if rows.lines[row] else "In the given values"
        raise PokeclassError(
            f"{place}, column {quote(header)}: {quote(text)} {reason}. Correct the cell or empty "
            f"it, or train with {option('category', header)} or {option('drop', header)}."
        )

    values = dict(zip(texts, read_numbers(texts, notation, on_fault).tolist(), strict=True))
    if unseen:
        note(f"No training row has this {header}, so it counts as a gap: {some(unseen)}.")
    return np.fromiter(map(values.__getitem__, cells), float, len(cells))


def _as_name(text: str) -> tuple[str, ...]:
    return () if is_blank(text) and text.lower() != "none" else (text,)
