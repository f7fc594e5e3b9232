"""Every drawing goes on this figure, which sees to its size and fonts and keeps text as text."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import combinations
from math import sqrt
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from matplotlib import font_manager, rcParams, style
from matplotlib.axis import Axis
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
        "figure.constrained_layout.h_pad": 0.07,
        "figure.constrained_layout.w_pad": 0.07,
        "svg.hashsalt": "pokeclass",
        "svg.fonttype": "none",
    },
]
_INCHES, _PIXELS = (2, 50), (200, 8000)
# A picture is drawn at the first of these sizes of type at which all of its text fits.
_FONT_SIZES = (12, 10, 8, 6, 4, 3, 2)
# Text stays this many inches from the edges, since each format measures it a little differently.
_MARGIN = 0.02
# A title takes at most this share of the width, unless its lines would get shorter than this.
_TITLE_SHARE, _SHORTEST_LINE = 0.94, 12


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
    """A picture is made without pyplot, so it opens no window and changes no settings."""

    notes: list[str]

    @classmethod
    def of(cls, drawing: Callable[[Figure, T], None], subject: T, size: Size | None) -> "Picture":
        for font_size in _FONT_SIZES:
            with style.context([*_STYLE, {"font.size": font_size}]):
                picture = cls(layout="constrained")
                drawing(picture, subject)
                choose_fonts(picture)
                if size:
                    picture._resize(size)
                picture._wrap_titles()
                if picture._holds_its_text():
                    break
        picture.notes = []
        return picture

    def _resize(self, size: Size) -> None:
        if not size.in_pixels:
            self.set_size_inches(size.width, size.height)
            return
        # The area in inches is kept, so that text and marks grow with the picture.
        dpi = sqrt(size.width * size.height / self.get_size_inches().prod())
        self.set_dpi(dpi)
        # The canvas rounds down.
        self.set_size_inches((size.width + 0.01) / dpi, (size.height + 0.01) / dpi)

    def _wrap_titles(self) -> None:
        """Break the lines of every text that asks for wrapping, so that it fits the picture.

        Matplotlib's own wrapping reads whatever lies between two $ as a formula, even when told
        not to, so no text is left to it.
        """
        for text in self.findobj(Text):
            if text.get_wrap():
                text.set_wrap(False)
                lines = text.get_text().split("\n")
                for width in range(max(map(len, lines)), _SHORTEST_LINE, -2):
                    text.set_text("\n".join(textwrap.fill(line, width) for line in lines))
                    with warnings.catch_warnings(action="ignore"):
                        if text.get_window_extent().width <= _TITLE_SHARE * self.bbox.width:
                            break

    def _holds_its_text(self) -> bool:
        """Lay the picture out, and tell whether all text is inside it and no two titles meet."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            self.draw_without_rendering()
            # The box of a panel in three dimensions leaves out the names of its axes.
            names = [axis.label for axis in self.findobj(Axis) if axis.get_label_text()]
            artists = [*self.get_default_bbox_extra_artists(), *names]
            drawn = self.get_tightbbox(bbox_extra_artists=artists)
            room = self.bbox_inches.padded(-_MARGIN)
            titles = [axes.title.get_window_extent() for axes in self.axes if axes.get_title()]
        # Where text leaves the panels no room at all, Matplotlib only warns.
        has_collapsed = any("collapsed" in str(warning.message) for warning in caught)
        is_inside = room.contains(*drawn.min) and room.contains(*drawn.max)
        do_titles_meet = any(one.overlaps(other) for one, other in combinations(titles, 2))
        return bool(is_inside and not has_collapsed and not do_titles_meet)

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        if rcParams["savefig.dpi"] == "figure":
            # Matplotlib would take the resolution that the figure began with.
            keywords.setdefault("dpi", self.dpi)
        super().savefig(*arguments, **keywords)

    def render(self, file_format: str) -> bytes:
        """Return the same bytes every time, whatever the user's settings."""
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
