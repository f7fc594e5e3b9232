"""A Pokémon Essentials folder becomes a game here, with the effects of its official IDs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pokeclass.game.rules import Effect, Game
from pokeclass.game.sources.essentials.chart import read_chart
from pokeclass.game.sources.essentials.folder import Folder
from pokeclass.game.sources.essentials.moves import read_abilities, read_moves
from pokeclass.game.sources.essentials.sections import SpeciesReader
from pokeclass.game.sources.essentials.species import read_roster
from pokeclass.game.sources.official import official
from pokeclass.messages import count, option, quote, some
from pokeclass.names import key
from pokeclass.reporting import note

_MOST_SPECIES = 0.8


def read_game(folder: Folder, path: str) -> Game:
    sections = folder.read_species()
    chart = read_chart(folder)
    moves, abilities = read_moves(folder, chart), read_abilities(folder)
    roster = read_roster(SpeciesReader(folder, chart, moves, abilities), sections)
    _note_once(folder)
    ids, table = folder.names, chart.table()
    ids["move"] = ids["move"] | {key(name).upper(): name for name in moves.borrowed}
    ids["ability"] = ids["ability"] | abilities.borrowed
    # A pseudo-type is in the chart for the sake of attacks, and is a type if a species has it.
    used = {name for species in roster.species for name in species.types}
    game = Game(
        name=folder.game_name,
        types=tuple(name for name in table if name in used or name not in chart.pseudo_types),
        chart=table,
        moves=moves.moves | moves.borrowed,
        abilities=tuple(dict.fromkeys(ids["ability"].values())),
        items=roster.items,
        pseudo_types=tuple(chart.pseudo_types),
        dex=path,
        species=roster.species,
        ids=ids,
        is_fresh=True,
        problems=tuple(folder.problems),
        faults=folder.faults,
    )
    return replace(game, effects=tuple(_effects(game)), common_type=_common_type(game))


def _effects(game: Game) -> Iterator[Effect]:
    """Yield the official effects of the game's official IDs, in the game's own names."""
    twins: dict[tuple[str, str], list[str]] = {}
    for its_id, name in game.ids["move"].items():
        if twin := official().find_move(its_id):
            twins.setdefault(("move", twin.name), []).append(name)
    for its_id, name in game.ids["ability"].items():
        twins.setdefault(("ability", official().find_ability(its_id) or ""), []).append(name)
    types = {name: game.ids["type"].get(name.upper()) for name in official().types}
    for effect in official().effects:
        words = [*effect.attack.split(" & "), effect.defender, effect.value]
        *attack, defender, value = (types.get(word) or word for word in words)
        does = effect.does
        if lacked := next((word for word in words if not types.get(word, word) and word), None):
            if effect.role == "game":
                continue
            attack, defender, does = [], "", "unmodelled"
            value = f"goes by {lacked} in the official games, a type that this one lacks"
        kind = "ability" if effect.role in ("defender", "attacker") else effect.role
        names = twins.get((kind, effect.name), []) if kind in game.ids else [effect.name]
        # Two IDs may stand for one ability, whose effect must still count once.
        for name in dict.fromkeys(names):
            yield Effect(effect.role, name, " & ".join(attack), defender, does, value)


def _common_type(game: Game) -> str:
    """Return Normal or, in a game without it, a type whose moves most species learn."""
    if normal := game.ids["type"].get("NORMAL"):
        return normal
    learned = ({game.moves[move].type for move in species.moves} for species in game.species)
    learners = Counter(name for types in learned for name in sorted(types)).most_common(1)
    return next((name for name, n in learners if n > _MOST_SPECIES * len(game.species)), "")


def _note_once(folder: Folder) -> None:
    absent = [f"{base}.txt" for base in ("types", "moves", "abilities") if base in folder.missing]
    parts = [f"the official game stands in for {', '.join(absent)}"] if absent else []
    for guess, words in folder.guessed.items():
        parts.append(
            f"{some(list(words))} read as {guess}, not UTF-8, which gives "
            f"{quote(next(iter(words.values())))} (if that is wrong, give {option('encoding')})"
        )
    if wrong := folder.wrong_lines:
        first = f"{wrong[0].file}, line {wrong[0].line}"
        parts.append(
            f"{len(wrong):,} lines are wrong, such as {first}" if wrong[1:] else f"{first} is wrong"
        )
    if folder.repeats:
        parts.append(f"of {count(folder.repeats, 'repeated ID')} the first is kept")
    if undefined := list(folder.undefined):
        parts.append(
            f"not defined, so taken from the official game or else left out: {some(undefined)}"
        )
    if parts := parts + folder.remarks:
        hint = " review has the lines." if folder.problems else ""
        note(f"In {folder.game_name}, {'; '.join(parts)}.{hint}")
