"""The rows are drawn along z, under σ(z)."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pokeclass.core.posterior import softmax
from pokeclass.display.marks import Marks, label
from pokeclass.learn.pictures.boundaries import Boundaries, evenly_spread, score_on, threshold_of
from pokeclass.learn.pictures.captions import model_heading

# This is far enough for σ to level off.
_LEAST_REACH = 5.0


def draw(figure: Figure, along_z: Boundaries) -> None:
    (report,) = along_z.reports
    classifier, marks = report.classifier, Marks(along_z.types, along_z.words.color)
    first, second = map(label, classifier.types)
    threshold = threshold_of(classifier, classifier.types[0])
    cut = threshold.log_odds
    reach = max(_LEAST_REACH, abs(cut) + 1, *np.abs(along_z.axis(0, 2)))
    z = np.sort(np.append(np.linspace(-reach, reach, 400), np.linspace(-5, 5, 400)))

    def sigmoid(z: np.ndarray) -> np.ndarray:
        return softmax(np.column_stack([z, np.zeros_like(z)]))[:, 0]

    sets = len(along_z.points)
    figure.set_size_inches(9, 3.8 + 1.3 * sets)
    top, *strips = figure.subplots(1 + sets, sharex=True, height_ratios=[3] + [1] * sets)
    top.plot(z, sigmoid(z), color="black", lw=2)
    top.axhline(threshold.probability, color="0.5", lw=0.8, ls=":")
    top.set(xlim=(-reach, reach), ylim=(-0.04, 1.04), ylabel=f"P({first} | x) = σ(z)")
    figure.suptitle(model_heading(classifier), wrap=True)
    top.yaxis.set_major_formatter(PercentFormatter(1))
    top.text(0.02, 0.9, f"Answer: {second}", transform=top.transAxes)
    top.text(0.98, 0.06, f"Answer: {first}", transform=top.transAxes, ha="right")

    for axes, points in zip(strips, along_z.points, strict=True):
        for level, name in enumerate(marks.types):
            own = points.x[points.types == name, 0]
            # Rows are spread up and down, so that those with the same z do not hide each other.
            spread = 0.6 * (evenly_spread(len(own)) - 0.5)
            axes.plot(own, level + spread, **marks.style(name))
        axes.set_yticks(range(len(marks.types)), map(label, marks.types))
        axes.set_ylim(len(marks.types) - 0.4, -0.6)
        score = score_on(report, points)
        title = f"{points.role.title()} rows: {score.correct} of {score.rows} right"
        axes.set_title(title, loc="left", fontsize="medium")
    for axes in (top, *strips):
        axes.axvline(cut, color="black", lw=1)
        for side, name in zip((reach, -reach), classifier.types, strict=True):
            axes.axvspan(cut, side, color=tuple(marks.colors[name]), alpha=0.18, lw=0)
    form = "w·x + b" if classifier.calibrated.linear() else f"ln P({first} | x) / P({second} | x)"
    strips[-1].set_xlabel(f"z = {form}")
