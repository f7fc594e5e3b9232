"""A large matrix is read in parts and never copied, which changes no fit."""

import numpy as np
import pytest

from pokeclass.core import training_set
from pokeclass.core.knobs import Caveat, Knobs
from pokeclass.core.models import model_class
from pokeclass.core.posterior import softmax
from pokeclass.core.training_set import TrainingSet
from tests.helpers import EVERY_MODEL, blobs, fit


def as_if_large(monkeypatch):
    monkeypatch.setattr(training_set, "LARGE", 0)
    monkeypatch.setattr(training_set, "_CELLS_PER_PART", 50)
    monkeypatch.setattr("pokeclass.core.arrays._FEWEST_ROWS", 16)
    monkeypatch.setattr("pokeclass.core.arrays._CELLS_PER_BLOCK", 16)
    monkeypatch.setattr(TrainingSet, "coordinates", None)


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("name", EVERY_MODEL)
def test_a_fit_in_parts_is_the_same_fit(monkeypatch, name, l2):
    x, y = blobs(0, classes=3, columns=4)
    x[:, 0] = 0.1
    rows = np.flatnonzero(np.arange(len(y)) % 5)

    def answers():
        weights, kinds = 1.0 + rows % 3, np.zeros(4, np.intp)
        data = TrainingSet(x, rows, y[rows], weights, np.full(3, 1 / 3), kinds)
        return softmax(model_class(name).fit(data, Knobs(l2=l2))[0].log_scores(x))

    whole = answers()
    as_if_large(monkeypatch)
    assert answers() == pytest.approx(whole, abs=1e-6)


def test_separable_classes_are_noticed_in_parts_too(monkeypatch):
    as_if_large(monkeypatch)
    x = np.arange(60.0)[:, None]
    assert [r.caveat for r in fit("logistic", x, (x[:, 0] > 30) * 1)[1]] == [Caveat.SEPARABLE]
