"""ROC and precision-recall curves are drawn here with characters, for the terminal."""

from collections.abc import Iterator

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from pokeclass.core.arrays import Floats
from pokeclass.display.output import percent
from pokeclass.display.palette import rgbs
from pokeclass.display.widgets import plain, table
from pokeclass.learn.pictures.boundary_text import letters_for, nearest_step
from pokeclass.learn.pictures.rankings import ROC, Curve, Rankings

_ACROSS, _UP = np.linspace(0, 1, 61), np.linspace(0, 1, 21)
_GUTTER = 5
# More curves than this cannot be told apart in characters.
_MOST_CURVES = 6


def ranking_drawing(rankings: Rankings) -> Iterator[RenderableType]:
    yield plain(rankings.heading, "bold")
    for panel in rankings.panels:
        drawn = sorted(panel.curves, key=lambda curve: -curve.share)[:_MOST_CURVES]
        letters = letters_for([curve.name for curve in drawn])
        yield ""
        yield plain(panel.title, "bold")
        yield from _grid(rankings, drawn, letters)
        yield ""
        yield _measures(rankings, panel.curves, letters)
    guessing = "" if rankings.chance is None else " The dots are a model that guesses."
    yield f"@ marks the model's answers, whose rates are in the table.{guessing}"
    if len(rankings.panels[0].curves) > _MOST_CURVES:
        noun = rankings.classifier.words.types if rankings.is_by_class else "models"
        yield f"Only {_MOST_CURVES} {noun} are drawn here. --out draws them all."


def _grid(rankings: Rankings, curves: list[Curve], letters: dict[str, str]) -> Iterator[Text]:
    colors = rgbs([curve.name for curve in curves], rankings.classifier.words.color)
    styles = ["rgb({},{},{})".format(*(round(255 * part) for part in rgb)) for rgb in colors]
    cells = [[(" ", "")] * len(_ACROSS) for _ in _UP]

    def put(points: Floats, mark: str, style: str) -> None:
        is_hit = np.zeros((len(_UP), len(_ACROSS)), dtype=bool)
        is_hit[nearest_step(points[:, 1], _UP), nearest_step(points[:, 0], _ACROSS)] = True
        for row, column in np.argwhere(is_hit):
            cells[row][column] = mark, style

    if (chance := rankings.chance) is not None:
        put(np.linspace(chance[0], chance[1], len(_UP)), ".", "dim")
    # The first curve is drawn last, so that it is whole.
    for curve, style in reversed(list(zip(curves, styles, strict=True))):
        put(_filled_in(curve.points), letters[curve.name].lower(), style)
    for curve, style in zip(curves, styles, strict=True):
        if not np.isnan(curve.mark[1]):
            put(np.array([curve.mark]), "@", f"bold reverse {style}")

    yield plain(rankings.kind.up)
    for row in reversed(range(len(_UP))):
        level = f"{_UP[row]:.0%}" if row % 4 == 0 else ""
        line = Text.assemble(level.rjust(_GUTTER), "|", *cells[row])
        line.rstrip()
        yield line
    yield Text(" " * _GUTTER + "+" + "-" * len(_ACROSS))
    ticks = "".join(f"{share:.0%}".ljust(12) for share in _ACROSS[::12])
    yield Text(" " * (_GUTTER + 1) + ticks.rstrip())
    yield plain(rankings.kind.across.rjust(_GUTTER + 1 + len(_ACROSS)))


def _filled_in(points: Floats) -> Floats:
    """Add points along the lines between these, close enough to leave no cell out."""
    steps = np.abs(np.diff(points, axis=0)) @ [len(_ACROSS), len(_UP)]
    travelled = np.append(0, np.cumsum(steps))
    along = np.append(np.arange(0, travelled[-1], 0.5), travelled[-1])
    return np.column_stack([np.interp(along, travelled, side) for side in points.T])


def _measures(rankings: Rankings, curves: list[Curve], letters: dict[str, str]) -> RenderableType:
    kind, is_by_class = rankings.kind, rankings.is_by_class
    headers = [
        rankings.classifier.words.type.capitalize() if is_by_class else "Model",
        kind.area[0].upper() + kind.area[1:],
        *([] if is_by_class else ["Threshold"]),
        *(["False positives", "Recall"] if kind is ROC else ["Recall", "Precision"]),
    ]
    rows = [
        [
            f"{letters.get(curve.name, ' ').lower()} {curve.name}",
            f"{curve.area:.3f}",
            *([] if is_by_class else [curve.threshold or "-"]),
            *(percent(None if np.isnan(rate) else rate) for rate in curve.mark),
        ]
        for curve in curves
    ]
    return table(headers, rows)
