"""The figure that every drawing goes on: its size, its notes, and text that stays text."""

import io
import warnings
from collections.abc import Callable, Sequence
from math import sqrt
from typing import Any, NamedTuple, TypeVar

from matplotlib import rcParams, style
from matplotlib.figure import Figure

from pokeclass.messages import wrong_value
from pokeclass.views.figures.fonts import choose_fonts

T = TypeVar("T")

# A matplotlibrc may ask for a LaTeX that is not installed, and a name such as $x^$ is no formula.
# Each text keeps the settings that it was made with, however the figure is saved later.
_STYLE: Any = [
    "default",
    {
        "text.parse_math": False,
        "font.size": 12,
        "svg.hashsalt": "pokeclass",
        "svg.fonttype": "none",
    },
]
_INCHES, _PIXELS = (2, 50), (200, 8000)


class Size(NamedTuple):
    width: float
    height: float
    in_pixels: bool

    @classmethod
    def of(cls, sides: Sequence[float]) -> "Size":
        for least, most in (_INCHES, _PIXELS):
            if len(sides) == 2 and least <= min(sides) and max(sides) <= most:
                return cls(sides[0], sides[1], (least, most) == _PIXELS)
        wanted = "a width and a height: {} to {} inches, or {} to {} pixels"
        shown = "x".join(f"{side:g}" for side in sides)
        raise wrong_value("size", shown, wanted.format(*_INCHES, *_PIXELS))


class Picture(Figure):
    """Made without pyplot, so it opens no window and leaves the user's settings alone."""

    notes: list[str]

    @classmethod
    def of(cls, drawing: Callable[[Figure, T], None], subject: T, size: Size | None) -> "Picture":
        with style.context(_STYLE):
            picture = cls(layout="constrained")
            drawing(picture, subject)
            choose_fonts(picture)
        picture.notes = []
        if size and size.in_pixels:
            # The area in inches is kept, so that text and marks grow with the picture.
            dpi = sqrt(size.width * size.height / picture.get_size_inches().prod())
            picture.set_dpi(dpi)
            # The canvas rounds down.
            picture.set_size_inches((size.width + 0.01) / dpi, (size.height + 0.01) / dpi)
        elif size:
            picture.set_size_inches(size.width, size.height)
        return picture

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        if rcParams["savefig.dpi"] == "figure":
            # Matplotlib would take the resolution that the figure began with.
            keywords.setdefault("dpi", self.dpi)
        super().savefig(*arguments, **keywords)

    def render(self, file_format: str) -> bytes:
        """The same bytes every time, whatever the user's settings."""
        content = io.BytesIO()
        # Matplotlib warns of every character that a font lacks. One note has said it already.
        with style.context(_STYLE), warnings.catch_warnings(action="ignore"):
            metadata = {"Date": None} if file_format == "svg" else None
            self.savefig(content, format=file_format, metadata=metadata)
        return content.getvalue()

    def _repr_png_(self) -> bytes:
        return self.render("png")
