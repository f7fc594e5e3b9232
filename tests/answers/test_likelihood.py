"""The likelihood of a chosen Gaussian, against SciPy."""

import csv
import io

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import pokeclass
from tests.helpers import saved, water_normal

TWO = "--features defense,sp_def"


def scipy_value(name, mean=None, covariance=None):
    x = water_normal(400).query("`Type 1` == @name")[["Defense", "Sp. Def"]]
    covariance = x.cov(ddof=0) if covariance is None else covariance
    return multivariate_normal(x.mean() if mean is None else mean, covariance).logpdf(x).sum()


@pytest.mark.parametrize("options", ["--model separate", "--model tied --tune", "--model logistic"])
def test_chosen_and_best_in_every_format(cli, options):
    cli(f"train {TWO} {options}")
    line = "explain --type normal --mean 60,-5 --covariance 900,-100,-100,400"
    chosen = scipy_value("Normal", [60, -5], [[900, -100], [-100, 400]])
    wanted = pytest.approx([chosen, scipy_value("Normal")])
    found = cli(f"{line} --json").json
    assert found["rows"] == 61
    assert [found[role]["log_likelihood"] for role in ("chosen", "best")] == wanted
    *_, last = csv.DictReader(io.StringIO(cli(f"{line} --format csv").out))
    assert [float(last["chosen"]), float(last["best"])] == wanted
    shown = cli(line).out.partition("Log-likelihood")[2].replace(",", "").split()[:2]
    assert [float(word) for word in shown] == wanted


def test_what_is_not_chosen_is_the_best():
    classifier = pokeclass.train(features="defense,color,sp_def", tune=False).classifier
    moved = pokeclass.likelihood(classifier, "water", mean=(10, 20))
    assert moved.chosen.log_likelihood == pytest.approx(scipy_value("Water", mean=[10, 20]))
    assert moved.notes == ["The Gaussian covers only the numeric features: Defense, Sp. Def."]
    widened = pokeclass.likelihood(classifier, "water", covariance=500 * np.eye(2))
    assert widened.chosen.log_likelihood == pytest.approx(scipy_value("Water", covariance=500))


def test_changed_training_rows_are_noted(cli):
    cli(f"train {TWO} --data {saved(water_normal())}")
    assert cli("explain --type water").err == ""
    saved(water_normal().iloc[1:])
    assert "not those that the model was fitted on" in cli("explain --type water").err


@pytest.mark.parametrize(
    ("features", "line", "words"),
    [
        (TWO, "--type water --mean 1,2,3", "Give 2: one each for Defense, Sp. Def"),
        (TWO, "--type water --mean 1,x", "--mean is '1,x'"),
        (TWO, "--type water --mean 1,nan", "--mean is '1,nan'"),
        (TWO, "--type water --mean 1e300,0", "too unlikely"),
        (TWO, "--type water --covariance 1,0,1", "Give 4: the 2 x 2 matrix"),
        (TWO, "--type water --covariance 9,1,2,9", "not symmetric"),
        (TWO, "--type water --covariance 1,2,2,1", "not positive definite"),
        (TWO, "--type water --covariance 1,1,1,1", "not positive definite"),
        (TWO, "--type water --covariance=-1,0,0,-1", "not positive definite"),
        (TWO, "--type fire", "Unknown type"),
        (TWO, "--mean 1,2", "--type"),
        (TWO, "503 --type water", "no Pokémon"),
        ("--features all", "--type water", "as a total is"),
        ("--features color --no-tune", "--type water", "needs numeric features"),
    ],
)
def test_wrong_call(cli, features, line, words):
    cli(f"train {features}")
    assert cli(f"explain {line}").refused(words)
