"""A column's kind, its gaps and its spellings follow from the training rows."""

import numpy as np
import pandas as pd
import pytest

import pokeclass
from tests.helpers import saved

ROWS = 120


def table(**columns):
    """`x` tells the label, and the given columns repeat to fill the rows."""
    y = np.arange(ROWS) % 2
    x = (2 * y + np.random.default_rng(0).normal(size=ROWS)).round(3)
    more = {name: np.resize(np.array(cells, dtype=object), ROWS) for name, cells in columns.items()}
    return pd.DataFrame({"x": x, "y": np.array(["a", "b"])[y]} | more)


def trained(rows, **options):
    return pokeclass.train(data=saved(rows), label="y", **{"split": None} | options)


def columns_of(rows, **options):
    return pokeclass.parameters(trained(rows, **options).classifier).columns[1:]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["C", "C++", "C#"], ["c: C", "c: C#", "c: C++"]),
        (["2", "3", "4", "5more", "2"], ["c: 2", "c: 3", "c: 4", "c: 5more"]),
        ([*"23456789", "10", *"JQKA"], [f"c: {rank}" for rank in ["10", *"23456789AJKQ"]]),
        (["None", "Mild", "-"], ["c: -", "c: Mild", "c: None"]),
        (["AA", "Aa", "aa"], ["c: AA", "c: Aa", "c: aa"]),
        (["red"] * 58 + ["Red", "blue"], ["c: blue", "c: red"]),
        (["1", "1.0", "low"], ["c: 1", "c: low"]),
        (["red", "?", "", "NA", "blue"], ["c: blue", "c: red", "c: missing"]),
        (["EU", "NA", "AS"], ["c: AS", "c: EU", "c: NA"]),
        (["f", "n", "t"], ["c: f", "c: n", "c: t"]),
        (["y", "n", "?"], ["c: n", "c: y", "c: missing"]),
        (["yes", "No", "no"], ["c"]),
        (["1.5", "NA", "2", "#DIV/0!", "-"], ["c", "c: missing"]),
        (["85%", "7 %", "12%"], ["c"]),
    ],
)
def test_a_column_becomes(cells, expected):
    assert columns_of(table(c=cells)) == expected


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "950"], [1234, 950]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "7"], [1234.5, 7]),
        (["1,5", "1,234"], [1.5, 1.234]),
        (["$1,200", "$35"], [1200, 35]),
        (["1 200", "€35"], [1200, 35]),
        (["1.234", "950"], [1.234, 950]),
        (["1e-300", "2"], [0, 2]),
        (["70.5 kg", "3 kg"], [70.5, 3]),
        (["1.020.000", "912.345"], [1_020_000, 912_345]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    means = pokeclass.parameters(trained(table(c=cells), tune=False).classifier).means
    assert means[:, 1] == pytest.approx(values)


def test_a_comma_that_could_be_either_mark_is_refused():
    with pytest.raises(pokeclass.PokeclassError, match="decimal mark or a thousands"):
        trained(table(c=["1,234", "2,500", "3"]).drop(columns="x"))


def test_a_stray_word_among_numbers_is_refused_with_the_ways_out(cli):
    rows = table(c=[f"{n}.5" for n in range(50)])
    rows.loc[7, "c"] = "five"
    line = f"train --label y --data {saved(rows)}"
    assert cli(line).refused("line 9", '"five"', "--category c", "--drop c")
    for more, features in (
        ("--drop c", ["x"]),
        ("--features rest,-c", ["x"]),
        ("--category C", ["x", "c"]),
    ):
        assert cli(f"{line} {more} --json").json["features"] == features
        assert cli("evaluate --json").json["test"]["rows"] == 36


SHUFFLED = np.random.default_rng(1).permutation(ROWS) + 1


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("case", SHUFFLED),
        ("Id number", SHUFFLED * 37),
        ("PID", SHUFFLED * 37),
        ("patientid", SHUFFLED * 37),
        ("EmployeeNumber", SHUFFLED * 37),
        ("card", SHUFFLED + 4 * 10**15),
        ("Sample code", SHUFFLED * 1001),
        ("Ticket", [f"PC {n}" if n % 4 == 0 else str(10_000 + 7 * n) for n in range(90)]),
        ("Diagnosis", [f"{'V' * (n % 9 == 0)}{n}.5" for n in range(ROWS)]),
        ("Remark", [f"row {n} of many" for n in range(ROWS)]),
    ],
)
def test_what_only_identifies_a_row_is_left_out(header, cells):
    report = trained(table(**{header: cells}), split="30%")
    assert report.as_json()["features"] == ["x"]
    assert f'only identifies a row: "{header}"' in " ".join(report.notes)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("price", SHUFFLED * 37),
        ("paid", SHUFFLED * 37),
        ("bid", SHUFFLED * 37),
        ("index", SHUFFLED / 7),
        ("store id", [1, 2, 3]),
    ]
    + [(header, [3, 5, 8]) for header in ("species", "speed", "type", "total", "family", "name")],
)
def test_an_ordinary_column_is_kept(header, cells):
    assert trained(table(**{header: cells}), split="30%").as_json()["features"] == ["x", header]


def test_a_counter_stays_if_nothing_else_is_there():
    rows = pd.DataFrame({"hours": range(1, 31), "y": ["fail"] * 14 + ["pass"] * 16})
    assert trained(rows).as_json()["features"] == ["hours"]


@pytest.mark.parametrize("model", ["tied", "naive-bayes", "logistic"])
def test_a_flag_that_later_holds_two_is_a_number(model):
    classifier = trained(table(c=[0, 1, 0, 1, 1, 1, 0, 0]), model=model, tune=False).classifier
    asked = pd.DataFrame({"x": 1.0, "c": [0, 1, 2]})
    p = classifier.predict(asked).to_frame()["p_b"]
    log_odds = np.log(p / (1 - p)).to_numpy()
    assert log_odds[2] - log_odds[1] == pytest.approx(log_odds[1] - log_odds[0])
    assert log_odds[1] > log_odds[0]


@pytest.mark.parametrize("commoner", [0, 1])
def test_a_flag_is_filled_with_its_commoner_value(commoner):
    classifier = trained(table(c=[commoner] * 3 + [1 - commoner, ""]), tune=False).classifier
    parameters = pokeclass.parameters(classifier)
    # Three rows in five have the commoner value, and the gap makes four.
    assert parameters.means[:, parameters.columns.index("c")] == pytest.approx(
        [0.8 if commoner else 0.2] * 2
    )


def test_a_word_that_only_test_rows_add_to_few_numbers_is_a_gap():
    classifier = trained(table(doors=[2, 3, 4])).classifier
    answers = classifier.predict(table(doors=[2, 3, 4, "5more"]))
    assert len(answers.predictions) == ROWS
    assert 'counts as a gap: "5more"' in " ".join(answers.notes)
    assert 'counts as a gap: "5more"' in " ".join(classifier.predict(stats="1,5more").notes)


def test_a_category_of_very_many_values_keeps_the_commonest():
    rows = pd.concat([table()] * 10, ignore_index=True)
    rows["town"] = [f"t{n % 300}" if n % 2 else "big" for n in range(len(rows))]
    rows.loc[rows.index % 4 == 0, "town"] = [f"u{n % 100}" for n in range(300)]
    columns = columns_of(rows, tune=False)
    assert (len(columns), "town: big" in columns) == (200, True)


def test_a_file_s_declared_kinds_hold(cli, write):
    rows = "".join(f"{n % 3},{n % 4},r{n},{n % 5}.5,{'ab'[n % 2]}\n" for n in range(40))
    kinds = ["code {0,1,2}", "word string", "remark string", "x numeric", "class {a,b}"]
    head = "@relation r\n" + "".join(f"@attribute {kind}\n" for kind in kinds)
    assert cli("train --data", write(f"{head}@data\n{rows}", "rows.arff")).code == 0
    columns = cli("explain --json").json["columns"]
    assert columns == [*(f"code: {n}" for n in range(3)), *(f"word: {n}" for n in range(4)), "x"]
    head = "code,word,remark,x,y\nd,c,s,c,d\n,ignore,meta,,class\n"
    path = write((head + rows).replace(",", "\t"), "rows.tab")
    assert cli("train --label y --json --data", path).json["features"] == ["code", "x"]


def test_a_frame_s_numbers_of_dtype_category_are_a_category():
    rows = table().assign(c=pd.Categorical([1, 2, 3] * 40))
    classifier = pokeclass.train(data=rows, label="y").classifier
    assert pokeclass.parameters(classifier).columns == ["x", "c: 1", "c: 2", "c: 3"]


@pytest.mark.parametrize(
    ("cells", "typed", "value"),
    [
        (["1.020.000", "912.345"], "3.117", 3117),
        (["1,020,000", "912,345"], "3,117", 3117),
        (["1,5", "2,25"], "3,117", 3.117),
        (["1,5", "2,25"], "3.117", 3.117),
        (["1.020.000", "912.345"], "3.5", 3.5),
        (["2 kg", "3 kg"], "7 kg", 7),
    ],
)
def test_a_model_remembers_how_its_numbers_were_written(cells, typed, value):
    trained(table(c=cells).drop(columns="x"), tune=False).classifier.save("model.json")
    (part,) = pokeclass.load("model.json").explain(stats=[typed]).contributions
    assert part.value == value


def test_another_unit_is_refused():
    with pytest.raises(pokeclass.PokeclassError, match='"7 lb" is not a number'):
        trained(table(c=["2 kg", "3 kg"])).classifier.predict(stats="1,7 lb")


def test_one_column_s_decimal_comma_speaks_for_the_others():
    rows = table(c=["950", "3.117"], d=["5,130", "1,250"]).assign(x=["0,5", "1,25"] * 60)
    means = pokeclass.parameters(trained(rows, tune=False).classifier).means
    assert means[:, 1:].tolist() == [[950, pytest.approx(5.13)], [3117, 1.25]]


def test_ages_that_happen_to_be_dense_are_kept():
    rows = table().head(25).assign(age=range(20, 45))
    assert trained(rows).as_json()["features"] == ["x", "age"]


@pytest.mark.parametrize(
    ("features", "expected"),
    [("all", ["x", "-log p", "profile"]), ("profile", ["profile"]), ("-log p", ["-log p"])],
)
def test_a_feature_s_name_means_what_the_table_makes_of_it(features, expected):
    rows = table(**{"-log p": [1, 2, 4], "profile": [3, 5, 8, 1]})
    report = trained(rows, features=features)
    assert (report.as_json()["features"], report.game) == (expected, None)
