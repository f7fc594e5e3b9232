"""The core against scikit-learn and SciPy, on random shapes."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from sklearn import metrics as sk_metrics
from sklearn.calibration import calibration_curve
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB
from sklearn.preprocessing import scale

from pokeclass.core import metrics
from pokeclass.core.calibration import fit_temperature
from pokeclass.core.knobs import Knobs
from pokeclass.core.losses import LOSSES
from pokeclass.core.models import model_class
from pokeclass.core.training_set import CATEGORY, FLAG, TrainingSet
from tests.helpers import EVERY_MODEL, blobs, fit, posterior

pytestmark = pytest.mark.parametrize("seed", range(6))


def test_tied(seed):
    x, y = blobs(seed)
    oracle = LinearDiscriminantAnalysis(solver="lsqr").fit(x, y)
    assert_allclose(posterior("tied", x, y), oracle.predict_proba(x), atol=1e-9)


def test_tied_with_shrinkage(seed):
    x, y = blobs(seed)
    oracle = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3).fit(scale(x), y)
    assert_allclose(
        posterior("tied", x, y, shrinkage=0.3), oracle.predict_proba(scale(x)), atol=1e-9
    )


@pytest.mark.parametrize("with_sum", [False, True])
def test_separate_densities(seed, with_sum):
    x, y = blobs(seed)
    x = np.column_stack([x, x.sum(axis=1)]) if with_sum else x
    model, _ = fit("separate", x, y)
    for k in np.unique(y):
        own = x[y == k]
        normal = stats.multivariate_normal(own.mean(0), np.cov(own.T, bias=True), True)
        assert_allclose(model.log_likelihoods(own)[:, k], normal.logpdf(own), atol=1e-7)


def test_full_pooling_turns_separate_into_tied(seed):
    x, y = blobs(seed)
    assert_allclose(posterior("separate", x, y, pooling=1), posterior("tied", x, y), atol=1e-9)


def test_naive_bayes_multiplies_the_three_kinds(seed):
    x, y = blobs(seed)
    generator = np.random.default_rng(seed)
    flags = (generator.random((len(y), 3)) < (y[:, None] + 1) / 8) * 1.0
    color = generator.integers(4, size=(len(y), 1))
    parts = [(GaussianNB(var_smoothing=0), x), (BernoulliNB(), flags), (CategoricalNB(), color)]
    joint = sum(model.fit(part, y).predict_joint_log_proba(part) for model, part in parts)
    oracle = special.softmax(joint - 2 * np.log(np.bincount(y)), axis=1)
    kinds = np.array([0] * x.shape[1] + [FLAG] * 3 + [CATEGORY] * 4)
    whole = np.hstack([x, flags, np.eye(4)[color[:, 0]]])
    assert_allclose(posterior("naive-bayes", whole, y, kinds=kinds), oracle, atol=1e-9)


@pytest.mark.parametrize(("l2", "columns"), [(0, None), (5, None), (5, 160)])
def test_logistic(seed, l2, columns):
    x, y = blobs(seed, columns=columns)
    # With two classes, scikit-learn penalises one weight vector where softmax has two halves.
    strength = (2 if y.max() == 1 else 1) / l2 if l2 else 1e15
    oracle = LogisticRegression(C=strength, solver="newton-cg", tol=1e-10).fit(scale(x), y)
    assert_allclose(posterior("logistic", x, y, l2=l2), oracle.predict_proba(scale(x)), atol=1e-5)


def test_logistic_on_many_rare_flags(seed):
    generator = np.random.default_rng(seed)
    flags, numbers = generator.random((1200, 120)) < 0.012, generator.normal(50, 9, (1200, 3))
    scaled = np.hstack([flags[:, :60] * 2, scale(numbers), flags[:, 60:] * 2])
    y = (scaled @ generator.normal(size=(123, 4)) + generator.gumbel(size=(1200, 4))).argmax(axis=1)
    x, kinds = (
        np.hstack([flags[:, :60], numbers, flags[:, 60:]]),
        np.repeat([FLAG, 0, FLAG], [60, 3, 60]),
    )
    assert TrainingSet.of(x, y, kinds).sparse
    oracle = LogisticRegression(solver="newton-cg", tol=1e-10).fit(scaled, y)
    assert_allclose(
        posterior("logistic", x, y, kinds=kinds, l2=1), oracle.predict_proba(scaled), atol=1e-5
    )


@pytest.mark.parametrize("l2", [0, 5])
def test_least_squares(seed, l2):
    x, y = blobs(seed)
    oracle = (Ridge(l2) if l2 else LinearRegression()).fit(scale(x), 2 * np.eye(y.max() + 1)[y] - 1)
    model, _ = fit("least-squares", x, y, l2=l2)
    assert_allclose(model.log_scores(x), oracle.predict(scale(x)), atol=1e-9)


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_a_weight_of_two_is_a_repeated_row(seed, name):
    x, y = blobs(seed)
    weights = np.random.default_rng(seed).integers(1, 3, len(y))
    repeated = TrainingSet.of(x.repeat(weights, axis=0), y.repeat(weights))
    weighted = TrainingSet(x, np.arange(len(y)), y, weights * 1.0, repeated.priors, repeated.kinds)
    one, other = (model_class(name).fit(s, Knobs())[0].log_scores(x) for s in (repeated, weighted))
    assert_allclose(one, other, atol=1e-5)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("size", [1, 60])
def test_gradients_match_finite_differences(seed, loss, size):
    x, y = blobs(seed)
    objective = LOSSES[loss](TrainingSet.of(x, y), scale(x).T)
    theta = size * np.random.default_rng(seed).normal(size=(y.max() + 1, x.shape[1]))
    p = special.softmax(scale(x) @ theta.T, axis=1)
    by_hand = {
        "cross-entropy": -special.log_softmax(scale(x) @ theta.T, axis=1)[np.arange(len(y)), y],
        "squared": ((p - np.eye(len(theta))[y]) ** 2).sum(axis=1) / 2,
    }
    value, gradient = objective(theta)
    slopes = optimize.approx_fprime(
        theta.ravel(), lambda t: objective(t.reshape(theta.shape))[0], 1e-6
    )
    assert value == pytest.approx(by_hand[loss].mean())
    assert_allclose(gradient.ravel(), slopes, atol=1e-5)


def test_metrics(seed):
    x, y = blobs(seed, classes=5)
    p = posterior("tied", x, y)
    right = p.argmax(axis=1) == y
    assert metrics.log_loss(np.log(p), y) == pytest.approx(sk_metrics.log_loss(y, p))
    assert metrics.in_top(p, y, 3).mean() == sk_metrics.top_k_accuracy_score(y, p, k=3)
    assert_allclose(
        metrics.confusion(y, p.argmax(1), 5), sk_metrics.confusion_matrix(y, p.argmax(1))
    )
    wilson = stats.binomtest(right.sum(), len(y)).proportion_ci(method="wilson")
    assert metrics.wilson_interval(right.sum(), len(y)) == pytest.approx(tuple(wilson))
    accuracy, confidence = calibration_curve(right, p.max(axis=1), n_bins=10, strategy="uniform")
    counts = np.histogram(p.max(axis=1), 10, (0, 1))[0]
    error = np.average(abs(accuracy - confidence), weights=counts[counts > 0])
    assert metrics.calibration_error(metrics.reliability(p.max(1), right)) == pytest.approx(error)


def test_temperature_minimises_log_loss(seed):
    x, y = blobs(seed)
    scores = 4 * np.log(posterior("tied", x, y))
    best = optimize.minimize_scalar(lambda t: metrics.log_loss(t * scores, y), bounds=(0, 2))
    assert 1 / fit_temperature(scores, y)[0] == pytest.approx(best.x, rel=0.01)


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_examples_by_index_are_copied_rows(seed, name):
    x, y = blobs(seed)
    generator = np.random.default_rng(seed)
    kept = np.flatnonzero(np.arange(len(y)) % 5)
    again = kept[::3]
    rows, y = np.append(kept, again), np.append(y[kept], generator.permutation(y[again]))
    copied = TrainingSet.of(x[rows], y)
    indexed = TrainingSet(x, rows, y, copied.weights, copied.priors, copied.kinds)
    one, other = (model_class(name).fit(s, Knobs())[0].log_scores(x) for s in (copied, indexed))
    assert_allclose(one, other, atol=1e-5)


def test_a_trial_is_near_the_optimum_and_keeps_a_start_that_is_there(seed):
    x, y = blobs(seed)
    data, logistic = TrainingSet.of(x, y), model_class("logistic")
    data = replace(data, priors=data.priors[::-1])
    best, far = (logistic.fit(data, Knobs(l2=l2))[0] for l2 in (5, 500))
    for near, error in ((None, 0.02), (far, 0.02), (best, 1e-9)):
        trial = logistic.trial(data, Knobs(l2=5), near)
        found, expected = (special.softmax(m.log_scores(x), axis=1) for m in (trial, best))
        assert_allclose(found, expected, atol=error)
