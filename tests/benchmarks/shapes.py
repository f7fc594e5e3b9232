"""These parts of the benchmark time tables of many shapes, through each interface."""

import io
import json
import re
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import arff

import pokeclass
from pokeclass.sklearn import PokeClassifier
from pokeclass.table.reading.files import read_table
from tests.benchmarks import shape_peer
from tests.benchmarks.timing import (
    AGAINST_OTHER,
    AGAINST_PEER,
    call,
    command,
    header,
    process,
    race,
)


def measurements(rows, columns, classes=2, gaps=0.0):
    """Make up distinct real numbers. A share of the first three columns is missing."""
    generator = np.random.default_rng(0)
    y = generator.integers(classes, size=rows)
    centres = generator.normal(0, 2 / columns**0.5, (classes, columns))
    x = (centres[y] + generator.normal(size=(rows, columns))).round(9)
    x[:, :3][generator.random((rows, 3)) < gaps] = np.nan
    return pd.DataFrame(x).add_prefix("v").assign(label=np.char.add("c", y.astype(str)))


def categories(rows, columns=20, values=30):
    generator = np.random.default_rng(0)
    codes = generator.integers(values, size=(rows, columns))
    z = generator.normal(0, 0.5, (columns, values))[np.arange(columns), codes].sum(axis=1)
    frame = pd.DataFrame(np.char.add("kind ", codes.astype(str))).add_prefix("v")
    return frame.assign(label=np.where(z + generator.logistic(size=rows) > 0, "good", "bad"))


def messages(rows, words=9000):
    """Make up short messages whose words follow Zipf's law, an eighth of them spam."""
    generator = np.random.default_rng(0)
    letters = generator.choice(list("abcdefghijklmnopqrstuvwxyz"), (words, 6))
    vocabulary, usual = np.array(list(map("".join, letters))), 1 / np.arange(1, words + 1)
    is_spam, texts = generator.random(rows) < 0.125, np.empty(rows, dtype=object)
    for own, shares in ((~is_spam, usual), (is_spam, usual * generator.lognormal(0, 1.5, words))):
        drawn = generator.choice(vocabulary, (own.sum(), 15), p=shares / shares.sum())
        texts[own] = list(map(" ".join, drawn.tolist()))
    return pd.DataFrame({"text": texts, "label": np.where(is_spam, "spam", "ham")})


def dated(rows):
    frame = measurements(rows, 5)
    days = np.random.default_rng(1).normal(300 * (frame["label"] == "c1"), 400)
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta((days * 86400).round(), unit="s")
    return frame.assign(when=when.astype(str))


SHAPES = {
    "250,000 rows of 28 measurements": (partial(measurements, 250_000, 28, gaps=0.001), "tied"),
    "2,000 rows of 500 measurements": (partial(measurements, 2000, 500), "tied"),
    "200 rows of 5 measurements": (partial(measurements, 200, 5), "logistic"),
    "50,000 rows in 100 classes": (partial(measurements, 50_000, 20, 100), "tied"),
    "50,000 rows of 20 categories": (partial(categories, 50_000), "tied"),
    "5,574 messages": (partial(messages, 5574), "naive-bayes"),
    "100,000 messages": (partial(messages, 100_000), "naive-bayes"),
    "200,000 rows with a time": (partial(dated, 200_000), "tied"),
}


def _as_accurate(ours, theirs):
    """The two sides draw different test rows, and only ours is tuned."""
    return ours > float(theirs) - 0.08


def _agree(ours, theirs):
    mine, peer = (pd.read_csv(io.StringIO(text))["label"] for text in (ours, theirs))
    return (mine == peer).mean() > 0.85


def shapes():
    header(*AGAINST_PEER)
    for shape, (make, model) in SHAPES.items():
        (rows := make()).to_csv("train.csv", index=False)
        rows.drop(columns="label").to_csv("ask.csv", index=False)
        script = partial(process, sys.executable, shape_peer.__file__)
        race(
            f"`train` with `{model}` on {shape}",
            command(f"train --data train.csv --label label --model {model} --json"),
            script("train", model, "train.csv"),
            lambda ours, theirs: _as_accurate(json.loads(ours)["test"]["accuracy"], theirs),
            rounds=3,
        )
        ours = command("predict --file ask.csv --format submission")
        race("`predict` on the same", ours, script("predict", model, "ask.csv"), _agree, rounds=3)


def calls():
    def trained(data):
        return pokeclass.train(data=data, label="label").test.accuracy

    header(*AGAINST_PEER)
    long = measurements(250_000, 28, gaps=0.001)
    measurements(2000, 500).to_csv("wide.csv", index=False)
    tables = {
        "a DataFrame of 250,000 × 28": (long, lambda: long),
        "a CSV of 2,000 × 500": ("wide.csv", lambda: pd.read_csv("wide.csv")),
    }
    for name, (data, read) in tables.items():
        theirs = call(lambda read=read: shape_peer.train(read(), "tied")[1])
        race(f"`train` on {name}", call(partial(trained, data)), theirs, _as_accurate, rounds=5)
    rows = measurements(100_000, 20)
    x, y = rows.drop(columns="label").to_numpy(), (rows["label"] == "c1").to_numpy(dtype=int)
    for model in ("tied", "logistic"):
        ours, theirs = PokeClassifier(model), shape_peer.estimator(model)
        race(
            f"`PokeClassifier.fit` with `{model}` on 100,000 × 20",
            *(call(partial(each.fit, x, y)) for each in (ours, theirs)),
            lambda mine, peer: (mine.predict(x) == peer.predict(x)).mean() > 0.99,
        )
        asked = (call(partial(each.predict_proba, x)) for each in (ours, theirs))
        race("`predict_proba` on the same", *asked, partial(np.allclose, atol=0.05))


def _read_whole(path):
    sheet = read_table(path)
    # A sheet parses its numbers only when they are asked for.
    sheet.columns[0].numbers()
    return sheet


def formats():
    header(*AGAINST_PEER)
    rows = measurements(50_000, 28)
    rows.to_json("rows.jsonl", orient="records", lines=True)
    attributes = "".join(f"@attribute {name} numeric\n" for name in rows.columns[:-1])
    opening = f"@relation rows\n{attributes}@attribute label {{c0,c1}}\n@data\n"
    Path("rows.arff").write_text(opening + rows.to_csv(index=False, header=False))
    readers = {
        "ARFF, against SciPy": ("rows.arff", lambda path: arff.loadarff(path)[0]),
        "JSON Lines, against pandas": ("rows.jsonl", partial(pd.read_json, lines=True)),
    }
    for name, (path, theirs) in readers.items():
        race(
            f"Reading 50,000 × 28 as {name}",
            *(call(partial(read, path)) for read in (_read_whole, theirs)),
            lambda sheet, peer: len(sheet.lines) == len(peer),
            rounds=3,
        )


def _tested(report):
    return int(re.search(r"^Test +\d+ of (\d+)", report, re.MULTILINE)[1])


def scaling():
    header(*AGAINST_OTHER)
    for name, make, options in (
        ("measurements", partial(measurements, columns=28), "--model tied"),
        ("measurements", partial(measurements, columns=28), "--model logistic --products"),
        ("measurements", partial(measurements, columns=28), "--model best"),
        ("categories", categories, "--model logistic"),
        ("messages", messages, "--model naive-bayes"),
    ):
        for rows in (300_000, 30_000):
            make(rows).to_csv(f"{rows}.csv", index=False)
        race(
            f"`{options}` on 300,000 rows of {name}, against 30,000",
            *(command(f"train --label label {options} --data {n}.csv") for n in (300_000, 30_000)),
            lambda long, short: (
                (round(_tested(long), -2), round(_tested(short), -2)) == (90_000, 9000)
            ),
            rounds=0,
        )
