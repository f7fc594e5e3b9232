"""Each kind of picture has its own command."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

import pokeclass
from pokeclass import defaults
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.cli.command import add_command
from pokeclass.messages import PokeclassError
from pokeclass.reporting import collecting_notes

app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Draw a model, its scores, or the typings of a Pokédex.",
)

command = partial(add_command, app)

_OUT = Option("--out", metavar="PATH", help="The .png or .svg file to write.", show_default=False)
Out = Annotated[Path, _OUT]
OptionalOut = Annotated[Path | None, _OUT]
Size = Annotated[
    str | None, Option("--size", metavar="WxH", help="In pixels (1920x1080) or inches (8x6).")
]


@command
def boundary(
    *,
    model: o.Models = None,
    features: o.TwoFeatures = None,
    types: o.Types = None,
    table: o.Table,
    roles: o.Roles,
    fitting: o.Fitting,
    out: OptionalOut = None,
    size: Size = None,
) -> None:
    """Draw where the answer changes, on one or two features.

    It fits each model in --model (tied by default) and gives each a panel. Without --out it draws
    in the terminal.

    \b
    pokeclass plot boundary --model separate,tied --features defense,sp_def
    """
    chosen = {"model": model or defaults.MODEL, "features": features or None, "types": types}
    _show("boundary", out, size, **table, **roles, **fitting, **chosen)


@command
def sigmoid(
    *,
    out: Out,
    size: Size = None,
    model: o.Model = defaults.MODEL,
    features: o.Features = None,
    types: o.Types = None,
    table: o.Table,
    roles: o.Roles,
    fitting: o.Fitting,
) -> None:
    """Draw how the log-odds z become a probability.

    It fits a model of two classes, and marks each row at its z under the curve sigmoid(z).

    \b
    pokeclass plot sigmoid --model logistic --out sigmoid.png
    """
    _save(
        "sigmoid",
        out,
        size,
        model=model,
        features=features or None,
        types=types,
        **fitting,
        **roles,
        **table,
    )


@command
def loss(
    *,
    out: Out,
    size: Size = None,
    features: o.Features = None,
    types: o.Types = None,
    table: o.Table,
    roles: o.Roles,
    learning_rate: o.LearningRate = None,
    steps: o.Steps = None,
) -> None:
    """Draw gradient descent on each of two losses.

    Cross-entropy and squared error start from the same weights, which are sure and wrong.

    \b
    pokeclass plot loss --steps 500 --out loss.png
    """
    descent = o.descent(learning_rate, steps)
    _save(
        "loss",
        out,
        size,
        learning_rate=descent.learning_rate,
        steps=descent.steps,
        features=features or None,
        types=types,
        **roles,
        **table,
    )


@command
def surface(
    *,
    out: Out,
    size: Size = None,
    features: o.TwoFeatures = None,
    types: o.Types = None,
    table: o.Table,
    roles: o.Roles,
) -> None:
    """Draw cross-entropy and squared error over two weights.

    \b
    pokeclass plot surface --features attack,defense --out surface.png
    """
    _save("surface", out, size, features=features or None, types=types, **roles, **table)


@command
def learning(
    *,
    out: Out,
    size: Size = None,
    model: o.Models = None,
    features: o.Features = None,
    types: o.Types = None,
    table: o.Table,
    roles: o.Roles,
    fitting: o.Fitting,
) -> None:
    """Draw how accuracy grows with more training rows.

    It fits each model (separate, tied and logistic by default) on the same random samples.

    \b
    pokeclass plot learning --model tied,nb --out learning.png
    """
    _save(
        "learning",
        out,
        size,
        model=model or defaults.LEARNING_MODELS,
        features=features or None,
        types=types,
        **fitting,
        **roles,
        **table,
    )


@command
def confusion(
    *,
    out: Out,
    size: Size = None,
    model: o.SavedModel,
    table: o.OwnSplitTable,
    labels: o.Labels,
    threshold: o.Threshold = None,
) -> None:
    """Draw which classes a saved model mixes up.

    \b
    pokeclass plot confusion --out confusion.png
    """
    classifier = model.classifier
    _save("confusion", out, size, classifier=classifier, threshold=threshold, **labels, **table)


@command
def calibration(
    *,
    out: Out,
    size: Size = None,
    model: o.SavedModel,
    table: o.OwnSplitTable,
    labels: o.Labels,
) -> None:
    """Draw how often a saved model's probabilities come true.

    \b
    pokeclass plot calibration --out calibration.svg
    """
    _save("calibration", out, size, classifier=model.classifier, **labels, **table)


def _models_to_rank(
    model: Annotated[
        list[str] | None,
        o.option("--model", "LIST", "Fit and draw these models.  [default: the saved model]"),
    ] = None,
    features: o.Features = None,
    types: o.Types = None,
    test: o.Test = None,
    model_file: o.ModelFile = None,
) -> dict[str, Any]:
    """These options choose the saved model or models to fit, as the API's keywords."""
    classifier = None if model else o.saved_model(model_file).classifier
    chosen = {"model": model or None, "features": features or None, "types": types or None}
    return chosen | {"classifier": classifier, "test": test}


ModelsToRank = Annotated[dict[str, Any], _models_to_rank]


@command
def roc(
    *,
    models: ModelsToRank,
    table: o.OwnSplitTable,
    roles: o.Roles,
    fitting: o.Fitting,
    out: OptionalOut = None,
    size: Size = None,
) -> None:
    """Draw recall against false alarms, at every threshold.

    It draws the saved model, or fits each one in --model, and marks the threshold in use. Of two
    classes it looks for the threshold's, or a rare one, or else the first. Without --out it draws
    in the terminal.

    \b
    pokeclass plot roc --model tied,logistic --out roc.png
    """
    _show("roc", out, size, **models, **table, **roles, **fitting)


@command
def precision_recall(
    *,
    models: ModelsToRank,
    table: o.OwnSplitTable,
    roles: o.Roles,
    fitting: o.Fitting,
    out: OptionalOut = None,
    size: Size = None,
) -> None:
    """Draw precision against recall, at every threshold.

    It works like plot roc, and shows more when a class is rare.

    \b
    pokeclass plot precision-recall --threshold normal=0.3
    """
    _show("precision-recall", out, size, **models, **table, **roles, **fitting)


@command
def effects(*, out: Out, size: Size = None, model: o.SavedModel) -> None:
    """Draw how features move a saved model's answer.

    Each of the strongest gets a panel: a curve of log-odds for a number, or a bar for each value.

    \b
    pokeclass plot effects --out effects.png
    """
    _save("effects", out, size, classifier=model.classifier)


@command
def dex(
    *, out: Out, size: Size = None, table: Annotated[dict[str, Any], o.table("national")]
) -> None:
    """Draw how many Pokémon have each pair of types.

    \b
    pokeclass plot dex --game gen1 --out dex.png
    """
    _save("dex", out, size, **table)


def _show(kind: str, out: Path | None, size: str | None, **options: Any) -> None:
    """Save a picture or, with no file to write, draw it in the terminal."""
    if out:
        _save(kind, out, size, **options)
        return
    if size is not None:
        raise PokeclassError("--size is the size of a file. Add --out.")
    from pokeclass.api.pictures import in_characters

    with collecting_notes() as notes:
        drawing = in_characters(kind, **options)
    terminal.tell_notes(notes)
    terminal.draw(drawing)


def _save(kind: str, out: Path, size: str | None, **options: Any) -> None:
    if (ending := out.suffix.lower()) not in (".png", ".svg"):
        raise PokeclassError(f"--out is {out}. Give a name that ends in .png or .svg.")
    from pokeclass.writing import write_whole

    # Files need no backend, and Matplotlib will not even load if this names a wrong one.
    os.environ.pop("MPLBACKEND", None)
    picture = pokeclass.plot(kind, size=size, **options)
    terminal.tell_notes(picture.notes)
    try:
        write_whole(picture.render(ending.lstrip(".")), out)
    except OSError as error:
        raise PokeclassError(f"Cannot write {out}: {error.strerror}. Change --out.") from error
    terminal.tell("Saved", str(out))
