"""The door of the API: arguments are checked by their names, and notes put on the result."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from inspect import signature
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numpy as np

from pokeclass.classifier.priors import parse_priors
from pokeclass.classifier.splits import parse_split
from pokeclass.core.knobs import Descent
from pokeclass.dex.schema import BUNDLED, FIELDS, FRAME, Source
from pokeclass.messages import PokeclassError, option
from pokeclass.names import Names, choose, split_names
from pokeclass.reporting import collecting_notes, note

if TYPE_CHECKING:
    from pandas import DataFrame

Function = TypeVar("Function", bound=Callable[..., Any])
Data: TypeAlias = "str | os.PathLike[str] | DataFrame"
ColumnMap = Mapping[str, Names]


def is_frame(value: object) -> bool:
    # Whoever has a DataFrame has loaded pandas, so nobody else waits for it.
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def make_source(data: Data, columns: ColumnMap | None, encoding: str | None) -> Source:
    keys = {column: column for column in FIELDS}
    mapping = tuple(
        (choose(column, keys, f"{option('columns')} key"), header)
        for column, headers in (columns or {}).items()
        for header in ([headers] if isinstance(headers, str) else headers)
    )
    if not isinstance(data, str | os.PathLike):
        from pokeclass.dex.reading.frames import snapshot

        return Source(FRAME, mapping, frame=snapshot(data))
    name = os.fspath(data)
    return Source(name.lower() if name.lower() in BUNDLED else name, mapping, encoding)


def sources(
    source_of: Callable[[Any, ColumnMap | None, str | None], Source],
    tables: Iterable[object],
    data: object,
    columns: ColumnMap | None,
    encoding: str | None,
) -> tuple[Source, list[Source]]:
    """The data and the files. The layout options describe the files if there are any."""
    files = [source_of(table, columns, encoding) for table in tables if table is not None]
    return source_of(data, None, None) if files else source_of(data, columns, encoding), files


def _a(*kinds: type) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        if not isinstance(value, kinds):
            raise TypeError
        return value

    return convert


def _classifier(value: Any) -> Any:
    # Imported here, since `matchup` has no use for it.
    from pokeclass.classifier.fitted import Fitted

    return _a(Fitted)(value)


def _number(value: Any) -> float:
    return float(_a(Real)(value))


def _numbers(value: Any) -> list[float]:
    """A comma list, a sequence or a matrix, row by row."""
    cells = value.split(",") if isinstance(value, str) else value
    return [float(number) for number in np.asarray_chkfinite(cells, dtype=float).ravel()]


def _size(value: Any) -> list[float]:
    return _numbers(re.sub("[xX×]", ",", value) if isinstance(value, str) else value)


def _whole(value: Any) -> int:
    if _a(Real)(value) != int(value):
        raise ValueError
    return int(value)


def _count(value: Any) -> int:
    if _whole(value) < 0:
        raise ValueError
    return int(value)


def _seed(value: Any) -> int:
    if abs(_whole(value)) >= 2**63:
        raise ValueError
    return int(value)


def _hits(value: Any) -> str:
    """As a table's cell holds them."""
    hits = value.items() if isinstance(value, Mapping) else value
    if isinstance(hits, str):
        return hits
    return "|".join(
        hit if isinstance(hit, str) else "=".join(str(_a(str, Real)(part)) for part in hit)
        for hit in hits
    )


def _path(value: Any) -> str:
    return str(_a(str)(os.fspath(value)))


def _names(value: Any) -> Names:
    return value if isinstance(value, str) else [str(_a(str)(name)) for name in value]


def _descent(value: Any) -> Descent:
    return Descent(_number(_a(Descent)(value).learning_rate), _whole(value.steps), value.loss)


def _queries(value: Any) -> list[Any]:
    """Names, numbers and DataFrames, however they are nested."""
    if isinstance(value, str) or is_frame(value):
        return [value]
    # These would pass for Pokédex numbers: a mask, bytes, or a matrix of stats.
    if isinstance(value, bool | bytes | Mapping) or getattr(value, "ndim", 0) > 1:
        raise TypeError
    if isinstance(value, Iterable):
        return [query for item in value for query in _queries(item)]
    return [str(_whole(value))]


_EXPECTED: list[tuple[str, Callable[[Any], Any], str]] = [
    ("classifier", _classifier, "a Classifier, such as report.classifier"),
    ("pokemon", _queries, "names or Pokédex numbers"),
    ("data file", lambda v: v if is_frame(v) else _path(v), "a path or a DataFrame"),
    ("path", _path, "a path"),
    ("model type name encoding color against", _a(str), "a name"),
    ("features types moves ability egg_groups my_moves", _names, "a name or a list of names"),
    ("stats", lambda v: v if isinstance(v, str) else list(v), "a list of numbers"),
    ("kind", _a(str), "the name of a picture"),
    ("size", _size, "a width and a height, such as 1920x1080"),
    ("mean covariance", _numbers, "a comma list of numbers"),
    ("height weight", _a(str, Real), "a number"),
    ("shrinkage l2 smoothing learning_rate", _number, "a number"),
    ("hits", _hits, "a mapping such as {'fire': 'super'}"),
    (
        "priors",
        lambda v: parse_priors(v, split_names(v)),
        "'equal' or a mapping of types to shares",
    ),
    ("mistakes", _count, "a whole number, 0 or more"),
    ("cv n steps", _whole, "a whole number"),
    ("seed", _seed, "a whole number below 2**63"),
    ("split", lambda v: parse_split(_a(str, Real)(v)), "a Pokédex number, a share or None"),
    ("tune", lambda v: bool(_number(v + 0)), "True, False or None"),
    ("descent", _descent, "a Descent of a rate, a number of steps and a loss"),
    (
        "columns",
        lambda v: {_a(str)(key): _names(headers) for key, headers in v.items()},
        "a mapping such as {'hp': 'Health'}",
    ),
]
_CHECKS = {name: (check, wanted) for names, check, wanted in _EXPECTED for name in names.split()}
# None means nothing seen, no split or the built-in model, though it is not their default.
_TAKE_NONE = ("classifier", "split", "moves", "ability", "egg_groups", "hits", "my_moves")


def checked(keyword: str, value: Any, like: str | None = None) -> Any:
    """The value in its plain form. `like` names another argument whose forms it takes."""
    convert, expected = _CHECKS[like or keyword]
    try:
        return convert(value)
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        shown = repr(value) if isinstance(value, str | Real | None) else f"a {type(value).__name__}"
        raise PokeclassError(f"{option(keyword)} is {shown}. Give {expected}.") from None


def public(*unchecked: str) -> Callable[[Function], Function]:
    """`unchecked` names the arguments that the function takes in more forms than the others do."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            bound = signature(function).bind(*arguments, **keywords)
            for name, value in bound.arguments.items():
                is_unset = value is bound.signature.parameters[name].default
                if not (name in unchecked or is_unset or (value is None and name in _TAKE_NONE)):
                    bound.arguments[name] = checked(name, value)
            with collecting_notes() as notes:
                result = function(*bound.args, **bound.kwargs)
            if isinstance(getattr(result, "notes", None), list):
                result.notes[:0] = notes
            else:
                note(*notes)
            return result

        return cast(Function, call)

    return decorate
