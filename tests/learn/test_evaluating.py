"""`evaluate` scores rows that were not trained on, however the table has changed."""

import numpy as np
import pandas as pd
import pytest

import pokeclass
from tests.helpers import saved
from tests.rare import rare_class


def noise(seed=0, rows=100):
    """A model can learn these labels by heart, and in no other way."""
    generator = np.random.default_rng(seed)
    frame = pd.DataFrame(generator.normal(size=(rows, 50)).round(2)).add_prefix("x")
    return frame.assign(y=generator.choice(["a", "b"], rows))


@pytest.fixture
def trained(cli):
    """Give the report of a model of noise, and which rows it was trained on."""
    report = cli("train --label y --model logistic --no-tune --json --data", saved(noise())).json
    return report, np.array(
        [a["in_training_set"] for a in cli("predict --file rows.csv --json").json]
    )


@pytest.mark.parametrize("name", ["rows.csv", "copy.csv"])
@pytest.mark.parametrize("seed", range(3))
def test_the_test_rows_are_found_in_any_order(cli, trained, name, seed):
    (report, is_trained), rows = trained, noise()
    rows = rows.drop(index=np.flatnonzero(is_trained)[:seed]).sample(frac=1, random_state=seed)
    again = cli("evaluate --json --data", saved(rows, name)).json["test"]
    assert again["confusion"] == report["test"]["confusion"]
    assert again["auc"] == pytest.approx(report["test"]["auc"])
    assert cli("evaluate --min-accuracy 80% --data", name).code == 3


def test_added_rows_are_test_rows(cli, trained):
    saved(pd.concat([noise(1, 20), noise()]))
    assert cli("evaluate --json").json["test"]["rows"] == 50
    assert cli("evaluate --json --split 30%").json["test"]["rows"] == 50


def test_a_second_copy_of_a_training_row_is_no_test_row(cli, trained):
    saved(pd.concat([noise(), noise()]))
    assert cli("evaluate --json").json["test"]["rows"] == 60


def test_another_threshold_counts_the_training_rows_again(cli):
    line = f"train --label late --json --data {saved(rare_class())}"
    expected, usual = cli(line, "--threshold=0.05").json["train"], cli(line).json["train"]
    assert cli("evaluate --json --threshold 0.05").json["train"] == expected != usual
    other = cli("evaluate --threshold 0.05 --data", saved(rare_class(1), "new.csv"))
    assert "from before --threshold" in other.err


def test_a_small_part_of_the_training_file_keeps_its_split(cli, trained):
    saved(noise().head(30))
    assert cli("evaluate --json").json["test"]["rows"] == (~trained[1][:30]).sum()


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda rows: rows, "--split none", "70 of the 100 rows were also trained on"),
        (lambda rows: rows, "--split 50%", "were also trained on"),
        (lambda rows: rows.round(1)[::-1], "", "70 training rows cannot be found"),
    ],
)
def test_no_gate_passes_in_silence_on_training_rows(cli, trained, change, options, words):
    saved(change(noise()))
    result = cli(f"evaluate --min accuracy=60% {options}")
    assert result.code == 0
    assert words in result.err.partition("Met: ")[2]


def test_a_gate_on_true_test_rows_passes_in_silence(cli, trained):
    assert cli("evaluate --min accuracy=1%")[::2] == (0, "")


@pytest.mark.parametrize("command", ["train", "compare --model tied"])
def test_a_test_file_that_is_the_training_file_is_noticed(cli, command):
    line = f"{command} --label y --min accuracy=60% --test rows.csv --data {saved(noise())}"
    assert "100 of the 100 rows were also trained on, so this proves little" in cli(line).err


def test_rows_that_repeat_are_counted_out_one_by_one(cli):
    rows = rare_class().assign(debt=lambda frame: frame["debt"] // 500).drop(columns="noise")
    report = cli("train --label late --json --data", saved(rows)).json
    saved(rows.sort_values("debt"))
    assert cli("evaluate --json").json["test"]["confusion"] == report["test"]["confusion"]


def test_rows_with_equal_values_are_told_apart_by_their_ids(cli):
    rows = rare_class().assign(debt=lambda frame: frame["debt"] // 500).drop(columns="noise")
    rows = rows.rename_axis("Id").reset_index()
    report = cli("train --label late --mistakes 99 --json --data", saved(rows)).json
    again = cli("evaluate --mistakes 99 --json --data", saved(rows[::-1], "copy.csv")).json
    ids, ids_again = ({each["id"] for each in r["test"]["mistakes"]} for r in (report, again))
    assert (again["test"]["rows"], ids_again) == (300, ids)


def numbered(rows):
    return rows.reset_index(drop=True).rename_axis("Id").reset_index()


def flags(seed=0, rows=200, columns=5):
    generator = np.random.default_rng(seed)
    frame = pd.DataFrame(generator.integers(0, 2, (rows, columns))).add_prefix("x")
    return frame.assign(y=generator.permutation(["a", "b"] * (rows // 2)))


EDITS = {
    "a column": lambda rows: rows.assign(x0=rows["x0"] + 0.001),
    "every number": lambda rows: rows.round(1),
    "some cells": lambda rows: rows.assign(x0=rows["x0"].where(rows.index >= 20, 0.123)),
    "some labels": lambda rows: rows.assign(y=rows["y"].where(rows.index >= 20, "a")),
}


def scored_rows(cli, rows, name):
    """Give the size of the test, and the IDs or else the places of its mistakes."""
    test = cli("evaluate --json --mistakes 999 --data", saved(rows, name)).json["test"]
    return test["rows"], [m["place"] if m["id"] is None else m["id"] for m in test["mistakes"]]


@pytest.mark.parametrize("name", ["rows.csv", "copy.csv"])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_training_row_is_no_test_row(cli, trained, edit, name):
    size, places = scored_rows(cli, EDITS[edit](noise()), name)
    assert size == 30
    assert not trained[1][[int(place.split()[1]) - 2 for place in places]].any()


@pytest.mark.parametrize("name", ["rows.csv", "copy.csv"])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_row_is_known_by_its_id_in_any_order(cli, trained, edit, name):
    cli("train --label y --model logistic --no-tune --data", saved(rows := numbered(noise())))
    size, ids = scored_rows(cli, EDITS[edit](rows).sample(frac=1, random_state=0), name)
    assert size == 30
    assert not trained[1][ids].any()


@pytest.mark.parametrize("make", [noise, flags])
def test_ids_that_were_given_anew_prove_nothing(cli, make):
    report = cli("train --label y --json --data", saved(numbered(make()))).json
    is_trained = [a["in_training_set"] for a in cli("predict --file rows.csv --json").json]
    saved(numbered(make().drop(index=is_trained.index(False))[::-1]))
    assert cli("evaluate --json").json["test"]["rows"] == report["test"]["rows"] - 1


def test_a_part_of_a_table_of_few_values_is_split_by_its_ids(cli):
    cli("train --label y --data", saved(rows := numbered(flags())))
    is_trained = [a["in_training_set"] for a in cli("predict --file rows.csv --json").json]
    assert scored_rows(cli, rows.head(120), "rows.csv")[0] == is_trained[:120].count(False)


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_a_shuffled_copy_of_a_table_of_few_values_keeps_its_split(columns):
    report = pokeclass.train(data=(rows := flags(columns=columns)), label="y", tune=False)
    again = report.classifier.evaluate(data=rows.sample(frac=1, random_state=0))
    assert again.test.confusion == report.test.confusion


def test_edits_are_found_among_rows_that_repeat(cli):
    cli("train --label y --data", saved(rows := flags(columns=6)))
    assert (
        scored_rows(cli, rows.assign(x0=rows["x0"].mask(rows.index < 20, 2)), "rows.csv")[0] == 60
    )


def test_a_copy_of_a_table_of_few_values_may_lack_a_row(cli):
    cli("train --label y --data", saved(flags()))
    assert scored_rows(cli, flags()[:0:-1], "copy.csv")[0] in (59, 60)


@pytest.mark.parametrize("with_ids", [False, True])
@pytest.mark.parametrize(
    ("kind", "columns"), [("flags", 1), ("flags", 2), ("flags", 5), ("measurements", 2)]
)
def test_a_new_sample_of_the_same_design_is_scored_whole(kind, columns, with_ids):
    def sample(seed):
        rows = flags(seed, columns=columns).sort_values("y")
        if kind == "measurements":
            rows = noise(seed, 200).iloc[:, :columns].add(9.0 * (np.arange(200) < 100), axis=0)
            rows["y"] = np.repeat(["a", "b"], 100)
        return numbered(rows) if with_ids else rows

    classifier = pokeclass.train(data=sample(0), label="y", tune=False).classifier
    assert {classifier.evaluate(data=sample(seed)).test.rows for seed in range(1, 11)} == {200}


def test_a_large_new_file_may_hold_most_training_values_by_chance():
    classifier = pokeclass.train(data=flags(columns=7), label="y", tune=False).classifier
    assert classifier.evaluate(data=flags(1, 1000, columns=7)).test.rows == 1000


def test_duplicates_on_both_sides_of_the_split_are_noted(cli):
    train = f"train --label y --data {saved(pd.concat([noise()] * 3))}"
    for line in (train, "evaluate"):
        said = cli(line, "--min", "accuracy=1%").err
        assert "test rows are duplicates of training rows" in said
        assert "proves little" in said
    assert "duplicates" not in cli("train --label y --data", saved(flags())).err


def test_a_model_remembers_its_test_file(cli):
    files = "--data", saved(noise()), "--test", saved(noise(1, 40), "new.csv")
    report, again = cli("train --label y --json", *files).json, cli("evaluate --json").json
    assert again["test"] == report["test"]
    assert again["test_file"].endswith("new.csv")
    assert cli("evaluate --json --data rows.csv").json["test"]["rows"] == 100


def test_a_model_remembers_a_test_frame():
    report = pokeclass.train(data=noise(), label="y", test=noise(1, 40))
    assert report.classifier.evaluate().test == report.test


@pytest.mark.parametrize(
    ("column", "factor", "words"),
    [("debt", 1e-3, "Far smaller"), ("noise", 1e-3, "Far smaller"), ("debt", 1e3, "Far outside")],
)
def test_a_column_in_another_unit_is_noted(cli, column, factor, words):
    new = rare_class(1).head(40)
    saved(new.assign(**{column: new[column] * factor}), "new.csv")
    train = f"train --label late --data {saved(rare_class())} --test new.csv"
    for line in (train, "evaluate", "predict --file new.csv"):
        (said,) = (note for note in cli(line).err.splitlines() if words in note)
        assert column in said


@pytest.mark.parametrize("seed", range(5))
def test_ordinary_small_values_are_not_noted(seed):
    generator = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "skewed": generator.lognormal(0, 3, 600),
            "sparse": generator.random(600) * 1e4 * (generator.random(600) < 0.05),
            "centred": generator.normal(size=600),
            "y": generator.choice(["a", "b"], 600),
        }
    )
    classifier = pokeclass.train(data=rows.head(400), label="y", tune=False).classifier
    for size in (1, 3, 10, 40):
        for start in range(400, 600, 40):
            assert "smaller" not in " ".join(classifier.predict(rows[start : start + size]).notes)
