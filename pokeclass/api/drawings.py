"""A drawing fills an empty Matplotlib figure, and sets the size that suits it."""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from pokeclass.learn.pictures import boundary_figure, curve_figures, score_figures, sigmoid_figure
from pokeclass.reviews.dex_figure import draw_dex

DRAWINGS: dict[str, Callable[[Figure, Any], None]] = {
    "boundary": boundary_figure.draw,
    "sigmoid": sigmoid_figure.draw,
    "loss": curve_figures.draw_race,
    "surface": curve_figures.draw_surfaces,
    "learning": curve_figures.draw_learning,
    "dex": draw_dex,
    "confusion": score_figures.draw_confusion,
    "calibration": score_figures.draw_calibration,
}
