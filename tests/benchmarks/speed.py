"""pokeclass beside scikit-learn on the same work. Name sections to run only those."""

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
from pokeclass.learn.selection import families, read_selection
from pokeclass.learn.settings import make_settings
from pokeclass.learn.tuning import FOLDS, class_numbers
from tests.benchmarks import peer
from tests.benchmarks.growth import growth
from tests.benchmarks.timing import POKECLASS, call, header, process, race
from tests.game import folders
from tests.helpers import GAME

TITLES = ("work", "pokeclass, s", "peer, s", "ratio", "target", "peak MB, ours / peer")
WEKA = Path("/usr/share/java/weka.jar")


def commands():
    def script(job):
        return process(sys.executable, peer.__file__, job)

    def ours(line, **more):
        return process(POKECLASS, *line.split(), **more)

    def same_chance(shown, chance):
        return f"Water, {float(chance):.1%}" in shown

    def says_water(shown, _):
        return ": Water, " in shown

    header(*TITLES)
    line = "train --model tied --features all"
    race(f"`{line}`", ours(line), script("train"), 0.22, lambda a, b: f"{int(b)} of 70" in a)
    race("`predict 503`, saved model", ours("predict 503"), script("predict"), 0.2, same_chance)
    stats = ours("predict --stats 95,100,85,108,70,70")
    race("`predict --stats`, saved model", stats, script("predict"), 0.25, same_chance)
    Path("pokeclass-model.json").unlink()
    race("`predict 503`, built-in model", ours("predict 503"), script("predict"), 0.2, says_water)
    race("`scout`", ours("scout --move surf --ability torrent"), script("predict"), 0.2, says_water)
    race(
        "`matchup`", ours("matchup 503"), script("predict"), 0.2, lambda shown, _: "Water" in shown
    )
    race(
        "`predict -` on 1,025 numbers, against one",
        ours("predict - --json", stdin="\n".join(map(str, range(1, 1026)))),
        ours("predict 503 --json"),
        1.8,
        lambda many, one: json.loads(many)[502]["predicted"] == json.loads(one)[0]["predicted"],
    )

    types, rows, *_ = read_selection(
        make_settings("tied", "profile", "all", DexSource("classic", split=400))
    )
    folds = assign_folds(families(rows), class_numbers(rows["type1"], types), FOLDS, 0)
    Path("plan.json").write_text(json.dumps({"folds": folds.tolist(), "grid": SHRINKAGES}))
    line = "train --types all --features profile"

    def as_accurate(report, accuracy):
        return abs(json.loads(report)["test"]["accuracy"] - float(accuracy)) < 0.05

    race(f"`{line}`", ours(f"{line} --json"), script("tune"), 0.35, as_accurate, rounds=5)


def games():
    def ours(line):
        return process(POKECLASS, *line.split())

    def has_types(shown, _):
        return "Water" in shown

    Path("pokeclass-model.json").unlink(missing_ok=True)
    folder = folders.written(folders.like_national(1000))
    header("work", "s", "against, s", "ratio", "target", "peak MB")
    for line in ("predict 7", "scout --move surf", "matchup 7"):
        race(
            f"`{line}`, in `gen3` against `gen9`",
            ours(f"{line} --game gen3"),
            ours(line),
            1.3,
            has_types,
        )
    label = "in a folder of 1,000 species, against"
    race(
        f"`matchup` {label} `gen9`",
        ours(f"matchup 7 --game {folder}"),
        ours("matchup 7"),
        4,
        has_types,
    )
    for features in ("", " --features full"):
        line = f"train --model dual --data national{features}"
        fit = ours(f"{line} --model-file dual.json")
        for asked, target in (("predict 7", 1), ("review", 4)):
            work = f"`{asked.split()[0]}` {label} `{line}`"
            race(work, ours(f"{asked} --game {folder}"), fit, target, has_types, rounds=3)
    moves, attacks = iter(GAME.moves), iter(GAME.types)
    fight = pokeclass.battle()

    def new_hit():
        return fight.say(f"foe {(attack := next(attacks))}"), fight.say(f"hit {attack}=normal")

    scouted = ours("scout --move surf")
    lines = {"saw": lambda: fight.say(f"saw {next(moves)}"), "foe` and then `hit": new_hit}
    for word, say in lines.items():
        race(
            f"`battle`'s line `{word}`, against `scout`",
            call(say),
            scouted,
            0.1,
            lambda turn, _: turn,
        )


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

    header(*TITLES)
    for name, candidates in peers.items():
        theirs, fitted = _fastest(candidates, x, y)
        race(f"`{name}` fit", call(partial(_fit, name, x, y)), theirs, 1 / 3, same_model)
        ours = call(partial(_probabilities, _fit(name, x, y), x))
        race(
            f"`{name}` probabilities", ours, call(partial(fitted.predict_proba, x)), 1 / 1.5, close
        )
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
        1,
        same_loss,
    )


def native():
    """Programs that start faster than Python can, on the lecture's logistic regression."""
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
    programs = {"pokeclass": (process(POKECLASS, *line.split()), "55 of 70")}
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


if __name__ == "__main__":
    # An installed package has its byte code ready, and so has the peer.
    compileall.compile_dir(pokeclass.__path__[0], quiet=1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sections = {section.__name__: section for section in (commands, games, core, growth, native)}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), threadpool_limits(1):
        for name in sys.argv[1:] or sections:
            sections[name]()
