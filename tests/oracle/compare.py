"""Check all nine generations against @smogon/calc, and keep a sample of its answers for the tests.

It needs npm and Node.
"""

import json
import random
import sys
from pathlib import Path

import pokeclass
from data import sources
from pokeclass.game.bundled import dex_of
from pokeclass.game.sources.official import official
from pokeclass.names import key

SAMPLE = Path(__file__).with_name("sample.json")
CASES, KEPT = 3000, 60
# Here the calculator counts power or stats, which pokeclass leaves out, or parts from Showdown.
NOT_COMPARED = {
    "its power goes by the defender's item, speed, status or weakness": (
        "Knock Off,Payback,Bolt Beak,Fishious Rend,Hex,Infernal Parade,Wake-Up Slap,Dream Eater,"
        "Collision Course,Electro Drift,Solar Beam,Solar Blade,Hydro Steam,Poltergeist"
    ),
    "the calculator gives no set damage, or none by the rule of Generation I": (
        "Counter,Psywave,Super Fang"
    ),
    "a note says that it is not modelled": "Synchronoise",
    "the calculator misses Showdown's rule": "Damp,G-Max Fireball,Triage",
}
_LEFT_OUT = {name for names in NOT_COMPARED.values() for name in names.split(",")}
_BOOSTED = {"Desolate Land": "Fire", "Primordial Sea": "Water"}
_WEATHERS = (*_BOOSTED, "Delta Stream")


def multiplier(number, move, my_ability, types, ability, item, tera):
    options = {"ability": ability, "item": item, "my_ability": my_ability, "tera": tera}
    (found,) = pokeclass.matchup("/".join(types), my_moves=[move], game=f"gen{number}", **options)
    return found.my_moves[0].expected_multiplier


def agree(ours, theirs):
    """The calculator rounds its damage down at every step."""
    return abs(ours - theirs) <= 0.1 * ours + 0.03 * bool(ours)


def _cases(game, generator):
    def pick(role, existing):
        names = [e.name for e in game.effects if e.role == role and e.name in existing]
        return generator.choice(names) if names and generator.random() < 0.7 else None

    attacks = [
        move
        for move in game.moves.values()
        if move.is_attack and not move.type_varies and move.strikes == 1
        if move.power >= 20 or "set damage" in move.traits
    ]
    odd = [m for m in attacks if game.effects_of("move", m.name) or "piercing" in m.traits]
    while True:
        move = generator.choice(odd if generator.random() < 0.2 else attacks)
        mine, its = pick("attacker", game.abilities), pick("defender", game.abilities)
        is_boosted = any(
            _BOOSTED.get(a) in (move.type, "Water" * (mine == "Liquid Voice")) for a in (mine, its)
        )
        # Showdown keeps the type of such a move, and a silenced ability loses its boost too.
        is_retyped = mine in ("Normalize", "Liquid Voice") and (
            move in odd or "fixed" in move.traits
        )
        is_silenced = its == "Neutralizing Gas" and mine and (mine.endswith(("ate", "ize")))
        # The calculator is told the defender's weather, even where the attacker would end it.
        ends_weather = its in _WEATHERS and mine in (*_WEATHERS, "Neutralizing Gas")
        is_odd = is_boosted or is_retyped or is_silenced or ends_weather
        if not (is_odd or {move.name, mine, its} & _LEFT_OUT):
            types = generator.sample(game.types, generator.choice([1, 2]))
            tera = (
                generator.choice(game.types)
                if game.is_latest and generator.random() < 0.2
                else None
            )
            yield [move.name, mine, types, its, pick("item", game.items), tera]


def _checked(number, cases, theirs, generator):
    """Return the facts that differ, and a sample of the calculator's."""
    game, dex = official(number), dex_of(official(number))
    chart = {
        f"{a} on {d}": (times, theirs["chart"][a][d])
        for a in game.types
        for d, times in game.chart[a].items()
    }
    species, moves = (
        {key(name): fact for name, fact in theirs[kind].items()} for kind in ("species", "moves")
    )
    facts = {
        "chart": chart,
        "species": {
            n: (list(t), species.get(key(n)))
            for n, t in zip(dex["name"], dex.typings(), strict=True)
        },
        "moves": {
            move.name: (move.type, moves.get(key(move.name))) for move in game.moves.values()
        },
    }
    wrong, sample = [], {}
    for kind, pairs in facts.items():
        known = {name: pair for name, pair in pairs.items() if pair[1] is not None}
        wrong += [(name, *pair) for name, pair in known.items() if pair[0] != pair[1]]
        sample[kind] = {name: known[name][1] for name in generator.sample(sorted(known), KEPT)}
        print(f"{game.name}: {len(known):,} of {len(pairs):,} in {kind} are in the calculator")
    answered = [
        (c, round(t, 3)) for c, t in zip(cases, theirs["multipliers"], strict=True) if t is not None
    ]
    wrong += [(c, ours, t) for c, t in answered if not agree(ours := multiplier(number, *c), t)]
    print(
        f"{game.name}: {len(answered):,} random hits, and {len(wrong)} differences",
        *wrong,
        sep="\n",
    )
    return wrong, sample | {"hits": answered[: 2 * KEPT]}


def main():
    generator, asked = random.Random(0), []
    for number in range(1, 10):
        cases = _cases(official(number), generator)
        asked.append({"number": number, "cases": [next(cases) for _ in range(CASES)]})
    answers = sources.run_with(sources.CALCULATOR, Path(__file__).with_name("calc.js"), asked)
    wrong, samples = zip(
        *(
            _checked(**q, theirs=a, generator=generator)
            for q, a in zip(asked, answers, strict=True)
        ),
        strict=True,
    )
    SAMPLE.write_text("[\n" + ",\n".join(map(json.dumps, samples)) + "\n]\n", encoding="ascii")
    sys.exit(any(wrong))


if __name__ == "__main__":
    main()
