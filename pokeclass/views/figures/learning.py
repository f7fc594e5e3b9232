"""Accuracy by the number of training rows."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pokeclass.classifier.settings import describe_features
from pokeclass.experiments.learning import LearningCurve
from pokeclass.views.text import printable
from pokeclass.views.titles import describe_types


def draw(figure: Figure, curves: list[LearningCurve]) -> None:
    figure.set_size_inches(11, 5)
    train, test = figure.subplots(1, 2, sharex=True, sharey=True)
    for curve, shape in zip(curves, "o^sDvP*X", strict=False):
        model = curve.whole.classifier.settings.model
        for axes, accuracies in ((train, curve.train), (test, curve.test)):
            (line,) = axes.plot(curve.sizes, accuracies.mean(axis=1), marker=shape, label=model)
            quartiles = np.quantile(accuracies, [0.25, 0.75], axis=1)
            axes.fill_between(curve.sizes, *quartiles, color=line.get_color(), alpha=0.15, lw=0)

    whole, sizes = curves[0].whole, curves[0].sizes
    assert whole.test
    always = f"always {printable(whole.test.commonest_type)}"
    test.axhline(whole.test.baseline, color="0.4", ls="--", label=always)
    train.set(title="On the rows drawn for training", ylabel="Accuracy")
    test.set_title(f"On the {whole.test.rows:,} test rows")
    for axes in (train, test):
        axes.set(xscale="log", xlabel="Training rows")
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(handles=test.lines, loc="outside lower center", ncols=6, frameon=False)
    features = describe_features(whole.classifier.settings.features)
    subject = printable(f"{describe_types(whole.classifier)} on {features}")
    figure.suptitle(f"{subject}: the mean and middle half of {curves[0].test.shape[1]} draws")
