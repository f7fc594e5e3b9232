"""How types look in a picture: a colour, and a shape for readers who cannot tell colours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pokeclass.display.output import printable
from pokeclass.display.palette import FamiliarColor, rgbs

# The last are stars with so many points.
_SHAPES = (*"o^sDv*PX<>phd8H", (3, 1, 0), (4, 1, 0), (6, 1, 0))
_LONGEST_LABEL = 24
# The brightness of a mark and of a line, which must stand out from shading of their own colour.
_FACE, _INK = 0.9, 0.5


def label(name: str) -> str:
    name = printable(name)
    return name if len(name) <= _LONGEST_LABEL else name[:_LONGEST_LABEL] + "…"


class Marks:
    def __init__(self, types: Sequence[str], familiar: FamiliarColor) -> None:
        self.types = list(types)
        self.colors = dict(zip(types, np.array(rgbs(types, familiar)), strict=True))

    def ink(self, name: str) -> Any:
        return tuple(_INK * self.colors[name])

    def style(self, name: str, size: float = 6) -> dict[str, Any]:
        shape = _SHAPES[self.types.index(name) % len(_SHAPES)]
        face, edge = tuple(_FACE * self.colors[name]), self.ink(name)
        return {"ls": "", "marker": shape, "ms": size, "mew": 0.8, "mfc": face, "mec": edge}

    def keys(self) -> list[Line2D]:
        # Before 3.10, Matplotlib drops a key whose label starts with an underscore.
        return [Line2D([], [], label=f" {label(name)}", **self.style(name)) for name in self.types]


def name_ticks(axes: Axes, types: list[str], familiar: FamiliarColor = lambda _: None) -> None:
    size = len(types)
    names = [label(name) for name in types]
    axes.set_xticks(range(size), names, rotation=90 if size > 4 else 0)
    axes.set_yticks(range(size), names)
    for ticks in (axes.get_xticklabels(), axes.get_yticklabels()):
        for tick, rgb in zip(ticks, rgbs(types, familiar), strict=True):
            tick.set_bbox({"facecolor": rgb, "alpha": 0.45, "linewidth": 0, "pad": 2})
