"""Exact multipliers against a Pokémon whose typing is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from pokeclass.battle.attacks import MyMoves, RankedMove
from pokeclass.battle.damage import damage, type_attacks
from pokeclass.dex.table import Dex
from pokeclass.game.abilities import find_ability, with_effects
from pokeclass.game.moves import Move
from pokeclass.game.types import standard_type, standard_types
from pokeclass.messages import some, some_of
from pokeclass.reporting import note


@dataclass(frozen=True)
class Matchup:
    name: str
    typing: list[str]
    ability: str | None  # the one that was given, or the only one that the species has
    matchups: dict[str, float] = field(repr=False)
    my_moves: list[RankedMove] | None = None


def matchups_of(rows: Dex, mine: MyMoves | None) -> list[Matchup]:
    note_limits(rows, type_attacks() + (mine.attacks if mine else ()))
    return [
        Matchup(
            name or "/".join(typing),
            list(typing),
            find_ability(abilities[0]) if len(abilities) == 1 else None,
            exact_matchups(typing, abilities),
            exactly_ranked(mine, typing, abilities) if mine else None,
        )
        for name, typing, abilities in zip(
            rows["name"], rows.typings(), rows["abilities"], strict=True
        )
    ]


def exact_matchups(typing: tuple[str, ...], abilities: tuple[str, ...]) -> dict[str, float]:
    multipliers, _ = _exact(typing, with_effects(abilities), type_attacks())
    return dict(zip(standard_types(), multipliers, strict=True))


def note_limits(rows: Dex, attacks: tuple[Move, ...]) -> None:
    """What the exact matchups of the rows with a known typing leave out."""
    if not rows.has("type1").any():
        return
    if foreign := sorted(t for t in {*rows["type1"], *rows["type2"]} if t and not standard_type(t)):
        note(f"The type chart does not know {some(foreign)}, so that takes normal damage.")
    if "abilities" not in rows.columns and rows.has("name").any():
        note(f"{rows.source} lists no abilities, so the matchups count none, such as Levitate.")
    pairs = enumerate(zip(rows.typings(), map(with_effects, rows["abilities"]), strict=True))
    found = [
        (rows["name"][row] or rows.where(row), left_out)
        for row, (typing, abilities) in pairs
        if typing and any(abilities) and (left_out := _exact(typing, abilities, attacks)[1])
    ]
    if found:
        listed = some_of((f"{name} may have {' or '.join(a)}" for name, a in found), len(found))
        note(f"{listed}. That would change the matchups, which count only what is certain.")


def exactly_ranked(
    mine: MyMoves, typing: tuple[str, ...], abilities: tuple[str, ...]
) -> list[RankedMove]:
    multipliers, _ = _exact(typing, with_effects(abilities), mine.attacks)
    return mine.ranked(multipliers, [float(times == 0) for times in multipliers])


@lru_cache(maxsize=4096)
def _exact(
    typing: tuple[str, ...], abilities: Sequence[str | None], attacks: tuple[Move, ...]
) -> tuple[list[float], list[str]]:
    """The multipliers with the effects that all the abilities share, and those that have more."""
    if not attacks:
        return [], []
    # Of two types' three typings, the pair is the second.
    plain, *each = (damage(attacks, typing, a).dealt[len(typing) - 1] for a in (None, *abilities))
    shared = np.where(np.ptp(each, axis=0) == 0, each[0], plain) if each else plain
    more = [a for a, own in zip(abilities, each, strict=True) if a and (own != shared).any()]
    return shared.tolist(), more
