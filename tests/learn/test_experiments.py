"""A class's own experiments: own columns, random splits, mistakes, paired tests and priors."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import pokeclass
from pokeclass.core.metrics import mcnemar
from pokeclass.typings.selection import read_selection
from tests.helpers import SAMUROTT, STAT_TITLES, bundled, saved, water_normal

MEASURES = ["sepal length", "sepal width", "petal length", "petal width"]
HOMEWORK = "--data rows.csv --column type1=species --split 30%"


@pytest.fixture
def iris():
    data = load_iris()
    frame = pd.DataFrame(data.data - 3, columns=MEASURES).assign(
        species=data.target_names[data.target]
    )
    saved(frame)
    return frame


def split_of(classifier):
    _, train, test, _ = read_selection(classifier.settings)
    return train.lines - 2, test.lines - 2


def test_homework_table_agrees_with_scikit_learn(cli, iris):
    done = cli(f"train {HOMEWORK} --no-tune --json --features", ",".join(MEASURES).upper())
    report = done.json
    assert (report["split"], report["test"]["by_type"]) == (
        "30%",
        dict.fromkeys(report["types"], 15),
    )
    assert (done.err, "typing_accuracy" in report["test"]) == ("", False)
    train, _ = split_of(pokeclass.load("pokeclass-model.json"))
    oracle = LinearDiscriminantAnalysis(solver="lsqr").fit(
        iris[MEASURES].iloc[train], iris["species"][train]
    )
    answers = cli("predict --file rows.csv --json").json
    ours = [[answer["probabilities"][name] for name in oracle.classes_] for answer in answers]
    assert_allclose(ours, oracle.predict_proba(iris[MEASURES]), atol=1e-9)
    assert cli("evaluate --json").json["test"] == report["test"]
    typed = cli("predict --json --stats", ",".join(map(str, iris.loc[0, MEASURES]))).json[0]
    assert typed["probabilities"] == pytest.approx(answers[0]["probabilities"])
    for line in (
        "explain",
        f"compare {HOMEWORK} --features 'petal width'",
        "evaluate --mistakes 3",
    ):
        assert cli(line).code == 0


def test_a_column_s_kind_follows_from_what_it_holds(cli):
    generator = np.random.default_rng(0)
    y = generator.integers(2, size=90)
    codes = (
        generator.integers(3, size=(90, 3)) + y[:, None] * generator.integers(2, size=(90, 3))
    ) % 3
    number = generator.normal(-y)
    frame = pd.DataFrame(
        {
            "Label": np.array(["pass", "fail"])[y],
            "Town": np.array(["Ur", "Kish, old", "7"])[codes[:, 0]],
            "Bus": np.array(list("abc"))[codes[:, 1]],
            "Late": np.array(["No", "yes", "no"])[codes[:, 2]],
            "Gap": number,
        }
    )
    cli(
        "train --model nb --no-tune --split none --column type1=Label",
        *("--features", "town,bus,late,gap", "--data"),
        saved(frame),
    )
    discrete = np.column_stack([codes[:, :2], codes[:, 2] == 1])
    joint = CategoricalNB().fit(discrete, y).predict_joint_log_proba(discrete) - np.log(
        np.bincount(y)
    )
    joint += (
        GaussianNB(var_smoothing=0).fit(number[:, None], y).predict_joint_log_proba(number[:, None])
    )
    ours = [
        answer["probabilities"]["pass"] for answer in cli("predict --file rows.csv --json").json
    ]
    assert_allclose(ours, 1 / (1 + np.exp(joint[:, 1] - joint[:, 0])), atol=1e-9)


def test_six_numbers_of_cars_are_no_base_stats_and_flags_may_have_decimals(cli):
    generator = np.random.default_rng(0)
    cars = pd.DataFrame(
        generator.integers(1, 99, (40, 5)), columns=["mpg", "cyl", "Total", "hp", "wt"]
    )
    cars = cars.assign(gear=range(40), Type=np.where(cars["hp"] > 50, "big", "small"))
    saved(cars.assign(auto=["0.00", "1.00"] * 20))
    cli("train --data rows.csv --split 30% --features mpg,cyl,own:total,hp,wt,gear,auto")
    assert cli("evaluate --json").json["test"]["rows"] == 12
    (answer,) = cli("predict --stats 10,10,10,95,10,10 --json").json
    assert answer["predicted"] == "big"
    assert cli("predict --stats 1,2").refused("needs 6 values", "mpg,cyl,total,hp,wt,gear")


def test_rows_without_numbers_are_not_called_unseen(cli):
    cli("train")
    saved(water_normal().drop(columns="#"))
    assert "cannot be recognised" in cli("evaluate --data rows.csv --split none").err
    assert cli("predict squirtle --data rows.csv --json").json[0]["in_training_set"] is None


def test_a_slip_among_numbers_is_refused_and_not_made_a_category(cli, iris):
    saved(iris.astype(object).replace({iris.loc[3, "sepal length"]: "1.6x"}))
    assert cli(f"train {HOMEWORK} --features 'sepal length'").refused(
        "line 5", '"1.6x" is not a number'
    )


def test_a_column_that_gives_the_label_away_is_noted_and_never_in_a_set(cli):
    frame = water_normal()
    saved(
        frame.assign(against_fire=np.where(frame["Type 1"] == "Water", 0.5, 1), Serial=range(210))
    )
    assert (
        '"against_fire" alone gives the label away'
        in cli("train --data rows.csv --features hp,against_fire").err
    )
    assert cli("train --data rows.csv --features hp,serial,generation").err.count("label away") == 0
    assert cli("train --data rows.csv --json").json["test"]["correct"] == 54


def test_overlapping_numbers_give_nothing_away():
    generator = np.random.default_rng(0)
    for _ in range(10):
        frame = pd.DataFrame({"Type": ["a", "b"] * 20, "x": generator.normal([0, 2] * 20).round(2)})
        assert pokeclass.train(data=frame, features="x", split=None, tune=False).notes == []
    frame["x"] += [0, 50] * 20
    assert (
        "label away" in pokeclass.train(data=frame, features="x", split=None, tune=False).notes[0]
    )


def test_a_homework_table_s_habits(cli):
    rows = [
        f"{'ab'[n % 2]},{n % 7}%,${n % 5}.50,{('None', 'Mild')[n % 3 > 0]},{'yn'[n < 20]},-{n}"
        for n in range(40)
    ]
    Path("rows.csv").write_text("\n".join(["Label,Seen,Fee,Pain,Family,Speed", *rows]))
    line = "train --data rows.csv --column type1=Label --split 25% --no-tune --json --features"
    report = cli(line, "seen,fee,pain").json
    assert (report["train"]["rows"], report["notes"]) == (30, [])
    assert cli("explain --json").json["columns"] == ["seen", "fee", "pain: Mild", "pain: None"]
    assert cli(line, "seen,speed").refused("is negative", "own:speed")
    assert cli(line, "seen,own:speed").code == 0


def test_random_split_keeps_families_and_shares_and_follows_the_seed():
    dex = bundled()

    def tested(**options):
        return split_of(pokeclass.train(types="all", split="30%", **options).classifier)[1]

    test = tested()
    assert not set(dex["Family"][test]) & set(dex["Family"].drop(test))
    wanted = 0.3 * dex["Type 1"].value_counts()
    assert (dex["Type 1"][test].value_counts().sub(wanted, fill_value=0).abs() <= 2).all()
    assert test.tolist() == tested(features="hp", model="nb").tolist() != tested(seed=1).tolist()


def test_mistakes_are_the_surest_wrong_answers(cli):
    report = cli("train --mistakes 100 --json").json
    saved(water_normal().loc[lambda frame: frame["#"] >= 400])
    wrong = [
        a for a in cli("predict --file rows.csv --json").json if a["predicted"] != a["actual"][0]
    ]
    wrong.sort(key=lambda a: -max(a["probabilities"].values()))
    expected = [(a["id"], a["name"], a["actual"], a["predicted"]) for a in wrong]
    mistakes = report["test"]["mistakes"]
    assert [(m["id"], m["name"], m["actual"], m["predicted"]) for m in mistakes] == expected
    assert mistakes[0]["probability"] == pytest.approx(max(wrong[0]["probabilities"].values()))
    assert cli("evaluate --mistakes 2 --json").json["test"]["mistakes"] == mistakes[:2]
    assert wrong[0]["name"] in cli("evaluate --mistakes 1").out
    assert "mistakes" not in cli("train --json").json["test"]


def test_a_designer_finds_the_design_that_looks_least_like_its_type(cli):
    frame = bundled().head(9)
    frame.loc[frame["Name"] == "Charmeleon", "Type 1"] = "Ice"
    frame = frame[~frame["Name"].str.contains("Mega")]
    # The other order is no mistake, however sure the model is of its own.
    frame.loc[frame["Name"] == "Charizard", ["Type 1", "Type 2"]] = ["Flying", "Fire"]
    report = cli("evaluate --split none --mistakes 9 --json --data", saved(frame)).json
    answers = {mistake["name"]: mistake["predicted"] for mistake in report["test"]["mistakes"]}
    assert (answers["Charmeleon"], "Charizard" in answers) == ("Fire", False)
    assert len(answers) == round(len(frame) * (1 - report["test"]["typing_accuracy"]))
    reasons = cli("explain charmeleon --data rows.csv --against ice --json").json
    assert reasons["runner_up"] == "Ice"
    frame = frame[~frame["Name"].str.contains("Mega")]
    # The other order is no mistake, however sure the model is of its own.
    frame.loc[frame["Name"] == "Charizard", ["Type 1", "Type 2"]] = ["Flying", "Fire"]
    assert reasons["log_odds"] > 3


@pytest.mark.parametrize("model", ["separate", "tied", "nb", "logistic"])
def test_reasons_against_a_named_type(cli, model):
    cli(f"train --model {model} --types water,fire,grass,bug")
    reasons = cli("explain 503 --against BUG --json").json
    chances = reasons["probabilities"]
    assert reasons["runner_up"] == "Bug" != list(chances)[1]
    assert reasons["log_odds"] == pytest.approx(np.log(max(chances.values()) / chances["Bug"]))
    assert cli("explain 503 --against", reasons["predicted"]).refused("the answer itself")


@pytest.mark.parametrize(("one", "other"), [(0, 5), (3, 3), (12, 4), (900, 1010), (1, 0)])
def test_mcnemar_against_scipy(one, other):
    assert mcnemar(one, other) == pytest.approx(stats.binomtest(one, one + other).pvalue)


def test_compare_pairs_each_run_with_the_best(cli):
    test = water_normal().loc[lambda frame: frame["#"] >= 400]
    reports = pokeclass.compare(features="stats")
    right = [
        r.classifier.predict(test).to_frame()["predicted"] == test["Type 1"].to_numpy()
        for r in reports
    ]
    best = right[3]
    for report, own in zip(reports, right, strict=True):
        paired = report.test.against_best
        assert (paired.only_best, paired.only_this) == ((best & ~own).sum(), (own & ~best).sum())
    assert reports[3].test.against_best.p_value == 1
    (row,) = (
        line
        for line in cli("compare --features stats").out.splitlines()
        if line.startswith("stats")
    )
    assert [cell for cell in row.split() if cell.startswith("*")] == [
        f"*{r.test.correct}" for r in reports if r.test.against_best.p_value >= 0.05
    ]
    assert "*40" not in row


def test_compare_gives_each_strength_a_row(cli):
    line = "compare --model tied,logistic --features stats --l2 0,1000 --shrinkage 0.5,1"
    runs = cli(line, "--json").json
    assert [(r["shrinkage"], r["l2"]) for r in runs] == [
        (0.5, None),
        (1, None),
        (None, 0),
        (None, 1000),
    ]
    assert (
        runs[3]["test"]["log_loss"]
        == cli("train --model logistic --features stats --l2 1000 --json").json["test"]["log_loss"]
    )
    assert "stats, l2 1000" in cli(line).out


@pytest.mark.parametrize(
    ("priors", "shares"), [("equal", [0.5, 0.5]), ("WATER=1/5,normal=80%", [0.8, 0.2])]
)
def test_priors_against_scikit_learn(cli, priors, shares):
    rows = water_normal(400)
    oracle = GaussianNB(priors=shares, var_smoothing=0).fit(
        rows[STAT_TITLES].to_numpy(), rows["Type 1"]
    )
    cli("train --model nb --features stats --priors", priors)
    (answer,) = cli("predict 503 --json").json
    assert answer["probabilities"]["Water"] == pytest.approx(
        oracle.predict_proba([[95, 100, 85, 108, 70, 70]])[0, 1]
    )
    assert cli("explain --json").json["priors"]["Normal"] == pytest.approx(shares[0])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--priors water=0.5,normal=0.4", "sum to 0.9"),
        ("--priors water=1", "No prior for Normal"),
        ("--priors water=1,normal=0", "positive"),
        ("--priors water=1.5,normal=-0.5", "positive"),
        ("--priors water=nan,normal=0.5", "positive"),
        ("--priors water=0.5,fire=0.5", '"fire"'),
        ("--priors water=0.25,WATER=0.25,normal=0.5", "twice"),
        ("--priors even", "Give equal"),
        ("--priors equal --model least-squares", "applies to separate"),
        ("--smoothing 1", "applies to naive-bayes"),
        ("--smoothing -1 --model nb", "from 0"),
        ("--split 0%", "30%"),
        ("--split 100%", "30%"),
        ("--mistakes -1", "--mistakes"),
    ],
)
def test_wrong_option(cli, options, words):
    assert cli(f"train {options}").refused(words)


def test_the_two_boxes(cli, write):
    write(
        "Box,Ball\n" + "one,blue\n" * 8 + "one,green\n" * 2 + "two,blue\n" * 2 + "two,green\n" * 3
    )
    line = (
        "train --data rows.csv --column type1=Box --features ball --model nb --split none --no-tune"
    )
    asked = write("Ball\nblue\n", "blue.csv")
    for smoothing, expected in ((0, 0.8), (1, (2 * 9 / 12) / (2 * 9 / 12 + 3 / 7))):
        cli(line, "--smoothing", smoothing)
        assert cli("predict --json --file", asked).json[0]["probabilities"]["one"] == pytest.approx(
            expected
        )


def test_no_smoothing_survives_a_count_of_zero(cli):
    cli("train --model nb --features abilities,color --smoothing 0 --no-tune")
    assert cli("predict squirtle --json").json[0]["probabilities"]["Water"] == pytest.approx(1)
    assert cli("explain 503 --json").json["contributions"]


def test_gate_falls_to_cross_validation_and_owns_up_to_training_rows(cli):
    accuracy = cli("train --split none --cv 5 --json").json["cv"]["accuracy"]
    assert cli("train --split none --cv 5 --min-accuracy", accuracy).code == 0
    assert cli("train --split none --cv 5 --min-accuracy", accuracy + 0.01).code == 3
    cli("train")
    assert (
        "Met: Accuracy is 74.29%, but 140 of the 210 rows"
        in cli("evaluate --split none --min-accuracy 0.5").err
    )
    assert cli("evaluate --min-accuracy 0.5").err == ""


def test_as_many_stats_as_the_model_has(cli):
    cli("train --features sp_def,defense")
    short, full = (cli("predict --json --stats", given).json for given in ("70,85", SAMUROTT))
    assert short == full
    assert short[0]["probabilities"]["Water"] == pytest.approx(0.687803, abs=1e-6)
    assert cli("predict --stats 1,2,3").refused("sp_def,defense")
