"""The plot commands."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from pokeclass import defaults
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.cli.fitting import score_saved
from pokeclass.messages import PokeclassError, needs_extra
from pokeclass.reporting import collecting_notes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from pokeclass import Evaluation, Report

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Draw the lecture's pictures.")

_OUT = Option("--out", metavar="PATH", help="The .png or .svg file to write.", show_default=False)
Out = Annotated[Path, _OUT]


@app.command()
def boundary(
    model: o.Models = None,
    features: o.Features = o.TWO_STATS,
    types: o.Types = o.TWO_TYPES,
    data: o.Data = defaults.DATA,
    split: o.Split = str(defaults.SPLIT),
    column: o.Column = None,
    encoding: o.Encoding = None,
    tune: o.Tune = None,
    out: Annotated[Path | None, _OUT] = None,
) -> None:
    """Draw the decision boundary on two features.

    Each model (tied by default) gets a panel. Without --out it is drawn in the terminal.

    \b
    pokeclass plot boundary --model separate,tied --features defense,sp_def
    """
    from pokeclass.api.pictures import boundaries
    from pokeclass.views.boundary_text import boundary_drawing

    if out:
        _check(out)
    with collecting_notes() as notes:
        found = boundaries(
            model or defaults.MODEL,
            features,
            types,
            data,
            o.split_number(split),
            o.column_map(column),
            encoding,
            tune,
        )
    terminal.tell_notes(notes)
    if out is None:
        terminal.draw(boundary_drawing(found))
        return
    from pokeclass.views.boundary_figure import boundary_figure

    _save(lambda: boundary_figure(found), out)


@app.command()
def confusion(
    out: Out,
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
    _check(out)
    from pokeclass.views.figures import confusion_figure

    report = score_saved(model_file, data, split, column, encoding)
    test = _test_of(report)
    _save(lambda: confusion_figure(test, report.classifier.settings), out)


@app.command()
def calibration(
    out: Out,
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
    _check(out)
    from pokeclass.views.figures import calibration_figure

    report = score_saved(model_file, data, split, column, encoding)
    test, settings = _test_of(report), report.classifier.settings
    if not test.reliability:
        raise PokeclassError(f"{settings.model} gives no probabilities. Train another model.")
    _save(lambda: calibration_figure(test, settings), out)


@app.command()
def loss(
    out: Out,
    features: o.Features = o.SEVEN_STATS,
    types: o.Types = o.TWO_TYPES,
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
    _check(out)
    from pokeclass.api.pictures import race
    from pokeclass.views.figures import loss_figure

    descent = o.descent(learning_rate, steps)
    with collecting_notes() as notes:
        result = race(
            features, types, data, o.split_number(split), o.column_map(column), encoding, descent
        )
    terminal.tell_notes(notes)
    _save(lambda: loss_figure(result), out)


def _check(out: Path) -> None:
    if out.suffix.lower() not in (".png", ".svg"):
        raise PokeclassError(f"--out is {out}. Give a name that ends in .png or .svg.")
    if not find_spec("matplotlib"):
        raise needs_extra("Writing a picture", "plot", "matplotlib")
    # Files need no backend, and Matplotlib will not even load if this names a wrong one.
    os.environ.pop("MPLBACKEND", None)


def _test_of(report: "Report") -> "Evaluation":
    terminal.tell_notes(report.notes)
    if report.test is None:
        raise PokeclassError("There are no test rows to draw. Change --split.")
    return report.test


def _save(draw: Callable[[], "Figure"], out: Path) -> None:
    from pokeclass.views.figures import render

    picture, notes = render(draw, out.suffix.lower().lstrip("."))
    terminal.tell_notes(notes)
    try:
        out.write_bytes(picture)
    except OSError as error:
        raise PokeclassError(f"Cannot write {out}: {error.strerror}. Change --out.") from error
    terminal.tell("Saved", str(out))
