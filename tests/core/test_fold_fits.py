"""The mathematics behind `best` agrees with scikit-learn, SciPy and plain loops."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression

from pokeclass.core.blending import fit_blend
from pokeclass.core.fold_fits import FoldFits
from pokeclass.core.pair_gains import pair_gains
from tests.helpers import blobs


@pytest.mark.parametrize("seed", range(3))
def test_each_fold_is_scikit_learn_s_fit_to_its_own_rows_and_scales(seed):
    x, y = blobs(seed, classes=3, columns=4)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    z = np.column_stack([np.ones(len(x)), x]).astype(np.float32)
    learns_from = np.arange(len(y)) % 3 != np.arange(2)[:, None]
    scales = np.array([[1, 0.1, 1, 0, 2], [1, 1, 0, 0.3, 0.05]])
    weights = FoldFits(np.eye(3, dtype=np.float32)[:, y], learns_from).fit(z, scales)
    for rows, own, found in zip(learns_from, scales[:, 1:], weights, strict=True):
        peer = LogisticRegression(tol=1e-8).fit((x * own)[rows], y[rows])
        assert softmax(z @ found.T, axis=1) == pytest.approx(peer.predict_proba(x * own), abs=0.01)
        assert not found[:, 1:][:, own == 0].any()


@pytest.mark.parametrize("seed", range(5))
def test_a_blend_is_the_optimum_among_weights_that_are_not_negative(seed):
    generator = np.random.default_rng(seed)
    y, start = generator.integers(0, 3, 300), np.full(4, 0.25)
    scores = generator.normal(size=(4, 300, 3)) + np.multiply.outer([1, 0.5, 0, -1], np.eye(3)[y])
    scores[0, y != 2, 2] = -np.inf
    finite, barred = np.where(np.isfinite(scores), scores, 0), np.where(scores[0] < -99, -1e9, 0)

    def loss(weights):
        chances = log_softmax(np.tensordot(weights, finite, 1) + barred, axis=1)
        return -chances[np.arange(300), y].sum() + 2.5 * ((weights - start) ** 2).sum()

    expected = minimize(loss, start, bounds=[(0, None)] * 4).x
    weights = fit_blend(scores, y, start).weights
    assert (weights, weights[-1]) == (pytest.approx(expected, abs=1e-3), 0)


def test_a_pair_s_gain_follows_its_formula():
    generator = np.random.default_rng(0)
    factors, p = generator.normal(size=(50, 3)), generator.dirichlet([1] * 4, 50).T
    residuals, curvatures = np.eye(4)[:, generator.integers(0, 4, 50)] - p, p * (1 - p)
    gains = pair_gains(factors, residuals, curvatures, 2.0)
    for f, g in product(range(3), repeat=2):
        column = factors[:, f] * factors[:, g]
        expected = ((residuals @ column) ** 2).sum() / (curvatures.mean(axis=0) @ column**2 + 2)
        assert gains[f, g] == pytest.approx(expected)
