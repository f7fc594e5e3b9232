"""Print the figures of docs/games.md and docs/review.md, with any fan games that are named."""

import sys
import warnings

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pokeclass
from pokeclass.game.bundled import dex_of
from pokeclass.typings.builtin import builtin
from tests.benchmarks.battles import noise
from tests.benchmarks.timing import header
from tests.helpers import GAME

CHANGED, DRAWS, SEEDS = 60, 5, 5


def games(folders):
    """A small game's figures move with the folds, so they are means over several."""
    titles = "rows", "exact typing", "counting moves", "calibration error", "error if perfect"
    header("game", *titles)
    for game in ("gen1", "gen2", "gen3", "gen5", "gen7", "gen9", *folders):
        reviews = [pokeclass.review(game=game)]
        if reviews[0].rows < 200:
            reviews += [pokeclass.review(game=game, seed=seed) for seed in range(1, SEEDS)]
        exact, rule, error, least = np.mean(list(map(_figures, reviews)), axis=0)
        figures = f"{exact:.0%} | {rule:.0%} | {error:.3f} | {least:.3f}"
        print(f"| {reviews[0].game} | {reviews[0].rows:,} | {figures} |", flush=True)


def _figures(review):
    sureness = np.array([verdict.typings[0].probability for verdict in review.pokemon])
    accuracies = review.typing_accuracy, review.move_rule_accuracy
    return *accuracies, review.typing_calibration_error, noise(sureness)


def _mislabelled(seed):
    """Return `national` with one type changed in some rows, and those rows."""
    generator, frame = np.random.default_rng(seed), pokeclass.dataset("national")
    rows = generator.choice(len(frame), CHANGED, replace=False)
    for row in rows:
        typing = frame.loc[row, ["Type 1", "Type 2"]].dropna()
        others = [name for name in GAME.types if name not in list(typing)]
        frame.loc[row, generator.choice(typing.index)] = generator.choice(others)
    return frame, rows


def _by_cleanlab(frame):
    """Fit a classifier for each type on the columns of `dual`, and multiply a row's scores."""
    model = builtin().dual
    own, shared = model.encode(dex_of(GAME), model.features)
    # Affinities were counted from the true labels.
    kept = ["affinity" not in name for clue in model.clues for name in clue.shared]
    x = np.nan_to_num(np.hstack([own, shared[:, :, kept].reshape(len(frame), -1)]))
    peer = make_pipeline(StandardScaler(), LogisticRegression(C=0.03, max_iter=1000))
    scores = []
    for name in GAME.types:
        y = ((frame["Type 1"] == name) | (frame["Type 2"] == name)).to_numpy(int)
        folds = {"cv": GroupKFold(5), "groups": frame["Family"], "method": "predict_proba"}
        scores.append(get_label_quality_scores(y, cross_val_predict(peer, x, y, **folds)))
    return np.argsort(np.log(scores).sum(axis=0))[:CHANGED]


def wrong_labels():
    found = {"`review`": [], "cleanlab": []}
    for seed in range(DRAWS):
        frame, rows = _mislabelled(seed)
        lowest = {verdict.name for verdict in pokeclass.review(data=frame).pokemon[:CHANGED]}
        found["`review`"].append(len(lowest & set(frame["Name"][rows])))
        with warnings.catch_warnings(action="ignore"):
            found["cleanlab"].append(len(set(_by_cleanlab(frame)) & set(rows)))
    header(f"found, of {CHANGED}", "each draw", "mean")
    for name, counts in found.items():
        print(f"| {name} | {', '.join(map(str, counts))} | {np.mean(counts):.1f} |")


if __name__ == "__main__":
    games(sys.argv[1:])
    wrong_labels()
