"""Matplotlib pictures. A drawing fills an empty figure, and sets the size that suits it."""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from pokeclass.views.figures import boundary, learning, losses, scores, sigmoid

DRAWINGS: dict[str, Callable[[Figure, Any], None]] = {
    "boundary": boundary.draw,
    "sigmoid": sigmoid.draw,
    "loss": losses.draw_race,
    "surface": losses.draw_surfaces,
    "learning": learning.draw,
    "confusion": scores.draw_confusion,
    "calibration": scores.draw_calibration,
}
