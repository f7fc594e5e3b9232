"""A class is shown in its familiar colour if it has one, or else in one that stands out."""

from collections.abc import Callable, Sequence
from colorsys import hls_to_rgb
from math import dist
from zlib import crc32

FamiliarColor = Callable[[str], str | None]

# Readers who are colour-blind can tell Okabe and Ito's colours apart.
_CONTRASTING = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9")
# Steps of this share of the colour wheel never come back to a hue.
_GOLDEN = (5**0.5 - 1) / 2


def color(label: str, familiar: FamiliarColor) -> str:
    return familiar(label) or _CONTRASTING[crc32(ascii(label).encode()) % len(_CONTRASTING)]


def rgbs(labels: Sequence[str], familiar: FamiliarColor) -> list[tuple[float, ...]]:
    """Choose the colours of a picture, each as far as can be from those before it."""
    chosen = {label: _rgb(code) for label in labels if (code := familiar(label))}
    spare = list(map(_rgb, _CONTRASTING))
    if len(labels) > len(spare):
        spare += [hls_to_rgb(n * _GOLDEN % 1, 0.45 + 0.1 * (n % 3), 0.65) for n in range(60)]

    def gap(rgb: tuple[float, ...]) -> float:
        return min((dist(rgb, other) for other in chosen.values()), default=1.0)

    for label in labels:
        if label not in chosen:
            chosen[label] = max(spare, key=gap)
    return [chosen[label] for label in labels]


def _rgb(code: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(code[1:]))
