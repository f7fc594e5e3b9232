"""Time and memory grow with the rows. Each run is made once, on jittered copies of a dex."""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegressionCV

from pokeclass.core.models.logistic import Logistic
from pokeclass.game.features import learn_features
from pokeclass.game.schema import DexSource
from pokeclass.learn.selection import held_out
from pokeclass.learn.settings import Options
from pokeclass.learn.tuning import FOLDS, Labelled
from pokeclass.table.encoder import Encoder
from pokeclass.typings.fitting import fit
from pokeclass.typings.selection import read_selection
from pokeclass.typings.settings import make_settings
from tests.benchmarks import peer
from tests.benchmarks.timing import AGAINST_OTHER, Run, command, header, process, row

SPLIT = 400
TRAIN = "train --types all --features profile"


def growth():
    _on_stats()
    _tuned()
    _long_files()


def _copies(table, count):
    original = pd.read_csv(peer.DATA / f"{table}.csv").drop(columns="Total")
    rows = original.iloc[np.arange(count) % len(original)].reset_index(drop=True)
    copy = " " + (rows.index // len(original)).astype(str)
    rows["Name"] += copy
    rows["Family"] = rows.index // 3
    rows[peer.STATS] += np.random.default_rng(0).integers(0, 9, (count, len(peer.STATS)))
    return rows


def _saved(rows):
    rows.to_csv("many.csv", index=False)
    return f"{Path('many.csv').stat().st_size / 1e6:.1f}"


def _run(line, stdin=""):
    return command(line, stdin=stdin)()


def _on_stats():
    header("rows", "file, MB", "`train --types all`, s", "peak MB")
    for count in (8_000, 80_000, 800_000):
        size = _saved(_copies("classic", count).iloc[:, :12])
        run = _run("train --types all --data many.csv")
        row(f"{count:,}", size, f"{run.seconds:.1f}", f"{run.megabytes:.0f}")


def _tuned():
    header(*AGAINST_OTHER)

    def compare(work, run, seconds):
        figures = f"{run.seconds:.1f}", f"{seconds:.1f}", f"{run.seconds / seconds:.2f}"
        row(work, *figures, f"{run.megabytes:.0f}" if run.megabytes else "")

    for model in ("dual", "logistic"):
        few, many = (_trained(model, count) for count in (1_000, 10_000))
        compare(f"`{model}`, 10,000 rows against 1,000", many, few.seconds)
    # With no second types to weigh, both search l2 alone.
    _saved(_copies("national", 10_000).drop(columns="Type 2"))
    work = "Tuning `logistic` on 10,000 rows against `LogisticRegressionCV`"
    compare(work, *_logistic_fits("many.csv"))

    line = "train --model dual --features full --data national"
    script = process(sys.executable, peer.__file__, "train")()
    compare(f"`{line}` against the peer's `train`", _run(line), script.seconds)


def _trained(model, count):
    _saved(_copies("national", count))
    return _run(f"{TRAIN} --model {model} --data many.csv --split none")


def _logistic_fits(path):
    """Return our run from the rows as read, and the peer's seconds on those columns and folds."""
    settings = make_settings(Options("logistic"), "profile", "all", DexSource(path, split=SPLIT))
    types, train, test, _ = read_selection(settings)
    encoder = Encoder.learn(train, learn_features(train, settings.features))
    train_rows, test_rows = (
        Labelled.of(rows, types, encoder.encode(rows), encoder.kinds) for rows in (train, test)
    )
    units = train_rows.weighted(0)[0].units
    x, unseen = (
        np.nan_to_num(rows.x - train_rows.x.mean(axis=0)) / np.where(units > 0, units, 1)
        for rows in (train_rows, test_rows)
    )
    folds = held_out(train.fold_groups(), train_rows.first, FOLDS, settings.seed)
    search = LogisticRegressionCV(
        Cs=[1 / l2 for l2 in reversed(Logistic.CANDIDATES["l2"])],
        cv=[(np.flatnonzero(~held), np.flatnonzero(held)) for held in folds],
        scoring="neg_log_loss",
    )
    start = time.perf_counter()
    # It warns of rare types, and of defaults that are going to change.
    with warnings.catch_warnings(action="ignore"):
        search.fit(x, train_rows.first)
    between = time.perf_counter()
    fitted = fit(train, types, settings)
    ours = Run(time.perf_counter() - between, 0, fitted)
    answers = np.array(fitted.types)[fitted.model.log_scores(np.nan_to_num(test_rows.x)).argmax(1)]
    if (
        abs(np.mean(answers == test["type1"]) - np.mean(search.predict(unseen) == test_rows.first))
        > 0.05
    ):
        sys.exit("The accuracies differ for tuned logistic.")
    return ours, between - start


def _long_files():
    rows = _copies("national", 100_000)
    size = _saved(rows)
    header("100,000 rows", "s", "peak MB")
    _timed(f"Tuned `tied`, {size} MB file", _run(f"{TRAIN} --data many.csv --split none"))

    # The built-in model answers when there is no saved one.
    Path("pokeclass-model.json").unlink()
    numbers = "\n".join(map(str, rows["#"]))
    runs = [(f"predict --file many.csv --format {f}", "") for f in ("csv", "json", "table")]
    for line, stdin in [*runs, ("predict - --format csv", numbers)]:
        _timed(f"`{line}`", _run(line, stdin))
    _timed("The peer's `MultinomialNB`, to CSV", process(sys.executable, peer.__file__, "batch")())
    _saved(rows.head(10_000))
    _timed("`matchup --file`, on 10,000 rows", _run("matchup --file many.csv"))


def _timed(work, run):
    row(work, f"{run.seconds:.1f}", f"{run.megabytes:.0f}")
