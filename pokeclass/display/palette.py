"""The familiar colour of each type."""

from collections.abc import Sequence
from math import dist
from zlib import crc32

from pokeclass.game.spellings import standard_type

_COLORS = {
    "Normal": "#A8A878",
    "Fire": "#F08030",
    "Water": "#6890F0",
    "Electric": "#F8D030",
    "Grass": "#78C850",
    "Ice": "#98D8D8",
    "Fighting": "#C03028",
    "Poison": "#A040A0",
    "Ground": "#E0C068",
    "Flying": "#A890F0",
    "Psychic": "#F85888",
    "Bug": "#A8B820",
    "Rock": "#B8A038",
    "Ghost": "#705898",
    "Dragon": "#7038F8",
    "Dark": "#705848",
    "Steel": "#B8B8D0",
    "Fairy": "#EE99AC",
}
# Okabe and Ito's colours, which readers who are colour-blind can tell apart.
_CONTRASTING = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9")


def color(type_name: str) -> str:
    spare = list(_COLORS.values())[crc32(ascii(type_name).encode()) % len(_COLORS)]
    return _COLORS.get(standard_type(type_name) or "", spare)


def rgbs(types: Sequence[str]) -> list[tuple[float, ...]]:
    """For a picture. A standard type always has its own colour, and a few others contrast."""
    chosen = {
        name: _rgb(color(name))
        for name in types
        if standard_type(name) or len(types) > len(_CONTRASTING)
    }

    def gap(rgb: tuple[float, ...]) -> float:
        return min((dist(rgb, other) for other in chosen.values()), default=1.0)

    for name in types:
        chosen.setdefault(name, max(map(_rgb, _CONTRASTING), key=gap))
    return [chosen[name] for name in types]


def _rgb(code: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(code[1:]))
