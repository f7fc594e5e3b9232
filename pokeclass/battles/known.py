"""Against a Pokémon whose typing is known, multipliers are exact."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress, starmap
from typing import NamedTuple

from pokeclass.battles.attacks import Hit, MyMoves, RankedMove, explaining
from pokeclass.battles.damage import Abilities, Situation, damage, with_effects
from pokeclass.game.dex import Dex
from pokeclass.game.rules import Game, Move
from pokeclass.game.sources.official import note_unknown_in
from pokeclass.messages import some, some_of
from pokeclass.reporting import note
from pokeclass.typings.chances import typing_numbers


class Known(NamedTuple):
    """An opponent has one of these abilities. Its situation includes its types."""

    abilities: Abilities
    situation: Situation


def known_rows(rows: Dex, situation: Situation) -> list[Known | None]:
    """Return each row as an opponent, or None for a row with no typing."""
    facts = zip(rows.whole_typings(), rows["abilities"], rows["item"], strict=True)
    return list(starmap(partial(_known, rows.game, situation), facts))


@lru_cache(maxsize=8192)
def _known(
    game: Game, situation: Situation, typing: tuple[str, ...], abilities: tuple[str, ...], item: str
) -> Known | None:
    its = situation._replace(
        types=situation.types or typing, item=situation.item or game.find_item(item)
    )
    return Known(with_effects(game, abilities), its) if typing else None


def with_proven_abilities(rows: Dex, hits_by_row: Sequence[Sequence[Hit]]) -> Dex:
    """Leave each row of known typing only the abilities that explain its hits."""
    if not any(hits_by_row):
        return rows
    game, column = rows.game, rows["abilities"].copy()
    for row, (typing, hits) in enumerate(zip(rows.whole_typings(), hits_by_row, strict=True)):
        if typing and hits and len(held := column[row]) > 1:
            landed = [hit.against(typing) for hit in hits]
            fits = explaining(game, ("",), tuple(map(game.find_ability, held)), landed)[:, 0]
            column[row] = tuple(compress(held, fits)) or held
    return rows.with_columns(abilities=column)


def exact_dealt(game: Game, known: Known, attacks: tuple[Move, ...]) -> list[float]:
    return _exact(game, known, attacks)[0]


def exact_multipliers(game: Game, known: Known) -> list[float]:
    return exact_dealt(game, known, game.type_attacks)


def exact_matchups(game: Game, known: Known) -> dict[str, float]:
    return dict(zip(game.types, exact_multipliers(game, known), strict=True))


def exactly_ranked(game: Game, mine: MyMoves, known: Known) -> list[RankedMove]:
    multipliers = exact_dealt(game, known, mine.attacks)
    types = damage(game, mine.attacks, ("",), known.situation).types
    return mine.ranked(types, multipliers, [float(times == 0) for times in multipliers])


def note_limits(
    rows: Dex, attacks: tuple[Move, ...], situation: Situation, by_odds: bool = False
) -> None:
    """Say what the exact matchups of the rows with a known typing leave out."""
    game, known = rows.game, known_rows(rows, situation)
    if not (distinct := set(filter(None, known))):
        return
    labels = {label for each in distinct for label in each.situation.types}
    if foreign := sorted(label for label in labels if not game.find_type(label)):
        note(f"The type chart does not know {some(foreign)}, so that takes normal damage.")
    if "abilities" not in rows.columns and rows.has("name").any() and game.abilities:
        note(f"{rows.source} lists no abilities, so the matchups count none, such as Levitate.")
    left_out = {k: _exact(game, k, attacks)[1] for k in distinct if len(k.abilities) > 1}
    if found := [(row, left_out[k]) for row, k in enumerate(known) if k and left_out.get(k)]:
        each = (f"{rows['name'][r] or rows.where(r)} may have {' or '.join(a)}" for r, a in found)
        certain = "That would change the matchups, which count only what is certain."
        weighed = "Your moves are ranked by the odds of that."
        note(f"{some_of(each, len(found))}. {weighed if by_odds else certain}")


def note_unknown_items(rows: Dex) -> None:
    unknown = sorted(item for item in set(rows["item"]) if item and not rows.game.find_item(item))
    note_unknown_in(rows.game, "item", unknown, rows.game.items)


@lru_cache(maxsize=8192)
def _exact(game: Game, known: Known, attacks: tuple[Move, ...]) -> tuple[list[float], list[str]]:
    """Return the multipliers that all the abilities share, and the abilities that differ."""
    abilities = known.abilities or (None,)
    plain, *each = (
        _dealt(game, attacks, known.situation._replace(ability=ability))
        for ability in (None, *abilities)
    )
    shared = [t[1] if len(set(t[1:])) == 1 else t[0] for t in zip(plain, *each, strict=True)]
    return shared, [a for a, own in zip(abilities, each, strict=True) if a and own != shared]


def _dealt(game: Game, attacks: tuple[Move, ...], situation: Situation) -> list[float]:
    """One or two of the game's types are looked up among all typings, which many rows share."""
    types, typing = game.types, situation.types
    if len(typing) > 2 or not set(typing) <= set(types):
        return list(damage(game, attacks, ("",), situation).dealt[0].tolist())
    number = typing_numbers(len(types))[types.index(typing[0]), types.index(typing[-1])]
    return list(damage(game, attacks, types, situation._replace(types=())).dealt[number].tolist())
