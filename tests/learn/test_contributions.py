"""A row's evidence is told by feature, in the row's own values, and adds up."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

import pokeclass
from tests.helpers import saved


def loans(rows=400):
    generator = np.random.default_rng(0)
    age, debt = generator.uniform(20, 70, rows).round(), generator.normal(0, 1, rows).round(2)
    home = generator.choice(["owns", "rents", "shares"], rows)
    risk = 3 * (abs(age - 45) < 8) + debt + 3 * debt * (home == "rents") + (home == "shares")
    late = np.where(risk + generator.logistic(size=rows) > 2, "yes", "no")
    return pd.DataFrame({"age": age, "debt": debt, "home": home, "late": late})


def fitted(rows, **options):
    return pokeclass.train(data=rows, label="late", split=None, **options).classifier


@pytest.mark.parametrize(
    "options",
    [
        {"model": "tied"},
        {"model": "naive-bayes"},
        {"model": "logistic", "curves": True, "products": True},
        {"model": "logistic", "features": "age,debt,home,age*debt"},
        {"model": "best"},
    ],
    ids=str,
)
def test_each_feature_has_one_line_and_the_baseline_hides_nothing(options):
    classifier, baselines = fitted(loans(), **options), set()
    for stats in ("45,1.5,rents", "22,-1,owns", "68,0.3,shares"):
        found = classifier.explain(stats=stats)
        names = [part.feature for part in found.contributions]
        assert len(set(names)) == len(names)
        assert {name for pair in names for name in pair.split(" × ")} == {"age", "debt", "home"}
        total = found.baseline + sum(part.log_odds for part in found.contributions)
        assert total == pytest.approx(logit(found.prediction.probabilities[found.answer]))
        baselines.add(round(abs(found.baseline), 8))
    assert len(baselines) == 1


def test_curves_and_pairs_are_told_in_the_row_s_own_values():
    classifier = fitted(loans(), model="logistic", curves=True, products=True)
    found = classifier.explain(stats="45,1.5,rents")
    values = {part.feature: part.value for part in found.contributions}
    assert (values["age"], values["home"], values["debt × home"]) == (45, "rents", [1.5, "rents"])
    assert {
        "Its age (45) suits yes better than no.",
        "Its debt (1.5), together with its home (rents), suits yes better than no.",
    } <= set(found.reasons)


def test_the_less_likely_class_is_explained_when_the_threshold_makes_it_the_answer(cli):
    cli(f"train --data {saved(loans())} --label late --threshold yes=5%")
    found = cli("explain --stats 45,0,owns --json").json
    assert (found["predicted"], found["answer"], found["runner_up"]) == ("yes", "yes", "no")
    assert logit(0.05) < found["log_odds"] < 0
    assert found["threshold"] == {"class": "yes", "probability": 0.05}
    assert "from log-odds of -2.9444 on" in cli("explain --stats 45,0,owns").out


def messages(rows=200):
    generator = np.random.default_rng(0)
    late = generator.random(rows) < 0.4
    usual = ["the", "bill", "was", "sent", "to", "you", "in", "may", "with", "a", "note"]
    texts = [
        " ".join([*generator.choice(usual, 8), "sorry" if is_late == is_usual else "thanks"])
        for is_late, is_usual in zip(late, generator.random(rows) < 0.9, strict=True)
    ]
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(
        generator.integers(0, 300, rows) + 200 * late, "D"
    )
    columns = {"text": texts, "due": days.strftime("%d/%m/%Y")}
    return pd.DataFrame(columns | {"late": np.where(late, "yes", "no")})


@pytest.mark.parametrize("model", ["naive-bayes", "logistic", "tied"])
def test_a_text_is_one_line_with_its_telling_words_and_a_date_is_a_date(model):
    found = fitted(messages(), model=model).explain(stats="Sorry about the bill;25/03/2021")
    assert {part.feature: part.value for part in found.contributions} == {
        "text": "Sorry about the bill",
        "due": "2021-03-25",
    }
    assert found.telling_words[0].word == "sorry"
    assert {word.word for word in found.telling_words} == {"sorry", "the", "bill"}
    assert "Its late due (2021-03-25) suits yes better than no." in found.reasons
    assert any(reason.startswith('Having "sorry"') for reason in found.reasons)


def test_the_curves_of_a_list_of_moves_quote_the_moves():
    classifier = pokeclass.train(model="tied", features="moves", curves=True).classifier
    values = {each.feature: each.value for each in classifier.explain("squirtle").contributions}
    assert "Water Gun" in values["moves"]
