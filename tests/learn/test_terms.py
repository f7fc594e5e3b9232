"""Curves, products and pairs are made from the features' own columns."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import pokeclass
from pokeclass.core.ramps import knots
from tests.helpers import EVERY_MODEL, saved


def xor(rows=200):
    length, width = np.random.default_rng(0).uniform(-1, 1, size=(2, rows)).round(3)
    return pd.DataFrame({"length": length, "width": width, "y": (length * width > 0) * 1})


def band(rows=400):
    """Only a middling dose works, so no straight line parts the classes."""
    dose, noise = np.random.default_rng(0).uniform(0, 10, size=(2, rows)).round(2)
    return pd.DataFrame({"dose": dose, "noise": noise, "y": ((dose > 3) & (dose < 7)) * 1})


def trained(rows, **options):
    return pokeclass.train(data=rows, label="y", split=None, **options).classifier


def columns_at(classifier, *plain):
    values = classifier.encoder.extend(np.array([plain], dtype=float))[0]
    return {column.label: v for column, v in zip(classifier.encoder.columns, values, strict=True)}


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
    values = columns_at(trained(rows, products=True), 0.5, 9, 1, 0)
    assert (len(values), "kind: p × kind: q" in values) == (4 + 7, False)
    z = (0.5 - rows["length"].mean()) / rows["length"].std(ddof=0)
    assert values["length × width"] == pytest.approx(z / 2 * 3 / 2)


@pytest.mark.parametrize("side", [1, -1], ids=["right", "left"])
def test_a_long_tail_is_compressed_around_its_median(side):
    # Its skewness alone marks this tail as long, since its kurtosis is under 6.
    fare = side * np.random.default_rng(0).beta(1, 6, 300).round(4)
    z = (fare - fare.mean()) / fare.std()
    assert (side * (z**3).mean() > 1, (z**4).mean() < 6) == (True, True)
    classifier = trained(pd.DataFrame({"fare": fare, "y": [0, 1] * 150}), products=True)
    median = np.median(fare)
    distances = np.abs(fare - median)
    width = np.median(distances[distances > 0])
    u = np.arcsinh((fare - median) / width)
    factor = (np.arcsinh((side * 0.4 - median) / width) - u.mean()) / u.std() / 2
    expected = {"fare": side * 0.4, "fare: compressed": factor, "fare × fare": factor**2}
    assert columns_at(classifier, side * 0.4) == pytest.approx(expected)


def test_too_many_products_are_refused_with_their_count(cli):
    wide = pd.DataFrame(np.random.default_rng(0).uniform(size=(40, 70))).add_prefix("c")
    line = f"train --label y --products --data {saved(wide.assign(y=[0, 1] * 20))}"
    assert cli(line).refused("2,485 products")


@pytest.mark.parametrize("model", EVERY_MODEL)
def test_curves_find_a_band(model):
    report = pokeclass.train(data=band(), label="y", model=model, curves=True)
    assert (report.as_json()["curves"], report.test.accuracy > 0.9) == (True, True)
    report.classifier.save("model.json")
    assert pokeclass.load("model.json").predict(band()) == report.classifier.predict(band())


def test_compare_takes_curves(cli):
    line = f"compare --label y --model tied,logistic --json --data {saved(band())}"
    straight, bent = (cli(line + flag).json for flag in ("", " --curves"))
    assert max(r["test"]["accuracy"] for r in straight) < 0.7
    assert min(r["test"]["accuracy"] for r in bent) > 0.9


def test_a_ramp_rises_to_a_half_between_two_values():
    rows = pd.DataFrame({"dose": [1, 2, 4, 8] * 10, "two": [3, 5] * 20, "y": [0, 1, 1, 0] * 10})
    assert columns_at(trained(rows, curves=True), 3, 5) == {
        "dose": 3,
        "two": 5,
        "dose: 1 to 2": 0.5,
        "dose: 2 to 4": 0.25,
        "dose: 4 to 8": 0,
    }


def test_a_date_s_ramps_are_named_by_dates():
    days = pd.date_range("2024-01-01", periods=200).strftime("%Y-%m-%d")
    classifier = trained(pd.DataFrame({"day": days, "y": [0, 1] * 100}), curves=True)
    assert classifier.encoder.columns[1].label == "day: 2024-01-02 to 2024-01-20"


def test_knots_are_quantiles_and_pass_over_an_outlier():
    values = np.append(np.arange(1.0, 1000), 1e9)
    assert knots(values, 4).tolist() == [25, 250, 500, 750, 975]


def test_a_column_that_is_mostly_zero_spends_its_knots_on_the_rest():
    found = knots(np.append(np.zeros(9000), np.arange(1.0, 1001)), 10)
    assert (found[0], len(found) >= 10, np.diff(found).max() < 125) == (0, True, True)


@pytest.mark.parametrize("options", [{"model": "logistic", "curves": True}, {"model": "best"}])
def test_beyond_the_training_range_an_effect_goes_on_straight(options):
    classifier = trained(band(), **options)
    for doses in ([100, 200, 300], [-100, -200, -300]):
        x = classifier.encoder.extend(np.column_stack([doses, [5.0] * 3]))
        first, second = np.diff(classifier.model.log_scores(x) @ [1, -1])
        assert first == pytest.approx(second)


def test_a_wide_table_gets_fewer_ramps():
    wide = pd.DataFrame(np.random.default_rng(0).uniform(size=(40, 400))).add_prefix("c")
    classifier = trained(wide.assign(y=[0, 1] * 20), model="naive-bayes", curves=True, tune=False)
    assert len(classifier.encoder.columns) == 400 * (1 + 4)


def test_a_named_product_is_in_the_numbers_own_units():
    rows = band().assign(y=np.random.default_rng(1).integers(0, 2, 400))
    classifier = trained(rows, model="logistic", features="dose,noise,dose*noise", tune=False)
    x = np.column_stack([rows["dose"], rows["noise"], rows["dose"] * rows["noise"]])
    peer = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10).fit(x, rows["y"])
    assert [column.label for column in classifier.encoder.columns][-1] == "dose*noise"
    assert [1, -1] @ classifier.model.weights == pytest.approx(peer.coef_[0], rel=1e-4)


def test_a_named_product_refuses_a_category():
    with pytest.raises(pokeclass.PokeclassError, match="kind"):
        trained(band().assign(kind=["p", "q"] * 200), features="dose,kind,dose*kind")


@pytest.mark.parametrize("options", [{"curves": True, "products": True}, {"model": "best"}])
def test_a_made_column_is_missing_just_where_one_of_its_sources_is(options):
    rows = xor().assign(kind=["p", "q", "r", "r"] * 50)
    encoder = trained(rows, **options).encoder
    assert (0, 1) in encoder.sources
    for feature, columns in enumerate(([0], [1], [2, 3, 4])):
        plain = np.array([[0.3, -0.2, 0, 1, 0]])
        plain[0, columns] = np.nan
        lacking = [feature in source for source in encoder.sources]
        assert np.isnan(encoder.extend(plain)[0]).tolist() == lacking


@pytest.mark.parametrize(
    "entry",
    [
        {"kind": "waves"},
        {"kind": "curves", "columns": [2], "lows": [0], "highs": [1]},
        {"kind": "curves", "columns": [0], "lows": [1], "highs": [1]},
        {"kind": "curves", "columns": [0], "lows": [], "highs": [1]},
        {"kind": "plain_products", "pairs": [[0, -1]]},
        {
            "kind": "pairs",
            "columns": [0],
            "lows": [0],
            "highs": [1],
            "centres": [0],
            "pairs": [[1]],
        },
    ],
)
def test_a_file_whose_terms_do_not_fit_is_refused(entry, write):
    trained(xor(), model="logistic", features="length,width,length*width").save("model.json")
    document = json.loads(Path("model.json").read_text("utf-8"))
    with pytest.raises(pokeclass.PokeclassError, match=r"do not fit|kind of term"):
        pokeclass.load(write(json.dumps(document | {"terms": [entry]}), "broken.json"))


def test_a_product_too_large_for_a_model_file_is_refused():
    rows = xor().assign(length=lambda f: f["length"] * 1e17, width=lambda f: f["width"] * 1e17)
    with pytest.raises(pokeclass.PokeclassError, match=r'"length\*width" goes beyond 1e\+30'):
        pokeclass.train(data=rows, label="y", features="length*width")
