"""Measure what docs/all-types.md and docs/battle.md show. Name a CSV file to score it too."""

import sys

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pokeclass
from pokeclass.battles.advice import advise_on
from pokeclass.battles.scout import Scout
from pokeclass.core.metrics import calibration_error, reliability
from pokeclass.core.models import MODELS
from pokeclass.learn.tuning import both_types
from pokeclass.typings.builtin import BUILTIN_SETTINGS
from pokeclass.typings.chances import TypingChances
from pokeclass.typings.clues import side_by_side
from pokeclass.typings.selection import read_selection
from tests.benchmarks import battles
from tests.benchmarks.randomizer import randomizer
from tests.benchmarks.timing import header, row
from tests.helpers import GAME

TITLES = (
    "exact typing",
    "top 3",
    "first type",
    "super effective",
    "calibration error",
    "error if perfect",
)


def _shown(title, value):
    return "" if value is None else f"{value:.3f}" if "error" in title else f"{value:.1%}"


def _report(label, report, data=None):
    test, noise = report.test, None
    if test.typing_accuracy is not None:
        rows = pokeclass.dataset(report.data) if data is None else data
        rows = rows[rows["#"] >= (report.split or 0)]
        answers = report.classifier.predict(rows.dropna(subset="Weight"))
        noise = battles.noise(answers.to_frame()["typing_probability"].to_numpy())
    values = (
        test.typing_accuracy,
        test.typing_top3_accuracy,
        test.accuracy,
        test.super_effective_rate,
        test.typing_calibration_error,
        noise,
    )
    row(label, str(test.rows), *map(_shown, TITLES, values))


def _peer(label, make, fitted, train, test):
    """Fit a classifier for each type, and one for the first type, on the columns of `dual`."""
    model, types = fitted.dual, tuple(fitted.types)

    def columns(rows):
        # Affinities are part of `dual`, and a peer would overfit them on the training rows.
        own, shared = side_by_side([clue.encode(rows, types) for clue in model.clues])
        kept = ["affinity" not in name for clue in model.clues for name in clue.shared]
        return np.nan_to_num(np.hstack([own, shared[:, :, kept].reshape(len(rows), -1)]))

    x, unseen = columns(train), columns(test)
    first, second = both_types(train, types)
    has = [(first == k) | (second == k) for k in range(len(types))]
    p = np.transpose([make().fit(x, y).predict_proba(unseen)[:, 1] for y in has]).clip(
        1e-4, 1 - 1e-4
    )
    odds = p / (1 - p)
    ordered = np.where(np.eye(len(types)), odds[:, None], odds[:, :, None] * odds[:, None] / 2)
    typings = TypingChances(ordered / ordered.sum(axis=(1, 2), keepdims=True))
    best, truths = typings.named(types, 3), test.typings()
    right = np.array(
        [[set(t) == set(truth) for t, _ in top] for top, truth in zip(best, truths, strict=True)]
    )
    attacks = np.array(list(GAME.types))[advise_on(typings, types, test).multiplier.argmax(axis=1)]
    values = (
        right[:, 0].mean(),
        right.any(axis=1).mean(),
        np.mean(make().fit(x, first).predict(unseen) == both_types(test, types)[0]),
        np.mean(list(map(battles.is_super_effective, attacks, truths))),
        calibration_error(reliability(typings.chances.max(axis=1), right[:, 0])),
        battles.noise(typings.chances.max(axis=1)),
    )
    row(label, str(len(test)), *map(_shown, TITLES, values))


def side_by_side_on_national():
    header("national, split 400", "rows", *TITLES)
    report = pokeclass.evaluate(None)
    _report("`dual` on `full`", report)
    _report("`dual` on `profile`", _trained("dual", "profile"))
    for model in MODELS:
        _report(f"`{model}` on `profile`", _trained(model, "profile"))
    _report("`tied` on `stats`", _trained("tied", "stats"))
    rule = report.test.move_rule
    row(
        "The move rule",
        str(rule.rows),
        f"{rule.typing_accuracy:.1%}",
        "",
        f"{rule.accuracy:.1%}",
        *[""] * 3,
    )
    _, train, test, _ = read_selection(BUILTIN_SETTINGS)
    peers = {
        "logistic": lambda: make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "forest": lambda: RandomForestClassifier(300, random_state=0),
    }
    for name, make in peers.items():
        _peer(f"scikit-learn's {name}", make, report.classifier, train, test)


def _trained(model, features, data="national", split=400):
    return pokeclass.train(model=model, features=features, types="all", data=data, split=split)


def elsewhere(paths):
    header("`dual` on `full`", "rows", *TITLES)
    for data, split in (("classic", 400), ("national", 650), ("national", 810)):
        _report(f"{data}, split {split}", _trained("dual", "full", data, split))
    for path in paths:
        whole = _trained("dual", "full", split=None).classifier
        _report(
            "Fan-made, trained on all of national", whole.evaluate(data=path), pd.read_csv(path)
        )
    dex = pokeclass.dataset("national")
    for gone in (["Taught Moves"], ["Moves"], ["Moves", "Taught Moves"]):
        rows = dex.drop(columns=gone)
        label = f"The built-in model, given no {' or '.join(gone)}"
        _report(label, pokeclass.evaluate(None, data=rows), rows)


def scouting():
    later = read_selection(BUILTIN_SETTINGS).test
    scout = Scout.train(BUILTIN_SETTINGS.source)
    results = {
        f"{count} level-up move{'s' * (count > 1)}": battles.at_first_sight(scout, later, count)
        for count in (1, 2, 4, 8)
    }
    results["4 moves of a set, and its ability"] = battles.at_first_sight(scout, later, None)
    for label, count in (("4 level-up moves", 4), ("No moves", 0)):
        for probes, figures in battles.after_probes(scout, later, count).items():
            results[f"{label}, then {probes} probe{'s' * (probes > 1)}"] = figures
    header("seen", *TITLES)
    for label, figures in results.items():
        row(label, *(_shown(title, figures[title]) for title in TITLES))


if __name__ == "__main__":
    side_by_side_on_national()
    elsewhere(sys.argv[1:])
    scouting()
    randomizer()
