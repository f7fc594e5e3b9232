"""The familiar colour of each type, and a marker shape for readers who cannot tell colours."""

from typing import Any
from zlib import crc32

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
# All can be drawn filled or hollow. The last are stars with so many points.
_MARKERS = (*"o^sDv*PX<>phd8H", (3, 1, 0), (4, 1, 0), (6, 1, 0))


def color(type_name: str) -> str:
    spare = list(_COLORS.values())[crc32(ascii(type_name).encode()) % len(_COLORS)]
    return _COLORS.get(type_name, spare)


def rgb(type_name: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(color(type_name)[1:]))


def marker(place: int) -> Any:
    return _MARKERS[place % len(_MARKERS)]
