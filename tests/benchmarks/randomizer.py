"""Fights in a simulated randomizer show whether `battle` states its odds truly.

The draws and the results of attacks are worked out here, with none of the battle's own code.
"""

import math
import random
from typing import NamedTuple

import numpy as np

import pokeclass
from pokeclass.game.sources.official import official
from tests.benchmarks.timing import header
from tests.helpers import bundled

GAME = official(3)
PROBES = (0, 1, 3)
# No simulated foe changes its type, so none has a move or an ability that would.
_LEFT_OUT = {"Struggle", "Transform", "Conversion", "Conversion 2", "Camouflage"}
_CHANGING_SPECIES = ("Ditto", "Kecleon", "Castform")
_MOVES = [move for move in GAME.moves.values() if move.name not in _LEFT_OUT]
_ABSORBED = {
    "Levitate": "Ground",
    "Flash Fire": "Fire",
    "Water Absorb": "Water",
    "Volt Absorb": "Electric",
}


class Setting(NamedTuple):
    movesets: str
    options: dict


SETTINGS = {
    "Unchanged": Setting("unchanged", {"random_types": True}),
    "Completely random": Setting("random", {"random_types": True}),
    "Prefer same type, not said": Setting("themed", {"random_types": True}),
    "Prefer same type, `--themed-moves`": Setting("themed", {"themed_moves": True}),
    "The same, and `--random-abilities`": Setting(
        "themed", {"themed_moves": True, "random_abilities": True}
    ),
}


def _moveset(kind, species, typing, generator):
    if kind == "unchanged":
        own = [name for name in species["Moves"].split("|") if name not in _LEFT_OUT]
        return generator.sample(own, min(4, len(own)))
    moves = {}
    while len(moves) < 4:
        pool = _MOVES
        if kind == "themed" and generator.random() < 0.4:
            (theme,) = generator.choices(typing, [1 if t == "Normal" else 3 for t in typing])
            pool = [move for move in _MOVES if move.type == theme]
        moves[generator.choice(pool).name] = None
    return list(moves)


def _result(attack, typing, ability):
    times = math.prod(GAME.chart[attack][name] for name in typing)
    if not times or _ABSORBED.get(ability) == attack or (ability == "Wonder Guard" and times <= 1):
        return "none"
    return "resisted" if times < 1 else "normal" if times == 1 else "super"


def _probed(fight, line, typing, ability):
    """Yield the top typing's stated chance and whether it is right, before and after each probe."""
    for _ in range(max(PROBES) + 1):
        answer = fight.say(line).prediction
        yield answer.typings[0].probability, set(answer.typing) == set(typing)
        probe = answer.next_probe
        line = f"hit {probe.type}={_result(probe.type, typing, ability)}" if probe else ""


def _fight(setting, species, generator):
    typing = generator.sample(GAME.types, generator.choice((1, 2)))
    abilities = species["Abilities"].split("|")
    if setting.options.get("random_abilities") and abilities != ["Wonder Guard"]:
        abilities = [name for name in GAME.abilities if name != "Wonder Guard"]
    ability = generator.choice(abilities)
    fight = pokeclass.battle(game="firered", **setting.options)
    fight.say(f"foe {species['Name']}")
    line = f"saw {', '.join(_moveset(setting.movesets, species, typing, generator))}"
    return _probed(fight, line, typing, ability)


def _evolutions(name):
    return [later for later, earlier in GAME.earlier_stages.items() if earlier == name]


def _is_branch(name):
    return name != "Ninjask" and len(_evolutions(GAME.earlier_stages[name])) > 1


def _family_typing(name, drawn, generator):
    """Draw a species' types as the randomizer does when they follow evolutions."""
    if name not in drawn:
        if name not in GAME.earlier_stages or _is_branch(name):
            typing, second = (
                [generator.choice(GAME.types)],
                0.35 if len(_evolutions(name)) == 1 else 0.5,
            )
        else:
            typing = _family_typing(GAME.earlier_stages[name], drawn, generator)
            second = 0.15 if _evolutions(name) else 0.25
        if len(typing) == 1 and generator.random() < second:
            typing = [*typing, generator.choice([t for t in GAME.types if t not in typing])]
        drawn[name] = typing
    return drawn[name]


def _fight_after_a_catch(species, generator):
    """The player has caught the earlier stage, and so knows its typing."""
    name, drawn = species["Name"], {}
    caught = GAME.earlier_stages[name]
    fight = pokeclass.battle(game="firered", follow_evolutions=True)
    fight.say(f"party {caught} ({'/'.join(_family_typing(caught, drawn, generator))}) = tackle")
    ability = generator.choice(species["Abilities"].split("|"))
    return _probed(fight, f"foe {name}", _family_typing(name, drawn, generator), ability)


def _means(rounds):
    means = np.mean(list(map(list, rounds)), axis=0)
    return {probes: tuple(means[probes]) for probes in PROBES}


def family_odds(is_branch, fights=1000, seed=0):
    """Return what `odds` does, for evolutions that are branches of their family, or are not."""
    generator, dex = random.Random(seed), bundled("gen3/national").to_dict("records")
    dex = [
        s for s in dex if s["Name"] in GAME.earlier_stages and _is_branch(s["Name"]) == is_branch
    ]
    return _means(_fight_after_a_catch(generator.choice(dex), generator) for _ in range(fights))


def odds(setting, fights=1000, seed=0):
    """Return the stated and the actual chance of the top typing, by the number of probes."""
    generator, dex = random.Random(seed), bundled("gen3/national").to_dict("records")
    dex = [species for species in dex if not species["Name"].startswith(_CHANGING_SPECIES)]
    return _means(_fight(setting, generator.choice(dex), generator) for _ in range(fights))


def _print_row(title, found):
    cells = (f"{stated:.1%}, {actual:.1%}" for stated, actual in found.values())
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def randomizer():
    """Print the table of docs/battle.md."""
    header("movesets, or the foe", "no probe", "1 probe", "3 probes")
    for seed, (title, setting) in enumerate(SETTINGS.items()):
        _print_row(title, odds(setting, seed=seed))
    _print_row("The only evolution of a catch", family_odds(is_branch=False))
    _print_row("One of several evolutions of a catch", family_odds(is_branch=True))


if __name__ == "__main__":
    randomizer()
