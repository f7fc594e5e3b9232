"""No row is lost to a gap, and a gap itself is evidence."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

import pokeclass
from tests.helpers import EVERY_MODEL, water_normal


def gappy(seed=0, rows=200):
    """`u` is missing far more often in class b."""
    generator = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    u, v = generator.normal(size=(2, rows)) + 0.5 * y
    u[generator.random(rows) < 0.1 + 0.7 * y] = np.nan
    return pd.DataFrame({"u": u, "v": v, "y": np.array(["a", "b"])[y]})


def fitted(rows, **options):
    return pokeclass.train(data=rows, label="y", split=None, **{"tune": False} | options).classifier


def test_a_median_and_a_flag_as_scikit_learn_has_them():
    train, test = gappy(), gappy(seed=1)
    peer = make_pipeline(
        SimpleImputer(strategy="median", add_indicator=True),
        LinearDiscriminantAnalysis(solver="lsqr"),
    ).fit(train[["u", "v"]], train["y"])
    fitted(train).save("model.json")
    ours = pokeclass.load("model.json").predict(test).to_frame()[["p_a", "p_b"]]
    np.testing.assert_allclose(ours, peer.predict_proba(test[["u", "v"]]), atol=1e-9)


def test_a_feature_that_a_question_leaves_out_is_marginalised_exactly():
    train = gappy()
    means = train.groupby("y")["v"].mean()
    deviation = np.sqrt(((train["v"] - train["y"].map(means)) ** 2).mean())
    densities = norm.pdf(0.9, means, deviation)
    classifier = fitted(train)
    absent, empty = (
        classifier.predict(pd.DataFrame(columns)).predictions[0].probabilities["b"]
        for columns in ({"v": [0.9]}, {"u": [np.nan], "v": [0.9]})
    )
    assert absent == pytest.approx(densities[1] / densities.sum())
    assert empty > 0.9 > absent


@pytest.mark.parametrize("model", [*EVERY_MODEL, "best"])
def test_every_model_trains_on_every_row_and_answers_every_row(model):
    rows = gappy().assign(kind=["p", "q", None, "q"] * 50)
    report = pokeclass.train(data=rows, label="y", model=model, cv=3)
    assert (report.train.rows, report.cv.rows, report.test.rows) == (140, 140, 60)
    assert report.test.accuracy > 0.7
    # Training never saw a gap in v.
    assert len(report.classifier.predict(rows.assign(v=np.nan)).predictions) == 200


@pytest.mark.parametrize("model", [*EVERY_MODEL, "dual"])
def test_so_too_in_a_dex(model):
    rows = water_normal().astype({"HP": float})
    rows.loc[::5, ["HP", "Color", "Moves"]] = None
    options = {"features": "all,color,moves", "types": "water,normal", "tune": False}
    report = pokeclass.train(data=rows, model=model, **options)
    assert (report.train.rows, report.test.rows) == (140, 70)
    report.classifier.save("model.json")
    assert pokeclass.load("model.json").predict(rows) == report.classifier.predict(rows)


def test_test_rows_choose_no_filling_kind_or_vocabulary():
    rows = gappy().assign(id=range(200), kind=["p", "q", "q", "p"] * 50, same=1)
    other = rows.copy()
    other.loc[150:, ["u", "v", "kind", "same"]] = [90.0, np.nan, "r", 2]
    first, second = (
        pokeclass.train(data=each, label="y", split=150, model="best").classifier
        for each in (rows, other)
    )
    assert (first.encoder, first.model, first.knobs) == (second.encoder, second.model, second.knobs)


def test_a_gap_is_given_as_a_reason():
    reasons = fitted(gappy()).explain(stats=",0.2")
    assert reasons.reasons[0] == "That its u is missing suits b better than a."
    assert (reasons.contributions[0].feature, reasons.contributions[0].value) == ("u", None)
