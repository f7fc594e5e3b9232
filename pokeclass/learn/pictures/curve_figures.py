"""These figures show how a fit goes, by the number of rows and under each of the two losses."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pokeclass.display.marks import add_legend, label
from pokeclass.display.output import printable
from pokeclass.learn.pictures.learning import LearningCurve
from pokeclass.learn.pictures.losses import Race, Surfaces


def draw_learning(figure: Figure, curves: list[LearningCurve]) -> None:
    figure.set_size_inches(11, 4.75)
    train, test = figure.subplots(1, 2, sharex=True, sharey=True)
    for curve, shape in zip(curves, "o^sDvP*X", strict=False):
        model = curve.whole.classifier.settings.model_title
        for axes, accuracies in ((train, curve.train), (test, curve.test)):
            (line,) = axes.plot(curve.sizes, accuracies.mean(axis=1), marker=shape, label=model)
            quartiles = np.quantile(accuracies, [0.25, 0.75], axis=1)
            axes.fill_between(curve.sizes, *quartiles, color=line.get_color(), alpha=0.15, lw=0)

    whole, sizes = curves[0].whole, curves[0].sizes
    assert whole.test
    always = f"always {label(whole.test.commonest_type)}"
    test.axhline(whole.test.baseline, color="0.4", ls="--", label=always)
    train.set(title="On the rows drawn for training", ylabel="Accuracy")
    test.set_title(f"On the {whole.test.rows:,} test rows")
    for axes in (train, test):
        axes.set(xscale="log", xlabel="Training rows")
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    add_legend(figure, test.lines)
    features = whole.classifier.settings.features_title
    subject = printable(f"{whole.classifier.types_title} on {features}")
    draws = curves[0].test.shape[1]
    figure.suptitle(f"{subject}: the mean and middle half of {draws} draws", wrap=True)


def draw_race(figure: Figure, race: Race) -> None:
    figure.set_size_inches(9, 4)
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
    figure.suptitle(f"Gradient descent from a confidently wrong start, at rate {rate:g}", wrap=True)


def draw_surfaces(figure: Figure, surfaces: Surfaces) -> None:
    figure.set_size_inches(11, 5.2)
    # The layout leaves no room of its own for the names of axes in three dimensions.
    figure.set_layout_engine("constrained", rect=(0.07, 0, 0.86, 1))
    # Matplotlib adds 21 and 8 points to these gaps, which must shrink with the type as well.
    scale = rcParams["font.size"] / 12
    name_pad, tick_pad = 33 * scale - 21, 11.5 * scale - 8
    first, second = np.meshgrid(*surfaces.weights)
    best = (len(first) // 2,) * 2
    # Both have one scale, or the flat surface would be stretched until it looked steep.
    highest = max(loss.max() for loss in surfaces.losses.values())
    panels: Any = figure.subplots(1, 2, subplot_kw={"projection": "3d", "computed_zorder": False})
    for axes, (name, loss) in zip(panels, surfaces.losses.items(), strict=True):
        axes.plot_surface(first, second, loss, cmap="viridis", lw=0.2, ec=(0, 0, 0, 0.25))
        (star,) = axes.plot(first[best], second[best], loss[best], "*", ms=16, c="red", mec="white")
        axes.set_xlabel(f"w: {label(surfaces.titles[0])}", labelpad=name_pad)
        axes.set_ylabel(f"w: {label(surfaces.titles[1])}", labelpad=name_pad)
        axes.set_zlabel("Mean loss", labelpad=name_pad - 8 * scale)
        axes.set_zlim(0, highest)
        axes.tick_params(pad=tick_pad)
        axes.set_title(f"{name}: {loss.min():.2f} to {loss.max():.2f}", y=0.98)
        axes.locator_params(nbins=4)
        # The weight of a large number is tiny, and all its zeros would run into the axis's name.
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:.2g}")
        axes.view_init(elev=28, azim=-35)
        axes.set_box_aspect(None, zoom=0.8)
    figure.legend([star], ["least cross-entropy"], loc="outside lower center", frameon=False)
