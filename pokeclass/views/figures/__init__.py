"""Matplotlib pictures. A drawing fills an empty figure, and sets the size that suits it."""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from pokeclass.views.figures import boundary, curves, scores, sigmoid

DRAWINGS: dict[str, Callable[[Figure, Any], None]] = {
    "boundary": boundary.draw,
    "sigmoid": sigmoid.draw,
    "loss": curves.draw_race,
    "surface": curves.draw_surfaces,
    "learning": curves.draw_learning,
    "dex": scores.draw_dex,
    "confusion": scores.draw_confusion,
    "calibration": scores.draw_calibration,
}
