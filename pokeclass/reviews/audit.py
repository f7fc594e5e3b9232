"""The audit finds what would trip a compiler or a player, unless an official game has it too."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from pokeclass.defaults import STATS
from pokeclass.game.dex import Dex
from pokeclass.game.rules import Game
from pokeclass.game.schema import FIELDS, HIGHEST_STAT
from pokeclass.game.sources.official import find_in
from pokeclass.messages import some
from pokeclass.names import key, label_key
from pokeclass.problems import Problem
from pokeclass.reviews.stock import Standing, Twin, are_official_stats

# A finding is the place of a row and what is wrong with it.
Finding = tuple[int, str]
_PLURALS = {"move": "moves", "ability": "abilities", "type": "types"}
# No official total is above the first, but for Eternamax, which no player can have.
_HIGHEST_TOTAL, _FAR_TOO_HIGH = 780, 900


def problems(rows: Dex, standings: Sequence[Standing], has_chart: bool) -> list[Problem]:
    if rows.game.is_shipped and rows.source == rows.game.dex:
        return []
    findings = list(_without_own_attack(rows, standings))
    # A game's source has met the repeated and undefined names already, and knows their lines.
    if not _is_own_dex(rows):
        findings += chain(_repeated(rows, standings), _undefined(rows, has_chart))
    found = [*file_problems(rows), *(_placed(rows, *finding) for finding in findings)]
    found += [_placed(rows, *each, at_stats=True) for each in _too_strong(rows, has_chart)]
    return _in_order(found)


def file_problems(rows: Dex) -> list[Problem]:
    return _in_order(rows.game.problems) if _is_own_dex(rows) else []


def with_unknown_moves(rows: Dex) -> list[bool]:
    """Tell for each row whether it has a move that was not understood."""
    if _is_own_dex(rows):
        return [rows.game.species[-line - 1].has_unknown_moves for line in rows.lines.tolist()]
    return [bool(names) for names in _unknown(rows.game, "move", _moves_of(rows))]


def _is_own_dex(rows: Dex) -> bool:
    return rows.source == rows.game.dex and bool(rows.game.species)


def _in_order(found: Iterable[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(found), key=lambda problem: (problem.file, problem.line or 0))


def _placed(rows: Dex, row: int, text: str, at_stats: bool = False) -> Problem:
    line, file = int(rows.lines[row]), Path(rows.source).name
    if _is_own_dex(rows):
        species = rows.game.species[-line - 1]
        line = species.stats_line if at_stats else species.origin.line
        file = species.origin.file or file
    return Problem(rows["name"][row] or rows.where(row), text, line if line > 0 else None, file)


def _too_strong(rows: Dex, has_chart: bool) -> Iterator[Finding]:
    stats, totals = np.column_stack([rows[stat] for stat in STATS]), rows["total"]
    # A table of cars may have an hp, but it has neither the game's types nor all six stats.
    is_high = (stats > HIGHEST_STAT) & (has_chart | ~np.isnan(totals))[:, None]
    for row in np.flatnonzero(is_high.any(axis=1) | (totals > _FAR_TOO_HIGH)).tolist():
        if _is_own_dex(rows) and not rows.game.species[-rows.lines[row] - 1].stats_line:
            continue
        for place in np.flatnonzero(is_high[row]):
            value = f"{FIELDS[STATS[place]].title} is {stats[row, place]:g}"
            yield row, f"Its {value}, and a base stat is at most {HIGHEST_STAT}."
        if not (is_high[row].any() or are_official_stats(stats[row].tolist())):
            limit = f"no Pokémon that a player can have is above {_HIGHEST_TOTAL}"
            yield row, f"Its stats total {totals[row]:g}, and {limit}."


def _moves_of(rows: Dex) -> list[tuple[str, ...]]:
    """Among names of moves a number is a level, as in 1,ember,5,growl."""
    lists = (own + taught for own, taught in zip(rows["moves"], rows["taught_moves"], strict=True))
    return [tuple(name for name in names if not name.isdigit()) or names for names in lists]


def _unknown(game: Game, kind: str, lists: Sequence[Sequence[str]]) -> list[list[str]]:
    unknown = {name for name in set(chain.from_iterable(lists)) if not find_in(game, kind, name)}
    return [[name for name in dict.fromkeys(names) if name in unknown] for names in lists]


def _without_own_attack(rows: Dex, standings: Sequence[Standing]) -> Iterator[Finding]:
    if not rows.has("moves").any():
        return
    game, is_vague = rows.game, with_unknown_moves(rows)
    lists = rows["moves"] + rows["taught_moves"]
    for row, (typing, moves) in enumerate(zip(rows.whole_typings(), lists, strict=True)):
        # An empty cell of a table says nothing, but a game's own files are the whole truth.
        if is_vague[row] or not (moves or _is_own_dex(rows)):
            continue
        is_broken = rows["name"][row] in game.faults.get("pokemon", ())
        if is_broken or _has_own_attack(game, typing, moves):
            continue
        if standings[row].own or all(map(_learns_own_attack, standings[row].twins)):
            yield row, f"It learns no {' or '.join(typing)} attack."


def _has_own_attack(game: Game, typing: Sequence[str], moves: Sequence[str]) -> bool:
    """A row whose types are all unknown is not expected to have one."""
    own = set(map(game.find_type, typing)) - {None}
    return not own or any(m and m.is_attack and m.type in own for m in map(game.find_move, moves))


def _learns_own_attack(twin: Twin) -> bool:
    """Machines differ from game to game, so only the moves that come by level are asked."""
    game, moves = twin.dex.game, twin.dex["moves"][twin.row]
    return twin.typing <= set(game.types) and _has_own_attack(game, sorted(twin.typing), moves)


def _undefined(rows: Dex, has_chart: bool) -> Iterator[Finding]:
    game = rows.game
    columns = {"move": _moves_of(rows), "ability": rows["abilities"].tolist()}
    for kind, lists in (columns | {"type": rows.whole_typings() if has_chart else []}).items():
        for row, names in enumerate(_unknown(game, kind, lists)):
            if names:
                noun, verb = (_PLURALS[kind], "are") if names[1:] else (kind, "is")
                yield row, f"Its {noun} {some(names)} {verb} not in {game.name}."


def _repeated(rows: Dex, standings: Sequence[Standing]) -> Iterator[Finding]:
    """Forms share their species' number and some of its name, but not all of its facts."""
    by_number: dict[int | None, int] = {}
    by_facts: dict[object, int] = {}
    stats = np.nan_to_num(np.column_stack([rows[stat] for stat in STATS])).tolist()
    facts = zip(rows["name"], rows.numbers(), rows.typings(), standings, strict=True)
    for row, (name, number, typing, standing) in enumerate(facts):
        same = by_facts.setdefault((label_key(name), typing, *stats[row]), row)
        first = by_number.setdefault(number, row)
        # A table may give official forms that differ only in looks a row each, under one name.
        if name and same != row and not (standing.twins and standing.twins[0].has_forms):
            yield row, f"It repeats {rows.where(same)}."
        elif number is not None and not _is_form_of(rows, standings, row, first):
            yield row, f"Its ID {number} is already used in {rows.where(first)}."


def _is_form_of(rows: Dex, standings: Sequence[Standing], row: int, first: int) -> bool:
    name, other = key(rows["name"][row]), key(rows["name"][first])
    species = [{twin.number for twin in standings[each].twins} for each in (row, first)]
    return other in name or name in other or name[:3] == other[:3] or bool(species[0] & species[1])
