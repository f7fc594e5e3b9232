"""A species, or a form of one, is what a source of a game returns for each row of its dex."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Stats(NamedTuple):
    hp: float | None = None
    attack: float | None = None
    defense: float | None = None
    sp_atk: float | None = None
    sp_def: float | None = None
    speed: float | None = None


class Origin(NamedTuple):
    """An origin says where a species is defined, and what its game's files call it."""

    id: str = ""  # of the species, also for a form
    form: int = 0
    form_name: str = ""
    file: str = ""
    line: int = 0


@dataclass(frozen=True)
class Species:
    """Types, abilities and moves are given by their names in the game. None is unknown."""

    number: int
    name: str
    types: tuple[str, ...]
    stats: Stats = field(default_factory=Stats)
    height: float | None = None  # in metres
    weight: float | None = None  # in kilograms
    color: str = ""
    egg_groups: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()
    taught_moves: tuple[str, ...] = ()
    # The species of one evolution line share this text, and stay on one side of every split.
    family: str = ""
    # The remaining fields play no part in telling whether two games are the same.
    earlier_stage: str = field(default="", compare=False)
    # The game does not define these types of the species, so no model reads them.
    unknown_types: tuple[str, ...] = field(default=(), compare=False)
    # The source could not read some of its moves, so the lists above are not complete.
    has_unknown_moves: bool = field(default=False, compare=False)
    # The source's other keys keep their text, so that any of them can be a feature.
    extras: Mapping[str, str] = field(default_factory=dict, compare=False)
    origin: Origin = field(default_factory=Origin, compare=False)
    # The line of its stats in the origin's file. It is 0 for a form that inherits them.
    stats_line: int = field(default=0, compare=False)
