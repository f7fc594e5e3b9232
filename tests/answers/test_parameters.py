"""What `parameters` says of a linear model."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import pokeclass
from tests.helpers import STAT_TITLES, water_normal


def test_boundary_of_least_squares_is_the_regression_on_plus_and_minus_one():
    rows = water_normal(400)
    expected = LinearRegression().fit(rows[STAT_TITLES], np.where(rows["Type 1"] == "Water", 1, -1))
    classifier = pokeclass.train(model="least-squares", features="stats").classifier
    w, b = pokeclass.parameters(classifier).boundary
    assert [*w, b] == pytest.approx([*expected.coef_, expected.intercept_])


def test_strongest_features_do_not_depend_on_their_units():
    def strongest(rows):
        report = pokeclass.train(data=rows, features="stats")
        return pokeclass.parameters(report.classifier).strongest

    rows = water_normal().drop(columns="Total")
    assert strongest(rows.assign(**{"Sp. Atk": 10 * rows["Sp. Atk"]})) == strongest(rows)
