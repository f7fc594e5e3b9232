"""Products bend a boundary, and `best` chooses by cross-validation on the training rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import log_loss

import pokeclass
from pokeclass.core.folds import assign_folds
from tests.helpers import saved


def xor(rows=200):
    length, width = np.random.default_rng(0).uniform(-1, 1, size=(2, rows)).round(3)
    return pd.DataFrame({"length": length, "width": width, "y": (length * width > 0) * 1})


@pytest.mark.parametrize("model", ["tied", "naive-bayes", "logistic", "least-squares"])
def test_products_part_xor(model):
    plain, bent = (
        pokeclass.train(data=xor(), label="y", model=model, products=products)
        for products in (False, True)
    )
    assert plain.test.accuracy < 0.7 < 0.85 < bent.test.accuracy
    bent.classifier.save("model.json")
    loaded = pokeclass.load("model.json")
    assert loaded.predict(xor()) == bent.classifier.predict(xor())
    assert loaded.explain(stats="0.8,0.8").contributions[0].feature == "length × width"


def test_the_four_rows_of_xor(cli, write):
    cli(
        "train --label y --model logistic --products --split none --data",
        write("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"),
    )
    assert [row["predicted"] for row in cli("predict --json --file rows.csv").json] == list("0110")


def test_a_product_is_of_standardised_halves_and_never_of_one_category():
    rows = xor().assign(kind=["p", "q"] * 100)
    classifier = pokeclass.train(data=rows, label="y", products=True, split=None).classifier
    products = pokeclass.parameters(classifier).columns[4:]
    assert (len(products), "kind: p × kind: q" in products) == (7, False)
    values = {c.feature: c.value for c in classifier.explain(stats="0.5,9,p").contributions}
    z = (0.5 - rows["length"].mean()) / rows["length"].std(ddof=0)
    assert values["length × width"] == pytest.approx(z / 2 * 3 / 2)


def test_too_many_products_are_refused_with_their_count(cli):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 70))).add_prefix("c")
    line = f"train --label y --json --data {saved(wide.assign(y=[0, 1] * 20))}"
    assert cli(line, "--products").refused("2,487 products")
    report = cli(line, "--model", "best").json
    assert len(report["candidates"]) == 4


def test_best_saves_an_ordinary_model(cli):
    report = cli("train --label y --model best --json --data", saved(xor())).json
    first = report["candidates"][0]
    assert (
        (report["model"], report["products"])
        == (first["model"], first["products"])
        == ("logistic", True)
    )
    losses = [candidate["log_loss"] for candidate in report["candidates"]]
    assert (losses, len(losses)) == (sorted(losses), 5)
    same = cli("train --label y --model logistic --products --no-save --json --data rows.csv").json
    assert cli("evaluate --json").json["test"] == same["test"] == report["test"]
    assert "logistic with products" in cli("train --label y --model best --data rows.csv").out
    assert "best chose" in cli("compare --label y --model tied,best --data rows.csv").out


def test_a_candidate_s_measures_are_those_of_its_folds():
    iris = load_iris(as_frame=True)
    x, y = iris.data.to_numpy(), iris.target.to_numpy()
    folds, held = assign_folds(np.arange(150), y, 5, 0), np.empty((150, 3))
    for fold in range(5):
        peer = LinearDiscriminantAnalysis(solver="lsqr").fit(x[folds != fold], y[folds != fold])
        held[folds == fold] = peer.predict_proba(x[folds == fold])
    report = pokeclass.train(data=iris.frame, label="target", model="best", split=None, tune=False)
    (tied,) = (each for each in report.candidates if each.model == "tied")
    assert (tied.log_loss, tied.accuracy) == pytest.approx(
        (log_loss(y, held), (held.argmax(1) == y).mean())
    )


def test_best_works_on_pokemon(cli):
    report = cli("train --model best --json").json
    assert (len(report["candidates"]), report["test"]["rows"]) == (5, 70)
    assert cli("explain 503").code == 0


def test_a_few_numbers_with_plenty_of_rows_get_the_textbook_s_fit():
    iris = load_iris(as_frame=True).frame

    def is_tuned(rows, **options):
        return bool(pokeclass.train(data=rows, label="target", **options).as_json()["tuned"])

    assert not is_tuned(iris)
    assert all(
        [
            is_tuned(iris, tune=True),
            is_tuned(iris[::5]),
            is_tuned(iris.assign(kind=["p", "q"] * 75)),
        ]
    )


def test_a_long_table_is_tuned_on_as_many_folds_as_it_takes(monkeypatch):
    from pokeclass.learn import training

    used, cross_validate = [], training.cross_validate
    monkeypatch.setattr(training, "_ENOUGH_HELD_OUT", 70)
    monkeypatch.setattr(
        training, "cross_validate", lambda *a: used.append(len(a[2])) or cross_validate(*a)
    )
    for model in ("tied", "best"):
        pokeclass.train(data=xor(), label="y", split=None, tune=True, model=model)
    assert used == [2, 5, 5, 5, 5, 5]


def test_a_long_tail_is_compressed_around_its_median():
    fare = np.random.default_rng(0).lognormal(0, 1.5, 300).round(3)
    rows = pd.DataFrame({"fare": fare, "y": (np.abs(np.log(fare)) < 1) * 1})
    report = pokeclass.train(data=rows, label="y", model="logistic", products=True, split=None)
    assert report.train.accuracy > 0.95
    report.classifier.save("model.json")
    found = pokeclass.load("model.json").explain(stats="4").contributions
    median = np.median(fare)
    width = np.median(np.abs(fare - median))
    u = np.arcsinh((fare - median) / width)
    factor = (np.arcsinh((4 - median) / width) - u.mean()) / u.std() / 2
    expected = {"fare": 4, "fare: compressed": factor, "fare × fare": factor**2}
    assert {each.feature: each.value for each in found} == pytest.approx(expected)


def test_a_table_without_noise_gets_a_weaker_penalty():
    x, shared = np.random.default_rng(0).normal(size=(2, 300))
    rows = pd.DataFrame({"u": shared + 0.03 * x, "v": shared, "w": x**2, "y": (x > 0) * 1})
    report = pokeclass.train(data=rows, label="y", model="logistic", tune=True)
    assert report.as_json()["tuned"]["l2"] < 0.3
