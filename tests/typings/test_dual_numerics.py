"""The typing model, against its definition written out the slow way."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special

from pokeclass.core.knobs import Knobs
from pokeclass.typings import dual
from pokeclass.typings.chances import TypingChances
from pokeclass.typings.dual import Clues, Dual, Penalties

K, D, C = 4, 3, 2
PAIRS = list(itertools.combinations_with_replacement(range(K), 2))
KNOBS = Knobs(l2=2.0, shared_l2=3.0)
seeded = pytest.mark.parametrize("seed", range(3))


def problem(seed, rows=80):
    generator = np.random.default_rng(seed)
    first, second = generator.integers(K, size=(2, rows))
    has = np.maximum(np.eye(K)[first], np.eye(K)[second])
    own = np.eye(K)[first][:, :D] + generator.normal(size=(rows, D))
    shared = has[:, :, None] + generator.normal(size=(rows, K, C))
    penalties = Penalties(generator.uniform(0.5, 2, (K, D)), np.ones(D, bool), np.ones(D, bool))
    return Clues(own, shared), penalties, first, second, has


def ordered(model, clues):
    return model.typings(clues).ordered


@seeded
def test_fit_is_the_optimum_that_scipy_finds(seed):
    clues, penalties, first, second, has = problem(seed)
    x = (clues.columns - clues.columns.mean(0)) / clues.columns.std(0)
    c = clues.shared - np.array([clues.shared[has[:, k] == 0, k].mean(0) for k in range(K)])
    c /= np.sqrt((c**2).mean((0, 1)))
    truth = [PAIRS.index(tuple(sorted(pair))) for pair in zip(first, second, strict=True)]
    two = np.flatnonzero(first != second)

    def scores(theta):
        own, shared, bias, rest = np.split(theta, np.cumsum([K * D, C, K]))
        return x @ own.reshape(K, D).T + c @ shared + bias, own.reshape(K, D), shared, bias, rest

    def log_chances(theta):
        s, *_, rest = scores(theta)
        each = [
            s[:, i] + (s[:, j] if i != j else rest[-1]) + rest[n] for n, (i, j) in enumerate(PAIRS)
        ]
        return special.log_softmax(np.transpose(each), axis=1)

    def typing_loss(theta):
        _, own, shared, bias, rest = scores(theta)
        penalty = (
            2 * ((own / penalties.freedom) ** 2).sum()
            + 3 * shared @ shared
            + dual.BIAS_L2 * bias @ bias
        )
        penalty += dual.PAIR_L2 * rest[:-1] @ rest[:-1] + 0.01 * rest[-1] ** 2
        return penalty / 2 - log_chances(theta)[np.arange(len(x)), truth].sum()

    def order_loss(theta):
        o, own, shared, bias, _ = scores(theta)
        penalty = dual.ORDER_L2 * (own**2).sum() + dual.ORDER_SHARED_L2 * shared @ shared
        margins = o[two, first[two]] - o[two, second[two]]
        return (penalty + dual.ORDER_BIAS_L2 * bias @ bias) / 2 - special.log_expit(margins).sum()

    size = K * D + C + K
    expected = np.exp(
        log_chances(optimize.minimize(typing_loss, np.zeros(size + len(PAIRS) + 1)).x)
    )
    order = scores(optimize.minimize(order_loss, np.zeros(size)).x)[0]
    found = ordered(Dual.fit(clues, penalties, first, second, KNOBS), clues)
    assert_allclose(TypingChances(found).chances, expected, atol=2e-4)
    leads = found[:, 0, 1] / (found[:, 0, 1] + found[:, 1, 0])
    assert_allclose(leads, special.expit(order[:, 0] - order[:, 1]), atol=2e-4)


@seeded
def test_units_and_the_order_of_rows_play_no_part(seed):
    clues, penalties, first, second, _ = problem(seed)
    rows = np.random.default_rng(seed).permutation(len(first))
    restated = Clues(clues.columns * [1e6, 1e-3, 1] + 500, clues.shared * [100, 0.01] - 7)
    other = Dual.fit(
        Clues(*(part[rows] for part in restated)), penalties, first[rows], second[rows], KNOBS
    )
    expected = ordered(Dual.fit(clues, penalties, first, second, KNOBS), clues)
    assert_allclose(ordered(other, restated), expected, atol=1e-4)
    assert_allclose(expected.sum(axis=(1, 2)), 1)


def test_constant_columns_no_pairs_and_far_points():
    clues, penalties, first, _, _ = problem(0)
    clues.columns[:, 0], clues.shared[:, :, 0] = 3, 0
    model = Dual.fit(clues, penalties, first, first, KNOBS)
    assert np.trace(ordered(model, clues), axis1=1, axis2=2).mean() > 0.99
    assert_allclose(ordered(model, Clues(clues.columns * 1e12, clues.shared)).sum(axis=(1, 2)), 1)


def test_typings_by_hand():
    typings = TypingChances(np.array([[[0.1, 0.2], [0.4, 0.3]]]))
    assert_allclose(typings.first, [[0.3, 0.7]])
    assert typings.named("AB", 2) == [[(["B", "A"], pytest.approx(0.6)), (["B"], 0.3)]]
    assert_allclose(typings.given(np.array([[1, 0, 0.5]])).chances, [[0.4, 0, 0.6]])


def test_second_types_from_counts_by_hand():
    # Both priors are 1/2, so the evidence for B is (0.2 / 0.5) ** 0.25.
    typings = TypingChances.of_first_types(np.array([[0.8, 0.2]]), np.array([[3.0, 6], [0, 9]]))
    odds = 6.25 * 0.4**0.25 / 4
    assert_allclose(typings.ordered[0, 0], [0.8 / (1 + odds), 0.8 * odds / (1 + odds)])


@seeded
def test_a_rough_fit_is_near_the_optimum_and_keeps_a_start_that_is_there(seed):
    clues, penalties, first, second, _ = problem(seed)
    best, far = (Dual.fit(clues, penalties, first, second, k) for k in (KNOBS, Knobs(l2=50.0)))
    for near, error in ((None, 0.02), (far, 0.02), (best, 1e-9)):
        rough = Dual.fit(clues, penalties, first, second, KNOBS, dual.ROUGH, near)
        found, expected = (special.softmax(m.log_scores(clues), axis=1) for m in (rough, best))
        assert_allclose(found, expected, atol=error)
