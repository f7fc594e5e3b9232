"""The lecture's experiment gives exactly the independently computed results."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pokeclass
from tests import expected


@pytest.mark.parametrize(("model", "features", "train", "test", "water"), expected.WATER_NORMAL)
def test_water_against_normal(model, features, train, test, water):
    report = pokeclass.train(model=model, features=features)
    assert (report.train.rows, report.test.rows) == (140, 70)
    assert (report.train.correct, report.test.correct, report.notes) == (train, test, [])
    answers = pokeclass.predict(report.classifier, 503, 564).predictions
    chances = [a.probabilities and a.probabilities["Water"] for a in answers]
    assert chances == (pytest.approx(water, abs=1e-5) if water else [None, None])


@pytest.mark.parametrize(("model", "train", "test"), expected.ALL_TYPES)
def test_all_types(model, train, test):
    report = pokeclass.train(model=model, features="stats", types="all")
    assert (report.train.rows, report.test.rows) == (445, 355)
    assert (report.train.correct, report.test.correct) == (train, test)


@pytest.mark.parametrize(("model", "features", "w", "b"), expected.BOUNDARIES)
def test_weights(cli, model, features, w, b):
    cli(f"train --model {model} --features {features}")
    shown = cli("explain --json").json
    assert_allclose([*shown["w"], shown["b"]], [*w, b], atol=1e-6)


def test_gaussians(cli):
    cli("train --model separate --features defense,sp_def")
    shown = cli("explain --json").json
    assert shown["priors"] == pytest.approx({"Water": 79 / 140, "Normal": 61 / 140})
    for name, (mean, covariance) in expected.GAUSSIANS.items():
        assert_allclose(shown["means"][name], mean, atol=1e-4)
        assert_allclose(shown["covariances"][name], covariance, atol=1e-4)


def test_compare_prints_the_whole_table(cli):
    runs = cli("compare --json").json
    assert [(r["model"], r["test"]["correct"]) for r in runs] == [
        (model, test) for model, _, _, test, _ in expected.WATER_NORMAL
    ]


@pytest.mark.parametrize("seed", range(4))
def test_order_of_the_seven_features_plays_no_part(seed):
    names = ["total", "hp", "attack", "defense", "sp_atk", "sp_def", "speed"]
    features = np.random.default_rng(seed).permutation(names).tolist()
    assert pokeclass.train(model="separate", features=features).test.correct == 45


@pytest.mark.parametrize("features", ["defense,sp_def", "attack,defense", "stats", "all"])
def test_gradient_descent_reaches_the_default_solver(cli, features):
    default = cli(f"train --model logistic --features {features} --json").json
    descent = cli(f"train --model logistic --features {features} --solver gd --json").json
    assert descent["test"]["confusion"] == default["test"]["confusion"]
    assert descent["test"]["log_loss"] == pytest.approx(default["test"]["log_loss"], abs=1e-6)
    assert descent["notes"] == []
