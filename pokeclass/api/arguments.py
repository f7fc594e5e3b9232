"""The door of the API: arguments are checked by their names, and notes put on the result."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from inspect import Parameter, Signature, signature
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, TypeVar, cast, get_args

import numpy as np

from pokeclass.core.knobs import Descent
from pokeclass.game.rules import Game
from pokeclass.game.schema import BUNDLED, FIELDS, FRAME, DexSource, Split, parse_split
from pokeclass.game.sources import game_around, game_named, is_folder
from pokeclass.messages import PokeclassError, option
from pokeclass.names import Names, choose
from pokeclass.reporting import collecting_notes, note

if TYPE_CHECKING:
    from pandas import DataFrame

Function = TypeVar("Function", bound=Callable[..., Any])
Data: TypeAlias = "str | os.PathLike[str] | DataFrame"
GameName: TypeAlias = "str | os.PathLike[str] | Game"
ColumnMap = Mapping[str, Names]
Stats = str | Sequence[float]


class Table(TypedDict, total=False):
    """The keywords that say where rows come from. They become one `DexSource`."""

    data: "Data | None"
    game: "GameName | None"
    columns: ColumnMap | None
    encoding: str | None


class SplitTable(Table, total=False):
    split: Split | float


class LabelledTable(SplitTable, total=False):
    label: str | None


# As a split: the model's own, or else the usual one.
OWN = "own"


def is_frame(value: object) -> bool:
    # Whoever has a DataFrame has loaded pandas, so nobody else waits for it.
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def make_source(table: Mapping[str, Any], usual: DexSource) -> DexSource:
    """`usual` gives what the keywords leave out."""
    keys = {column: column for column in FIELDS}
    mapping = tuple(
        (choose(column, keys, f"{option('columns')} key"), header)
        for column, headers in (table.get("columns") or {}).items()
        for header in ([headers] if isinstance(headers, str) else headers)
    )
    if label := table.get("label"):
        mapping += (("type1", label),)
    game, data, encoding = table.get("game"), table.get("data"), table.get("encoding")
    if game:
        # A model of the user's own table keeps to that table.
        usual = replace(usual, data=game.dex if usual.is_bundled else usual.data, game=game)
    source = replace(usual, columns=mapping, split=table.get("split", usual.split))
    if encoding and (is_frame(data) or replace(source, data=data or usual.data).is_bundled):
        note(f"{option('encoding')} is for a file of text, and none is read, so it is not used.")
    if is_frame(data):
        from pokeclass.table.reading.sheet import snapshot

        return replace(source, data=FRAME, encoding=None, frame=snapshot(cast("DataFrame", data)))
    is_file = not (usual.is_bundled or usual.data == FRAME)
    if data is None or (is_file and os.path.realpath(data) == os.path.realpath(usual.data)):
        return replace(source, encoding=encoding or usual.encoding)
    if usual.game.is_shipped and (folder := game_around(data)):
        note(
            f"{data} is read by the rules of {usual.game.name}. For the types and moves that lie "
            f"beside it, use {option('game', folder)}."
        )
    name = data.lower() if data.lower() in BUNDLED else data
    return replace(source, data=name, encoding=encoding, frame=None)


def with_files(
    table: Mapping[str, Any], usual: DexSource, *files: object
) -> tuple[DexSource, list[DexSource]]:
    """The data and the files. The layout keywords describe the files if there are any."""
    if not (given := [file for file in files if file is not None]):
        return make_source(table, usual), []
    source = make_source({**table, "columns": None, "encoding": None}, usual)
    layout = {name: table.get(name) for name in ("columns", "encoding")}
    return source, [make_source(layout | {"data": file}, source) for file in given]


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


def _number(value: Any) -> float:
    return float(_a(Real)(value))


def _truth(value: Any) -> bool:
    return bool(_number(value + 0))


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
    ("game", lambda v: v if isinstance(v, Game) else _path(v), "gen1 to gen9, or a folder"),
    ("random_types themed_moves follow_evolutions random_abilities", _truth, "True or False"),
    ("builtin strict all products", _truth, "True or False"),
    ("path notes", _path, "a path"),
    ("model type name encoding color against item my_ability tera label", _a(str), "a name"),
    ("features types moves ability egg_groups my_moves", _names, "a name or a list of names"),
    ("stats", lambda v: v if isinstance(v, str) else list(v), "a list of numbers"),
    ("kind", _a(str), "the name of a picture"),
    ("size", _size, "a width and a height, such as 1920x1080"),
    ("mean covariance", _numbers, "a comma list of numbers"),
    ("height weight", _a(str, Real), "a number"),
    ("shrinkage l2 smoothing learning_rate", _number, "a number"),
    ("hits", _hits, "a mapping such as {'fire': 'super'}"),
    ("priors", _priors, "'equal' or a mapping of types to shares"),
    ("mistakes top", _count, "a whole number, 0 or more"),
    ("cv n steps", _whole, "a whole number"),
    ("seed", _seed, "a whole number below 2**63"),
    ("split", lambda v: parse_split(_a(str, Real)(v)), "a Pokédex number, a share or None"),
    ("tune", _truth, "True, False or None"),
    ("descent", _descent, "a Descent of a rate, a number of steps and a loss"),
    (
        "columns",
        lambda v: {_a(str)(key): _names(headers) for key, headers in v.items()},
        "a mapping such as {'hp': 'Health'}",
    ),
]
_CHECKS = {name: (check, wanted) for names, check, wanted in _EXPECTED for name in names.split()}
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
                if name == "split" and isinstance(value, str) and value == OWN:
                    del bound.arguments[name]
                elif value is parameter.default or (value is None and name in _TAKE_NONE):
                    continue
                elif name not in unchecked:
                    bound.arguments[name] = plain_argument(name, value)
            with collecting_notes() as notes:
                _open_game(bound.arguments)
                result = function(*bound.args, **bound.kwargs)
            if isinstance(getattr(result, "notes", None), list):
                result.notes[:0] = notes
            else:
                note(*notes)
            return result

        call.__signature__ = expected  # type: ignore[attr-defined]
        return cast(Function, call)

    return decorate


def _open_game(arguments: dict[str, Any]) -> None:
    """Put the game itself in place of its name. A folder that is given as data is a game too."""
    named, data = arguments.get("game"), arguments.get("data")
    if isinstance(named, str):
        arguments["game"] = game_named(named, arguments.get("encoding"))
    if isinstance(data, str) and data.lower() not in BUNDLED and is_folder(data):
        game = arguments.get("game") or game_named(f"{data}/", arguments.get("encoding"))
        if os.path.realpath(game.dex) != os.path.realpath(data) and data != game.dex:
            raise PokeclassError(
                f"{option('data', data)} is a game of its own, and {option('game')} says "
                f"{game.name}. Give one of the two."
            )
        arguments |= {"game": game, "data": game.dex}


def _spelled_out(written: Signature) -> Signature:
    """With the keywords of a `Table` in place of `**table`."""
    parameters = dict(written.parameters)
    if table := parameters.pop("table", None):
        for name in get_args(table.annotation)[0].__annotations__:
            default = OWN if name == "split" else None
            parameters[name] = Parameter(name, Parameter.KEYWORD_ONLY, default=default)
    return written.replace(parameters=list(parameters.values()))
