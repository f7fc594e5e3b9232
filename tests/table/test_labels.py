"""Labels are text as written, and only a row with no label is left out."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

import pokeclass
from tests.helpers import saved


def table(labels, rows=60):
    y = np.arange(rows) % len(labels)
    x = (8 * y + np.random.default_rng(0).normal(size=rows)).round(2)
    return pd.DataFrame({"x": x.astype(object), "y": np.array(labels, dtype=object)[y]})


def classes(rows):
    report = pokeclass.train(data=saved(rows), label="y", split=None)
    return report.classifier.types, report.train.rows


@pytest.mark.parametrize(
    "labels",
    [
        ["+", "-"],
        ["Insomnia", "None"],
        ["hId", "hid"],
        ["<50K", ">50K"],
        ["cement", "grass", "water"],
        ["EU", "NA"],
        ["1", "2", "None"],
        ["1.1", "1.10"],
        ["007", "7"],
        ["1", "0"],
        ["1", "-1"],
        ["Yes", "No"],
        ["TRUE", "FALSE"],
        ["2", "9", "10"],
    ],
)
def test_labels_stay_as_written_and_a_positive_one_comes_first(labels):
    assert classes(table(labels[::-1])) == (labels, 60)


@pytest.mark.parametrize("gap", ["", "?", "NaN", "#REF!"])
def test_a_row_with_no_label_is_left_out(gap):
    assert classes(table(["a", "b", gap])) == (["a", "b"], 40)


def test_a_word_is_a_gap_in_the_label_if_it_is_one_among_the_numbers():
    rows = table(["female", "male", "NA"])
    rows.loc[0, "x"] = "NA"
    assert classes(rows) == (["female", "male"], 40)


def test_a_rare_spelling_is_a_slip():
    rows = table(["pass", "fail"])
    rows.loc[0, "y"], rows.loc[2, "y"] = "Pass", " pass "
    assert classes(rows) == (["fail", "pass"], 60)


def test_a_number_is_one_label_in_any_file():
    classifier = pokeclass.train(data=saved(table(["1.0", "2.0"])), label="y").classifier
    other = saved(table(["1", "2"], rows=10).assign(x=[0.001, 8.001] * 5), "new.csv")
    assert classifier.evaluate(data=other).test.correct == 10


def test_w_has_the_textbook_s_sign():
    classifier = pokeclass.train(data=table([0, 1]), label="y").classifier
    assert pokeclass.parameters(classifier).boundary[0][0] > 0


@pytest.mark.parametrize("labels", [["-1", "1"], ["+", "-"]])
def test_a_number_or_a_sign_reads_back_from_csv(cli, labels):
    cli("train --label y --data", saved(table(labels)))
    lines = csv.DictReader(io.StringIO(cli("predict --format csv --file rows.csv").out))
    assert [line["predicted"] for line in lines] == labels * 30


@pytest.mark.parametrize(("label", "expected"), [("2", "y"), ("last", "1"), ("1", "1"), ("Y", "y")])
def test_a_label_by_its_place_unless_a_header_is_spelt_so(label, expected):
    rows = table(["a", "b"]).assign(**{"1": ["p", "p", "q", "q"] * 15})
    classifier = pokeclass.train(data=saved(rows), label=label).classifier
    assert classifier.types == sorted(set(rows[expected]))


@pytest.mark.parametrize(
    "labels", [[0, 1], [-1, 1], [True, False], [0.5, 1.5], ["a", "b"], ["1", "0"], [" a", " b"]]
)
def test_a_frame_of_answers_compares_with_the_labels(labels):
    rows = table(labels).infer_objects().set_axis(range(600, 0, -10))
    frame = pokeclass.train(data=rows, label="y").classifier.predict(rows).to_frame()
    assert (frame["predicted"] == rows["y"]).all()
    assert (frame["actual"] == rows["y"]).all()


def test_a_dash_among_the_numbers_does_not_cost_a_class_that_is_needed_or_known():
    rows = table(["+", "-"])
    rows.loc[0, "x"] = "-"
    assert classes(rows) == (["+", "-"], 60)
    rows = table(["None", "Mild", "Severe"])
    classifier = pokeclass.train(data=rows, label="y").classifier
    rows.loc[0, "x"] = "None"
    assert classifier.evaluate(data=saved(rows), split=None).test.rows == 60


def test_labels_that_numpy_saved_are_plain_numbers():
    np.savetxt("rows.txt", table([0, 1]).to_numpy(float))
    assert pokeclass.train(data="rows.txt", label="last").classifier.types == ["1", "0"]
