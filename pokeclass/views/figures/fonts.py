"""Fonts for the labels that Matplotlib's own cannot write, such as Chinese, Japanese and Korean."""

from contextlib import suppress
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from pokeclass.messages import some
from pokeclass.reporting import note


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
