"""A drawing fills an empty Matplotlib figure, and sets the size that suits it."""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from pokeclass.learn.pictures import (
    boundary_figure,
    curve_figures,
    effect_figure,
    ranking_figure,
    score_figures,
    sigmoid_figure,
)


def _draw_dex(figure: Figure, rows: Any) -> None:
    # Imported here, since the pictures of a plain table need nothing about Pokémon.
    from pokeclass.reviews.dex_figure import draw_dex

    draw_dex(figure, rows)


DRAWINGS: dict[str, Callable[[Figure, Any], None]] = {
    "boundary": boundary_figure.draw,
    "sigmoid": sigmoid_figure.draw,
    "loss": curve_figures.draw_race,
    "surface": curve_figures.draw_surfaces,
    "learning": curve_figures.draw_learning,
    "dex": _draw_dex,
    "confusion": score_figures.draw_confusion,
    "calibration": score_figures.draw_calibration,
    "effects": effect_figure.draw,
    "roc": ranking_figure.draw,
    "precision-recall": ranking_figure.draw,
}
