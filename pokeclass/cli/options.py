"""The options that commands share, declared once, and what turns their text into values."""

import os
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Option

import pokeclass
from pokeclass import defaults
from pokeclass.core import knobs as core_knobs
from pokeclass.core.models import MODELS
from pokeclass.defaults import FEATURE_SETS
from pokeclass.dex.schema import BUNDLED, FEATURES
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import choose

if TYPE_CHECKING:
    from pokeclass.api.classifiers import Classifier

SEVEN_STATS, TWO_STATS = [defaults.FEATURES], [defaults.LECTURE_FEATURES[0]]
TWO_TYPES = [defaults.TYPES]

_FORMATS = ("table", "json", "csv")
_MODEL_HELP = f"{', '.join(MODELS)} (also qda, lda, nb)"
_FEATURES_HELP = f"Comma list of sets ({', '.join(FEATURE_SETS)}) and {', '.join(FEATURES)}."


def _option(flag: str, metavar: str, text: str, choices: tuple[str, ...] = (), **more: Any) -> Any:
    if choices:
        more["autocompletion"] = lambda: list(choices)
    return Option(flag, metavar=metavar, help=text, **more)


Model = Annotated[str, _option("--model", "NAME", f"One of {_MODEL_HELP}.", tuple(MODELS))]
Models = Annotated[
    list[str] | None, _option("--model", "LIST", f"Comma list of {_MODEL_HELP}.", tuple(MODELS))
]
Features = Annotated[
    list[str], _option("--features", "LIST", _FEATURES_HELP, (*FEATURE_SETS, *FEATURES))
]
FeatureSets = Annotated[
    list[str] | None, _option("--features", "LIST", f"{_FEATURES_HELP} Repeat it for each row.")
]
Types = Annotated[list[str], _option("--types", "LIST", "Comma list of two or more types, or all.")]

_DATA = _option("--data", "DATA", f"{', '.join(BUNDLED)}, or the path of a table.")
Data = Annotated[str, _DATA]
OwnData = Annotated[str | None, _option("--data", "DATA", f"{_DATA.help}  [default: the model's]")]
_SPLIT = _option(
    "--split", "N|none", "Numbers below it train and the rest test; none splits nothing."
)
Split = Annotated[str, _SPLIT]
OwnSplit = Annotated[
    str | None, _option("--split", "N|none", f"{_SPLIT.help}  [default: the model's]")
]
Column = Annotated[
    list[str] | None,
    _option("--column", "KEY=HEADER", "Where a feature, id, name, type1 or type2 is. Repeatable."),
]
Encoding = Annotated[str | None, _option("--encoding", "NAME", "The file's encoding, if misread.")]
File = Annotated[str | None, _option("--file", "PATH", "A table with one Pokémon to a row.")]
Stats = Annotated[
    list[str] | None, _option("--stats", "HP,ATK,DEF,SPA,SPD,SPE", "The six base stats.")
]

Tune = Annotated[
    bool | None,
    Option(
        "--tune/--no-tune",
        help="Regularise and calibrate by cross-validation.  [default: on beyond stats]",
        show_default=False,
    ),
]
Shrinkage = Annotated[
    float | None, _option("--shrinkage", "0..1", "Covariance shrinkage of a generative model.")
]
L2 = Annotated[float | None, _option("--l2", "X", "L2 penalty of logistic and least-squares.")]
Folds = Annotated[int | None, _option("--cv", "K", "Add K-fold cross-validation on training rows.")]
Seed = Annotated[int, _option("--seed", "N", "Seed of the random choices.", min=0, max=2**32)]

_DESCENT = core_knobs.Descent()
LearningRate = Annotated[
    float | None,
    _option("--learning-rate", "X", f"Of gradient descent.  [default: {_DESCENT.learning_rate}]"),
]
Steps = Annotated[
    int | None, _option("--steps", "N", f"Of gradient descent.  [default: {_DESCENT.steps}]")
]

ModelFile = Annotated[
    str | None,
    _option(
        "--model-file",
        "PATH",
        f"Where the model is kept; also POKECLASS_MODEL_FILE.  [default: {defaults.MODEL_FILE}]",
        envvar="POKECLASS_MODEL_FILE",
        show_envvar=False,
    ),
]
MinAccuracy = Annotated[
    str | None, _option("--min-accuracy", "X", "Exit 3 below this test accuracy: 0.75 or 75%.")
]
Format = Annotated[str, _option("--format", "FORMAT", "table, json or csv.", _FORMATS)]
Json = Annotated[bool, Option("--json", help="Short for --format json.")]


def output_format(name: str, as_json: bool) -> str:
    chosen = choose(name, {known: known for known in _FORMATS}, "format")
    return "json" if as_json else chosen


def split_number(text: str) -> int | None:
    if text.strip().lower() == "none":
        return None
    if text.strip().isdecimal() and len(text) < 16:
        return int(text)
    raise PokeclassError(f"--split is {quote(text)}. Give a Pokédex number such as 400, or none.")


def accuracy(text: str | None) -> float | None:
    if text is None:
        return None
    try:
        share = float(text.strip().removesuffix("%") + ("e-2" if "%" in text else ""))
        if 0 <= share <= 1:
            return share
    except ValueError:
        pass
    raise PokeclassError(f"--min-accuracy is {quote(text)}. Write it like 0.75 or 75%.")


def stat_line(given: list[str] | None) -> str | None:
    if given and len(given) > 1:
        raise PokeclassError("--stats takes one Pokémon. Put several in a table and use --file.")
    return given[0] if given else None


def column_map(pairs: list[str] | None) -> dict[str, list[str]]:
    mapping: dict[str, list[str]] = {}
    for pair in pairs or ():
        column, _, header = pair.partition("=")
        if not header.strip():
            raise PokeclassError(f"--column is {quote(pair)}. Write KEY=HEADER, such as hp=Health.")
        mapping.setdefault(column, []).append(header)
    return mapping


def descent(rate: float | None, steps: int | None, loss: str | None = None) -> core_knobs.Descent:
    return core_knobs.Descent(
        _DESCENT.learning_rate if rate is None else rate,
        _DESCENT.steps if steps is None else steps,
        cast(core_knobs.Loss, (loss or _DESCENT.loss).lower()),
    )


def model_path(model_file: str | None) -> str:
    return defaults.MODEL_FILE if model_file is None else model_file


def saved_model(model_file: str | None) -> "Classifier":
    return pokeclass.load(model_path(model_file))


def saved_model_if_any(model_file: str | None) -> "Classifier | None":
    """A model file that was named must exist."""
    is_expected = model_file is not None or os.path.lexists(defaults.MODEL_FILE)
    return saved_model(model_file) if is_expected else None
