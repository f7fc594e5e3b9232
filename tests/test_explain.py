"""Explanations add up, samples follow the model, and pictures get drawn."""

import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import pokeclass
from pokeclass.lecture import race
from pokeclass.settings import make_settings
from tests.helpers import GENERATIVE, SAMUROTT, STAT_TITLES, water_normal

X = np.array([95, 100, 85, 108, 70, 70])


@pytest.mark.parametrize("options", ["", "--tune", "--model logistic", "--model logistic --tune"])
def test_sigmoid_of_w_and_b_is_the_probability(cli, options):
    cli(f"train --features all {options}")
    shown = cli("explain --json").json
    (answer,) = cli("predict 503 --json").json
    by_hand = special.expit(np.dot(shown["w"], [X.sum(), *X]) + shown["b"])
    assert by_hand == pytest.approx(answer["probabilities"]["Water"])


def test_likelihoods_against_scipy(cli):
    rows = water_normal(400)
    groups = {name: group[STAT_TITLES] for name, group in rows.groupby("Type 1")}
    normals = {n: stats.multivariate_normal(g.mean(), g.cov(ddof=0)) for n, g in groups.items()}
    cli("train --model separate --features stats")
    total = sum(normals[name].logpdf(group).sum() for name, group in groups.items())
    assert cli("explain --json").json["log_likelihood"] == pytest.approx(total)
    evidence = sum(len(groups[name]) / 140 * normals[name].pdf(X) for name in groups)
    assert cli("explain 503 --json").json["bayes"]["log_evidence"] == pytest.approx(
        np.log(evidence)
    )


@pytest.mark.parametrize(
    ("model", "count"), [("separate", 55), ("tied", 34), ("naive-bayes", 25), ("logistic", 7)]
)
def test_parameter_count(model, count):
    classifier = pokeclass.train(model=model, features="stats").classifier
    assert pokeclass.parameters(classifier).count == count


@pytest.mark.parametrize("model", ["tied", "naive-bayes", "logistic"])
def test_contributions_add_up_to_the_log_odds(model):
    classifier = pokeclass.train(
        model=model, features="profile", types="water,fire,grass"
    ).classifier
    early = water_normal(55)["Name"]
    found = [pokeclass.explain(classifier, name) for name in [503, *early[:4]]]
    for reasons in found:
        top, second, _ = reasons.prediction.probabilities.values()
        total = reasons.baseline + sum(c.log_odds for c in reasons.contributions)
        assert total == pytest.approx(np.log(top / second))
    # The baseline belongs to the pair of types, so it cannot be hiding a row's remainder.
    pairs = {(r.prediction.predicted, r.runner_up) for r in found}
    assert len({round(r.baseline, 8) for r in found}) == len(pairs) < len(found)
    assert {"ability: Torrent", "share of Water moves"} <= {
        c.feature for c in found[0].contributions
    }


def test_missing_features_have_no_contribution(profile):
    reasons = pokeclass.explain(profile.classifier, stats=SAMUROTT)
    assert {c.feature for c in reasons.contributions} == set(STAT_TITLES)


def test_wide_model_shows_strongest_features(profile):
    assert pokeclass.parameters(profile.classifier).strongest["Fire"][0] == "share of Fire moves"


@pytest.mark.parametrize("model", GENERATIVE)
def test_draws_have_the_model_s_mean_and_covariance(model):
    rows = water_normal(400)
    covariances = {name: g[STAT_TITLES].cov(ddof=0) for name, g in rows.groupby("Type 1")}
    water = covariances["Water"]
    pooled = (79 * water + 61 * covariances["Normal"]) / 140
    expected = {"separate": water, "tied": pooled, "naive-bayes": np.diag(np.diag(water))}[model]
    draws = pokeclass.sample(pokeclass.train(model=model).classifier, "water", 20_000, seed=1)
    total, *columns = np.array([list(line.values()) for line in draws.stats]).T
    assert (total == np.sum(columns, axis=0)).all()
    assert 1 <= np.min(columns) <= np.max(columns) <= 255
    assert_allclose(
        np.mean(columns, axis=1), rows[rows["Type 1"] == "Water"][STAT_TITLES].mean(), atol=1
    )
    assert_allclose(np.cov(columns), expected, rtol=0.06, atol=20)


@pytest.mark.parametrize("features", ["all", "defense,sp_def", "profile"])
def test_draws_read_back(cli, write, features):
    cli(f"train --features {features}")
    drawn = cli("sample water -n 5 --seed 1").out
    assert drawn == cli("sample water -n 5 --seed 1").out != cli("sample water -n 5 --seed 2").out
    assert [p["actual"] for p in cli("predict --json --file", write(drawn)).json] == [["Water"]] * 5


def test_discriminative_model_cannot_draw(cli):
    cli("train --model logistic")
    assert cli("sample water").refused("not generative")


def test_squared_error_stalls_where_cross_entropy_recovers():
    entropy, squared = race(make_settings(), pokeclass.Descent(steps=300)).curves
    assert entropy.accuracies[0] == squared.accuracies[0] < 0.3
    assert entropy.accuracies[-1] == 101 / 140
    assert squared.accuracies[-1] < 0.4


@pytest.mark.parametrize(
    "line",
    [
        "boundary --model separate,tied,nb,logistic,least-squares",
        "boundary --types all",
        "confusion",
        "calibration",
        "loss --steps 20",
    ],
)
@pytest.mark.parametrize(("ending", "opening"), [("png", b"\x89PNG"), ("svg", b"<?xml")])
def test_pictures(cli, line, ending, opening):
    cli("train --types all")
    assert cli(f"plot {line} --out picture.{ending}").code == 0
    assert Path(f"picture.{ending}").read_bytes().startswith(opening)


def test_boundary_says_when_it_is_tuned(cli):
    assert "tuned" in cli("plot boundary --features height,weight").err
    assert cli("plot boundary --features height,weight --no-tune").err == ""


def test_plots_without_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert cli("plot loss --out loss.png").refused("plot extra", "pip install")
    assert "separate: test 36 of 70" in cli("plot boundary --model separate").out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("boundary --features stats", "--features defense,sp_def"),
        ("boundary --features color,hp", "numeric"),
        ("boundary --out picture.txt", ".png or .svg"),
        ("boundary --out no/folder.png", "Cannot write"),
        ("calibration --out picture.png", "no probabilities"),
    ],
)
def test_wrong_plot_call(cli, line, words):
    cli("train --model least-squares")
    assert cli(f"plot {line}").refused(words)
