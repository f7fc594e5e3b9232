"""The plot commands."""

import os
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

import pokeclass
from pokeclass import defaults
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.cli.help import GroupedHelp
from pokeclass.messages import PokeclassError
from pokeclass.reporting import collecting_notes

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Draw the lecture's pictures.")

_OUT = Option("--out", metavar="PATH", help="The .png or .svg file to write.", show_default=False)
Out = Annotated[Path, _OUT]
Size = Annotated[
    str | None, Option("--size", metavar="WxH", help="In pixels (1920x1080) or inches (8x6).")
]


@app.command(cls=GroupedHelp)
def boundary(
    model: o.Models = None,
    features: o.Features = o.TWO_STATS,
    types: o.Types = None,
    data: o.Data = defaults.DATA,
    split: o.Split = str(defaults.SPLIT),
    column: o.Column = None,
    encoding: o.Encoding = None,
    tune: o.Tune = None,
    seed: o.Seed = 0,
    out: Annotated[Path | None, _OUT] = None,
    size: Size = None,
) -> None:
    """Draw the decision boundary on one or two features.

    Each model (tied by default) gets a panel. Without --out it is drawn in the terminal.

    \b
    pokeclass plot boundary --model separate,tied --features defense,sp_def
    """
    options = _rows(data, split, column, encoding, features=features, types=types, seed=seed)
    options |= {"model": model or defaults.MODEL, "tune": tune}
    if out:
        _save("boundary", out, size, **options)
        return
    if size is not None:
        raise PokeclassError("--size is the size of a file. Add --out.")
    from pokeclass.api import pictures
    from pokeclass.views.boundary_text import boundary_drawing

    with collecting_notes() as notes:
        found = pictures.boundary(**options)
    terminal.tell_notes(notes)
    terminal.draw(boundary_drawing(found))


@app.command(cls=GroupedHelp)
def sigmoid(
    out: Out,
    size: Size = None,
    model: o.Model = defaults.MODEL,
    features: o.Features = o.SEVEN_STATS,
    types: o.Types = None,
    data: o.Data = defaults.DATA,
    split: o.Split = str(defaults.SPLIT),
    column: o.Column = None,
    encoding: o.Encoding = None,
    tune: o.Tune = None,
    seed: o.Seed = 0,
) -> None:
    """Draw two types' rows along z, under sigmoid(z).

    \b
    pokeclass plot sigmoid --model logistic --out sigmoid.png
    """
    rows = _rows(data, split, column, encoding, features=features, types=types, seed=seed)
    _save("sigmoid", out, size, model=model, tune=tune, **rows)


@app.command(cls=GroupedHelp)
def loss(
    out: Out,
    size: Size = None,
    features: o.Features = o.SEVEN_STATS,
    types: o.Types = None,
    data: o.Data = defaults.DATA,
    split: o.Split = str(defaults.SPLIT),
    column: o.Column = None,
    encoding: o.Encoding = None,
    learning_rate: o.LearningRate = None,
    steps: o.Steps = None,
) -> None:
    """Race cross-entropy against squared error.

    Gradient descent runs on each, from the same confidently wrong start.

    \b
    pokeclass plot loss --steps 500 --out loss.png
    """
    rows = _rows(data, split, column, encoding, features=features, types=types)
    descent = o.descent(learning_rate, steps)
    _save("loss", out, size, learning_rate=descent.learning_rate, steps=descent.steps, **rows)


@app.command(cls=GroupedHelp)
def surface(
    out: Out,
    size: Size = None,
    features: o.Features = o.TWO_STATS,
    types: o.Types = None,
    data: o.Data = defaults.DATA,
    split: o.Split = str(defaults.SPLIT),
    column: o.Column = None,
    encoding: o.Encoding = None,
) -> None:
    """Draw both losses over the weights of two features.

    \b
    pokeclass plot surface --features attack,defense --out surface.png
    """
    rows = _rows(data, split, column, encoding, features=features, types=types)
    _save("surface", out, size, **rows)


@app.command(cls=GroupedHelp)
def learning(
    out: Out,
    size: Size = None,
    model: o.Models = None,
    features: o.Features = o.SEVEN_STATS,
    types: o.Types = None,
    data: o.Data = defaults.DATA,
    split: o.Split = str(defaults.SPLIT),
    column: o.Column = None,
    encoding: o.Encoding = None,
    tune: o.Tune = None,
    seed: o.Seed = 0,
) -> None:
    """Draw accuracy by the number of training rows.

    Each model (separate, tied and logistic by default) is fitted on the same random draws.

    \b
    pokeclass plot learning --model tied,nb --out learning.png
    """
    rows = _rows(data, split, column, encoding, features=features, types=types, seed=seed)
    _save("learning", out, size, model=model or defaults.LEARNING_MODELS, tune=tune, **rows)


@app.command(cls=GroupedHelp)
def confusion(
    out: Out,
    size: Size = None,
    model_file: o.ModelFile = None,
    data: o.OwnData = None,
    split: o.OwnSplit = None,
    column: o.Column = None,
    encoding: o.Encoding = None,
) -> None:
    """Draw a saved model's confusion matrix.

    \b
    pokeclass plot confusion --out confusion.png
    """
    rows = _rows(data, split, column, encoding)
    _save("confusion", out, size, classifier=o.saved_model_if_any(model_file), **rows)


@app.command(cls=GroupedHelp)
def calibration(
    out: Out,
    size: Size = None,
    model_file: o.ModelFile = None,
    data: o.OwnData = None,
    split: o.OwnSplit = None,
    column: o.Column = None,
    encoding: o.Encoding = None,
) -> None:
    """Draw a saved model's confidence against its accuracy.

    \b
    pokeclass plot calibration --out calibration.svg
    """
    rows = _rows(data, split, column, encoding)
    _save("calibration", out, size, classifier=o.saved_model_if_any(model_file), **rows)


def _rows(
    data: str | None, split: str | None, column: list[str] | None, encoding: str | None, **more: Any
) -> dict[str, Any]:
    at = "own" if split is None else split
    return {"data": data, "split": at, "columns": o.column_map(column), "encoding": encoding} | more


def _save(kind: str, out: Path, size: str | None, **options: Any) -> None:
    if (ending := out.suffix.lower()) not in (".png", ".svg"):
        raise PokeclassError(f"--out is {out}. Give a name that ends in .png or .svg.")
    # Files need no backend, and Matplotlib will not even load if this names a wrong one.
    os.environ.pop("MPLBACKEND", None)
    with terminal.progress_bar():
        picture = pokeclass.plot(kind, size=size, **options)
    terminal.tell_notes(picture.notes)
    try:
        out.write_bytes(picture.render(ending.lstrip(".")))
    except OSError as error:
        raise PokeclassError(f"Cannot write {out}: {error.strerror}. Change --out.") from error
    terminal.tell("Saved", str(out))
