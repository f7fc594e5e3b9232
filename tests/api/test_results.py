"""Results behave as values in a notebook: they show, compare, copy and share nothing."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest

import pokeclass
from pokeclass.game.loading import load
from pokeclass.game.schema import DexSource
from tests.expected import WATER_NORMAL
from tests.helpers import EVERY_MODEL, water_normal


def trained(model="tied"):
    return pokeclass.train(model=model, features="all").classifier


def whole():
    return pokeclass.train(types="all").classifier


# For each public class, how to get one from a number. Another number gives another result.
RESULTS = {
    "Answers": lambda n: pokeclass.predict(None, range(n, 40)),
    "Attack": lambda n: pokeclass.predict(None, 3 * n).predictions[0].attacks[0],
    "Classifier": lambda n: pokeclass.train(data=water_normal(300 * n), split=None).classifier,
    "Comparison": lambda n: pokeclass.compare(features="stats", split=200 * n),
    "Draws": lambda n: pokeclass.sample(trained(), "water", 500, seed=n),
    "Evaluation": lambda n: pokeclass.train(types="all", split=200 * n).test,
    "Likelihood": lambda n: pokeclass.likelihood(
        pokeclass.train(features="stats").classifier, ["water", "normal"][n - 1]
    ),
    "Matchup": lambda n: pokeclass.matchup(n)[0],
    "Matchups": lambda n: pokeclass.matchup(range(n, 40)),
    "Parameters": lambda n: pokeclass.parameters([None, whole()][n - 1]),
    "Prediction": lambda n: pokeclass.predict(None, n).predictions[0],
    "Reasons": lambda n: pokeclass.explain([None, whole()][n - 1], 503),
    "Report": lambda n: pokeclass.train(types="all", split=200 * n, mistakes=50),
    "Review": lambda n: pokeclass.review(data=water_normal(40 * n)),
    "Turn": lambda n: pokeclass.battle().say(f"hit fire={n}"),
    "Score": lambda n: pokeclass.train(split=200 * n).train,
    "Typing": lambda n: pokeclass.predict(None, n).predictions[0].typings[0],
}


def arrays_in(value):
    if isinstance(value, np.ndarray):
        return [value]
    if dataclasses.is_dataclass(value):
        value = [part for name, part in vars(value).items() if name != "classifier"]
    if isinstance(value, list | tuple):
        return [array for part in value for array in arrays_in(part)]
    return []


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_a_value(name):
    result, again, other = map(RESULTS[name], (1, 1, 2))
    assert isinstance(result, getattr(pokeclass, name))
    assert len(repr(result)) < 200
    assert (result == again, result == other, result == name) == (True, False, False)
    for duplicate in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert (type(duplicate), duplicate) == (type(result), result)


def test_a_copy_keeps_what_equality_does_not_see():
    attack = pickle.loads(pickle.dumps(pokeclass.predict(None, 6))).predictions[0].attacks[0]
    assert attack.super_effective > 0.5 > attack.no_effect
    classifier = pickle.loads(pickle.dumps(pokeclass.train(data=water_normal()).classifier))
    assert classifier.predict(503) == pokeclass.train().classifier.predict(503)


@pytest.mark.parametrize("model", [*EVERY_MODEL, "dual"])
def test_writing_into_parameters_leaves_the_classifier(model):
    classifier = pokeclass.train(model=model, types="water,normal", tune=False).classifier
    before = copy.deepcopy(classifier)
    arrays = arrays_in(pokeclass.parameters(classifier))
    assert len(arrays) >= 4
    for array in arrays:
        if array.flags.writeable:
            array[...] = 7
    assert classifier == before


def test_changing_an_answer_leaves_the_next_one():
    def ask():
        return pokeclass.predict(None, 6).predictions[0], pokeclass.matchup(6)[0]

    before = copy.deepcopy(ask())
    for result in ask():
        for part in vars(result).values():
            if isinstance(part, list | dict):
                part.clear()
    assert ask() == before


def test_html_keeps_the_user_s_text_as_text():
    frame = water_normal().replace({"Type 1": {"Water": "<i>wet"}})
    frame.loc[0, ["Name", "Type 1"]] = "<script>", "<u>odd"
    report = pokeclass.train(data=frame, types="<i>wet,Normal")
    one, many = (report.classifier.predict(frame.head(rows)) for rows in (1, 3))
    assert "<script>" in " ".join(one.notes)
    for result in (report, one, many, pokeclass.Comparison([report])):
        html = result._repr_html_()
        assert "<table" in html
        assert "&lt;i&gt;wet" in html
        assert not any(tag in html for tag in ("<script>", "<i>", "<u>"))
    assert "Note: &lt;script&gt;" in one._repr_html_()


def test_html_of_a_long_table_is_cut_short():
    assert 20 < trained().predict(range(1, 300))._repr_html_().count("<tr") < 40


def test_methods_are_the_functions():
    classifier = trained()
    assert classifier.predict(503).predictions[0].probabilities["Water"] == pytest.approx(
        0.784, 1e-3
    )
    assert classifier.explain(503) == pokeclass.explain(classifier, 503)
    assert classifier.evaluate(split=500) == pokeclass.evaluate(classifier, split=500)
    classifier.save("model.json")
    assert pokeclass.load("model.json") == classifier


def test_a_report_hands_out_the_built_in_model():
    builtin = pokeclass.evaluate(None, data=pokeclass.dataset("national").tail(3)).classifier
    assert builtin.predict(6).predictions == pokeclass.predict(None, 6).predictions


def test_compare_gives_a_report_for_each_model_and_set_of_features():
    reports = pokeclass.compare(model=["tied", "logistic"], features=["all", ["defense", "sp_def"]])
    correct = {(model, features): right for model, features, _, right, _ in WATER_NORMAL}
    assert [report.test.correct for report in reports] == [
        correct[model, features]
        for features in ("all", "defense,sp_def")
        for model in ("tied", "logistic")
    ]


def test_a_table_refuses_a_column_that_does_not_exist():
    with pytest.raises(KeyError, match="typo"):
        load(DexSource("classic"), ["hp"])["typo"]
