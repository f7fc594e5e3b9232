"""A matrix of booleans gives every model what the same matrix of numbers gives it."""

import numpy as np
import pytest

from pokeclass.core.knobs import Knobs
from pokeclass.core.models import model_class
from pokeclass.core.posterior import log_scores
from pokeclass.core.training_set import FLAG, TrainingSet


@pytest.mark.parametrize("share", [0.01, 0.9])
@pytest.mark.parametrize("name", ["naive-bayes", "tied", "separate", "logistic", "least-squares"])
def test_booleans_fit_and_score_as_numbers_do(name, share):
    generator = np.random.default_rng(0)
    x, y = generator.random((1500, 60)) < share, generator.integers(3, size=1500)
    x[:, 0], knobs = False, Knobs(shrinkage=0.2, l2=1.0)
    scores = [
        log_scores(
            model_class(name).fit(TrainingSet.of(rows, y, np.full(60, FLAG)), knobs)[0], rows
        )
        for rows in (x, x.astype(float))
    ]
    assert scores[0] == pytest.approx(scores[1], abs=1e-9)


@pytest.mark.parametrize("dtype", [bool, float])
def test_each_columns_moments_are_numpys(dtype):
    generator = np.random.default_rng(1)
    x, y = (generator.random((900, 5)) < 0.8).astype(dtype), generator.integers(2, size=900)
    means, variances = TrainingSet.of(x, y).column_moments
    assert means == pytest.approx(np.array([x[y == k].mean(axis=0) for k in (0, 1)]))
    assert variances == pytest.approx(np.array([x[y == k].var(axis=0) for k in (0, 1)]))
