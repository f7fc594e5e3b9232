"""The figures of docs/all-types.md. Name a CSV file of further Pokémon to score those too."""

import random
import sys

import numpy as np

import pokeclass
from pokeclass.answers.scouting import Scout
from pokeclass.battle.sightings import draw
from pokeclass.core.metrics import calibration_error, reliability
from pokeclass.core.models import MODELS
from pokeclass.dex.loading import load
from pokeclass.dex.schema import Source
from pokeclass.dex.table import Dex, as_column
from pokeclass.game.types import type_chart
from tests.benchmarks.timing import header

REPEATS = 10


def super_effective(attacks, rows):
    chart = type_chart()
    triples = zip(attacks, rows["type1"], rows["type2"], strict=True)
    return np.mean([chart[a][first] * chart[a].get(second, 1) > 1 for a, first, second in triples])


def scout_figures(scout, rows, moves_seen, repeats=REPEATS):
    """Accuracy, mean confidence, super-effective share and calibration error, from moves alone."""
    figures = []
    for seed in range(repeats):
        generator = random.Random(seed)
        seen = as_column("moves", [draw(moves, moves_seen, generator) for moves in rows["moves"]])
        answers = scout.answer(Dex("seen", rows.lines, {"moves": seen}))
        right = np.array([answer.predicted for answer in answers]) == rows["type1"]
        sureness = np.array([max(answer.probabilities.values()) for answer in answers])
        hits = super_effective([answer.attacks[0].type for answer in answers], rows)
        error = calibration_error(reliability(sureness, right))
        figures.append((right.mean(), sureness.mean(), hits, error))
    return np.mean(figures, axis=0)


def later_pokemon(data, split=400):
    dex = load(Source(data), ["id", "moves"])
    return dex.take(dex["id"] >= split)


def _row(label, report):
    test, rule = report.test, report.test.move_rule
    shares = [f"{x:.1%}" for x in (test.accuracy, test.either_type_accuracy, test.top3_accuracy)]
    error = "" if test.calibration_error is None else f"{test.calibration_error:.3f}"
    by_rule = f"{rule.accuracy:.1%} / {rule.either_type_accuracy:.1%}" if rule else ""
    print("| " + " | ".join([label, str(test.rows), *shares, error, by_rule]) + " |", flush=True)


def main(extra):
    titles = "test rows", "first type", "either type", "top 3", "calibration error", "move rule"
    header("`tied` on", *titles)
    for data in ("classic", "national"):
        for features in ("stats", "stats,traits", "moves", "profile"):
            report = pokeclass.train(types="all", features=features, data=data)
            _row(f"{data}, `{features}`", report)

    header("`profile`", *titles)
    for model in MODELS:
        if model != "tied":
            _row(
                f"`{model}`, classic", pokeclass.train(model=model, types="all", features="profile")
            )
    for data, splits in {"classic": (252, 494, 650), "national": (252, 494, 650, 810)}.items():
        for split in splits:
            report = pokeclass.train(types="all", features="profile", data=data, split=split)
            _row(f"`tied`, {data}, split {split}", report)
    for path in extra:
        whole = pokeclass.train(types="all", features="profile", data="national", split=None)
        _row("`tied`, fan-made", pokeclass.evaluate(whole.classifier, data=path))
    _row("`tied`, classic, Water against Normal", pokeclass.train(features="profile"))

    rows = later_pokemon("national")
    scout = Scout.train(Source("national"), 400)
    header("moves seen", "first type", "mean confidence", "super effective", "calibration error")
    for moves_seen in (1, 2, 4, 8):
        right, sure, hits, error = scout_figures(scout, rows, moves_seen)
        print(f"| {moves_seen} | {right:.1%} | {sure:.1%} | {hits:.1%} | {error:.3f} |")
    fixed = max(super_effective([attack] * len(rows), rows) for attack in type_chart())
    answers = pokeclass.predict(None, *rows["name"]).predictions
    chosen = super_effective([answer.attacks[0].type for answer in answers], rows)
    print(f"\nSuper effective: best fixed attack {fixed:.1%}, built-in model {chosen:.1%}")


if __name__ == "__main__":
    main(sys.argv[1:])
