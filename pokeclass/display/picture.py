"""The figure that every drawing goes on: its size, notes and fonts, and text that stays text."""

import io
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import sqrt
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from matplotlib import font_manager, rcParams, style
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from pokeclass.messages import some, wrong_value
from pokeclass.reporting import note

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


def choose_fonts(figure: Figure) -> None:
    """Fonts are named by file: Matplotlib's list of them misses any that were installed later."""
    wanted = {text: set(text.get_text()) - {"\n"} for text in figure.findobj(Text)}
    usual = _characters(font_manager.findfont(font_manager.FontProperties()))
    lacking = {text: letters - usual for text, letters in wanted.items() if letters - usual}
    for path in sorted(font_manager.findSystemFonts(), key=_plainest_first) if lacking else ():
        characters = _characters(path)
        for text in [text for text in lacking if wanted[text] <= characters]:
            text.get_fontproperties().set_file(path)
            del lacking[text]
        if not lacking:
            return
    if lacking:
        note(
            f"No installed font has {some(sorted(set().union(*lacking.values())))}, so a .png "
            "shows boxes. For Chinese, Japanese and Korean install Noto Sans CJK (fonts-noto-cjk "
            "on Debian and Ubuntu); for another script, its Noto font."
        )


def _characters(path: str) -> set[str]:
    # A font may be damaged, or hold only bitmaps.
    with suppress(OSError, RuntimeError):
        if (font := FT2Font(path)).scalable:
            return set(map(chr, font.get_charmap()))
    return set()


def _plainest_first(path: str) -> tuple[bool, bool, bool, str]:
    name = Path(path).name.lower()
    # The Last Resort font of macOS has a box for every character.
    return "lastresort" in name, "sans" not in name, "regular" not in name, name
