"""The nine official generations come from the files that ship with the package."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from pokeclass.game.files import data_rows
from pokeclass.game.rules import LATEST, Effect, Form, Game, Move, is_within
from pokeclass.messages import PokeclassError, quote, some
from pokeclass.names import key, suggestion
from pokeclass.reporting import note

_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def official(generation: int = LATEST) -> Game:
    return _official(generation)


@cache
def _official(generation: int) -> Game:
    folder = "" if generation == LATEST else f"gen{generation}/"
    (_, *types), *chart = data_rows(f"{folder}type-chart.csv")
    moves, abilities, forms, item_rows = (
        data_rows(f"{folder}{name}.csv")[1:] for name in ("moves", "abilities", "forms", "items")
    )
    items: dict[str, dict[str, str]] = {item: {} for item, _, _ in item_rows}
    for item, holder, form in item_rows:
        items[item] |= {holder: form} if form else {}
    return Game(
        name=f"gen{generation}",
        types=tuple(types),
        chart={attack: dict(zip(types, map(float, row), strict=True)) for attack, *row in chart},
        moves={
            name: Move(name, its_type, category, int(power), traits, float(strikes))
            for name, its_type, category, power, traits, strikes in moves
        },
        abilities=tuple(name for (name,) in abilities),
        items=items,
        effects=tuple(
            Effect(role, name, *rest)
            for role, name, span, *rest in data_rows("effects.csv")[1:]
            if is_within(generation, span)
        ),
        common_type="Normal",
        dex=folder.rstrip("/") or "national",
        forms=tuple(
            Form(name, like, first, second, tuple(its_abilities.split("|")))
            for name, like, first, second, its_abilities in forms
        ),
        generation=generation,
        is_shipped=True,
    )


def titles() -> dict[str, int]:
    rows = data_rows("titles.csv")[1:]
    return {title: int(number) for number, names in rows for title in names.split("|")}


def open_generation(text: str, encoding: str | None = None) -> Game | None:
    """Return the generation that is written like gen3 or Generation III."""
    if found := re.fullmatch(r"gen(?:eration)?([1-9]|i{1,3}|iv|vi{0,3}|ix)", _key_of_name(text)):
        return official(int(found[1]) if found[1].isdigit() else _NUMERALS.index(found[1]) + 1)
    return None


def open_title(text: str, encoding: str | None = None) -> Game | None:
    """Return the generation of a title such as Pokémon FireRed."""
    generation = titles().get(_key_of_name(text).removeprefix("pokemon"))
    return official(generation) if generation else None


def _key_of_name(text: str) -> str:
    """A path names no official game."""
    return "" if re.search(r"[/\\]", text) else key(text)


def find_in(game: Game, kind: str, name: str) -> object:
    finders = {"type": game.find_type, "move": game.find_move, "ability": game.find_ability}
    return finders.get(kind, game.find_item)(name)


def lacks(game: Game, kind: str, name: str) -> bool:
    """Tell whether a type, move, ability or item is official, though not in this game."""
    return not find_in(game, kind, name) and bool(find_in(official(), kind, name))


def unknown_in(game: Game, kind: str, name: str, known: Iterable[str]) -> PokeclassError:
    if fault := game.fault_of(kind, name):
        return PokeclassError(fault)
    if lacks(game, kind, name):
        return PokeclassError(f"{game.name} has no {kind} {quote(name)}.")
    place = "" if game.is_latest else f" in {game.name}"
    return PokeclassError(f"Unknown {kind} {quote(name)}{place}.{suggestion(name, known)}")


def note_unknown_in(game: Game, kind: str, unknown: Sequence[str], known: Collection[str]) -> None:
    if not unknown:
        return
    # Imported here, since `matchup` has no other use for features.
    from pokeclass.table.kinds import note_unknown

    broken = {name: fault for name in unknown if (fault := game.fault_of(kind, name))}
    note(*(f"{quote(name)} is ignored. {fault}" for name, fault in broken.items()))
    unknown = [name for name in unknown if name not in broken]
    if absent := [name for name in unknown if lacks(game, kind, name)]:
        note(f"{game.name} has no such {kind}, so it is ignored: {some(list(map(quote, absent)))}.")
    note_unknown(
        [name for name in unknown if name not in absent], known, f"No such {kind} is known"
    )
