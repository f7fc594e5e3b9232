"""`matchup` prints these tables, and other answers share some of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from operator import gt, lt
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from pokeclass.battles.attacks import RankedMove
from pokeclass.display.widgets import long_table, plain, table

if TYPE_CHECKING:
    from pokeclass.battles.matchup import Matchup

# A grid of 80 columns has this much room for names. Longer ones take two lines.
_ROOM_FOR_NAMES = 62
_MOST_COLUMNS = 100
_FRACTIONS = {0.5: "1/2", 0.25: "1/4", 0.125: "1/8"}


def weaknesses(multipliers: Mapping[str, float]) -> RenderableType:
    """Group the attack types by multiplier, leaving out those that do normal damage."""
    rows = [
        [
            "Weak to" if times > 1 else "Resists" if times else "Immune to",
            f"x{_times(times)}",
            ", ".join(name for name in multipliers if multipliers[name] == times),
        ]
        for times in sorted(set(multipliers.values()) - {1}, reverse=True)
    ]
    return (
        table(["", "", ""], rows, left=(0, 1, 2), tight=True)
        if rows
        else "Every attack does normal damage."
    )


def ranked_moves(moves: Sequence[RankedMove], title: str = "My moves") -> RenderableType:
    rows = (
        [m.move, "varies", "-", "-"]
        if m.type is None
        else [m.move, m.type, f"x{m.expected_multiplier:.2f}", f"{m.expected_power:.0f}"]
        for m in moves
    )
    return table([title, "Type", "Damage", "Power"], rows, left=(0, 1))


def _times(multiplier: float) -> str:
    return _FRACTIONS.get(multiplier, f"{multiplier:g}")


def _cell(multiplier: float) -> RenderableType:
    return plain("." if multiplier == 1 else _times(multiplier), "bold" * (multiplier > 1))


def _title(matchup: "Matchup") -> str:
    typing = "/".join(matchup.typing)
    title = typing if matchup.name == typing else f"{matchup.name}: {typing}"
    held = " and ".join(filter(None, (matchup.ability, matchup.item)))
    return f"{title}, with {held}" if held else title


def matchup_tables(matchups: Sequence["Matchup"]) -> Iterator[RenderableType]:
    first = matchups[0]
    terms = {
        "Game": first.game != "gen9" and first.game,
        "Tera": first.tera,
        "My ability": first.my_ability,
    }
    if said := [f"{term}: {value}" for term, value in terms.items() if value]:
        yield plain(". ".join(said))
    for place, (team, members) in enumerate(groupby(matchups, lambda matchup: matchup.team)):
        yield from [""] * bool(place)
        if team:
            yield plain(team, "bold underline")
        yield from _team(list(members))


def _team(matchups: Sequence["Matchup"]) -> Iterator[RenderableType]:
    if len(matchups) > _MOST_COLUMNS:
        yield from _list(matchups)
        return
    if len(matchups) == 1:
        yield from (plain(_title(matchups[0]), "bold"), weaknesses(matchups[0].matchups))
    else:
        yield from _grid(matchups)
    for matchup in matchups:
        if matchup.my_moves:
            title = f"Against {matchup.name}" if len(matchups) > 1 else "My moves"
            yield from ("", ranked_moves(matchup.my_moves, title))


def _list(matchups: Sequence["Matchup"]) -> Iterator[RenderableType]:
    """Give each opponent a row, since so many columns could not be read."""
    types, cell = (
        list(matchups[0].matchups),
        cache(lambda times: "." if times == 1 else _times(times)),
    )
    rows = [
        [m.name, *map(cell, m.matchups.values()), m.my_moves[0].move if m.my_moves else ""]
        for m in matchups
    ]
    for title, test in (("Weak", gt), ("Safe", lt)):
        rows.append(
            [title, *(str(sum(test(m.matchups[t], 1) for m in matchups)) for t in types), ""]
        )
    yield from long_table(["", *_shortened(types), "Best move"], rows, range(1, len(types) + 1))
    yield "A dot is normal damage. Safe counts resistances and immunities."


def _shortened(types: Sequence[str]) -> list[str]:
    """Shorten the types' names as far as still tells them apart."""
    cuts = ([name[:length] for name in types] for length in range(3, 20))
    return next((names for names in cuts if len(set(names)) == len(names)), list(types))


def _grid(matchups: Sequence["Matchup"]) -> Iterator[RenderableType]:
    by_attack = {name: [m.matchups[name] for m in matchups] for name in matchups[0].matchups}
    if [matchup.name for matchup in matchups] == list(by_attack):
        yield "The type chart (rows attack, columns defend, and a dot is normal damage)"
        rows = ([name, *map(_cell, row)] for name, row in by_attack.items())
        yield table(["", *_shortened(list(by_attack))], rows, tight=True)
        return
    rows = (
        [
            name,
            *map(_cell, row),
            *(str(n or ".") for n in (sum(m > 1 for m in row), sum(m < 1 for m in row))),
        ]
        for name, row in by_attack.items()
    )
    names = [plain(matchup.name) for matchup in matchups]
    if sum(name.cell_len + 2 for name in names) > _ROOM_FOR_NAMES:
        names = [Text(re.sub("([-/ ])", "\\1\n", name.plain, count=1)) for name in names]
    yield table(["Attack", *names, "Weak", "Safe"], rows, tight=True)
    yield "A dot is normal damage. Safe counts resistances and immunities."
