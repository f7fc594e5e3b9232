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
    help="Draw the lecture's pictures, and a dex's typings.",
)

command = partial(add_command, app)

_OUT = Option("--out", metavar="PATH", help="The .png or .svg file to write.", show_default=False)
Out = Annotated[Path, _OUT]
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
    out: Annotated[Path | None, _OUT] = None,
    size: Size = None,
) -> None:
    """Draw the decision boundary on one or two features.

    Each model (tied by default) gets a panel. Without --out it is drawn in the terminal.

    \b
    pokeclass plot boundary --model separate,tied --features defense,sp_def
    """
    chosen = {"model": model or defaults.MODEL, "features": features or None, "types": types}
    options: dict[str, Any] = table | roles | fitting | chosen
    if out:
        _save("boundary", out, size, **options)
        return
    if size is not None:
        raise PokeclassError("--size is the size of a file. Add --out.")
    from pokeclass.api import pictures
    from pokeclass.learn.pictures.boundary_text import boundary_drawing

    with collecting_notes() as notes:
        found = pictures.boundary(**options)
    terminal.tell_notes(notes)
    terminal.draw(boundary_drawing(found))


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
    """Draw two types' rows along z, under sigmoid(z).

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
    """Race cross-entropy against squared error.

    Gradient descent runs on each, from the same confidently wrong start.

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
    """Draw both losses over the weights of two features.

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
    """Draw accuracy by the number of training rows.

    Each model (separate, tied and logistic by default) is fitted on the same random draws.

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
) -> None:
    """Draw a saved model's confusion matrix.

    \b
    pokeclass plot confusion --out confusion.png
    """
    _save("confusion", out, size, classifier=model.classifier, **labels, **table)


@command
def calibration(
    *,
    out: Out,
    size: Size = None,
    model: o.SavedModel,
    table: o.OwnSplitTable,
    labels: o.Labels,
) -> None:
    """Draw a saved model's confidence against its accuracy.

    \b
    pokeclass plot calibration --out calibration.svg
    """
    _save("calibration", out, size, classifier=model.classifier, **labels, **table)


@command
def dex(
    *, out: Out, size: Size = None, table: Annotated[dict[str, Any], o.table("national")]
) -> None:
    """Draw the grid of typings, with the number of rows that have each.

    \b
    pokeclass plot dex --game gen1 --out dex.png
    """
    _save("dex", out, size, **table)


def _save(kind: str, out: Path, size: str | None, **options: Any) -> None:
    if (ending := out.suffix.lower()) not in (".png", ".svg"):
        raise PokeclassError(f"--out is {out}. Give a name that ends in .png or .svg.")
    from pokeclass.writing import write_whole

    # Files need no backend, and Matplotlib will not even load if this names a wrong one.
    os.environ.pop("MPLBACKEND", None)
    with terminal.progress_bar():
        picture = pokeclass.plot(kind, size=size, **options)
    terminal.tell_notes(picture.notes)
    try:
        write_whole(picture.render(ending.lstrip(".")), out)
    except OSError as error:
        raise PokeclassError(f"Cannot write {out}: {error.strerror}. Change --out.") from error
    terminal.tell("Saved", str(out))
