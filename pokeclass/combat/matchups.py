"""Exact multipliers against a Pokémon whose typing is known."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from pokeclass.combat.attacks import MyMoves, RankedMove
from pokeclass.combat.damage import damage, with_effects
from pokeclass.dex.table import Dex
from pokeclass.game.rules import Game, Move
from pokeclass.messages import some, some_of
from pokeclass.reporting import note


def exact_matchups(
    game: Game, typing: tuple[str, ...], abilities: tuple[str, ...]
) -> dict[str, float]:
    multipliers, _ = _exact(game, typing, with_effects(game, abilities), game.type_attacks)
    return dict(zip(game.types, multipliers, strict=True))


def note_limits(rows: Dex, attacks: tuple[Move, ...]) -> None:
    """What the exact matchups of the rows with a known typing leave out."""
    if not rows.has("type1").any():
        return
    game = rows.game
    if foreign := sorted(
        t for t in {*rows["type1"], *rows["type2"]} if t and not game.find_type(t)
    ):
        note(f"The type chart does not know {some(foreign)}, so that takes normal damage.")
    if "abilities" not in rows.columns and rows.has("name").any():
        note(f"{rows.source} lists no abilities, so the matchups count none, such as Levitate.")
    pairs = enumerate(
        zip(rows.typings(), map(partial(with_effects, game), rows["abilities"]), strict=True)
    )
    found = [
        (rows["name"][row] or rows.where(row), left_out)
        for row, (typing, abilities) in pairs
        if typing and any(abilities) and (left_out := _exact(game, typing, abilities, attacks)[1])
    ]
    if found:
        listed = some_of((f"{name} may have {' or '.join(a)}" for name, a in found), len(found))
        note(f"{listed}. That would change the matchups, which count only what is certain.")


def exactly_ranked(
    game: Game, mine: MyMoves, typing: tuple[str, ...], abilities: tuple[str, ...]
) -> list[RankedMove]:
    multipliers, _ = _exact(game, typing, with_effects(game, abilities), mine.attacks)
    return mine.ranked(multipliers, [float(times == 0) for times in multipliers])


@lru_cache(maxsize=4096)
def _exact(
    game: Game, typing: tuple[str, ...], abilities: Sequence[str | None], attacks: tuple[Move, ...]
) -> tuple[list[float], list[str]]:
    """The multipliers with the effects that all the abilities share, and those that have more."""
    if not attacks:
        return [], []
    # Of two types' three typings, the pair is the second.
    plain, *each = (
        damage(game, attacks, typing, a).dealt[len(typing) - 1] for a in (None, *abilities)
    )
    shared = np.where(np.ptp(each, axis=0) == 0, each[0], plain) if each else plain
    more = [a for a, own in zip(abilities, each, strict=True) if a and (own != shared).any()]
    return shared.tolist(), more
