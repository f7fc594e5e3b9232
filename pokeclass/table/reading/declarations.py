"""Orange and some exports declare each column's kind and role in or under the header."""

import re
from collections.abc import Sequence
from typing import NamedTuple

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
_ROLE = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S*)(?: +|$))*")
_UNUSED_ROLES = {"meta", "m", "ignore", "i", "weight", "w"}
_PREFIX = re.compile(r"([cmi]?)([CDST]?)#(.+)")


class Declarations(NamedTuple):
    """The declarations take up `rows` rows under the header."""

    headers: list[str]
    kinds: dict[int, str]
    label: int | None
    rows: int


def find_declarations(headers: list[str], below: Sequence[list[str]]) -> Declarations | None:
    return _from_rows(headers, below) or _from_prefixes(headers)


def _from_rows(headers: list[str], below: Sequence[list[str]]) -> Declarations | None:
    kinds = [cell.lower() for cell in below[0]] if below else []
    words = [cell for cell in kinds if cell in _KINDS]
    # Orange may list a category's values in place of its kind.
    if not words or not all(cell in _KINDS or not cell or " " in cell for cell in kinds):
        return None
    has_roles = len(below) > 1 and any(below[1]) and all(map(_ROLE.fullmatch, below[1]))
    roles = below[1] if has_roles else [""] * len(kinds)
    # Rows of data may spell kinds too, but do not stop doing so after one row.
    following = below[1 + has_roles :]
    is_data = any(set(words) & {cell.lower() for cell in row} for row in following)
    is_spelt_out = any(len(word) > 1 for word in words) and 2 * len(words) > len(headers)
    is_brief = len(words) == sum(map(bool, headers)) > 1 and set(words) <= set("cdst")
    if not ("class" in roles or ((is_spelt_out or is_brief) and not is_data and len(headers) > 1)):
        return None
    declared = [_KINDS.get(cell, "category" if cell else "") for cell in kinds]
    return _declare(headers, declared, roles, 1 + has_roles)


def _from_prefixes(headers: list[str]) -> Declarations | None:
    """Read Orange's short form, in which cD#iris is a discrete class. A lone C#skill is a name."""
    found = [match if (match := _PREFIX.fullmatch(h)) and h[0] != "#" else None for h in headers]
    if sum(map(bool, found)) < 2 and not any(match and match[1] for match in found):
        return None
    names = [match[3] if match else header for match, header in zip(found, headers, strict=True)]
    kinds = [_KINDS.get(match[2].lower(), "") if match else "" for match in found]
    return _declare(names, kinds, [match[1] if match else "" for match in found], 0)


def _declare(headers: list[str], kinds: list[str], roles: list[str], rows: int) -> Declarations:
    """A column that is not for learning is declared as text, which no model reads."""
    declared = {position: kind for position, kind in enumerate(kinds) if kind}
    declared |= {p: "unused" for p, role in enumerate(roles) if _UNUSED_ROLES & set(role.split())}
    classes = [p for p, role in enumerate(roles) if {"class", "c"} & set(role.split())]
    return Declarations(headers, declared, classes[0] if len(classes) == 1 else None, rows)
