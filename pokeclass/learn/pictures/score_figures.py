"""A model's test results are drawn as a confusion matrix, or as its calibration."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pokeclass.core.metrics import wilson_interval
from pokeclass.display.marks import inches, label, name_ticks
from pokeclass.display.output import percent, printable
from pokeclass.learn.pictures.captions import model_heading, scored_rows
from pokeclass.learn.report import Report
from pokeclass.messages import PokeclassError

_MOST_TYPES_WITH_COUNTS = 30


def draw_confusion(figure: Figure, report: Report) -> None:
    test, subject = report.test, model_heading(report.classifier)
    assert test
    counts, words = np.array(test.confusion), report.classifier.words
    size = len(counts)
    cell = max(0.32, inches(len(str(counts.max())) + 1) * (size <= _MOST_TYPES_WITH_COUNTS))
    side = float(np.clip(1.8 + cell * size, 4.8, 28))
    figure.set_size_inches(side + 0.8, side)
    axes = figure.subplots()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    scale_title = f"Share of the actual {words.type}"
    figure.colorbar(image, format=PercentFormatter(1), label=scale_title, shrink=0.7, pad=0.03)
    if size <= _MOST_TYPES_WITH_COUNTS:
        for row, column in np.argwhere(counts):
            ink = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=ink)
    name_ticks(axes, test.types, words.color)
    score = f"{test.correct:,} right ({percent(test.accuracy)}) of {scored_rows(report)}"
    axes.set(xlabel="Answer", ylabel=f"Actual {words.first_type}")
    figure.suptitle(f"{subject}\n{score}", wrap=True)


def draw_calibration(figure: Figure, report: Report) -> None:
    test, settings = report.test, report.classifier.settings
    if not (test and test.reliability):
        raise PokeclassError(f"{settings.model} gives no probabilities. Train another model.")
    figure.set_size_inches(6, 6.5)
    axes, below = figure.subplots(2, sharex=True, height_ratios=[4, 1])
    rows, confidence, accuracy = np.array(test.reliability).T
    bounds = [wilson_interval(round(b.accuracy * b.rows), b.rows) for b in test.reliability]
    errors = np.abs(np.array(bounds).T - accuracy)
    if len(types := report.classifier.types) == 2:
        given, found = f"Probability of {label(types[0])}", f"Share that are {label(types[0])}"
    else:
        given, found = "Probability given to the answer", "Share of answers right"
    axes.plot([0, 1], [0, 1], "--", color="grey", label="Perfect calibration")
    axes.errorbar(confidence, accuracy, errors, fmt="o-", capsize=3, label="Model, 95% intervals")
    score = f"calibration error {test.calibration_error:.3f} on {scored_rows(report)}"
    axes.set(xlim=(0, 1.02), ylim=(-0.02, 1.02), ylabel=found)
    figure.suptitle(f"{printable(settings.title)}\n{score}", wrap=True)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    centres = np.minimum(np.floor(confidence * 10), 9) / 10 + 0.05
    below.bar_label(below.bar(centres, rows, width=0.09))
    below.set(xlabel=given, ylabel="Rows", ylim=(0, 1.3 * rows.max()))
    for axis in (axes.yaxis, below.xaxis):
        axis.set_major_formatter(PercentFormatter(1))
