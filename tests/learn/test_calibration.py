"""Calibration keeps the classes' shares, and priors and thresholds move the answers."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score

import pokeclass
from pokeclass.core.calibration import fit_calibration
from pokeclass.learn.threshold import best_probability


def rare(seed=0, rows=3000, signal=1.0):
    """Ten noisy copies of one number make naive Bayes far too sure."""
    generator = np.random.default_rng(seed)
    y = generator.random(rows) < 0.08
    x = (signal * y + generator.normal(size=rows))[:, None] + generator.normal(size=(rows, 10)) / 5
    return pd.DataFrame(x).add_prefix("x").assign(y=np.where(y, "Yes", "No"))


def chances(frame, **options):
    fitted = pokeclass.train(data=frame, label="y", split=None, **options).classifier
    return fitted, fitted.predict(frame).to_frame()["p_Yes"].to_numpy()


def test_two_classes_are_calibrated_as_by_platt_scaling():
    generator = np.random.default_rng(0)
    z = generator.normal(size=20_000) * 8
    y = (generator.random(len(z)) < expit(z / 5 - 2)).astype(np.intp)
    platt = LogisticRegression(C=1e9).fit(z[:, None], y)
    temperature, offsets, _ = fit_calibration(np.column_stack([0 * z, z]), y)
    assert 1 / temperature == pytest.approx(platt.coef_[0, 0], rel=0.005)
    assert offsets[1] - offsets[0] == pytest.approx(platt.intercept_[0], abs=0.005)


def test_scores_that_make_no_mistake_keep_their_scale():
    y = np.arange(100) % 2
    assert fit_calibration(1e6 * np.eye(2)[y], y).temperature == 1


@pytest.mark.parametrize("model", ["naive-bayes", "tied", "separate", "logistic"])
def test_the_mean_probability_is_the_share(model):
    frame = rare()
    _, p = chances(frame, model=model)
    assert p.mean() == pytest.approx((frame["y"] == "Yes").mean(), abs=0.004)


@pytest.mark.parametrize("model", ["naive-bayes", "logistic"])
@pytest.mark.parametrize("tune", [True, False])
def test_priors_shift_the_log_odds_in_full(model, tune):
    frame = rare(rows=800)[["x0", "x1", "x2", "y"]]
    usual, equal = (chances(frame, model=model, tune=tune, priors=p)[1] for p in (None, "equal"))
    shift = -logit((frame["y"] == "Yes").mean())
    np.testing.assert_allclose(logit(equal) - logit(usual), shift, atol=1e-6)


@pytest.mark.parametrize("signal", [0, 1])
def test_tuning_finds_whether_the_features_tell_anything(signal):
    fitted, _ = chances(rare(rows=800, signal=signal), model="logistic")
    assert fitted.training.features_tell_nothing == (signal == 0)


def test_a_table_gets_the_same_fit_when_it_is_read_as_a_dex():
    frame = rare(rows=300)[["x0", "x1", "y"]].assign(year=np.arange(300) // 60)
    options = {"data": frame, "label": "y", "features": "x0,x1", "model": "logistic", "split": None}
    plain, as_dex = (
        pokeclass.train(**options, columns=c).classifier for c in (None, {"id": "year"})
    )
    assert as_dex.tuned == plain.tuned == ()
    np.testing.assert_allclose(*(np.abs(c.model.weights) for c in (as_dex, plain)), atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("measure", "score"), [("f1", f1_score), ("balanced-accuracy", balanced_accuracy_score)]
)
def test_no_other_threshold_scores_higher(seed, measure, score):
    generator = np.random.default_rng(seed)
    z = generator.normal(size=150).round(1)
    y = generator.random(150) < expit(2 * z - 2)
    chosen = best_probability(measure, z, y)
    assert score(y, expit(z) >= chosen) == pytest.approx(max(score(y, z >= t) for t in set(z)))


def test_test_rows_never_choose_the_threshold():
    thresholds = {
        pokeclass.train(
            data=rare(rows=600), label="y", threshold="f1", test=rare(seed, 200, signal)
        ).classifier.threshold
        for seed, signal in ((1, 1), (2, -3))
    }
    ((label, probability),) = thresholds
    assert (label, 0.08 < probability < 0.4) == ("Yes", True)
