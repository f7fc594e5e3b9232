"""Each argument has its effect, and a wrong one is named as its user wrote it."""

import inspect

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression

import pokeclass
from pokeclass import Descent, PokeclassError
from pokeclass.typings import fitting
from tests.helpers import STAT_TITLES, water_normal


@pytest.fixture(scope="module")
def report():
    return pokeclass.train()


@pytest.fixture(scope="module")
def standardised():
    rows = water_normal(400)
    x = rows[STAT_TITLES].to_numpy(float)
    return (x - x.mean(axis=0)) / x.std(axis=0), (rows["Type 1"] == "Water").to_numpy()


def chances_of_water(**keywords):
    answers = pokeclass.train(features="stats", **keywords).classifier.predict(water_normal(400))
    return [prediction.probabilities["Water"] for prediction in answers.predictions]


def test_shrinkage_shrinks_the_covariances(report):
    plain = pokeclass.parameters(report.classifier).covariances[0]
    shrunk = pokeclass.parameters(pokeclass.train(shrinkage=0.25).classifier).covariances[0]
    apart = ~np.eye(len(plain), dtype=bool)
    np.testing.assert_allclose(shrunk[apart], 0.75 * plain[apart])


def test_l2_is_the_penalty_of_scikit_learn(standardised):
    x, y = standardised
    expected = LogisticRegression(C=2 / 20, tol=1e-10).fit(x, y).predict_proba(x)[:, 1]
    np.testing.assert_allclose(chances_of_water(model="logistic", l2=20), expected, atol=1e-5)


def test_descent_takes_the_steps_asked_for(standardised):
    x, y = standardised
    x = np.column_stack([PCA(whiten=True).fit_transform(x) * np.sqrt(140 / 139), np.ones(140)])
    weights = np.zeros(7)
    for _ in range(3):
        weights -= 0.1 * x.T @ (expit(x @ weights) - y) / len(y)
    found = chances_of_water(model="logistic", descent=Descent(0.1, 3))
    np.testing.assert_allclose(found, expit(x @ weights))


def test_cv_scores_each_row_by_a_model_that_was_tuned_without_it(monkeypatch):
    fit, fits = fitting.fit, []

    def recorded(rows, *rest):
        fits.append((rows["name"], fit(rows, *rest)))
        return fits[-1][1]

    with monkeypatch.context() as patch:
        patch.setattr(fitting, "fit", recorded)
        cv = pokeclass.train(cv=3, tune=True).cv
    rows, held_out, correct = water_normal(400), [], 0
    for names, in_fold in (pair for pair in fits if len(pair[0]) < len(rows)):
        is_kept = rows["Name"].isin(names)
        alone = pokeclass.train(data=rows[is_kept], split=None, tune=True).classifier
        assert in_fold.knobs == alone.knobs
        answers = alone.predict(rows[~is_kept]).predictions
        held_out += [answer.name for answer in answers]
        correct += sum(answer.predicted == answer.actual[0] for answer in answers)
    assert sorted(held_out) == sorted(rows["Name"])
    assert (cv.folds, cv.rows, cv.correct) == (3, 140, correct)


def test_seed_chooses_the_folds():
    assert len({pokeclass.train(cv=2, seed=seed).cv.correct for seed in range(4)}) > 1


@pytest.mark.parametrize(
    "numbers",
    [[7, 503], (7, "samurott"), np.array([7, 503]), np.array([7.0, 503.0]), pd.Series([7, 503])],
)
def test_a_list_of_numbers_is_so_many_pokemon(report, numbers):
    answers = report.classifier.predict(numbers)
    assert [answer.name for answer in answers.predictions] == ["Squirtle", "Samurott"]


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, np.float32])
def test_stats_in_any_sequence(report, kind):
    (typed,) = report.classifier.predict(stats=kind([95, 100, 85, 108, 70, 70])).predictions
    assert typed.probabilities == report.classifier.predict(503).predictions[0].probabilities


# What each function needs, so that one argument at a time can be wrong.
CALLS = {
    "compare": {"model": "tied", "features": "stats"},
    "dataset": {},
    "evaluate": {},
    "explain": {"pokemon": 7},
    "likelihood": {"type": "water"},
    "load": {"path": "absent.json"},
    "matchup": {},
    "parameters": {},
    "predict": {"stats": [50] * 6},
    "sample": {"type": "water"},
    "save": {"path": "model.json"},
    "scout": {"moves": "surf"},
    "train": {},
}


@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_kind_of_argument_is_named(report, name):
    function = getattr(pokeclass, name)
    parameters = inspect.signature(function).parameters
    usual = CALLS[name] | ({"classifier": report.classifier} if "classifier" in parameters else {})
    for keyword, parameter in parameters.items():
        if parameter.kind is not parameter.VAR_POSITIONAL:
            with pytest.raises(PokeclassError, match=f"^{keyword} is a Report. Give "):
                function(**usual | {keyword: report})


@pytest.mark.parametrize(
    "wrong", [7.5, None, float("nan"), [[object()]], b"7", {"hp": 95}, True, np.ones((2, 6))]
)
def test_what_is_no_pokemon_is_refused(report, wrong):
    with pytest.raises(PokeclassError, match=r"^pokemon is "):
        report.classifier.predict(wrong)


@pytest.mark.parametrize(
    ("keywords", "in_python", "options", "in_a_shell"),
    [
        ({"shrinkage": 2}, "shrinkage", "--shrinkage 2", "--shrinkage"),
        ({"model": "logistic", "l2": -1}, "l2", "--model logistic --l2 -1", "--l2"),
        ({"cv": 1}, "cv is 1", "--cv 1", "--cv is 1"),
        ({"split": "x"}, "split=None", "--split x", "--split none"),
        ({"columns": {"luck": "x"}}, "columns", "--column luck=x", "--column"),
        ({"descent": Descent()}, "model='logistic'", "--solver gd", "--model logistic"),
        ({"priors": {"water": 0.5}}, "priors", "--priors water=0.5", "--priors"),
    ],
)
def test_an_error_names_the_keyword_or_the_option(cli, keywords, in_python, options, in_a_shell):
    assert cli(f"train {options}").refused(in_a_shell)
    with pytest.raises(PokeclassError, match=in_python) as error:
        pokeclass.train(**keywords)
    assert "--" not in str(error.value)
