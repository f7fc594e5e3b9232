"""Time pokeclass beside scikit-learn on the same work. Name parts to run only those."""

import argparse
import compileall
import contextlib
import json
import os
import shutil
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import pokeclass
from pokeclass.core.folds import assign_folds
from pokeclass.core.knobs import Knobs
from pokeclass.core.models import model_class
from pokeclass.core.models.gaussian import SHRINKAGES
from pokeclass.core.posterior import log_scores, softmax
from pokeclass.core.training_set import TrainingSet
from pokeclass.game.schema import DexSource
from pokeclass.learn.settings import Options
from pokeclass.learn.tuning import FOLDS
from pokeclass.typings.selection import read_selection
from pokeclass.typings.settings import make_settings
from tests.benchmarks import peer, plain_tables, shapes
from tests.benchmarks.growth import growth
from tests.benchmarks.timing import (
    AGAINST_OTHER,
    AGAINST_PEER,
    call,
    command,
    header,
    most_rounds,
    process,
    race,
)
from tests.game import folders
from tests.helpers import GAME

WEKA = Path("/usr/share/java/weka.jar")


def commands():
    def script(job):
        return process(sys.executable, peer.__file__, job)

    def same_chance(shown, chance):
        return f"Water, {float(chance):.1%}" in shown

    def answers_water(shown, _):
        return ": Water, " in shown

    header(*AGAINST_PEER)
    line = "train --model tied --features all"
    race(f"`{line}`", command(line), script("train"), lambda a, b: f"{int(b)} of 70" in a)
    race("`predict 503`, saved model", command("predict 503"), script("predict"), same_chance)
    stats = command("predict --stats 95,100,85,108,70,70")
    race("`predict --stats`, saved model", stats, script("predict"), same_chance)
    Path("pokeclass-model.json").unlink()
    race("`predict 503`, built-in model", command("predict 503"), script("predict"), answers_water)
    race(
        "`scout`", command("scout --move surf --ability torrent"), script("predict"), answers_water
    )
    race("`matchup`", command("matchup 503"), script("predict"), _says_water)
    race(
        "`predict -` on 1,025 numbers, against one",
        command("predict - --json", stdin="\n".join(map(str, range(1, 1026)))),
        command("predict 503 --json"),
        lambda many, one: json.loads(many)[502]["predicted"] == json.loads(one)[0]["predicted"],
    )

    types, rows, *_ = read_selection(
        make_settings(Options("tied"), "profile", "all", DexSource("classic", split=400))
    )
    folds = assign_folds(rows.fold_groups(), rows.class_numbers(types), FOLDS, 0)
    Path("plan.json").write_text(json.dumps({"folds": folds.tolist(), "grid": SHRINKAGES}))
    line = "train --types all --features profile"

    def as_accurate(report, accuracy):
        return abs(json.loads(report)["test"]["accuracy"] - float(accuracy)) < 0.05

    race(f"`{line}`", command(f"{line} --json"), script("tune"), as_accurate, rounds=5)


def _says_water(shown, _):
    return "Water" in shown


def games():
    header(*AGAINST_OTHER)
    for line in ("predict 7", "scout --move surf", "matchup 7"):
        work = f"`{line}`, in `gen3` against `gen9`"
        race(work, command(f"{line} --game gen3"), command(line), _says_water)
    moves, attacks = iter(GAME.moves), iter(GAME.types)
    fight = pokeclass.battle()

    def new_hit():
        return fight.say(f"foe {(attack := next(attacks))}"), fight.say(f"hit {attack}=normal")

    scouted = command("scout --move surf")
    lines = {"saw": lambda: fight.say(f"saw {next(moves)}"), "foe` and then `hit": new_hit}
    for word, say in lines.items():
        race(f"`battle`'s line `{word}`, against `scout`", call(say), scouted, lambda turn, _: turn)


def folder():
    game = f"--game {folders.written(folders.like_national(1000))}"
    header("in a folder of 1,000 species", *AGAINST_OTHER[1:])
    matchup = command(f"matchup 7 {game}")
    race("`matchup`, against `gen9`", matchup, command("matchup 7"), _says_water)
    fight = command(f"battle {game}", stdin="foe Squirtle\n")
    race("`battle` up to a known species' answer, against `matchup`", fight, matchup, _says_water)
    scout = command(f"scout --move surf {game}")
    race("`scout`, against `matchup`", scout, matchup, _says_water, rounds=5)
    line = "train --model dual --data national --features full"
    fit = command(f"{line} --model-file dual.json")
    for asked in ("predict 7", "review"):
        work = f"`{asked.split()[0]}`, against `{line}`"
        race(work, command(f"{asked} {game}"), fit, lambda shown, _: shown, rounds=3)


def _rows(count, classes):
    generator = np.random.default_rng(0)
    y = generator.integers(classes, size=count)
    return generator.normal(70, 12, (classes, 6))[y] + generator.normal(0, 25, (count, 6)), y


def _fit(name, x, y):
    return model_class(name).fit(TrainingSet.of(x, y), Knobs())[0]


def _probabilities(model, x):
    return softmax(log_scores(model, x))


def _fastest(candidates, x, y):
    runs = [(call(partial(model.fit, x, y)), model) for model in candidates]
    return min(runs, key=lambda pair: min(pair[0]().seconds for _ in range(3)))


def core():
    x, y = _rows(1_000_000, 18)
    peers = {
        "tied": [LinearDiscriminantAnalysis(solver=s) for s in ("svd", "lsqr", "eigen")],
        "separate": [QuadraticDiscriminantAnalysis(solver=s) for s in ("svd", "eigen")],
        "naive-bayes": [GaussianNB()],
    }
    close = partial(np.allclose, atol=1e-4)

    def same_model(ours, theirs):
        return close(_probabilities(ours, x[:999]), theirs.predict_proba(x[:999]))

    header(*AGAINST_PEER)
    for name, candidates in peers.items():
        theirs, fitted = _fastest(candidates, x, y)
        race(f"`{name}` fit", call(partial(_fit, name, x, y)), theirs, same_model)
        ours = call(partial(_probabilities, _fit(name, x, y), x))
        race(f"`{name}` probabilities", ours, call(partial(fitted.predict_proba, x)), close)
    for classes in (2, 18):
        _logistic(classes)


def _logistic(classes):
    x, y = _rows(100_000, classes)
    best = log_loss(y, _probabilities(_fit("logistic", x, y), x))

    def same_loss(_, theirs):
        return abs(log_loss(y, theirs.predict_proba(x)) - best) < 1e-9

    def loosest(solver):
        """The peer may stop at the loosest tolerance that reaches the same loss."""
        for power in range(3, 12):
            model = LogisticRegression(C=np.inf, solver=solver, tol=10.0**-power, max_iter=1000)
            if same_loss(None, pipeline := make_pipeline(StandardScaler(), model).fit(x, y)):
                return pipeline
        sys.exit(f"{solver} never reached the same loss.")

    theirs, _ = _fastest([loosest("lbfgs"), loosest("newton-cholesky")], x, y)
    race(
        f"`logistic`, {classes} classes",
        call(partial(_fit, "logistic", x, y)),
        theirs,
        same_loss,
    )


def native():
    """These programs start faster than Python can. Each fits the lecture's logistic regression."""
    dex = pd.read_csv(peer.DATA / "classic.csv")
    dex = dex[dex["Type 1"].isin(["Water", "Normal"])]
    for name, rows in (("train", dex[dex["#"] < 400]), ("test", dex[dex["#"] >= 400])):
        lines = list(zip(rows[peer.STATS].to_numpy(), rows["Type 1"], strict=True))
        attributes = "".join(f"@attribute s{j} numeric\n" for j in range(6))
        arff = f"@relation dex\n{attributes}@attribute type {{Water,Normal}}\n@data\n"
        arff += "".join(f"{','.join(map(str, stats))},{label}\n" for stats, label in lines)
        Path(f"{name}.arff").write_text(arff)
        cells = [(" ".join(f"{j}:{v}" for j, v in enumerate(s, 1)), t == "Water") for s, t in lines]
        Path(f"{name}.svm").write_text("".join(f"{label:d} {stats}\n" for stats, label in cells))

    line = "train --model logistic --features stats"
    programs = {"pokeclass": (command(line), "55 of 70")}
    if shutil.which("liblinear-train"):
        script = "liblinear-train -q -s 0 -c 1e6 -e 1e-8 -B 1 train.svm m"
        script += " && liblinear-predict test.svm m answers"
        programs["liblinear"] = process("sh", "-c", script), "(55/70)"
    if WEKA.exists():
        arguments = ["weka.classifiers.functions.Logistic", "-t", "train.arff", "-T", "test.arff"]
        programs["Weka"] = process("java", "-cp", WEKA, *arguments), "78.5714 %"
    header("program", "s", "peak MB")
    for name, (run, answer) in programs.items():
        runs = [run() for _ in range(9)]
        if answer not in runs[0].result:
            sys.exit(f"{name} did not get 55 of 70.")
        seconds = statistics.median(r.seconds for r in runs)
        print(f"| {name} | {seconds:.3f} | {runs[0].megabytes:.0f} |")


def main():
    tables = plain_tables.homework, plain_tables.wide, plain_tables.review
    tables += shapes.shapes, shapes.calls, shapes.formats, shapes.scaling
    parts = {p.__name__: p for p in (commands, *tables, games, folder, core, growth, native)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--rounds", type=int, default=9, help="at most so many, after a first")
    given = parser.parse_args()
    if unknown := [name for name in given.parts if name not in parts]:
        parser.error(f"{unknown[0]} is none of {', '.join(parts)}")
    most_rounds.set(given.rounds)
    # An installed package has its byte code ready, and so has the peer.
    compileall.compile_dir(pokeclass.__path__[0], quiet=1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for name in given.parts or parts:
        with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty), threadpool_limits(1):
            parts[name]()


if __name__ == "__main__":
    main()
