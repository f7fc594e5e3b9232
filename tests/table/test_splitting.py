"""Rows are split by a share or by a column, and a label that is a number is cut in two."""

import random

import numpy as np
import pandas as pd
import pytest

import pokeclass
from pokeclass.table.rows import Table
from pokeclass.table.splitting import is_for_testing
from tests.helpers import saved
from tests.table.test_guesses import reloaded


def drawn_one_by_one(groups, labels, share, seed):
    """This is the draw that saved models were split by, written as plainly as it can be."""
    left = np.bincount(labels)
    wanted, generator, taken = share * left, random.Random(seed), set()
    for group in sorted(range(groups.max() + 1), key=lambda _: generator.random()):
        rows = np.bincount(labels[groups == group], minlength=len(left))
        gain = sum(abs(wanted[k]) - abs(wanted[k] - rows[k]) for k in np.flatnonzero(rows))
        if gain > 0 and (rows < left)[rows > 0].all():
            wanted, left, taken = wanted - rows, left - rows, taken | {group}
    return [group in taken for group in groups]


@pytest.mark.parametrize("seed", range(30))
def test_a_seed_draws_the_rows_that_it_always_drew(seed):
    generator = np.random.default_rng(seed)
    size, percent = generator.integers(2, 200), generator.choice([10, 25, 30, 50, 99])
    labels = np.unique(generator.geometric(0.4, size).clip(max=9), return_inverse=True)[1]
    columns = {"label": labels.astype(str).astype(object)}
    if seed % 3 == 0:
        columns["group"] = generator.integers(40, size=size).astype(str).astype(object)
    rows = Table("rows", np.arange(size) + 1, columns)
    expected = drawn_one_by_one(rows.split_groups(), labels, percent / 100, seed - 5)
    assert is_for_testing(rows, f"{percent}%", seed - 5).tolist() == expected


def cars(rows=100):
    generator = np.random.default_rng(0)
    weight = generator.normal(3, 0.8, rows).round(2)
    mpg = (45 - 7 * weight + generator.normal(size=rows)).round(1)
    years = 2001 + np.arange(rows) % 5
    return pd.DataFrame(
        {"Year": years, "weight": weight, "mpg": mpg, "y": np.where(mpg > 24, "a", "b")}
    )


def test_rows_test_from_a_column_s_value_on():
    report = pokeclass.train(data=saved(cars()), label="y", drop="mpg", split="year = 2004")
    assert (report.train.rows, report.test.rows) == (60, 40)
    assert report.as_json()["features"] == ["Year", "weight"]
    assert report.classifier.training.spread.highest[0] == 2003
    model = reloaded(report.classifier)
    assert model.evaluate().test == report.test
    assert model.evaluate(split="Year=2005").test.rows == 20
    assert model.evaluate(split="weight=3").test.rows == (cars()["weight"] >= 3).sum()


def test_the_split_s_column_may_be_dropped_or_have_gaps():
    rows = cars().astype({"Year": object})
    rows.loc[:4, "Year"] = "?"
    report = pokeclass.train(data=saved(rows), label="y", features="weight", split="Year=2005")
    assert (report.train.rows, report.test.rows) == (76, 19)
    assert 'no "Year" are left out' in " ".join(report.notes)
    model, new = reloaded(report.classifier), saved(rows[["weight", "y"]].head(9), "new.csv")
    assert (model.evaluate().test, model.evaluate(data=new).test.rows) == (report.test, 9)


@pytest.mark.parametrize(
    ("split", "words"),
    [
        ("Yaer=2005", "no column"),
        ("y=a", "needs numbers or dates"),
        ("Year=soon", "a value as Year has them"),
        ("Year=1900", "no training rows"),
    ],
)
def test_a_split_that_cannot_be_made(split, words):
    with pytest.raises(pokeclass.PokeclassError, match=words):
        pokeclass.train(data=cars(), label="y", split=split)


def test_a_dex_is_split_by_a_column():
    report = pokeclass.train(split="Generation=5")
    dex = pokeclass.dataset("classic")
    is_late = dex["Generation"][dex["Type 1"].isin(["Water", "Normal"])] >= 5
    assert (report.train.rows, report.test.rows) == ((~is_late).sum(), is_late.sum())
    assert reloaded(report.classifier).evaluate().test == report.test


def test_a_label_is_cut_at_a_number():
    rows = cars().drop(columns="y")
    cut = rows["mpg"][0]
    model = pokeclass.train(data=rows, label="mpg", above=cut, split=None).classifier
    counts = [(rows["mpg"] > cut).sum(), (rows["mpg"] <= cut).sum()]
    assert list(model.training.by_type.items()) == [
        (f">{cut:g}", counts[0]),
        (f"<={cut:g}", counts[1]),
    ]


def test_the_median_is_that_of_the_training_rows_and_holds_for_later_files():
    rows = cars().drop(columns="y")
    rows.loc[rows["Year"] == 2005, "mpg"] += 100
    report = pokeclass.train(data=saved(rows), label="mpg", above="median", split="Year=2005")
    median = rows["mpg"][rows["Year"] < 2005].median()
    assert report.classifier.types == [f">{median:g}", f"<={median:g}"]
    later = reloaded(report.classifier).evaluate(data=rows.assign(mpg=rows["mpg"] + 50), split=None)
    assert [sum(row) for row in later.test.confusion] == [100, 0]


def test_a_median_s_random_split_is_drawn_again():
    report = pokeclass.train(data=saved(cars()), label="mpg", drop="y", above="median")
    again = reloaded(report.classifier).evaluate()
    assert (again.test, again.notes) == (report.test, [])
    assert abs(np.subtract(*report.classifier.training.by_type.values())) <= 2


def test_a_label_of_words_cannot_be_cut():
    with pytest.raises(pokeclass.PokeclassError, match="cuts a label of numbers"):
        pokeclass.train(data=cars(), label="y", above=1)


@pytest.mark.parametrize(
    "labels", [cars()["mpg"], (cars()["weight"] * 40).round(), np.arange(100) % 50 + 18]
)
def test_a_measurement_is_no_label(labels):
    rows = cars().assign(y=labels)
    with pytest.raises(pokeclass.PokeclassError, match="above='median'"):
        pokeclass.train(data=rows, label="y")
    assert len(pokeclass.train(data=rows, label="y", category="y").classifier.types) > 40


@pytest.mark.parametrize(
    "classes", [range(10), range(3, 10), range(1, 41), range(70, 83), np.arange(1, 11) / 2]
)
def test_numbers_may_be_classes(classes):
    rows = cars().assign(y=np.resize(classes, 100))
    assert len(pokeclass.train(data=rows, label="y").classifier.types) == len(classes)


def test_a_product_of_two_numbers_is_a_feature_unless_a_header_is_spelt_so():
    rows = cars()
    for frame, columns in (
        (rows, ["Year", "weight", "Year*weight"]),
        (rows.assign(**{"year*weight": rows["mpg"]}), ["year*weight"]),
    ):
        model = pokeclass.train(data=frame, label="y", features="year*weight").classifier
        assert pokeclass.parameters(model).columns == columns
