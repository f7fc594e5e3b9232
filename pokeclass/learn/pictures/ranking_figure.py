"""ROC and precision-recall curves are drawn here as a figure."""

from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from pokeclass.display.marks import Marks, add_legend, inches, label
from pokeclass.display.output import printable
from pokeclass.learn.pictures.rankings import Curve, Panel, Rankings

_SIDE = 5.6
_KEYS_PER_COLUMN = 20
# Models often have nearly the same curve, and one shows through another's dashes.
_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)))


def draw(figure: Figure, rankings: Rankings) -> None:
    if rankings.is_by_class:
        _draw_classes(figure, rankings)
    else:
        _draw_models(figure, rankings)
    figure.suptitle(printable(rankings.heading), wrap=True)


def _draw_models(figure: Figure, rankings: Rankings) -> None:
    (panel,), axes = rankings.panels, figure.subplots()
    figure.set_size_inches(_SIDE + 1.6, _SIDE + 0.4)
    marks, keys = Marks([curve.name for curve in panel.curves], lambda _: None), []
    for place, curve in enumerate(panel.curves):
        key = _draw_curve(axes, curve, marks, width=2.2, dashes=_DASHES[place % len(_DASHES)])
        keys.append(key)
        key.set_label(f"{curve.name}: {rankings.kind.area} {curve.area:.3f}{_about_mark(curve)}")
    add_legend(figure, [*keys, *_draw_frame(axes, rankings, panel)])


def _about_mark(curve: Curve) -> str:
    if np.isnan(curve.mark[1]):
        return f", never the answer{f' at {curve.threshold}' if curve.threshold else ''}"
    return f", marked at {f'threshold {curve.threshold}' if curve.threshold else 'its answers'}"


def _draw_classes(figure: Figure, rankings: Rankings) -> None:
    types = rankings.classifier.types
    marks = Marks(types, rankings.classifier.words.color)
    key_columns = ceil(len(types) / _KEYS_PER_COLUMN)
    key_width = key_columns * inches(max(len(label(name)) for name in types) + 11)
    columns = min(len(rankings.panels), 2)
    rows = ceil(len(rankings.panels) / columns)
    figure.set_size_inches(columns * (_SIDE + 0.4 + key_width), rows * _SIDE + 0.6)
    for place, panel in enumerate(rankings.panels, 1):
        axes, keys = figure.add_subplot(rows, columns, place), []
        for curve in sorted(panel.curves, key=lambda curve: -curve.area):
            keys.append(_draw_curve(axes, curve, marks, width=2 if len(types) <= 6 else 1.3))
            keys[-1].set_label(f"{curve.area:.3f}  {label(curve.name)}")
        _draw_frame(axes, rankings, panel)
        axes.legend(
            handles=keys,
            loc="upper left",
            bbox_to_anchor=(1, 1),
            ncols=key_columns,
            frameon=False,
            fontsize="small",
            labelspacing=0.35,
        )
    words = rankings.classifier.words
    text = f"Each {words.type} is set against the rest. A mark is where the model's answers lie."
    figure.supxlabel(text, fontsize="small", color="0.3", wrap=True)


def _draw_curve(axes: Axes, curve: Curve, marks: Marks, width: float, dashes: Any = "-") -> Line2D:
    """Draw a curve and its mark, and return its key for a legend."""
    line = {"color": tuple(0.9 * marks.colors[curve.name]), "lw": width, "ls": dashes}
    mark = marks.style(curve.name, 5 + 2.4 * width)
    axes.plot(*curve.points.T, **line)
    axes.plot(*curve.mark, zorder=3, clip_on=False, **mark)
    return Line2D([], [], **(mark | line))


def _draw_frame(axes: Axes, rankings: Rankings, panel: Panel) -> list[Line2D]:
    """Name the axes, and return the line of guessing if there is one."""
    kind = rankings.kind
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=kind.across, ylabel=kind.up)
    axes.set_title(fill(label(panel.title, 120), 60), fontsize="medium")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    if (chance := rankings.chance) is None:
        return []
    return axes.plot(*chance.T, ls="--", color="0.55", lw=1, label="guessing", zorder=1)
