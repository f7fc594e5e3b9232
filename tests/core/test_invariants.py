"""One battery for every model, including the numbers that trip other libraries."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pokeclass.core import optimise
from pokeclass.core.folds import assign_folds
from pokeclass.core.knobs import Caveat, Remark
from pokeclass.core.models import model_class
from pokeclass.core.posterior import log_scores, softmax
from tests.helpers import EVERY_MODEL, GENERATIVE, blobs, fit, posterior

every_model = pytest.mark.parametrize("name", EVERY_MODEL)
seeded = pytest.mark.parametrize("seed", range(4))

HARMLESS = {
    "constant": lambda x: np.column_stack([x, np.full(len(x), 0.1)]),
    "times 1e6": lambda x: x * [1e6, 1, 1],
    "over 1000": lambda x: x / [1, 1000, 1],
    "plus 10000": lambda x: np.add(x, [0, 0, 10000]),
    "reversed": lambda x: x[:, ::-1],
}
REDUNDANT = {
    "copy": lambda x: np.column_stack([x, x[:, 0]]),
    "sum": lambda x: np.column_stack([x.sum(axis=1), x]),
    "scaled sum": lambda x: np.column_stack([x, 1e6 * x[:, 0] + x[:, 1] / 3 + 1e4]),
}


def _situation(seed, situation):
    x, y = blobs(seed, classes=3, columns=3)
    if situation == "separable":
        x[y == 0, 0] += 500
    if situation == "lone row":
        x, y = np.vstack([x, [[60.0, 90, 70]]]), np.append(y, 3)
    return x, y


@seeded
@every_model
@pytest.mark.parametrize("situation", ["plain", "separable", "lone row"])
@pytest.mark.parametrize("change", [*HARMLESS, *REDUNDANT])
def test_columns_can_be_restated(name, seed, situation, change):
    x, y = _situation(seed, situation)
    changed = (HARMLESS | REDUNDANT)[change](x)
    same = np.allclose(posterior(name, changed, y), posterior(name, x, y), atol=1e-5)
    counts_twice = name == "naive-bayes" and change in REDUNDANT
    assert same != counts_twice


@every_model
@pytest.mark.parametrize("change", HARMLESS)
def test_regularisation_ignores_units(name, change):
    x, y = blobs(0, columns=3)
    knobs = {"shrinkage": 0.4, "l2": 3.0}
    changed = posterior(name, HARMLESS[change](x), y, **knobs)
    assert_allclose(changed, posterior(name, x, y, **knobs), atol=1e-6)


@seeded
@every_model
def test_order_of_rows_and_classes_plays_no_part(name, seed):
    x, y = blobs(seed)
    order = np.random.default_rng(seed).permutation(len(y))
    shuffled = posterior(name, x[order], y.max() - y[order], at=x)
    assert_allclose(shuffled[:, ::-1], posterior(name, x, y), atol=1e-6)


@every_model
def test_one_row_and_many_blocks_agree(name):
    x, y = blobs(1)
    many = posterior(name, x, y, at=np.tile(x, (200, 1)))
    assert_allclose(many[-1:], posterior(name, x, y, at=x[-1:]), atol=1e-12)


@every_model
def test_feature_constant_within_types_is_classified_perfectly(name):
    x, y = np.array([[2.0], [2], [7], [7]]), np.array([0, 0, 1, 1])
    assert (posterior(name, x, y)[np.arange(4), y] > 0.85).all()


@every_model
def test_no_information_gives_the_commonest_class(name):
    x, y = np.full((4, 2), 0.1), np.array([0, 1, 1, 1])
    p = posterior(name, x, y, at=np.array([[5.0, 9.0]]))
    assert (
        p[0, 1] == pytest.approx(0.75) if model_class(name).GIVES_PROBABILITIES else p[0, 1] > 0.5
    )


@every_model
@pytest.mark.parametrize("rows", [2, 3, 5])
def test_fewer_rows_than_columns(name, rows):
    x, y = np.random.default_rng(rows).normal(size=(rows, 8)), np.arange(rows) % 2
    assert (posterior(name, x, y).argmax(axis=1) == y).all()


@every_model
def test_far_points_get_finite_probabilities(name):
    x, y = blobs(2, columns=2)
    p = posterior(name, x, y, at=np.array([[1e15, 0], [1e6, 1e15]]))
    assert_allclose(p.sum(axis=1), 1)


@pytest.mark.parametrize("rows", [1, 3])
def test_separate_names_a_class_with_too_few_rows(rows):
    x, y = blobs(0, classes=2, columns=4)
    x, y = np.vstack([x, x[:rows] + 1]), np.append(y, [2] * rows)
    assert fit("separate", x, y)[1] == [Remark(Caveat.FLAT_CLASS, (2,))]


@seeded
@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_penalises_separable_classes(seed, classes):
    x, y = blobs(seed, classes=classes)
    x[y == 0, 0] += 500
    model, remarks = fit("logistic", x, y)
    assert remarks == [Remark(Caveat.SEPARABLE)]
    assert np.abs(model.weights).max() < 1


def test_logistic_says_when_it_did_not_converge(monkeypatch):
    monkeypatch.setattr(optimise, "MOST_STEPS", 0)
    assert fit("logistic", *blobs(0))[1] == [Remark(Caveat.NOT_CONVERGED)]


@seeded
@pytest.mark.parametrize("name", GENERATIVE)
def test_marginalising_equals_training_without_the_column(name, seed):
    x, y = blobs(seed, columns=4)
    x = np.column_stack([x, x.sum(axis=1)])
    seen = np.random.default_rng(seed).random((12, 5)) < 0.6
    seen[0] = False
    scores = log_scores(fit(name, x, y)[0], np.where(seen, x[:12], np.nan))
    assert_allclose(softmax(scores)[0], np.bincount(y) / len(y))
    for row in np.flatnonzero(seen.any(axis=1)):
        assert_allclose(softmax(scores)[row], posterior(name, x[:, seen[row]], y)[row], atol=1e-8)


@seeded
def test_folds_keep_groups_together_and_are_even(seed):
    groups = np.random.default_rng(seed).permutation(np.arange(60) % 20)
    folds = assign_folds(groups, groups % 3, 5, seed)
    assert len(set(zip(groups, folds, strict=True))) == 20
    assert np.bincount(folds).tolist() == [12] * 5
    assert (assign_folds(groups[::-1], groups[::-1] % 3, 5, seed)[::-1] == folds).all()
