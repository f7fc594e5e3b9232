"""A public function's arguments are checked by their names, and its notes put on its result."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from inspect import Parameter, Signature, signature
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, TypeVar, cast, get_args

import numpy as np

from pokeclass.core.knobs import Descent
from pokeclass.messages import PokeclassError, option
from pokeclass.names import Names
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.rows import FRAME
from pokeclass.table.source import Split, parse_split

if TYPE_CHECKING:
    from pandas import DataFrame

Function = TypeVar("Function", bound=Callable[..., Any])
Data: TypeAlias = "str | os.PathLike[str] | DataFrame"
GameName: TypeAlias = "str | os.PathLike[str]"
ColumnMap = Mapping[str, Names]
Stats = str | Sequence[float]
Threshold = float | str | Mapping[str, float]


class RowKeywords(TypedDict, total=False):
    """These keywords say where rows come from. Together they become one `Source`."""

    data: "Data | None"
    game: "GameName | None"
    columns: ColumnMap | None
    encoding: str | None
    decimal: str | None


class SplitKeywords(RowKeywords, total=False):
    split: Split | float


class LabelKeywords(SplitKeywords, total=False):
    label: str | int | None
    label_file: "Data | None"


class RoleKeywords(TypedDict, total=False):
    """These keywords say what the columns other than the label are for."""

    drop: Names | None
    category: Names | None
    group: str | None
    id: str | None
    words: Names | None
    gap: "str | float | Iterable[str | float] | None"
    above: float | str | None


class TrainingKeywords(LabelKeywords, RoleKeywords, total=False):
    pass


class FittingKeywords(TrainingKeywords, total=False):
    """The keywords that these add become one `Options`."""

    tune: bool | None
    priors: Any
    products: bool
    curves: bool
    threshold: Threshold | None
    seed: int


def file_keywords(data: Any, encoding: str | None) -> dict[str, Any]:
    """Return the fields of a `Source` that stand for a path or a DataFrame."""
    if not is_frame(data):
        return {"data": data, "encoding": encoding, "frame": None}
    from pokeclass.table.reading.frames import snapshot

    return {"data": FRAME, "encoding": None, "frame": snapshot(data)}


def headers_in(names: Names | None) -> tuple[str, ...]:
    """A header may hold a comma, so one text is one header."""
    return (names,) if isinstance(names, str) else tuple(names or ())


def is_frame(value: object) -> bool:
    # Whoever has a DataFrame has loaded pandas, so nobody else waits for it.
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def _a(*kinds: type) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        if not isinstance(value, kinds):
            raise TypeError
        return value

    return convert


def _classifier(value: Any) -> Any:
    # Imported here, since `matchup` has no use for a classifier or its settings.
    from pokeclass.learn.classifier import Classifier

    return _a(Classifier)(value)


def _priors(value: Any) -> Any:
    from pokeclass.learn.settings import parse_priors

    return parse_priors(value)


def _threshold(value: Any) -> Any:
    from pokeclass.learn.threshold import parse_threshold

    return parse_threshold(dict(value) if isinstance(value, Mapping) else _a(str, Real)(value))


def _gap_words(value: Any) -> tuple[str, ...]:
    """A word may hold a comma, so one text is one word."""
    words = [value] if isinstance(value, str | Real) else value
    return tuple(str(_a(str, Real)(word)).strip() for word in words)


def _decimal_mark(value: Any) -> str:
    if value not in (".", ","):
        raise ValueError
    return str(value)


def _cut(value: Any) -> float | str:
    if isinstance(value, str) and value.strip().lower() == "median":
        return "median"
    (number,) = _numbers([value])
    return number


def _number(value: Any) -> float:
    return float(_a(Real)(value))


def _truth(value: Any) -> bool:
    return bool(_number(value + 0))


def _numbers(value: Any) -> list[float]:
    """Read a comma list, a sequence or a matrix, row by row."""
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
    """Write the hits as a table's cell holds them."""
    hits = value.items() if isinstance(value, Mapping) else value
    if isinstance(hits, str):
        return hits
    return "|".join(
        hit if isinstance(hit, str) else "=".join(str(_a(str, Real)(part)) for part in hit)
        for hit in hits
    )


def _path(value: Any) -> str:
    return str(_a(str)(os.fspath(value)))


def _values(value: Any) -> Any:
    if isinstance(value, Mapping):
        raise TypeError
    return value if isinstance(value, str) else list(value)


def _labels(value: Any) -> Any:
    value = value.to_frame(value.name or "label") if hasattr(value, "to_frame") else value
    return value if is_frame(value) else _path(value)


def _names(value: Any) -> Names:
    return value if isinstance(value, str) else [str(_a(str)(name)) for name in value]


def _descent(value: Any) -> Descent:
    return Descent(_number(_a(Descent)(value).learning_rate), _whole(value.steps), value.loss)


def _queries(value: Any) -> list[Any]:
    """Gather names, numbers and DataFrames, however they are nested."""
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
    ("pokemon", _queries, "names, numbers or a DataFrame"),
    ("data file test", lambda v: v if is_frame(v) else _path(v), "a path or a DataFrame"),
    ("label_file", _labels, "a path, a DataFrame or a Series"),
    ("label", lambda v: v if isinstance(v, str) else str(_whole(v)), "a header or its place"),
    # A game that is open already passes through.
    ("game", lambda v: v if hasattr(v, "chart") else _path(v), "gen1 to gen9, or a folder"),
    ("random_types themed_moves follow_evolutions random_abilities", _truth, "True or False"),
    ("builtin strict all products curves", _truth, "True or False"),
    ("path notes", _path, "a path"),
    ("model type name encoding color against item my_ability tera group id", _a(str), "a name"),
    (
        "features types moves ability egg_groups my_moves drop category words",
        _names,
        "a name or a list of names",
    ),
    ("stats", _values, "a list of numbers"),
    ("kind", _a(str), "the name of a picture"),
    ("size", _size, "a width and a height, such as 1920x1080"),
    ("mean covariance", _numbers, "a comma list of numbers"),
    ("height weight", _a(str, Real), "a number"),
    ("shrinkage l2 smoothing learning_rate", _number, "a number"),
    ("hits", _hits, "a mapping such as {'fire': 'super'}"),
    ("priors", _priors, "'equal' or a mapping of types to shares"),
    ("threshold", _threshold, "a probability, or a mapping of one class to its probability"),
    ("gap", _gap_words, "a word or a number, or a list of them"),
    ("decimal", _decimal_mark, "a point or a comma"),
    ("above", _cut, "a number, or median"),
    ("mistakes top", _count, "a whole number, 0 or more"),
    ("cv n steps", _whole, "a whole number"),
    ("seed", _seed, "a whole number below 2**63"),
    ("split", lambda v: parse_split(_a(str, Real)(v)), "a number, a share or None"),
    ("tune", _truth, "True, False or None"),
    ("descent", _descent, "a Descent of a rate, a number of steps and a loss"),
    (
        "columns",
        lambda v: {_a(str)(key): _names(headers) for key, headers in v.items()},
        "a mapping such as {'hp': 'Health'}",
    ),
]
_CHECKS = {name: (check, wanted) for names, check, wanted in _EXPECTED for name in names.split()}
_DEFAULTS = {"split": ..., "products": False, "curves": False, "seed": 0}
# None means nothing seen, no split or the built-in model, though it is not their default.
_TAKE_NONE = (
    "classifier",
    "features",
    "split",
    "moves",
    "ability",
    "egg_groups",
    "hits",
    "my_moves",
)


def plain_argument(keyword: str, value: Any, like: str | None = None) -> Any:
    """`like` names another argument whose forms it takes."""
    convert, expected = _CHECKS[like or keyword]
    try:
        return convert(value)
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        shown = repr(value) if isinstance(value, str | Real | None) else f"a {type(value).__name__}"
        raise PokeclassError(f"{option(keyword)} is {shown}. Give {expected}.") from None


def public(*unchecked: str) -> Callable[[Function], Function]:
    """`unchecked` names the arguments that the function takes in more forms than the others do."""

    def decorate(function: Function) -> Function:
        expected = _spelled_out(signature(function))

        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            bound = expected.bind(*arguments, **keywords)
            for name, value in list(bound.arguments.items()):
                parameter = expected.parameters[name]
                is_plain = value is parameter.default or (value is None and name in _TAKE_NONE)
                if not is_plain and name not in unchecked:
                    bound.arguments[name] = plain_argument(name, value)
            with collecting_notes() as notes:
                result = function(*bound.args, **bound.kwargs)
            _hand_over(notes, result)
            return result

        call.__signature__ = expected  # type: ignore[attr-defined]
        return cast(Function, call)

    return decorate


def _hand_over(notes: list[str], result: Any) -> None:
    """A result that has no notes of its own gives them to its items, or else to the caller."""
    if hasattr(result, "notes"):
        result.notes[:] = dict.fromkeys([*notes, *result.notes])
    elif isinstance(result, list):
        for item in result:
            _hand_over(notes, item)
    else:
        note(*notes)


def _spelled_out(written: Signature) -> Signature:
    """Put the keywords that `**table` stands for in its place."""
    parameters = dict(written.parameters)
    if table := parameters.pop("table", None):
        for name in get_args(table.annotation)[0].__annotations__:
            default = _DEFAULTS.get(name)
            parameters[name] = Parameter(name, Parameter.KEYWORD_ONLY, default=default)
    return written.replace(parameters=list(parameters.values()))
