"""Tuning, and the built-in model."""

import numpy as np
import pandas as pd
import pytest

import pokeclass
from pokeclass.learn import size
from tests.helpers import EVERY_MODEL, bundled, saved


@pytest.fixture(scope="module")
def national():
    return pokeclass.train(types="all", features="profile", data="national")


@pytest.mark.parametrize(
    ("report", "floors", "ceiling"),
    [("profile", (0.79, 0.91, 0.96), 0.10), ("national", (0.72, 0.88, 0.93), 0.08)],
)
def test_accuracy_targets(request, report, floors, ceiling):
    test = request.getfixturevalue(report).test
    assert np.greater_equal(
        [test.accuracy, test.either_type_accuracy, test.top3_accuracy], floors
    ).all()
    assert test.calibration_error <= ceiling
    assert test.move_rule.accuracy == pytest.approx(0.685, abs=0.02)


@pytest.mark.parametrize("model", EVERY_MODEL)
def test_water_against_normal_on_profile(model):
    assert pokeclass.train(model=model, features="profile").test.accuracy >= 0.95


def test_test_rows_names_and_row_order_choose_nothing(profile):
    frame = bundled()
    late = frame["#"] >= 400
    frame.loc[late, ["Type 1", "Abilities", "HP"]] = ["Ice", "Novelty", 250]
    frame["Name"] = "x"
    path = saved(frame.sample(frac=1, random_state=0))
    other = pokeclass.train(types="all", features="profile", data=path).classifier
    assert (other.knobs, other.encoder) == (profile.classifier.knobs, profile.classifier.encoder)
    np.testing.assert_allclose(
        other.model.covariance, profile.classifier.model.covariance, atol=1e-9
    )


def test_tuning_switches(cli):
    def tuned(options):
        return set(cli(f"train --json {options}").json["tuned"])

    assert tuned("--features all") == tuned("--features traits --no-tune") == set()
    assert {"shrinkage", "temperature"} <= tuned("--tune")
    assert "shrinkage" not in tuned("--features traits --shrinkage 0.5")
    assert {"pooling", "smoothing", "l2"} <= set().union(
        *(tuned(f"--tune --model {model}") for model in ("separate", "nb", "logistic"))
    )


def test_a_fit_that_needs_too_much_memory_is_refused(cli, monkeypatch):
    line = "train --data classic --types all --features profile"
    monkeypatch.setattr(size, "MOST_MEMORY", 2.5e6)
    assert cli(f"{line} --no-tune").code == 0
    for model in ("logistic", "dual"):
        assert cli(f"{line} --model {model}").refused("445 rows", "memory", "--model tied")


@pytest.mark.parametrize("model", ["tied", "logistic"])
def test_one_stray_number_does_not_flatten_every_answer(model):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 1400))
    rows = pd.DataFrame({"a": a, "b": b, "y": (a + 2 * b + noise > 0) * 1})
    rows.loc[rows["y"].idxmin(), "a"] = 9999
    plain, tuned = (
        pokeclass.train(data=rows[:400], test=rows[400:], label="y", model=model, tune=tune).test
        for tune in (False, True)
    )
    assert tuned.log_loss < plain.log_loss + 0.03
