"""Draws follow the model."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pokeclass
from tests.helpers import GENERATIVE, STAT_TITLES, water_normal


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
