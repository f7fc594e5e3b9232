"""Facts of the game that ship with the package: the type chart, moves and abilities."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pokeclass.names import key

# The abilities that make their holder immune to a type of attack.
IMMUNITIES = {
    "Dry Skin": "Water",
    "Earth Eater": "Ground",
    "Flash Fire": "Fire",
    "Levitate": "Ground",
    "Lightning Rod": "Electric",
    "Motor Drive": "Electric",
    "Sap Sipper": "Grass",
    "Storm Drain": "Water",
    "Volt Absorb": "Electric",
    "Water Absorb": "Water",
    "Well-Baked Body": "Fire",
}


class Move(NamedTuple):
    name: str
    type: str
    is_attack: bool
    power: int


def data_file(name: str) -> Path:
    # A wheel carries the folder inside the package; a checkout has it alongside.
    package = Path(__file__).parents[1]
    folder = package / "data" if (package / "data").is_dir() else package.parent / "data"
    return folder / f"{name}.csv"


def _rows(name: str) -> list[dict[str, str]]:
    with data_file(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def type_chart() -> dict[str, dict[str, float]]:
    """The damage multiplier, by attacking type and then by defending type."""
    rows = {row.pop("Attack"): row for row in _rows("type-chart")}
    return {attack: {name: float(cell) for name, cell in rows[attack].items()} for attack in rows}


def standard_types() -> list[str]:
    return list(type_chart())


@cache
def moves() -> dict[str, Move]:
    """By the key of the move's name."""
    return {
        key(row["Move"]): Move(
            row["Move"], row["Type"], row["Category"] != "Status", int(row["Power"])
        )
        for row in _rows("moves")
    }


def known_moves(names: tuple[str, ...]) -> list[Move]:
    return [move for name in names if (move := moves().get(key(name)))]


@cache
def abilities() -> list[str]:
    return [row["Ability"] for row in _rows("abilities")]
