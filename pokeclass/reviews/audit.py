"""What a table's types add up to, and what in it would trip a compiler or a player."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from pokeclass.game.dex import Dex
from pokeclass.game.schema import STATS
from pokeclass.game.sources.official import find_in
from pokeclass.names import key
from pokeclass.problems import Problem


@dataclass(frozen=True)
class Balance:
    """Of one type. What the table or the chart cannot say is None."""

    type: str
    species: int
    mean_total: float | None
    weak_to_it: int | None
    resist_it: int | None
    attacks: int | None  # among the game's moves


def balance(rows: Dex) -> list[Balance]:
    game, typings, totals = rows.game, rows.whole_typings(), rows["total"]
    uses = Counter(label for typing in typings for label in typing)
    known, has_chart = set(map(game.find_type, uses)), game.covers(uses)
    attacks = Counter(move.type for move in game.moves.values() if move.is_attack)
    defenders = Counter(
        tuple(game.find_type(t) or "" for t in typing) for typing in typings if typing
    )
    found = []
    for label in game.in_order([*uses, *(t for t in game.types if has_chart and t not in known)]):
        counted = totals[[label in typing for typing in typings] & ~np.isnan(totals)]
        mean = float(counted.mean()) if len(counted) else None
        if not (has_chart and (name := game.find_type(label))):
            found.append(Balance(label, uses[label], mean, None, None, None))
            continue
        taken = [(prod(game.chart[name].get(t, 1) for t in d), n) for d, n in defenders.items()]
        weak, resist = sum(n for x, n in taken if x > 1), sum(n for x, n in taken if x < 1)
        found.append(Balance(label, uses[label], mean, weak, resist, attacks[name]))
    return found


def problems(rows: Dex, has_chart: bool) -> list[Problem]:
    """A folder's reader has met the undefined names already, and knows their lines."""
    game = rows.game
    is_folder = rows.source == game.dex and bool(game.species)
    found = list(game.problems) if is_folder else []
    faults = [*_without_own_attack(rows), *([] if is_folder else _repeated(rows))]
    for row, text in faults + ([] if is_folder else list(_undefined(rows, has_chart))):
        line = int(rows.lines[row])
        place = (
            game.species[-line - 1].origin._asdict()
            if is_folder
            else {"line": str(max(line, 0)), "file": Path(rows.source).name}
        )
        name = rows["name"][row] or rows.where(row)
        found.append(Problem(name, text, int(place.get("line", 0)) or None, place.get("file", "")))
    return sorted(found, key=lambda problem: (problem.file, problem.line or 0))


def _without_own_attack(rows: Dex) -> Iterator[tuple[int, str]]:
    game = rows.game
    facts = zip(rows.whole_typings(), rows["moves"], rows["taught_moves"], strict=True)
    for row, (typing, moves, taught) in enumerate(facts if rows.has("moves").any() else ()):
        own = set(map(game.find_type, typing)) - {None}
        known = (move for move in map(game.find_move, moves + taught) if move and move.is_attack)
        if own and not any(move.type in own for move in known):
            yield row, f"It learns no {' or '.join(typing)} attack."


def _undefined(rows: Dex, has_chart: bool) -> Iterator[tuple[int, str]]:
    game = rows.game
    columns: list[tuple[str, Any]] = [
        ("move", rows["moves"]),
        ("move", rows["taught_moves"]),
        ("ability", rows["abilities"]),
    ]
    for kind, lists in [*columns, ("type", rows.whole_typings() if has_chart else [])]:
        unknown = {
            name for name in set(chain.from_iterable(lists)) if not find_in(game, kind, name)
        }
        for row, names in enumerate(lists if unknown else ()):
            yield from (
                (row, f"Its {kind} {n} is not in {game.name}.") for n in names if n in unknown
            )


def _repeated(rows: Dex) -> Iterator[tuple[int, str]]:
    """Forms share their species' number and some of its name, but not all of its facts."""
    by_number: dict[int | None, int] = {}
    by_facts: dict[object, int] = {}
    names = list(map(key, rows["name"]))
    stats = np.nan_to_num(np.column_stack([rows[stat] for stat in STATS])).tolist()
    for row, (number, name, typing) in enumerate(
        zip(rows.numbers(), names, rows.typings(), strict=True)
    ):
        twin, first = (
            by_facts.setdefault((name, typing, *stats[row]), row),
            by_number.setdefault(number, row),
        )
        other = names[first]
        is_form = other in name or name in other or name[:3] == other[:3]
        if name and twin != row:
            yield row, f"It repeats {rows.where(twin)}."
        elif number is not None and not is_form:
            yield row, f"Its ID {number} is already used in {rows.where(first)}."
