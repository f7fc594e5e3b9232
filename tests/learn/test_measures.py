"""The measures agree with scikit-learn's, ties included, on test, held-out and training rows."""

import csv

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import pokeclass
from pokeclass.core.metrics import Ranking, in_top
from pokeclass.learn.selection import held_out
from tests.helpers import saved
from tests.rare import rare_class


@pytest.mark.parametrize("seed", range(10))
def test_a_ranking_with_ties(seed):
    generator = np.random.default_rng(seed)
    is_positive = np.arange(60) < generator.integers(1, 59)
    scores = (generator.normal(size=60) + is_positive).round(seed % 2)
    ranking = Ranking.of(scores, is_positive)
    assert ranking.auc() == pytest.approx(metrics.roc_auc_score(is_positive, scores))
    assert ranking.average_precision() == pytest.approx(
        metrics.average_precision_score(is_positive, scores)
    )
    false, found, _ = metrics.roc_curve(is_positive, scores, drop_intermediate=False)
    assert np.allclose(ranking.roc_points(), (false, found))
    precision, recall, _ = metrics.precision_recall_curve(is_positive, scores)
    assert np.allclose(ranking.precision_recall_points(), (recall[-2::-1], precision[-2::-1]))


def test_a_ranking_of_one_side_has_no_area():
    scores = np.arange(3.0)
    assert Ranking.of(scores, scores >= 0).auc() is None
    assert Ranking.of(scores, scores < 0).average_precision() is None


def test_the_earlier_class_wins_a_tie_for_the_top():
    scores = np.tile([1.0, 1.0, 2.0, 1.0], (5, 1))
    assert in_top(scores, np.arange(5), 3).tolist() == [True, True, True, False, False]


def tied_rows(classes, seed, rows=300):
    generator = np.random.default_rng(seed)
    y = generator.choice(classes, rows, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    u, v = (1.5 * generator.normal(size=(2, rows)) + [y, y % 2]).round() + 0.5
    return pd.DataFrame({"u": u, "v": v, "y": [f"c{k}" for k in y]})


def assert_measures(scored, actual, chances, trained):
    """`chances` has a column for each class, in sorted order."""
    types = scored.types
    answers, is_class = np.array(types)[chances.argmax(axis=1)], [actual == name for name in types]
    areas = map(metrics.roc_auc_score, is_class, chances.T)
    precisions = map(metrics.average_precision_score, is_class, chances.T)
    shares = trained.value_counts(normalize=True)[types].to_numpy()
    assert scored.auc == pytest.approx(np.mean(list(areas)))
    assert list(scored.average_precision.values()) == pytest.approx(list(precisions))
    assert list(scored.f1.values()) == pytest.approx(
        metrics.f1_score(actual, answers, average=None)
    )
    assert scored.balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(actual, answers)
    )
    assert scored.log_loss == pytest.approx(metrics.log_loss(actual, chances))
    assert scored.baseline_log_loss == pytest.approx(
        metrics.log_loss(actual, np.tile(shares, (len(actual), 1)))
    )
    assert scored.confusion == metrics.confusion_matrix(actual, answers).tolist()


def lda_chances(training, asked):
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(training[["u", "v"]], training["y"])
    return peer.predict_proba(asked[["u", "v"]])


@pytest.mark.parametrize("classes", [2, 4])
def test_test_rows_and_training_rows(classes):
    old, new = tied_rows(classes, 0), tied_rows(classes, 1)
    tested = pokeclass.train(data=old, label="y", test=new, tune=False).test
    assert_measures(tested, new["y"], lda_chances(old, new), old["y"])
    trained = pokeclass.train(data=old, label="y", split=None, tune=False).train
    assert_measures(trained, old["y"], lda_chances(old, old), old["y"])


@pytest.mark.parametrize("classes", [2, 3])
def test_cross_validation_pools_its_folds(classes):
    rows = tied_rows(classes, 2)
    cv = pokeclass.train(data=rows, label="y", split=None, tune=False, cv=4).cv
    chances, y = np.zeros((len(rows), classes)), rows["y"].str[1].astype(int).to_numpy()
    for held in held_out(np.arange(len(rows)), y, 4, 0):
        chances[held] = lda_chances(rows[~held], rows[held])
    assert_measures(cv, rows["y"], chances, rows["y"])


@pytest.mark.parametrize("model", ["tied", "least-squares"])
def test_a_class_that_a_fold_never_saw_is_wrong_there(model):
    rows = tied_rows(3, 0, 60)
    rows.loc[0, "y"] = "a lone one"
    cv = pokeclass.train(model=model, data=rows, label="y", split=None, cv=3).cv
    assert (cv.rows, cv.by_type["a lone one"], cv.recall["a lone one"]) == (60, 1, 0)
    assert 0 < cv.auc < 1


def test_cross_validation_of_pokemon_has_every_key_of_the_test(cli):
    report = cli("train --types all --features moves --data national --no-tune --cv 2 --json").json
    assert report["cv"].keys() - report["test"].keys() == {"folds"}
    assert report["cv"].keys() > report["test"].keys() > {"typing_accuracy", "auc"}
    assert report["cv"]["move_rule"]["rows"] == report["train"]["rows"]


def test_two_classes_bin_the_first_one_s_probability():
    old, new = rare_class(0), rare_class(1)
    report = pokeclass.train(data=old, label="late", test=new, priors="equal")
    chance = report.classifier.predict(new).to_frame()["p_Yes"].to_numpy()
    gaps = np.bincount((10 * chance).astype(int), chance - (new["late"] == "Yes"))
    assert report.test.calibration_error == pytest.approx(np.abs(gaps).sum() / len(new))


def test_scores_follow_the_threshold(cli):
    new = rare_class(1)
    line = f"train --label late --test {saved(new, 'new.csv')} --json --data {saved(rare_class())}"
    assert cli(line).json["threshold"] is None
    chance = np.array(
        [a["probabilities"]["Yes"] for a in cli("predict --file new.csv --json").json]
    )
    expected = metrics.confusion_matrix(new["late"] == "No", chance < 0.1).tolist()
    for report in (cli("evaluate --json --threshold 0.1").json, cli(line, "--threshold=0.1").json):
        assert report["test"]["confusion"] == expected
        assert report["threshold"] == {"class": "Yes", "probability": 0.1}


def test_a_report_says_what_accuracy_hides(cli):
    line = f"train --label late --data {saved(rare_class())}"
    lines = cli(line, "--features", "noise", "--tune").out
    for words in ("no better than the baseline", "never answers Yes", "features tell nothing"):
        assert words in lines
    assert "never answers Yes" in cli(line, "--features=noise", "--json", "--min=accuracy=80%").err
    assert cli(line, "--json").json["warnings"] == []


def test_with_no_test_rows_the_training_rows_get_a_confusion_matrix(cli):
    line = f"train --label late --split none --data {saved(rare_class())}"
    (found, missed), _ = cli(line, "--json").json["train"]["confusion"]
    assert ["Yes", str(found), str(missed)] in [row.split() for row in cli(line).out.splitlines()]


def test_compare_tells_models_apart_where_one_class_dominates(cli):
    line = f"compare --label late --model tied,least-squares --data {saved(rare_class())}"
    shown = cli(line).out
    for report in cli(line, "--json").json:
        assert f"{report['test']['auc']:.3f}" in shown
        assert f"{report['test']['balanced_accuracy']:.1%}" in shown
    assert "AUC" not in cli("compare").out


def test_only_a_dex_has_the_columns_of_pokemon(cli):
    def header(line):
        return next(csv.reader(cli(line, "--format", "csv").out.splitlines()))

    of_dex = [*header("train --split none"), *header("predict 7")]
    plain = header(f"train --label late --data {saved(rare_class())}")
    plain += header("predict --file rows.csv")
    assert {name for name in of_dex if name not in plain and not name.startswith("p_")} == {
        "best_attack",
        "game",
        "move_rule_accuracy",
        "super_effective_rate",
        "typing_accuracy",
        "typing_calibration_error",
        "typing_top3_accuracy",
    }
