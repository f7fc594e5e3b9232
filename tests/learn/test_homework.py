"""Train on one file, test on or answer another, and hand in the answers."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pokeclass
from tests.helpers import bundled, saved, water_normal


def table(rows=100, seed=0):
    generator = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    u, v = (generator.normal(size=(2, rows)) + 9 * y).round(3)
    ids = [f"{n + 100 * seed:03}" for n in generator.permutation(rows)]
    return pd.DataFrame({"PassengerId": ids, "u": u, "v": v, "Lived": y})


def test_two_commands_make_a_submission(cli):
    test = table(12, seed=1).assign(PassengerId=[f"{n:03}" for n in range(12, 0, -1)])
    saved(test.drop(columns="Lived"), "test.csv")
    assert cli("train --label lived --model best --split none --data", saved(table())).code == 0
    expected = test[["PassengerId", "Lived"]].to_csv(index=False, lineterminator="\n")
    assert cli("predict --file test.csv --format submission").out == expected
    assert (
        cli("predict --file - --format submission", stdin=Path("test.csv").read_text()).out
        == expected
    )
    first = cli("predict --file test.csv --json").json[0]
    assert (first["id"], first["game"]) == ("012", None)


def test_with_no_id_column_a_submission_counts_from_one(cli, monkeypatch):
    monkeypatch.setattr("pokeclass.learn.classifier._CELLS_PER_BLOCK", 12)
    cli("train --label Lived --data", saved(table().drop(columns="PassengerId")))
    lines = cli("predict --file rows.csv --format submission").out.splitlines()
    assert lines == ["id,Lived", *(f"{n + 1},{n % 2}" for n in range(100))]


def test_a_file_with_no_header_has_the_training_file_s_columns(cli):
    rows = table()[["Lived", "u", "v"]]
    rows.to_csv("train.csv", header=False, index=False)
    rows[["u", "v"]].to_csv("test.csv", header=False, index=False)
    assert cli("train --data train.csv --label 1 --json").json["features"] == ["2", "3"]
    answers = cli("predict --file test.csv --json").json
    assert [answer["predicted"] for answer in answers] == ["0", "1"] * 50


@pytest.mark.parametrize("command", ["train", "compare --model tied,logistic"])
def test_a_test_file_is_scored_whole_after_a_fit_on_every_row(cli, command):
    line = f"{command} --label Lived --json --data {saved(table())}"
    test = table(10, seed=1)
    test.loc[0, "Lived"] = 1
    reports = cli(line, "--test", saved(test, "test.csv")).json
    for report in reports if isinstance(reports, list) else [reports]:
        counts = report["train"]["rows"], report["test"]["rows"], report["test"]["correct"]
        assert (counts, report["split"], report["test_file"]) == ((100, 10, 9), None, "test.csv")
    assert cli(line, "--test", "test.csv", "--split", "20%").refused("--test", "--split")


def test_a_dex_has_a_test_file_too():
    rows = water_normal()
    report = pokeclass.train(data=rows[rows["#"] < 400], test=rows[rows["#"] >= 400])
    assert (report.test.correct, report.test.rows) == (54, 70)


def test_labels_that_are_none_of_the_model_s_show_both_sets(cli):
    test = saved(table(10, seed=1).replace({"Lived": {0: "no", 1: "yes"}}), "test.csv")
    assert cli("train --label Lived --test", test, "--data", saved(table())).refused(
        "1, 0", "yes, no"
    )


def by_id(rows):
    return rows[["PassengerId", "Lived"]].sort_values("PassengerId")


LABEL_FILES = {
    "by ID": lambda rows: (
        rows[["PassengerId", "Lived"]].sort_values("PassengerId").to_csv(index=False)
    ),
    "by order": lambda rows: rows["Lived"].to_csv(index=False),
    "no header": lambda rows: rows["Lived"].to_csv(index=False, header=False),
    "by an ID with no header": lambda rows: by_id(rows).to_csv(index=False, header=False),
    "by an ID with another header": lambda rows: by_id(rows).to_csv(
        index=False, header=["Row", "y"]
    ),
    "an unnamed Series": lambda rows: rows["Lived"].rename(None).to_csv(index=False),
    "an ID of its own": lambda rows: rows["Lived"].rename_axis("id").to_csv(),
}


@pytest.mark.parametrize("layout", LABEL_FILES)
def test_labels_in_a_file_of_their_own(cli, write, layout):
    rows = table()
    data, labels = saved(rows.drop(columns="Lived")), write(LABEL_FILES[layout](rows), "y.csv")
    report = cli("train --json --data", data, "--label-file", labels).json
    assert (report["features"], report["test"]["correct"]) == (["u", "v"], 30)
    assert cli("evaluate --json").json["test"] == report["test"]
    assert len(cli("predict --json --file", data).json) == 100


def test_a_label_file_that_does_not_pair_gives_both_counts(cli):
    rows = table()
    line = f"train --data {saved(rows.drop(columns='Lived'))} --label-file"
    assert cli(line, saved(rows[["Lived"]].head(90), "y.csv")).refused("100 rows", "has 90")
    other = rows[["PassengerId", "Lived"]].replace({"PassengerId": {"007": "999"}})
    assert cli(line, saved(other, "y.csv")).refused("100 rows", "only 99")
    several = rows[["Lived"]].assign(Other="z")
    assert cli(line, saved(several, "y.csv")).refused('"Lived"', "--label")
    assert cli(line, "y.csv", "--label", "lived").code == 0


def test_evaluate_scores_a_new_file_whole_and_splits_its_own(cli):
    cli("train --label Lived --data", saved(table()))
    copy, new = saved(table(), "copy.csv"), saved(table(10, seed=1), "new.csv")
    scored = [
        cli("evaluate --json --data", *more).json["test"]["rows"]
        for more in ([copy], [new], [copy, "--split", "none"], [new, "--split", "40%"])
    ]
    assert scored == [30, 10, 100, 4]


def test_evaluate_scores_all_of_a_dex_of_one_s_own(cli):
    cli("train")
    own = water_normal().tail(10).assign(**{"#": range(1, 11), "Name": list("abcdefghij")})
    assert cli("evaluate --json --data", saved(own)).json["test"]["rows"] == 10
    assert cli("evaluate --json --data", saved(bundled())).json["test"]["rows"] == 70


def test_only_a_named_group_stays_on_one_side():
    rows = table().assign(species=[f"s{n // 10}" for n in range(100)])

    def tested_groups(**options):
        classifier = pokeclass.train(data=rows, label="Lived", **options).classifier
        classifier.save("model.json")
        seen = pokeclass.load("model.json").predict(rows).to_frame()["in_training_set"]
        return set(seen.groupby(rows["species"]).mean())

    assert tested_groups(group="species") == {0, 1}
    assert tested_groups() - {0, 1}


def test_a_draw_keeps_a_feature_called_type(cli):
    cli("train --label Lived --data", saved(table().rename(columns={"u": "type"})))
    (drawn,) = cli("sample 1 -n 1 --json").json
    assert (drawn["type"], drawn["own:type"]) == ("1", pytest.approx(9, abs=4))


def test_a_title_counts_the_features_that_it_does_not_name(cli):
    rows = table().assign(**{f"a rather long header {n}": table(seed=n)["u"] for n in range(1, 30)})
    title = cli("train --label Lived --data", saved(rows)).out.splitlines()[0]
    assert (
        title
        == "tied on u,v,a rather long header 1 and 28 more: 1 against 0 (rows.csv, 30% held out)"
    )


def test_pandas_index_pairs_labels_that_were_shuffled_apart():
    rows = table().drop(columns="PassengerId")
    data, labels = rows[["u", "v"]], rows["Lived"].sample(frac=1, random_state=0)
    data.to_csv("x.csv")
    labels.to_csv("y.csv")
    for pair in ((data, labels), ("x.csv", "y.csv")):
        assert pokeclass.train(data=pair[0], label_file=pair[1]).test.correct == 30


@pytest.mark.parametrize(
    ("columns", "header"),
    [
        ({"filename": [f"-f{n}.png" for n in range(100)]}, "filename"),
        ({"userid": range(500, 5500, 50)}, "userid"),
        ({"user_id": [n // 2 + 3 for n in range(1, 101)], "id": range(900, 1000)}, "id"),
    ],
)
def test_a_submission_finds_the_id_column(cli, columns, header):
    rows = pd.DataFrame(columns).join(table().drop(columns="PassengerId"))
    cli("train --label Lived --data", saved(rows))
    out = cli("predict --format submission --file", saved(rows.tail(3), "test.csv")).out
    assert out == rows.tail(3)[[header, "Lived"]].to_csv(index=False, lineterminator="\n")


def test_a_submission_runs_no_formula_and_tells_of_an_empty_row(cli):
    cli("train --label Lived --data", saved(table()))
    line = "predict --file - --format submission"
    assert "'=1+1,0" in cli(line, stdin="PassengerId,u,v\n=1+1,0,0\n-2+A1(),0,0\n").out
    assert "line 3 has no values" in cli(line, stdin="u,v\n0,0\n,\n9,9\n").err


@pytest.mark.parametrize("dropped", [[], ["PassengerId"]])
def test_a_new_file_of_few_distinct_rows_is_still_new(cli, dropped):
    old, new = (table(seed=seed).drop(columns=dropped) for seed in (0, 1))
    old, new = (rows.assign(u=rows["u"] // 3, v=rows["v"] // 9) for rows in (old, new))
    cli("train --label Lived --data", saved(old))
    report = cli("evaluate --json --data", saved(new, "new.csv")).json
    assert report["test"]["rows"] == 100
    assert "trained on" not in " ".join(report["notes"])
    assert cli("evaluate --json --data", saved(old, "copy.csv")).json["test"]["rows"] == 30


def test_a_textbook_s_small_table_gets_the_textbook_s_answer():
    """Of 14 days, 5 are for staying in: 5/14 × 3/5 × 4/5 against 9/14 × 2/9 × 3/9."""
    rows = pd.DataFrame(
        {
            "Sky": list("ssoooorrrsssrr"),
            "Air": list("hnnhnnhnnhhnhh"),
            "Out": list("y" * 9 + "n" * 5),
        }
    )
    report = pokeclass.train(data=rows, label="Out", split=None, model="nb", smoothing=0)
    (answer,) = report.classifier.predict(stats="s,h").predictions
    assert answer.probabilities["n"] == pytest.approx((12 / 70) / (12 / 70 + 1 / 21))
