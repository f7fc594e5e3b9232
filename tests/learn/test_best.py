"""`best` chooses by cross-validation on the training rows, and saves one ordinary model."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import log_loss

import pokeclass
from pokeclass.core.folds import assign_folds
from pokeclass.learn.best import contest, entrants
from pokeclass.learn.best.entrants import Blended
from pokeclass.learn.training import Training
from pokeclass.reporting import showing_progress
from pokeclass.sklearn import PokeClassifier
from tests.helpers import saved
from tests.learn.test_terms import xor

LECTURE_MODELS = {"tied", "naive-bayes", "logistic", "separate"}


def numbers(rows, columns, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("c")


def drawn(x, log_odds):
    return x.assign(y=(np.random.default_rng(1).random(len(x)) < expit(log_odds)) * 1)


def tangled(rows=600):
    """The label follows a line, a step and a product."""
    x = numbers(rows, 4)
    return drawn(x, x["c0"] + 3 * (x["c1"] > 0.5) + 2 * x["c2"] * x["c3"] - 1)


def best(rows, **options):
    return pokeclass.train(data=rows, label="y", model="best", **options)


def test_best_saves_an_ordinary_model(cli):
    report = cli("train --label y --model best --json --data", saved(tangled())).json
    first, titles = report["candidates"][0], {each["title"] for each in report["candidates"]}
    assert (report["model"], report["curves"]) == (first["model"], first["curves"])
    assert (first["model"], titles > {*LECTURE_MODELS, "blend"}) == ("logistic", True)
    assert "and pairs on" in pokeclass.load("pokeclass-model.json").title
    losses = [candidate["log_loss"] for candidate in report["candidates"]]
    assert losses == sorted(losses)
    assert cli("evaluate --json").json["test"] == report["test"]
    assert all(each["p_value"] is None for each in cli("explain --json").json["coefficients"])
    assert "best chose" in cli("compare --label y --model tied,best --data rows.csv").out


@pytest.mark.parametrize("options", [{}, {"curves": True}, {"features": "c0,c1,c2,c3,c2*c3"}])
def test_a_saved_blend_is_the_weighted_sum_of_its_members(monkeypatch, options):
    blends, blended = [], Blended.of
    monkeypatch.setattr(Blended, "of", lambda *a: blends.append(blended(*a)) or blends[-1])
    settings = best(tangled(), **options).classifier.settings
    classifier, x = blends[0].classifier(settings), numbers(20, 4, seed=5).to_numpy()

    def log_odds(fitted):
        return fitted.model.log_scores(fitted.encoder.extend(x)) @ [1, -1]

    expected = sum(
        weight * log_odds(member.classifier(settings)) / member.measure.temperature
        + weight * member.measure.offsets @ [1, -1]
        for member, weight in blends[0].members.items()
    )
    assert len(blends[0].members) > 1
    assert log_odds(classifier) == pytest.approx(expected)


def test_a_lecture_model_is_saved_when_nothing_does_better():
    y = np.arange(1000) % 2
    report = best((numbers(1000, 3) + y[:, None]).assign(y=y))
    winner = report.candidates[0].title
    assert (winner in LECTURE_MODELS, report.classifier.encoder.made) == (True, ())
    same = pokeclass.train(
        data=(numbers(1000, 3) + y[:, None]).assign(y=y), label="y", model=winner, tune=True
    )
    assert same.as_json()["test"] == report.as_json()["test"]


def test_a_lecture_model_wins_a_near_tie(monkeypatch):
    monkeypatch.setattr("pokeclass.learn.best.choosing._MARGIN", 10.0)
    first, second, *_ = best(tangled(200)).candidates
    assert (first.title in LECTURE_MODELS, first.log_loss > second.log_loss) == (True, True)


def test_a_threshold_in_a_tail_is_found():
    x = numbers(1500, 3)
    report = best(x.assign(y=((x["c0"] > 1.5) | (x["c1"].abs() < 0.15)) * 1))
    assert report.test.accuracy > 0.97


def test_one_interaction_is_found_among_many_columns():
    x = numbers(600, 100)
    report = best(x.assign(y=(x["c17"] * x["c60"] > 0) * 1))
    assert report.test.accuracy > 0.9
    assert (17, 60) in report.classifier.encoder.sources


def test_a_table_with_no_room_for_curves_bends_by_pairs(monkeypatch):
    monkeypatch.setattr("pokeclass.learn.best.room.MOST_COLUMNS", 20)
    x = numbers(600, 6)
    report = best(x.assign(y=(x["c0"].between(-0.3, 0.3) | (x["c0"] > 1.2)) * 1))
    assert (report.classifier.settings.curves, report.test.accuracy > 0.9) == (False, True)


def test_no_fold_sees_its_own_labels():
    """Pairs or scales that were chosen on all rows would seem to predict even random labels."""
    report = best(numbers(100, 120).assign(y=np.arange(100) % 2), split=None)
    assert min(each.log_loss for each in report.candidates) > np.log(2) - 0.03


def test_the_rows_of_a_group_stay_in_one_fold():
    x = numbers(40, 8).assign(who=np.arange(40), y=np.arange(40) % 2)
    rows = pd.concat([x] * 5)
    leaking, grouped = (
        best(rows, split=None, **options).candidates[0].accuracy
        for options in ({"drop": "who"}, {"group": "who"})
    )
    assert grouped < 0.75 < 0.95 < leaking


@pytest.mark.parametrize("rows", [4, 7, 12])
def test_a_tiny_table_gets_a_model(rows):
    table = numbers(rows, 2).assign(
        same=1.0, y=["a", "b", "a", "b", "c", "a", "b", *"ababa"][:rows]
    )
    answers = best(table, split=None).classifier.predict(table).predictions
    assert [sum(each.probabilities.values()) for each in answers] == pytest.approx([1] * rows)


def test_many_classes_in_a_grid():
    x = numbers(700, 2)
    y = np.digitize(x["c0"].abs(), [0.4, 1]) * 3 + np.digitize(x["c1"].abs(), [0.4, 1])
    assert best(x.assign(y=y)).test.accuracy > 0.85


def test_a_very_wide_table_passes_over_the_slow_models():
    flags = (numbers(200, 1100) > 1.5) * 1
    report = best(flags.assign(c0=[0, 1] * 100, y=[0, 1] * 100))
    titles = {each.title for each in report.candidates}
    assert (titles & LECTURE_MODELS, report.test.accuracy) == ({"naive-bayes", "logistic"}, 1)
    assert "Passed over separate" in " ".join(report.notes)


@pytest.mark.parametrize("bend", [0, 2])
def test_a_long_table_chooses_on_a_sample_and_keeps_its_shares(monkeypatch, bend):
    for name in ("_MOST_ROWS", "_FEWEST_ROWS"):
        monkeypatch.setattr(contest, name, 600)
    x = numbers(6000, 3)
    truth = x["c0"] + bend * x["c1"] * x["c2"] - 4
    rows = drawn(x, truth)
    report = best(rows, split=None)
    assert "compared on 600 of" in " ".join(report.notes)
    chances = [each.probabilities["1"] for each in report.classifier.predict(rows).predictions]
    assert np.mean(chances) == pytest.approx(rows["y"].mean(), rel=0.25)
    assert log_loss(rows["y"], chances) < 1.08 * log_loss(rows["y"], expit(truth))


def test_a_table_that_is_too_large_is_refused_before_any_fit(monkeypatch):
    monkeypatch.setattr("pokeclass.learn.size.MOST_MEMORY", 1000)
    monkeypatch.setattr("pokeclass.learn.training.Training.cross_validate", None)
    with pytest.raises(pokeclass.PokeclassError, match="GB of memory"):
        best(tangled())


def test_progress_only_rises():
    shares = []
    with showing_progress(lambda _, share: shares.append(round(share, 9))):
        best(tangled(200))
    assert (shares == sorted(shares), shares[-1] > 0.7) == (True, True)


def test_a_candidate_s_measures_are_those_of_its_folds():
    iris = load_iris(as_frame=True)
    x, y = iris.data.to_numpy(), iris.target.to_numpy()
    folds, held = assign_folds(np.arange(150), y, 5, 0), np.empty((150, 3))
    for fold in range(5):
        peer = LinearDiscriminantAnalysis(solver="lsqr").fit(x[folds != fold], y[folds != fold])
        held[folds == fold] = peer.predict_proba(x[folds == fold])
    report = pokeclass.train(data=iris.frame, label="target", model="best", split=None, tune=False)
    (tied,) = (each for each in report.candidates if each.model == "tied")
    assert (tied.log_loss, tied.accuracy) == pytest.approx(
        (log_loss(y, held), (held.argmax(1) == y).mean())
    )


@pytest.mark.parametrize("options", ["", "--types water,fire,grass,poison --features profile"])
def test_best_works_on_pokemon(cli, options):
    report = cli(f"train --model best --json {options}").json
    assert {each["title"] for each in report["candidates"]} > LECTURE_MODELS
    assert report["test"]["accuracy"] > report["test"]["baseline"]
    assert cli("explain 503").code == 0


def test_a_few_numbers_with_plenty_of_rows_get_the_textbook_s_fit():
    iris = load_iris(as_frame=True).frame

    def is_tuned(rows, **options):
        return bool(pokeclass.train(data=rows, label="target", **options).as_json()["tuned"])

    assert not is_tuned(iris)
    assert all(
        [
            is_tuned(iris, tune=True),
            is_tuned(iris[::5]),
            is_tuned(iris.assign(kind=["p", "q"] * 75)),
        ]
    )


def test_a_long_table_is_tuned_on_as_many_folds_as_it_takes(monkeypatch):
    tune, used = Training.tune, []

    def tune_on_fewer(training, *arguments):
        used.append(tune(replace(training, enough_held_out=70), *arguments))
        return used[-1]

    monkeypatch.setattr(Training, "tune", tune_on_fewer)
    pokeclass.train(data=xor(), label="y", split=None, tune=True, model="tied")
    assert len(used[0].held_out.y) == 2 * 200 / 5


def test_a_table_without_noise_gets_a_weaker_penalty():
    x, shared = np.random.default_rng(0).normal(size=(2, 300))
    rows = pd.DataFrame({"u": shared + 0.03 * x, "v": shared, "w": x**2, "y": (x > 0) * 1})
    report = pokeclass.train(data=rows, label="y", model="logistic", tune=True)
    assert report.as_json()["tuned"]["l2"] < 0.3


@pytest.mark.parametrize(("unit", "origin"), [(1, 1e10), (1e5, 1.7e12), (1e16, 0)])
def test_a_blend_does_not_depend_on_a_number_s_unit_or_origin(monkeypatch, unit, origin):
    """Times in milliseconds lie far from 0, and close together."""
    # The lecture's models would drop out of this blend, and they are the ones at risk.
    monkeypatch.setattr(entrants, "_LEAST_SHARE", 0)
    monkeypatch.setattr(
        entrants, "fit_blend", lambda s, _, w: SimpleNamespace(weights=w, scores=s.T.dot(w).T)
    )
    blends, blended = [], Blended.of
    monkeypatch.setattr(Blended, "of", lambda *a: blends.append(blended(*a)) or blends[-1])

    def probabilities(rows):
        settings = best(rows).classifier.settings
        return blends[-1].classifier(settings).predict(rows).to_frame()["p_1"].tolist()

    rows = tangled(300)
    moved = rows.assign(c0=rows["c0"] * unit + origin)
    assert probabilities(moved) == pytest.approx(probabilities(rows), abs=0.005)


@pytest.mark.parametrize("options", [{"model": "best"}, {"model": "logistic", "products": True}])
def test_a_number_too_small_to_square_does_no_harm(options):
    rows = tangled(300)
    x = np.hstack([rows.drop(columns="y"), numbers(300, 1, seed=3) * 1e-170])
    with np.errstate(divide="raise", invalid="raise"):
        with_it, without = (
            PokeClassifier(**options).fit(each, rows["y"]).score(each, rows["y"])
            for each in (x, x[:, :-1])
        )
    assert with_it == pytest.approx(without, abs=0.03)
