"""PokeClassifier keeps scikit-learn's conventions, and answers as its peers and `train` do."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import pokeclass
from pokeclass.sklearn import PokeClassifier
from tests.helpers import ROOT, STAT_TITLES, blobs, water_normal

MODELS = ["tied", "separate", "naive-bayes", "logistic"]
IRIS = load_iris(return_X_y=True)


def passengers(rows=120):
    """Return a frame with an ID, names, categories and gaps, and who of them survived."""
    generator = np.random.default_rng(0)
    age, sex = generator.normal(35, 12, rows).round(1), generator.choice(["f", "m"], rows)
    survived = (age - 35) / 12 + 2 * (sex == "m") + generator.normal(size=rows) < 1
    frame = pd.DataFrame(
        {
            "id": np.arange(rows),
            "name": [f"Person {n}" for n in range(rows)],
            "age": np.where(generator.random(rows) < 0.2, np.nan, age),
            "sex": sex,
            "port": generator.choice(["C", "Q", "S", None], rows),
        }
    )
    return frame, pd.Series(survived.astype(int), name="survived")


@parametrize_with_checks([PokeClassifier(model) for model in MODELS])
def test_scikit_learn_s_own_checks(estimator, check):
    check(estimator)


def test_column_names_are_held_to():
    check_dataframe_column_names_consistency("PokeClassifier", PokeClassifier())


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("model", "peer"),
    [
        ("tied", LinearDiscriminantAnalysis(solver="lsqr")),
        ("naive-bayes", GaussianNB(var_smoothing=0)),
        ("logistic", LogisticRegression(C=1e12, tol=1e-8, solver="newton-cg")),
    ],
)
def test_probabilities_are_scikit_learn_s(model, peer, classes):
    x, y = blobs(1, classes, 3)
    ours = PokeClassifier(model).fit(x, y)
    assert ours.predict_proba(x) == pytest.approx(peer.fit(x, y).predict_proba(x), abs=1e-5)


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        ("tied", LinearDiscriminantAnalysis(solver="lsqr")),
        ("logistic", LogisticRegression(C=1e12, tol=1e-8, solver="newton-cg")),
        ("least-squares", RidgeClassifier(alpha=0)),
    ],
)
def test_weights_of_two_classes_have_scikit_learn_s_sign_and_shape(model, peer):
    x, y = blobs(2, 2, 3)
    ours, peer = PokeClassifier(model).fit(x, y), peer.fit(x, y)
    assert ours.coef_ == pytest.approx(np.atleast_2d(peer.coef_), rel=1e-4)
    assert ours.intercept_ == pytest.approx(peer.intercept_, rel=1e-4)
    assert ours.decision_function(x) == pytest.approx(peer.decision_function(x), abs=1e-4)


@pytest.mark.parametrize("priors", [[0.2, 0.8], {1: 0.8, 0: 0.2}, pd.Series({1: 0.8, 0: 0.2})])
def test_priors_and_means_follow_the_sorted_classes(priors):
    x, y = blobs(3, 2, 2)
    ours = PokeClassifier(priors=priors).fit(x, y)
    assert ours.priors_ == pytest.approx([0.2, 0.8])
    assert ours.means_ == pytest.approx(np.array([x[y == k].mean(axis=0) for k in (0, 1)]))


def test_a_model_has_only_its_own_attributes():
    names = ("coef_", "intercept_", "means_", "priors_", "predict_proba")
    estimator, found = PokeClassifier(), {}
    for model in ("tied", "separate", "logistic", "least-squares"):
        estimator.set_params(model=model).fit(*IRIS)
        found[model] = [hasattr(estimator, name) for name in names]
    assert found == {
        "tied": [True, True, True, True, True],
        "separate": [False, False, True, True, True],
        "logistic": [True, True, False, False, True],
        "least-squares": [True, True, False, False, False],
    }


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame])
def test_every_number_column_has_its_weight(container):
    x, y = IRIS
    x = np.column_stack([np.arange(150), np.ones(150), x])
    ours = PokeClassifier().fit(container(x), y)
    assert ours.coef_.shape == (3, 6)
    assert ours.decision_function(container(x)) == pytest.approx(x @ ours.coef_.T + ours.intercept_)


@pytest.mark.parametrize(
    "classes",
    [
        np.array([-1, 3, 20], dtype=np.int8),
        np.array([1.0, 2.0, 10.0]),
        np.array(["", "?", "NaN"]),
        np.array(["1", "1.0", "a"], dtype=object),
        np.array([False, True, True]),
    ],
    ids=str,
)
@pytest.mark.parametrize("has_text", [False, True])
def test_labels_come_back_as_they_were(classes, has_text):
    x = pd.DataFrame({"label": np.repeat([0.0, 5, 10], 10) + np.tile([0, 0.1], 15)})
    x, y = x.assign(side=["l", "r", "r"] * 10) if has_text else x, np.repeat(classes, 10)
    ours = PokeClassifier("logistic").fit(x, y)
    assert ours.classes_.tolist() == sorted(set(classes.tolist()))
    assert (ours.predict(x).dtype, ours.predict(x).tolist()) == (y.dtype, y.tolist())


@pytest.mark.parametrize("model", [*MODELS, "best"])
@pytest.mark.parametrize("columns", [["id", "name", "age", "sex", "port"], ["age"]])
def test_a_frame_is_answered_as_train_answers_it(model, columns):
    x, y = passengers()
    x, new = x[columns][:90], x[columns][90:].assign(age=x["age"])
    ours = PokeClassifier(model).fit(x, y[:90])
    rows = x.assign(survived=y)
    native = pokeclass.train(data=rows, label="survived", model=model, split=None).classifier
    expected = [each.probabilities["1"] for each in native.predict(new.assign(n="x")).predictions]
    assert ours.predict_proba(new)[:, 1] == pytest.approx(expected)


def test_columns_and_notes_say_how_a_frame_was_read():
    x, y = passengers()
    ours = PokeClassifier().fit(x.set_index(x["age"].rename("years")), y)
    assert ours.columns_ == [
        *("age", "sex: f", "sex: m", "port: C", "port: Q", "port: S"),
        *("age: missing", "port: missing"),
    ]
    assert any('"id", "name"' in note for note in ours.notes_)
    assert b"Person 119" not in pickle.dumps(ours)


def test_an_array_with_text_is_read_as_its_frame():
    x, y = passengers()
    x = x[["age", "sex", "port"]]
    ours, cells = PokeClassifier().fit(x.to_numpy(), y), x.to_numpy().tolist()
    assert ours.predict_proba(cells) == pytest.approx(PokeClassifier().fit(x, y).predict_proba(x))


def test_a_gap_that_training_never_had_is_marginalised_out():
    x, y = IRIS
    asked = np.column_stack([x[:, :3], np.full(150, np.nan)])
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(x[:, :3], y).predict_proba(x[:, :3])
    assert PokeClassifier().fit(x, y).predict_proba(asked) == pytest.approx(expected)


def test_separate_takes_a_total_beside_its_parts():
    rows = water_normal(below=400)
    x, y = rows[["Total", *STAT_TITLES]], rows["Type 1"]
    parts = [own[STAT_TITLES] for _, own in rows.groupby("Type 1")]
    scores = [
        multivariate_normal(own.mean(), own.cov(ddof=0)).logpdf(x[STAT_TITLES]) + np.log(len(own))
        for own in parts
    ]
    ours = PokeClassifier("separate").fit(x, y)
    assert ours.predict_proba(x) == pytest.approx(softmax(np.transpose(scores), axis=1))


def test_naive_bayes_joins_numbers_and_categories():
    x, y = blobs(4, 3, 2)
    codes = (y + np.random.default_rng(0).integers(0, 3, len(y)))[:, None] % 4
    frame = pd.DataFrame(x).assign(code=pd.Categorical(codes[:, 0])).rename(columns=str)
    numbers, values = GaussianNB(var_smoothing=0).fit(x, y), CategoricalNB(alpha=1).fit(codes, y)
    joint = numbers.predict_proba(x) * values.predict_proba(codes) / numbers.class_prior_
    ours = PokeClassifier("naive-bayes", tune=False, smoothing=1).fit(frame, y)
    assert ours.predict_proba(frame) == pytest.approx(joint / joint.sum(axis=1, keepdims=True))


def test_cross_validation_searches_and_pipelines_work():
    peer = cross_val_score(LinearDiscriminantAnalysis(solver="lsqr"), *IRIS)
    scaled = make_pipeline(StandardScaler(), PokeClassifier())
    assert cross_val_score(scaled, *IRIS).tolist() == peer.tolist()
    x, y = passengers()
    assert cross_val_score(PokeClassifier(), x, y, scoring="roc_auc").mean() > 0.75
    sparse = make_pipeline(OneHotEncoder(), PokeClassifier("logistic")).fit(x[["sex"]], y)
    assert sparse.predict(x[["sex"]]).tolist() == (x["sex"] == "f").tolist()

    corners = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    search = GridSearchCV(PokeClassifier("logistic"), {"products": [False, True]})
    search.fit(corners, corners.prod(axis=1) > 0)
    assert (search.best_params_, search.best_score_ > 0.9) == ({"products": True}, True)


def with_signal(rows=400):
    generator = np.random.default_rng(1)
    signal, noise = generator.normal(size=(2, rows))
    kind = generator.choice(["u", "v", "w"], rows)
    frame = pd.DataFrame({"id": np.arange(rows), "signal": signal, "noise": noise, "c": kind})
    return frame, 3 * signal + 3 * (kind == "w") + generator.logistic(size=rows) > 1


@pytest.mark.parametrize("options", [{}, {"model": "naive-bayes"}, {"curves": True}])
@pytest.mark.parametrize("headers", [None, [" id", "signal ", "a  b", "c\n"]])
def test_a_selector_picks_the_input_columns_that_matter(options, headers):
    x, y = with_signal()
    x = x.set_axis(headers or x.columns, axis=1)
    selector = SelectFromModel(PokeClassifier(**options), threshold=-np.inf, max_features=2)
    assert selector.fit(x, y).get_support().tolist() == [False, True, False, True]
    assert selector.estimator_.feature_importances_[0] == 0


@pytest.mark.parametrize("gapped", ["noise", "signal"])
def test_recursive_elimination_takes_a_gap(gapped):
    x, y = with_signal()
    x = x[["id", "noise", "signal"]].copy()
    x.loc[3, gapped] = np.nan
    chosen = RFE(PokeClassifier("logistic"), n_features_to_select=1).fit(x, y)
    assert chosen.get_feature_names_out().tolist() == ["signal"]


def test_coef_follows_the_model_s_columns():
    x, y = with_signal()
    ours = PokeClassifier("logistic").fit(x, y)
    expanded = pd.get_dummies(x, prefix_sep=": ")[ours.columns_].to_numpy(float)
    assert ours.decision_function(x) == pytest.approx(expanded @ ours.coef_[0] + ours.intercept_)


@pytest.mark.parametrize("getter", ["coef_", lambda fitted: fitted.coef_])
def test_a_selector_that_insists_on_coef_fails_with_the_cause(getter):
    x, y = with_signal()
    selector = SelectFromModel(PokeClassifier("logistic"), importance_getter=getter).fit(x, y)
    with pytest.raises(AttributeError, match="Use feature_importances_"):
        selector.get_support()


def test_importance_is_the_mean_absolute_contribution():
    x, y = blobs(2, 2, 3)
    (w,) = LinearDiscriminantAnalysis(solver="lsqr").fit(x, y).coef_
    expected = np.abs(w * (x - x.mean(axis=0))).mean(axis=0)
    assert PokeClassifier().fit(x, y).feature_importances_ == pytest.approx(expected)


@pytest.mark.parametrize("labels", [[0, 1], ["a", "b"], ["no", "yes"], [False, True]], ids=str)
@pytest.mark.parametrize("form", ["bare", "positive", "negative"])
def test_answers_follow_the_threshold(labels, form):
    x, y = blobs(2, 2, 3)
    threshold = {"bare": 0.2, "positive": {labels[1]: 0.2}, "negative": {labels[0]: 0.8}}[form]
    ours = PokeClassifier(threshold=threshold).fit(x, np.array(labels)[y])
    chance = LinearDiscriminantAnalysis(solver="lsqr").fit(x, y).predict_proba(x)[:, 1]
    assert ((chance > 0.2) & (chance < 0.5)).any()
    assert (ours.predict(x) == labels[1]).tolist() == (chance > 0.2).tolist()
    assert (ours.decision_function(x) > 0).tolist() == (chance > 0.2).tolist()
    assert ours.predict_proba(x)[:, 1] == pytest.approx(chance)
    assert ours.threshold_ == pytest.approx(0.2)


def test_a_measure_chooses_the_threshold():
    x, y = blobs(2, 2, 3)
    ours = PokeClassifier(threshold="f1").fit(x, y)
    assert ours.threshold_ != 0.5
    assert ours.predict(x).tolist() == (ours.predict_proba(x)[:, 1] > ours.threshold_).tolist()


def test_curves_let_an_effect_bend():
    x = np.random.default_rng(0).uniform(-1, 1, (300, 1))
    y = np.abs(x[:, 0]) < 0.5
    assert PokeClassifier("logistic", curves=True).fit(x, y).score(x, y) > 0.9


def test_many_columns_are_tuned_unless_told_not_to_be():
    wine = load_wine(return_X_y=True)
    assert "shrinkage" in PokeClassifier().fit(*wine).classifier_.tuned
    assert not PokeClassifier(tune=False).fit(*wine).classifier_.tuned


def test_the_native_classifier_can_be_saved_and_asked(cli):
    x, y = load_iris(return_X_y=True, as_frame=True)
    ours = PokeClassifier().fit(x, y)
    ours.classifier_.save("iris.json")
    x.to_csv("new.csv", index=False)
    answers = cli("predict --model-file iris.json --file new.csv --json").json
    assert [int(each["predicted"]) for each in answers] == ours.predict(x).tolist()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "forest"}, "forest"),
        ({"model": "dual"}, "pairs"),
        ({"shrinkage": 2}, "shrinkage is 2"),
        ({"l2": 1}, "l2 applies to"),
        ({"priors": [0.5, 0.5]}, "each of 3 classes"),
        ({"priors": [0.5, 0.5, 0.5]}, "sum to 1.5"),
        ({"threshold": 0.2}, "needs two classes"),
        ({"threshold": 2}, "between 0 and 1"),
        ({"seed": "one"}, "seed is 'one'"),
    ],
)
def test_a_wrong_keyword_is_a_value_error(options, words):
    with pytest.raises(ValueError, match=words):
        PokeClassifier(**options).fit(*IRIS)


def test_nullable_whole_numbers_stay_whole():
    x, y = IRIS
    assert PokeClassifier().fit(x, pd.Series(y, dtype="Int64")).predict(x).dtype == np.int64


def test_a_row_without_a_label_is_a_value_error():
    with pytest.raises(ValueError, match="None in 1 row"):
        PokeClassifier().fit([[1], [2], [3]], ["a", None, "b"])


def python(script):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    command = [sys.executable, "-c", script]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_nothing_about_pokemon_is_imported():
    done = python(
        "import sys; from pokeclass.sklearn import PokeClassifier\n"
        "x = [[n % 7, 'ab'[n % 2]] for n in range(20)]\n"
        "PokeClassifier('best').fit(x, [0, 1] * 10).predict(x)\n"
        "print(*{name.split('.')[1] for name in sys.modules if name.startswith('pokeclass.')})"
    )
    assert "learn" in done.stdout, done.stderr
    assert not {"game", "typings", "battles", "reviews", "pokedex"} & set(done.stdout.split())


def test_without_the_extra_the_message_names_it():
    done = python("import sys; sys.modules['sklearn'] = None; import pokeclass.sklearn")
    assert "ImportError: pokeclass.sklearn needs the sklearn extra" in done.stderr


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_column_with_a_blank_header_keeps_its_place_among_the_importances(place):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 200)
    x = pd.DataFrame({"size": rng.normal(size=200) + 3 * y, "colour": rng.choice([*"rgb"], 200)})
    x.insert(place, "", range(200))
    importances = PokeClassifier("logistic").fit(x, y).feature_importances_
    assert importances[place] == 0
    assert x.columns[importances.argmax()] == "size"
