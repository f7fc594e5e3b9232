"""A Pokémon Essentials folder as a game: its types, moves, abilities and effects."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from pokeclass.game.rules import Effect, Game, Move
from pokeclass.game.sources.essentials import pbs
from pokeclass.game.sources.essentials.folder import Folder, official_move, pbs_files
from pokeclass.game.sources.essentials.pbs import Section
from pokeclass.game.sources.essentials.species import with_species
from pokeclass.game.sources.official import official
from pokeclass.messages import count, quote, some
from pokeclass.names import key
from pokeclass.reporting import note

_MOVE_CELLS = (
    "name",
    "function",
    "power",
    "type",
    "category",
    "accuracy",
    "pp",
    "chance",
    "target",
    "priority",
    "letters",
)
# Each trait's flag, and its letter in the older layout.
_FLAGS = {
    "contact": ("contact", "a"),
    "sound": ("sound", "k"),
    "powder": ("powder", "l"),
    "bullet": ("bomb", "n"),
    "wind": ("wind", "?"),
}
_MOST_SPECIES = 0.8
_MULTIPLIERS = {"weaknesses": 2.0, "resistances": 0.5, "immunities": 0.0}


def read_game(path: str) -> Game:
    folder = Folder(pbs_files(Path(path)))
    home = folder.files["pokemon"].resolve().parent
    game = _with_types(folder, (home.parent if home.name.lower() == "pbs" else home).name)
    game = with_species(folder, _with_abilities(folder, _with_moves(folder, game)))
    _note_once(folder, game.name)
    game = replace(game, dex=path, ids=folder.names, problems=tuple(folder.problems))
    return replace(game, effects=tuple(_effects(game)), common_type=_common_type(game))


def _with_types(folder: Folder, name: str) -> Game:
    if not (found := folder.read("types", pbs.sections)):
        folder.names["type"] = {its_name.upper(): its_name for its_name in official().types}
        return Game(name, official().types, official().chart, {})
    names = folder.name_all("type", found)
    chart = {attack: dict.fromkeys(names, 1.0) for attack in names}
    for section, defender in zip(found, names, strict=True):
        for field_key, multiplier in _MULTIPLIERS.items():
            for its_id in section.items(field_key):
                if attack := folder.resolve("type", section, field_key, its_id):
                    chart[attack][defender] = multiplier
    # A pseudo-type is in the chart for the sake of the attacks that have it.
    is_real = (s.fields.get("ispseudotype", "").lower() not in ("true", "yes", "1") for s in found)
    return Game(name, tuple(n for n, real in zip(names, is_real, strict=True) if real), chart, {})


def _with_moves(folder: Folder, game: Game) -> Game:
    found = folder.read("moves", partial(pbs.records, keys=_MOVE_CELLS, needed=5))
    names = folder.name_all("move", found)
    moves = {name: _move(folder, section, name) for section, name in zip(found, names, strict=True)}
    if "moves" not in folder.files:
        borrowed = filter(None, (official_move(folder, name) for name in official().moves))
        moves = {
            m.name: m for m in borrowed if key(m.name).upper() not in folder.names["move"]
        } | moves
        folder.names["move"] = {key(name).upper(): name for name in moves} | folder.names["move"]
    return replace(game, moves=moves)


def _move(folder: Folder, section: Section, name: str) -> Move:
    fields = section.fields
    category = (fields.get("category") or "Status").title()
    if category not in ("Physical", "Special", "Status"):
        raise section.error("category", f"{quote(category)} is not Physical, Special or Status.")
    power, priority = (
        _whole(section, k)
        for k in ("basedamage" if "basedamage" in fields else "power", "priority")
    )
    type_id = fields.get("type", "")
    its_type = folder.type_named(section, "type", type_id) or "" if type_id else ""
    twin = official().find_move(section.id)
    if twin is None or twin.is_attack != (category != "Status"):
        twin = Move("", "")
    # The twin lends what only the game's scripts say. The file itself settles the rest.
    flags, letters = [flag.lower() for flag in section.items("flags")], fields.get("letters", "")
    flagged = {trait for trait, (flag, old) in _FLAGS.items() if flag in flags or old in letters}
    traits = dict.fromkeys([*twin.traits.split("|"), *sorted(flagged)], True) | {
        "priority": priority > 0,
        "varying power": power <= 1 and category != "Status",
        "varying type": twin.type_varies and twin.type.upper() == type_id.upper(),
        "set damage": power <= 1 and "set damage" in twin.traits,
    }
    if flags or letters:
        traits["contact"] = "contact" in flagged
    kept = "|".join(trait for trait in traits if trait and traits[trait])
    return Move(name, its_type, category, power if power > 1 else 0, kept, twin.strikes)


def _whole(section: Section, field_key: str) -> int:
    text = section.fields.get(field_key) or "0"
    if not (text.removeprefix("-").isdecimal() and len(text) < 6):
        raise section.error(field_key, f"its {field_key} {quote(text)} is not a whole number.")
    return int(text)


def _with_abilities(folder: Folder, game: Game) -> Game:
    found = folder.read("abilities", partial(pbs.records, keys=("name",), needed=1))
    folder.name_all("ability", found)
    if "abilities" not in folder.files:
        borrowed = {key(name).upper(): name for name in official().abilities}
        folder.names["ability"] = borrowed | folder.names["ability"]
    return replace(game, abilities=tuple(folder.names["ability"].values()))


def _effects(game: Game) -> Iterator[Effect]:
    """The official ones of its official IDs, in its own names."""
    twins: dict[tuple[str, str], list[str]] = {}
    for its_id, name in game.ids["move"].items():
        twins.setdefault(("move", (official().find_move(its_id) or Move("", "")).name), []).append(
            name
        )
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
        for name in twins.get((kind, effect.name), []) if kind in game.ids else [effect.name]:
            yield Effect(effect.role, name, " & ".join(attack), defender, does, value)


def _common_type(game: Game) -> str:
    """Normal or, in a game without it, a type whose moves most species learn."""
    learned = ({game.moves[m].type for m in row["moves"].split("|") if m} for row in game.species)
    learners = Counter(name for types in learned for name in sorted(types)).most_common(1)
    most = (name for name, species in learners if species > _MOST_SPECIES * len(game.species))
    return game.ids["type"].get("NORMAL") or next(most, "")


def _note_once(folder: Folder, name: str) -> None:
    absent = [f"{base}.txt" for base in ("types", "moves", "abilities") if base not in folder.files]
    parts = [f"the official game stands in for {' and '.join(absent)}"] if absent else []
    if folder.repeats:
        parts.append(f"of {count(folder.repeats, 'repeated ID')} the first is kept")
    if undefined := list(folder.undefined):
        parts.append(
            f"not defined, so taken from the official game or else left out: {some(undefined)}"
        )
    if parts:
        note(f"In {name}, {'; '.join(parts)}." + " review has the lines." * bool(folder.problems))
