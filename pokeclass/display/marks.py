"""In a picture a class has a colour, a short name, and a shape for the colour-blind."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pokeclass.display.output import printable
from pokeclass.display.palette import FamiliarColor, rgbs

# The last are stars with so many points.
_SHAPES = (*"o^sDv*PX<>phd8H", (3, 1, 0), (4, 1, 0), (6, 1, 0))
# A class and a header are cut to so many characters.
_LONGEST_LABEL, _LONGEST_HEADER = 24, 40
# A character is about so many inches wide, and an inch has 72 points.
_CHARACTER_WIDTH, _POINTS = 0.1, 72
# A grid's title, margins and axis names take about so many inches.
_FRAME = 1.3
# Marks and lines are dimmed to this, to stand out from shading of their own colour.
_FACE, _INK = 0.9, 0.5
# In a legend, a mark and its gaps take so many characters, and a line so many inches.
_KEY_WIDTH, _KEY_HEIGHT = 6, 0.26


def label(name: str, longest: int = _LONGEST_LABEL) -> str:
    """A long name loses its middle, since names that begin alike often differ at the end."""
    name, tail = printable(name), longest // 3
    return name if len(name) <= longest else f"{name[: longest - tail - 1]}…{name[-tail:]}"


def header_label(header: str) -> str:
    return label(header, _LONGEST_HEADER)


def key_label(name: str) -> str:
    """Start a legend's label with a space, since Matplotlib may drop one that starts with _."""
    return f" {name}"


def inches(characters: int) -> float:
    """Estimate the width of so many characters at the usual size of type."""
    return characters * _CHARACTER_WIDTH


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
        return [Line2D([], [], label=label(name), **self.style(name)) for name in self.types]


def add_legend(figure: Figure, keys: Sequence[Artist]) -> None:
    """Put a legend under the panels, and make the figure taller by the lines that it takes."""
    names = [key_label(str(key.get_label())) for key in keys]
    width, height = figure.get_size_inches()
    most = max(int(width / inches(max(map(len, names)) + _KEY_WIDTH)), 1)
    lines = ceil(len(keys) / most)
    figure.set_size_inches(width, height + _KEY_HEIGHT * lines)
    figure.legend(
        keys, names, loc="outside lower center", ncols=ceil(len(keys) / lines), frameon=False
    )


def name_ticks(axes: Axes, types: list[str], familiar: FamiliarColor) -> None:
    """Name a grid's rows and columns, and enlarge the figure by the room that the names take."""
    figure: Any = axes.figure
    size, names = len(types), [label(name) for name in types]
    room, side = inches(max(map(len, names))), min(figure.get_size_inches())
    cell = (side - _FRAME) / size
    are_upright = room > cell
    figure.set_size_inches(figure.get_size_inches() + np.array([room, room * are_upright]))
    font_size = min(rcParams["font.size"], 0.75 * cell * _POINTS)
    axes.set_xticks(range(size), names, rotation=90 * are_upright, fontsize=font_size)
    axes.set_yticks(range(size), names, fontsize=font_size)
    # A grid that had to stay square would be moved after the layout, and its names with it.
    axes.set_aspect("auto")
    for ticks in (axes.get_xticklabels(), axes.get_yticklabels()):
        for tick, rgb in zip(ticks, rgbs(types, familiar), strict=True):
            tick.set_bbox({"facecolor": rgb, "alpha": 0.45, "linewidth": 0, "pad": font_size / 6})
