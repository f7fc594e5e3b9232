"""Simulated battles show how often a scout is right."""

import random
from itertools import islice

import numpy as np

from pokeclass.battles.damage import RESULTS, Situation, damage
from pokeclass.battles.scouting import scouted
from pokeclass.battles.sightings import battle_sets, draw
from pokeclass.core.metrics import calibration_error, reliability
from pokeclass.game.dex import Dex, as_column
from pokeclass.names import key
from tests.helpers import GAME


def is_super_effective(attack, typing):
    return np.prod([GAME.chart[attack][name] for name in typing]) > 1


def _sightings(rows, **columns):
    return Dex("seen", rows.lines, {name: as_column(name, v) for name, v in columns.items()}, GAME)


def level_up_sightings(rows, count, seed):
    generator = random.Random(seed)
    return rows, _sightings(rows, moves=[draw(moves, count, generator) for moves in rows["moves"]])


def set_sightings(rows, seed):
    """Draw four moves of one battle set and its ability, for the rows that have a set."""
    generator, sets = random.Random(seed), battle_sets()
    rows = rows.take(np.array([key(name) in sets for name in rows["name"]]))
    moves, abilities = zip(
        *(generator.choice(sets[key(name)]) for name in rows["name"]), strict=True
    )
    return rows, _sightings(
        rows,
        moves=[draw(pool, 4, generator) for pool in moves],
        abilities=[draw(pool, 1, generator) for pool in abilities],
    )


def probed(scout, rows, seen, seed):
    """Yield the answers before any probe, after one, and so on. Each foe has a real ability."""
    generator = random.Random(seed)
    abilities = [generator.choice(held) for held in rows["abilities"]]
    hits = [""] * len(rows)
    while True:
        answers = scouted(scout, seen.with_columns(hits=as_column("hits", hits)), None).predictions
        yield answers
        for row, (answer, typing) in enumerate(zip(answers, rows.typings(), strict=True)):
            if probe := answer.next_probe:
                truth = Situation(abilities[row], types=typing)
                results = damage(GAME, GAME.type_attacks, ("",), truth).results[0]
                hits[row] += f"|{probe.type}={RESULTS[results[list(GAME.types).index(probe.type)]]}"


def noise(sureness):
    """Return the calibration error that a perfect model would score on so many rows."""
    draws = np.random.default_rng(0).random((50, len(sureness))) < sureness
    return np.mean([calibration_error(reliability(sureness, right)) for right in draws])


def figures(rows, answers):
    truths = rows.typings()
    pairs = list(zip(answers, truths, strict=True))
    found = np.array([[set(t.types) == set(truth) for t in a.typings[:3]] for a, truth in pairs])
    sureness = np.array([answer.typings[0].probability for answer in answers])
    return {
        "exact typing": found[:, 0].mean(),
        "top 3": found.any(axis=1).mean(),
        "first type": np.mean([answer.predicted == truth[0] for answer, truth in pairs]),
        "super effective": np.mean([is_super_effective(a.attacks[0].type, t) for a, t in pairs]),
        "calibration error": calibration_error(reliability(sureness, found[:, 0])),
        "error if perfect": noise(sureness),
    }


def _mean(runs):
    return {title: np.mean([run[title] for run in runs]) for title in runs[0]}


def at_first_sight(scout, rows, count, seeds=10):
    """Return the mean figures for so many level-up moves or, for None, a battle set."""
    drawn = (
        level_up_sightings(rows, count, s) if count else set_sightings(rows, s)
        for s in range(seeds)
    )
    return _mean([figures(truth, scouted(scout, seen, None).predictions) for truth, seen in drawn])


def after_probes(scout, rows, count, seeds=3):
    """Return the mean figures after one, three and five probes."""
    drawn = (level_up_sightings(rows, count, seed) for seed in range(seeds))
    battles = [list(islice(probed(scout, *pair, seed), 6)) for seed, pair in enumerate(drawn)]
    return {n: _mean([figures(rows, rounds[n]) for rounds in battles]) for n in (1, 3, 5)}
