"""Orange and some exports declare each column's kind and role in or under the header."""

import re
from typing import NamedTuple

import numpy as np

from pokeclass.table.reading.grid import Grid
from pokeclass.table.reading.header_evidence import is_word
from pokeclass.table.reading.sheet import Sheet

_KINDS = {
    word: kind
    for kind, words in {
        "number": "c continuous numeric number real double float float32 float64 int int32 int64 "
        "integer",
        "category": "d discrete nominal categorical category factor binary bool boolean",
        "text": "s string",
        # These say too little, so the cells decide.
        "": "t time date datetime text str object character",
    }.items()
    for word in words.split()
}
_ROLE = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|(?:\\ |\S)+=(?:\\ |\S)*)(?: +|$))*")
_UNUSED_ROLES = {"meta", "m", "ignore", "i", "weight", "w"}
_PREFIX = re.compile(r"([cmiw]?[CDST]|[CDST]?[cmiw])#(.+)")
_ORANGE_GAPS = ("~", "?")


class Declarations(NamedTuple):
    """The declarations take up `rows` rows under the header."""

    headers: list[str]
    kinds: list[str]
    roles: list[str]
    rows: int

    def applied_to(self, sheet: Sheet) -> Sheet:
        """Columns with no header may be gone from the sheet, so only the others are matched."""
        places = [place for place, header in enumerate(sheet.headers) if header]
        named = (own for own in zip(self.headers, self.kinds, self.roles, strict=True) if own[0])
        kinds, classes = {}, []
        for place, (_, kind, role) in zip(places, named, strict=True):
            if kind := "unused" if _UNUSED_ROLES.intersection(role.split()) else kind:
                kinds[place] = kind
            if {"class", "c"}.intersection(role.split()):
                classes.append(place)
        columns = [c.mapped(lambda t: "" if t in _ORANGE_GAPS else t) for c in sheet.columns]
        label = classes[0] if len(classes) == 1 else None
        return sheet._replace(columns=columns, kinds=kinds, label=label)


def find_declarations(headers: list[str], grid: Grid) -> Declarations | None:
    """`grid` starts with the row of the headers."""
    return _from_rows(headers, grid) or _from_prefixes(headers)


def _from_rows(headers: list[str], grid: Grid) -> Declarations | None:
    if len(grid) < 3 or not any(cell.lower() in _KINDS or " " in cell for cell in grid.row(1)):
        return None
    cells, roles = grid.row(1), grid.row(2)
    has_roles = any(roles) and all(map(_ROLE.fullmatch, roles))
    below = grid.sample[2 + has_roles :]
    if not all(map(_describes, cells, below.T)):
        return None
    words = [cell.lower() for cell in cells if cell.lower() in _KINDS]
    kinds = [_KINDS.get(cell.lower(), "category" if cell else "") for cell in cells]
    # Letters and phrases are data in many tables, so one of these has to show that they are not.
    names_role = has_roles and any({"class", "meta", "ignore"} & {*role.split()} for role in roles)
    is_full = sum(map(bool, cells)) == sum(map(bool, headers)) > 1 and len(below) > 0
    is_spelt_out = any(len(word) > 1 for word in words) and 2 * len(words) > len(headers)
    has_numbers = is_full and "number" in kinds
    has_empty_roles = (
        is_full and grid.records.separator == "\t" and grid.lines[2] > grid.lines[1] + 1
    )
    if not (names_role or has_numbers or has_empty_roles or (is_spelt_out and len(below) > 1)):
        return None
    return Declarations(headers, kinds, roles if has_roles else [""] * len(cells), 1 + has_roles)


def _describes(cell: str, column: np.ndarray) -> bool:
    """Tell whether a cell gives the kind of the cells below it, or lists their values."""
    values = set(column) - {"", *_ORANGE_GAPS}
    if (kind := _KINDS.get(cell.lower())) is not None:
        # A table that lists fields has a column of kinds.
        are_kinds = 2 * sum(len(v) > 1 and v.lower() in _KINDS for v in values) > len(values)
        is_value = cell in values or are_kinds
        return not is_value and not (kind == "number" and any(map(is_word, values)))
    listed = {value.replace("\\ ", " ") for value in re.split(r"(?<!\\) ", cell)}
    return not cell or values <= listed


def _from_prefixes(headers: list[str]) -> Declarations | None:
    """Read Orange's short form, in which cD#iris is a discrete class. A lone C#skill is a name."""
    found = list(map(_PREFIX.fullmatch, headers))
    letters = [match[1] if match else "" for match in found]
    roles = [own.strip("CDST") for own in letters]
    if sum(map(bool, found)) < 2 and not any(roles):
        return None
    names = [match[2] if match else header for match, header in zip(found, headers, strict=True)]
    kinds = [_KINDS.get(own.strip("cmiw").lower(), "") for own in letters]
    return Declarations(names, kinds, roles, 0)
