"""Weka's ARFF format declares its columns, and then lists dense or sparse rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache, partial
from operator import call
from typing import NamedTuple

from pokeclass.core.arrays import Ints
from pokeclass.messages import PokeclassError, count, quote, some
from pokeclass.reporting import note
from pokeclass.table.reading.column import SheetColumn
from pokeclass.table.reading.delimited import grid_of_rows
from pokeclass.table.reading.frames import cell_text
from pokeclass.table.reading.sheet import Sheet, check_shape
from pokeclass.table.reading.text import Text

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# Weka parts values at commas or spaces, but some files leave a value with spaces unquoted.
_SPACED_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+")
_VALUE = re.compile(rf"{_QUOTED}|[^\s,][^,]*")
_SPARSE_VALUE = re.compile(rf"\s*(\d{{1,9}})\s+({_QUOTED}|[^\s,][^,]*)\s*(?:,|$)|(.+)")
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|(\w+)\s*(.*))", re.IGNORECASE
)
_COMMENT = re.compile(rf"(?<![^\s,{{])({_QUOTED})|%.*")
# Weka would cut a name or a declared value such as 5% short, but other programs write them.
_SPACED_COMMENT = re.compile(rf"(?<![^\s,{{])({_QUOTED})|(?<![^\s,}}'\"])%.*")
_WEIGHT = re.compile(r"(?<=[^\s,])[\s,]*\{\s*([-+.\deE]+)\s*\}$")
_DATE_CODES = {"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
_DATE_CODES |= {"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S", "SSS": "%f"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
# A date is left undeclared, so that it is read as the same cells in CSV would be.
_KINDS = {"numeric": "number", "real": "number", "integer": "number", "string": "text", "date": ""}


class _Attribute(NamedTuple):
    name: str
    kind: str
    values: tuple[str, ...] = ()
    date_format: str = ""

    @property
    def omitted(self) -> str:
        """A sparse row stands for this text where it leaves the attribute out."""
        return self.values[0] if self.values else "0" if self.kind == "number" else "?"

    def cell(self, token: str) -> str:
        """A bare ? is a gap. A quoted one is a value only where a set or a string can hold it."""
        text = _unquote(token)
        can_hold_it = self.kind == "text" or "?" in map(_unquote, self.values)
        return "" if text == "?" and (token.strip() == "?" or not can_hold_it) else text


def is_arff(text: Text) -> bool:
    _, first = next(_lines(text), (0, ""))
    return bool(re.match(r"@(relation|attribute)(\s|$)", first, re.IGNORECASE))


def read_arff(text: Text, path: str) -> Sheet:
    lines = _lines(text)
    attributes = list(_attributes(lines, path))
    if not attributes:
        raise PokeclassError(f"{path} declares no columns. Add an @attribute line for each.")
    rows = dict(lines)
    check_shape(len(rows), len(attributes), path)
    grid = grid_of_rows(_cells(rows, attributes, path), list(rows), path)
    columns = grid.columns(range(len(attributes)))
    for place, attribute in enumerate(attributes):
        if attribute.kind == "category":
            _check_values(attribute, columns[place], grid.lines, path)
        elif attribute.date_format:
            columns[place] = columns[place].mapped(partial(_in_iso, attribute.date_format))
    kinds = {place: attribute.kind for place, attribute in enumerate(attributes) if attribute.kind}
    headers = [attribute.name for attribute in attributes]
    return Sheet(headers, columns, grid.lines, kinds, label=len(attributes) - 1)


def _cells(
    rows: dict[int, str], attributes: Sequence[_Attribute], path: str
) -> Iterator[list[str]]:
    omitted, weights = [attribute.omitted for attribute in attributes], set()
    readers: list[Callable[[str], str]] = [lru_cache(2**8)(each.cell) for each in attributes]
    has_signs = any("%" in v and v[0] not in "'\"" for each in attributes for v in each.values)
    for number, line in rows.items():
        if "%" in line and not has_signs:
            line = _COMMENT.sub(r"\1", line).rstrip()
        weight = _WEIGHT.search(line) if line.endswith("}") else None
        weights.add(weight[1] if weight else "1")
        values, place = line[: weight.start()] if weight else line, f"{path}, line {number}"
        tokens = (_sparse if values.startswith("{") else _dense)(values, omitted, place)
        # Most rows have nothing to unquote.
        is_plain = not any(map(values.__contains__, "?'\"{"))
        yield tokens if is_plain else list(map(call, readers, tokens))
    if len(weights) > 1:
        note(f"The weights in {path} are not used: every row counts once.")


def _check_values(attribute: _Attribute, column: SheetColumn, lines: Ints, path: str) -> None:
    """A value that its set does not declare would become a class or a category unseen."""
    declared = [_unquote(value).strip() for value in attribute.values]
    (codes, distinct), allowed = column.written, {"", *declared}
    if strays := [code for code, text in enumerate(distinct) if text not in allowed]:
        raise PokeclassError(
            f"{path}, line {lines[(codes == strays[0]).argmax()]}: {quote(distinct[strays[0]])} is "
            f"not among the values of {quote(attribute.name)}: {some(list(map(quote, declared)))}. "
            "Correct it, or add it to the set."
        )


def _date_format(pattern: str) -> str:
    """Translate a date's pattern from Java's codes to Python's."""
    return re.sub(
        r"'([^']*)'|([a-zA-Z])\2*", lambda code: code[1] or _DATE_CODES.get(code[0], "?"), pattern
    )


def _in_iso(date_format: str, text: str) -> str:
    """A date that does not fit its pattern, or is a plain number such as a year, stays."""
    with suppress(ValueError, re.error):
        if "%d" in date_format and not text.isdigit():
            return cell_text(datetime.strptime(text, date_format))
    return text


def _lines(text: Text) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, without comments and blank lines."""
    for number, line in enumerate(text.open(), 1):
        if content := (_SPACED_COMMENT.sub(r"\1", line) if "%" in line else line).strip(
            " \t\n\x1a"
        ):
            yield number, content


def _attributes(lines: Iterator[tuple[int, str]], path: str) -> Iterator[_Attribute]:
    """Read the declarations, and leave `lines` at the first row."""
    for number, line in lines:
        if line.lower().startswith("@data"):
            return
        # KEEL's files add lines that list the inputs and the output.
        if line.lower().startswith(("@relation", "@input", "@output")):
            continue
        # A set of values may run over several lines.
        while "{" in line and "}" not in line and (following := next(lines, None)):
            line = f"{line} {following[1]}"
        if not (match := _ATTRIBUTE.fullmatch(line)):
            raise PokeclassError(
                f"{path}, line {number}: {quote(line)} is not a declaration. "
                "Write @attribute NAME KIND, and @data above the rows."
            )
        name, values, kind, rest = match.groups()
        if kind is None:
            tokens = (_VALUE if "," in values else _SPACED_VALUE).findall(values)
            yield _Attribute(_unquote(name), "category", tuple(tokens))
        elif kind.lower() in _KINDS:
            date_format = _date_format(_unquote(rest)) if kind.lower() == "date" else ""
            yield _Attribute(_unquote(name), _KINDS[kind.lower()], (), date_format)
        else:
            raise PokeclassError(
                f"{path}, line {number}: an attribute of the kind {quote(kind)} cannot be read. "
                f"Use {', '.join(_KINDS)} or a set such as {{a, b}}."
            )
    raise PokeclassError(f"{path} has no @data line. Add one above the rows.")


def _dense(line: str, omitted: list[str], place: str) -> list[str]:
    tokens = _VALUE.findall(line) if "'" in line or '"' in line else line.split(",")
    if len(tokens) != len(omitted) and len(spaced := _SPACED_VALUE.findall(line)) == len(omitted):
        return spaced
    if len(tokens) != len(omitted):
        raise PokeclassError(
            f"{place}: the row has {count(len(tokens), 'value')} for "
            f"{count(len(omitted), 'attribute')}. Write ? for a gap, and quote any comma."
        )
    return tokens


def _sparse(line: str, omitted: list[str], place: str) -> list[str]:
    tokens = omitted.copy()
    for position, token, rest in _SPARSE_VALUE.findall(line[1:].removesuffix("}").strip()):
        if rest or int(position) >= len(tokens):
            raise PokeclassError(
                f"{place}: {quote(rest or f'{position} {token}')} does not fit a sparse row. "
                f"Write {{place value, ...}}, with places from 0 to {len(tokens) - 1}."
            )
        tokens[int(position)] = token
    return tokens


def _unquote(token: str) -> str:
    token = token.strip()
    if len(token) < 2 or token[0] != token[-1] or token[0] not in "'\"":
        return token
    return _ESCAPE.sub(lambda escape: _unescape(escape[1]), token[1:-1])


def _unescape(code: str) -> str:
    if len(code) == 1:
        return _ESCAPED.get(code, code)
    # Half of a surrogate pair is no character, and could not be printed.
    return chr(int(code[1:], 16)).encode(errors="replace").decode()
