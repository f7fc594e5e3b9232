"""These parts of the benchmark time plain tables: a long one, wide ones, and a review."""

import io
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from pokeclass.core.models.logistic import Logistic
from tests.benchmarks.timing import (
    AGAINST_OTHER,
    AGAINST_PEER,
    command,
    header,
    in_turn,
    process,
    race,
)

_PEER = Path(__file__).with_name("table_peer.py")
# The lecture's homework has so many rows to train on and to answer.
_TRAINING_ROWS, _TEST_ROWS = 32_561, 16_281
# Its categories have so many values, and three of them have gaps.
_CATEGORIES = {
    "workclass": 8,
    "education": 16,
    "marital_status": 7,
    "occupation": 14,
    "relationship": 6,
    "race": 5,
    "sex": 2,
    "native_country": 41,
}
_WITH_GAPS = ("workclass", "occupation", "native_country")
_TRAIN = "train --data train.csv --label income --split none --model"


def census(count):
    """Make up rows with the homework's columns. About a quarter of them have the high income."""
    generator = np.random.default_rng(0)

    def mostly_zero(share, scale):
        return (generator.random(count) < share) * scale * generator.geometric(0.04, count)

    rows = pd.DataFrame(
        {
            "age": 17 + generator.gamma(2.5, 8.6, count),
            "fnlwgt": generator.lognormal(12, 0.55, count),
            "education_num": 1 + generator.binomial(15, 0.6, count),
            "capital_gain": mostly_zero(0.08, 457),
            "capital_loss": mostly_zero(0.05, 73),
            "hours_per_week": generator.normal(40, 12, count).clip(1, 99),
        }
    ).astype(int)
    z = ((rows - rows.mean()) / rows.std()).to_numpy() @ [0.6, 0.1, 0.8, 1.0, 0.3, 0.4]
    for name, size in _CATEGORIES.items():
        shares = 1 / np.arange(1, size + 1) ** 1.5
        codes = generator.choice(size, count, p=shares / shares.sum())
        z += generator.normal(0, 0.6, size)[codes]
        rows[name] = np.array([f"{name.title()}-{n}" for n in range(size)])[codes]
        if name in _WITH_GAPS:
            rows.loc[generator.random(count) < 0.04, name] = "?"
    z += generator.logistic(size=count)
    return rows.assign(income=np.where(z > np.quantile(z, 0.76), ">50K", "<=50K"))


def _race_to_submission(work, model, rows, training_rows, rounds):
    """Our two commands run against one script, and the two must be right about equally often."""
    train, test = rows[:training_rows], rows[training_rows:]
    train.to_csv("train.csv", index=False)
    test.drop(columns="income").to_csv("test.csv", index=False)
    plan = {"Cs": sorted(1 / l2 for l2 in Logistic.CANDIDATES["l2"])}
    Path("plan.json").write_text(json.dumps(plan))

    def accuracy(submission):
        return np.mean(pd.read_csv(io.StringIO(submission))["income"] == test["income"].to_numpy())

    predict = command("predict --file test.csv --format submission")
    ours, theirs = (
        in_turn(command(f"{_TRAIN} {model}"), predict),
        process(sys.executable, _PEER, model),
    )
    race(work, ours, theirs, lambda a, b: abs(accuracy(a) - accuracy(b)) < 0.01, rounds)


def homework():
    header(*AGAINST_PEER)
    rows = census(_TRAINING_ROWS + _TEST_ROWS)
    for model, peer in (("tied", "LDA"), ("logistic", "`LogisticRegressionCV`")):
        work = f"`train` and `predict` with `{model}`, against {peer}"
        _race_to_submission(work, model, rows, _TRAINING_ROWS, rounds=5)


def _wide_file(rows, columns):
    y = np.arange(rows) % 2
    x = np.random.default_rng(0).normal(0.3 * y[:, None], 1, (rows, columns))
    path = f"wide-{columns}.csv"
    pd.DataFrame(x.round(3)).add_prefix("gene").assign(kind=y).to_csv(path, index=False)
    return path


def wide():
    header(*AGAINST_OTHER)
    for model in ("tied", "logistic"):
        many, few = (
            command(f"train --label kind --model {model} --json --data {_wide_file(30, columns)}")
            for columns in (1000, 100)
        )
        race(
            f"`{model}` on 1,000 columns against 100, on 30 rows",
            many,
            few,
            lambda *reports: [len(json.loads(r)["features"]) for r in reports] == [1000, 100],
            rounds=3,
        )
    path = _wide_file(200, 2100)
    race(
        "Refusing 2,100 columns of 200 rows, against pandas reading them",
        command(f"train --label kind --data {path}", code=2),
        process(sys.executable, "-c", f"import pandas; print(pandas.read_csv({path!r}).shape)"),
        lambda message, shape: "2,100 columns" in message and "2101" in shape,
        rounds=5,
    )


def review():
    header(*AGAINST_OTHER)
    rows = census(300_000)
    rows.to_csv("long.csv", index=False)
    rows[:30_000].to_csv("short.csv", index=False)
    race(
        "`review --label` on 300,000 rows against 30,000",
        *(command(f"review --label income --data {name}.csv") for name in ("long", "short")),
        lambda long, short: "300,000" in long and "30,000" in short,
        rounds=3,
    )
