"""Matplotlib figures of a model's test results and of the two losses."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pokeclass.classifier.settings import Settings, describe_features
from pokeclass.core.metrics import wilson_interval
from pokeclass.experiments.lecture import Race
from pokeclass.experiments.scores import Evaluation
from pokeclass.views.palette import color
from pokeclass.views.text import percent, printable

# Without parse_math, a name such as $x^$ stays text.
_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "svg.hashsalt": "pokeclass",
    "svg.fonttype": "none",
}
_LONGEST_LABEL = 24
_MOST_TYPES_WITH_COUNTS = 30


def render(draw: Callable[[], Figure], file_format: str) -> tuple[bytes, list[str]]:
    """The picture, the same bytes every time, and any notes."""
    content = io.BytesIO()
    with (
        # A user's matplotlibrc may ask for what is not installed, such as LaTeX.
        style.context(["default", _STYLE]),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        metadata = {"Date": None} if file_format == "svg" else None
        draw().savefig(content, format=file_format, dpi=100, metadata=metadata)
    lacks_glyphs = file_format == "png" and any("Glyph" in str(w.message) for w in caught)
    note = "The font lacks some characters, which show as boxes. An .svg file uses your own fonts."
    return content.getvalue(), [note] if lacks_glyphs else []


def label(name: str) -> str:
    name = printable(name)
    return name if len(name) <= _LONGEST_LABEL else name[:_LONGEST_LABEL] + "…"


def _subject(settings: Settings) -> str:
    return f"{settings.model} on {describe_features(settings.features)}"


def confusion_figure(test: Evaluation, settings: Settings) -> Figure:
    counts = np.array(test.confusion)
    size = len(counts)
    side = float(np.clip(2.5 + 0.32 * size, 5, 30))
    figure = Figure(figsize=(side + 0.8, side), layout="constrained")
    axes = figure.subplots()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    figure.colorbar(image, shrink=0.7, format=PercentFormatter(1), label="Share of the actual type")
    if size <= _MOST_TYPES_WITH_COUNTS:
        for row, column in np.argwhere(counts):
            ink = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=ink)
    names = [label(name) for name in test.types]
    axes.set_xticks(range(size), names, rotation=90 if size > 4 else 0)
    axes.set_yticks(range(size), names)
    for ticks in (axes.get_xticklabels(), axes.get_yticklabels()):
        for tick, name in zip(ticks, test.types, strict=True):
            tick.set_bbox({"facecolor": color(name), "alpha": 0.45, "linewidth": 0, "pad": 2})
    score = f"{test.correct} of {test.rows} right ({percent(test.accuracy)})"
    axes.set(xlabel="Answer", ylabel="Actual first type", title=f"{_subject(settings)}\n{score}")
    return figure


def calibration_figure(test: Evaluation, settings: Settings) -> Figure:
    figure = Figure(figsize=(6, 6.5), layout="constrained")
    axes, below = figure.subplots(2, sharex=True, height_ratios=[4, 1])
    rows, confidence, accuracy = np.array(test.reliability).T
    bounds = [wilson_interval(round(b.accuracy * b.rows), b.rows) for b in test.reliability]
    errors = np.abs(np.array(bounds).T - accuracy)
    axes.plot([0, 1], [0, 1], "--", color="grey", label="Perfect calibration")
    axes.errorbar(confidence, accuracy, errors, fmt="o-", capsize=3, label="Model, 95% intervals")
    title = f"{_subject(settings)}\ncalibration error {test.calibration_error:.3f}"
    axes.set(xlim=(0, 1.02), ylim=(-0.02, 1.02), ylabel="Share of answers right", title=title)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    centres = np.minimum(np.floor(confidence * 10), 9) / 10 + 0.05
    below.bar_label(below.bar(centres, rows, width=0.09))
    below.set(
        xlabel="Probability given to the answer", ylabel="Test rows", ylim=(0, 1.3 * rows.max())
    )
    for axis in (axes.yaxis, below.xaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return figure


def loss_figure(race: Race) -> Figure:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    losses, accuracies = figure.subplots(1, 2, sharex=True)
    for curve, dashes in zip(race.curves, ("-", "--"), strict=True):
        losses.plot(np.divide(curve.values, curve.values[0]), dashes, label=curve.loss)
        accuracies.plot(curve.accuracies, dashes)
    losses.set(xlabel="Step", ylabel="Loss, as a share of its start", ylim=(0, None))
    accuracies.set(xlabel="Step", ylabel="Training accuracy", ylim=(0, 1.02))
    for axes in (losses, accuracies):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    rate = race.descent.learning_rate
    figure.suptitle(f"Gradient descent from a confidently wrong start, at rate {rate:g}")
    return figure
