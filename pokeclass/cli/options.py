"""The options that commands share are declared here once, and their text turned into values."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, cast

from typer import Option

import pokeclass
from pokeclass import defaults
from pokeclass.cli import terminal
from pokeclass.core import knobs as core_knobs
from pokeclass.core.models import MODELS
from pokeclass.defaults import BEST, BUNDLED, DUAL, FEATURE_SETS
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import choose

if TYPE_CHECKING:
    from pokeclass.learn.classifier import Classifier
    from pokeclass.table.source import Words


_FORMATS = ("table", "json", "csv")
_MODELS = (*MODELS, DUAL, BEST)
_MODEL_HELP = f"{', '.join(_MODELS)} (also qda, lda, nb)"
_FEATURES_HELP = (
    "The columns to learn from, as a comma list of your table's headers. For Pokémon: features "
    f"such as hp or moves, and the sets {', '.join(FEATURE_SETS)} and rest."
)
ROWS, FITTING, TESTING, OUTPUT = "Data", "Fitting", "Testing", "Output"


def option(
    flag: str,
    metavar: str,
    text: str,
    group: str | None = None,
    choices: tuple[str, ...] = (),
    **more: Any,
) -> Any:
    if choices:
        more["autocompletion"] = lambda: list(choices)
    return Option(flag, metavar=metavar or None, help=text, rich_help_panel=group, **more)


Model = Annotated[str, option("--model", "NAME", f"One of {_MODEL_HELP}.", choices=_MODELS)]
Models = Annotated[
    list[str] | None, option("--model", "LIST", f"Comma list of {_MODEL_HELP}.", choices=_MODELS)
]


def features(default: str) -> Any:
    text = f"{_FEATURES_HELP}  [default: {default}]"
    return option("--features", "LIST", text, autocompletion=_feature_names)


def _feature_names() -> list[str]:
    from pokeclass.game.schema import FEATURES

    return [*FEATURE_SETS, *FEATURES]


Features = Annotated[list[str] | None, features(defaults.FEATURES)]
TwoFeatures = Annotated[list[str] | None, features(defaults.LECTURE_FEATURES[0])]
FeatureSets = Annotated[
    list[str] | None, option("--features", "LIST", f"{_FEATURES_HELP} Repeat it for each row.")
]
Types = Annotated[
    list[str] | None,
    option(
        "--types",
        "LIST",
        "Comma list of classes, or all. Of two, the first is the positive one.  "
        f"[default: {defaults.TYPES}; all for dual or a table]",
    ),
]

Game = Annotated[
    str | None,
    option(
        "--game",
        "GAME",
        "gen1 to gen9, a title, or an Essentials folder; also POKECLASS_GAME. "
        "Its dex is then the data.  [default: gen9]",
        ROWS,
        tuple(f"gen{number}" for number in range(1, 10)),
        envvar="POKECLASS_GAME",
        show_envvar=False,
    ),
]
Column = Annotated[
    list[str] | None,
    option(
        "--column",
        "KEY=HEADER",
        "In a file of Pokémon, the header of a feature, id, name, type1 or type2. Repeatable.",
        ROWS,
    ),
]
Label = Annotated[
    str | None,
    option(
        "--label",
        "HEADER",
        "The column of your table to predict: its header, its number from 1, or last. By default "
        "all other columns are features, and 30% of the rows are for testing.",
        ROWS,
    ),
]
LabelFile = Annotated[
    str | None, option("--label-file", "PATH", "A file that holds the labels of --data.", ROWS)
]
Drop = Annotated[
    list[str] | None, option("--drop", "HEADER", "Leave a column out. Repeatable.", ROWS)
]
Category = Annotated[
    list[str] | None,
    option("--category", "HEADER", "Read a column as a category. Repeatable.", ROWS),
]
Group = Annotated[
    str | None,
    option("--group", "HEADER", "Split so that rows with the same value stay together.", ROWS),
]
Test = Annotated[
    str | None, option("--test", "PATH", "Fit on all of --data, and test on this file.", TESTING)
]
Products = Annotated[
    bool, option("--products", "", "Add the columns' squares and pairwise products.", FITTING)
]
Curves = Annotated[bool, option("--curves", "", "Let each number's effect bend.", FITTING)]
Threshold = Annotated[
    str | None,
    option(
        "--threshold",
        "P|CLASS=P|MEASURE",
        "With two classes, answer CLASS (by default the first) if its probability is at least P. "
        "In training, f1 or balanced-accuracy chooses P by cross-validation.",
    ),
]
Id = Annotated[
    str | None, option("--id", "HEADER", "The column of row IDs. It is not a feature.", ROWS)
]
WordColumns = Annotated[
    list[str] | None,
    option("--words", "HEADER", "Learn from the common words of a column. Repeatable.", ROWS),
]
Gap = Annotated[
    list[str] | None,
    option("--gap", "WORD", "A mark for a missing value, such as 9999. Repeatable.", ROWS),
]
Above = Annotated[
    str | None,
    option("--above", "N|median", "Cut a numeric label into two classes, >N and <=N.", ROWS),
]
Decimal = Annotated[str | None, option("--decimal", ".|,", "The file's decimal mark.", ROWS)]
Encoding = Annotated[
    str | None, option("--encoding", "NAME", "The file's encoding, if misread.", ROWS)
]
File = Annotated[
    str | None, option("--file", "PATH", "A table of rows to answer, or - for standard input.")
]
Stats = Annotated[
    list[str] | None,
    option(
        "--stats",
        "LIST",
        "One row's values, in the order of the features and without their names, as in 6,no. "
        "For Pokémon: HP,ATK,DEF,SPA,SPD,SPE.",
    ),
]

Tune = Annotated[
    bool | None,
    option(
        "--tune/--no-tune",
        "",
        "Regularise and calibrate by cross-validation. --no-tune gives the textbook's plain fit.  "
        "[default: on, except for simple tables of numbers]",
        FITTING,
        show_default=False,
    ),
]
Priors = Annotated[
    str | None,
    option("--priors", "equal|TYPE=P,...", "How common each class will be in use.", FITTING),
]
Folds = Annotated[
    int | None, option("--cv", "K", "Add K-fold cross-validation on training rows.", TESTING)
]
Seed = Annotated[int, option("--seed", "N", "Seed of the random choices.", min=0, max=2**32)]

_DESCENT = core_knobs.Descent()
LearningRate = Annotated[
    float | None,
    option(
        "--learning-rate",
        "X",
        f"Of gradient descent.  [default: {_DESCENT.learning_rate}]",
        FITTING,
    ),
]
Steps = Annotated[
    int | None,
    option("--steps", "N", f"Of gradient descent.  [default: {_DESCENT.steps}]", FITTING),
]

ModelFile = Annotated[
    str | None,
    option(
        "--model-file",
        "PATH",
        f"Where the model is kept; also POKECLASS_MODEL_FILE.  [default: {defaults.MODEL_FILE}]",
        envvar="POKECLASS_MODEL_FILE",
        show_envvar=False,
    ),
]


def table(data_default: str, split_default: str | None = None) -> Callable[..., dict[str, Any]]:
    """These options say where rows come from, as the API's keywords."""
    text = f"A table's path, or a bundled dex: {', '.join(BUNDLED)}.  [default: {data_default}]"
    data_option = option("--data", "DATA", text, ROWS)
    text = (
        "The test rows: Pokédex numbers from N on, a random P%, rows whose HEADER is VALUE or "
        "more, or none.  "
        f"[default: {split_default}]"
    )
    split_option = option("--split", "N|P%|HEADER=VALUE|none", text, ROWS)

    def unsplit(
        data: Annotated[str | None, data_option] = None,
        game: Game = None,
        column: Column = None,
        encoding: Encoding = None,
        decimal: Decimal = None,
    ) -> dict[str, Any]:
        wrapping = {"encoding": encoding, "decimal": decimal}
        return {"data": data, "game": game, "columns": _column_map(column), **wrapping}

    def with_split(
        data: Annotated[str | None, data_option] = None,
        game: Game = None,
        split: Annotated[str | None, split_option] = None,
        column: Column = None,
        encoding: Encoding = None,
        decimal: Decimal = None,
    ) -> dict[str, Any]:
        rows = unsplit(data, game, column, encoding, decimal)
        return rows | ({} if split is None else {"split": split})

    return with_split if split_default else unsplit


def labels(label: Label = None, label_file: LabelFile = None) -> dict[str, Any]:
    return {"label": label, "label_file": label_file}


def roles(
    label: Label = None,
    label_file: LabelFile = None,
    drop: Drop = None,
    category: Category = None,
    words: WordColumns = None,
    id: Id = None,
    group: Group = None,
    gap: Gap = None,
    above: Above = None,
) -> dict[str, Any]:
    """These options say what the columns are for, as the API's keywords."""
    return dict(locals())


def fitting(
    tune: Tune = None,
    curves: Curves = False,
    products: Products = False,
    priors: Priors = None,
    threshold: Threshold = None,
    seed: Seed = 0,
) -> dict[str, Any]:
    """These options say how to fit any model, as the API's keywords."""
    return dict(locals())


def output(default: str, *more: str) -> Callable[..., str]:
    formats = (*_FORMATS, *more)
    text = f"{', '.join(formats[:-1])} or {formats[-1]}."

    def chosen(
        format: Annotated[str, option("--format", "FORMAT", text, OUTPUT, formats)] = default,
        json: Annotated[bool, option("--json", "", "Short for --format json.", OUTPUT)] = False,
    ) -> str:
        name = choose(format, {known: known for known in formats}, "format")
        return "json" if json else name

    return chosen


Table = Annotated[
    dict[str, Any], table(defaults.DATA, f"{defaults.SPLIT}; 30% for a table or folder")
]
OwnTable = Annotated[dict[str, Any], table("the model's")]
OwnSplitTable = Annotated[dict[str, Any], table("the model's", "the model's")]
Output = Annotated[str, output("table")]
Labels = Annotated[dict[str, Any], labels]
Roles = Annotated[dict[str, Any], roles]
Fitting = Annotated[dict[str, Any], fitting]


def stat_line(given: list[str] | None) -> str | None:
    if given and len(given) > 1:
        raise PokeclassError("--stats takes one row. Put several in a table and use --file.")
    return given[0] if given else None


def _column_map(pairs: list[str] | None) -> dict[str, list[str]]:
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


class ChosenModel(NamedTuple):
    classifier: "Classifier | None"
    path: str

    @property
    def is_fallback(self) -> bool:
        """Whether the built-in model answers only because there is no model file."""
        return self.classifier is None and bool(self.path)

    @property
    def words(self) -> "Words":
        if self.classifier:
            return self.classifier.words
        from pokeclass.game.schema import DexWords

        return DexWords()

    @property
    def credit(self) -> str:
        if self.classifier:
            return f"Model: {self.classifier.settings.title}, from {self.path}"
        return "Model: the built-in dual"


@contextmanager
def naming_missing_model(model: ChosenModel, path: str | None) -> Iterator[None]:
    """If the built-in model cannot read the file at `path`, say that no saved model was found."""
    try:
        yield
    except PokeclassError as error:
        from pokeclass.game.reading.errors import ColumnError

        if not (model.is_fallback and path and isinstance(error, ColumnError) and error.is_absent):
            raise
        raise PokeclassError(
            f"{error} There is no {model.path} here, so the built-in Pokémon model was used. "
            "For a table of your own, run train first, or give --model-file."
        ) from error


def saved_model(model_file: ModelFile = None) -> ChosenModel:
    """A model file that was named must exist."""
    is_expected = model_file is not None or os.path.lexists(defaults.MODEL_FILE)
    path = model_path(model_file)
    return ChosenModel(pokeclass.load(path) if is_expected else None, path)


def saved_or_builtin(
    model_file: ModelFile = None,
    builtin: Annotated[
        bool, option("--builtin", "", "Use the built-in Pokémon model, not a saved one.")
    ] = False,
) -> ChosenModel:
    if builtin and model_file is not None:
        terminal.tell("Note", f"With --builtin, {model_file} is not used.")
    return ChosenModel(None, "") if builtin else saved_model(model_file)


SavedModel = Annotated[ChosenModel, saved_model]
AnyModel = Annotated[ChosenModel, saved_or_builtin]
