"""A guess that drops or changes data needs proof. On each of these files one could be wrong."""

import numpy as np
import pandas as pd
import pytest

import pokeclass
from tests.helpers import saved
from tests.table.test_kinds import ROWS, SHUFFLED, columns_of, table, trained

RENTS = ["450", "950", "1.000", "2.350"]


def lines(separator=",", **columns):
    """Save a table that has only these columns and a label."""
    table(**columns).drop(columns="x").to_csv("rows.csv", sep=separator, index=False)
    return "rows.csv"


def highest(path, **options):
    report = pokeclass.train(data=path, label="y", split=None, **options)
    return report.classifier.training.spread.highest[0]


def reloaded(classifier):
    classifier.save("model.json")
    return pokeclass.load("model.json")


def chances(answers):
    return [each.probabilities for each in answers.predictions]


@pytest.mark.parametrize(
    ("separator", "cells"),
    [(";", RENTS), (",", RENTS), (";", ["1.200", "2.350"]), (";", ["500", "1.000"])],
)
def test_a_point_that_may_part_thousands_is_refused(separator, cells):
    path = lines(separator, rent=cells)
    with pytest.raises(pokeclass.PokeclassError, match=r"thousands separator.*decimal="):
        highest(path)
    assert highest(path, decimal=",") == max(float(cell.replace(".", "")) for cell in cells)
    assert highest(path, decimal=".") == max(map(float, cells))


@pytest.mark.parametrize(
    ("separator", "columns", "expected"),
    [
        (";", {"rent": RENTS, "area": ["40,5", "72,25"]}, 2350),
        (";", {"mass": ["1.200", "2.350"], "area": ["40.5", "72.25"]}, 2.35),
        (",", {"mass": ["1.200", "2.350"]}, 2.35),
        (",", {"mass": ["1.200", "2.350"], "choices": ["1,2", "3"]}, 2.35),
        (",", {"salary": ["500", "3,930"], "choices": ["1,2", "2,3", "3"]}, 3930),
        (",", {"salary": ["500", "3,930"], "choices": ["1,2", "2,1", "3"]}, 3930),
        (";", {"mass": ["1,200", "2,350"], "area": ["6,3", "2,1"]}, 2.35),
        (";", {"mass": ["1,200", "2,350"], "area": ["40,5", "72,25"]}, 2.35),
    ],
)
def test_only_a_measurement_speaks_for_the_file_s_decimal_mark(separator, columns, expected):
    assert highest(lines(separator, **columns)) == expected


def test_the_decimal_mark_is_remembered_and_a_later_file_may_have_its_own(write):
    model = reloaded(
        pokeclass.train(data=lines(";", rent=RENTS), label="y", decimal=",").classifier
    )
    expected = chances(model.predict(stats="2350"))
    assert chances(model.predict(file=write("rent\n2.350\n", "a.csv"))) == expected
    assert chances(model.predict(file=write("rent\n2350.0\n", "b.csv"))) == expected
    assert chances(model.predict(file=write('rent\n"2,350"\n', "c.csv"), decimal=".")) == expected
    assert model.evaluate().test.rows == 36


def test_a_cell_that_contradicts_the_given_mark_is_refused():
    with pytest.raises(pokeclass.PokeclassError, match=r'"2.5" does not fit'):
        highest(lines(";", c=["2.5", "3"]), decimal=",")


@pytest.mark.parametrize(
    ("cells", "later", "words"),
    [
        (["95%", "40%"], "0.95", "in %"),
        (["95%", "40%"], "95", "in %"),
        (["0.95", "0.4"], "95%", "is in %"),
        (["$5", "$7"], "€5", r"is in €.*in \$"),
    ],
)
def test_a_later_file_in_another_unit_is_refused(write, cells, later, words):
    model = reloaded(trained(table(c=cells)).classifier)
    with pytest.raises(pokeclass.PokeclassError, match=words):
        model.predict(file=write(f"x,c\n1,{later}\n", "new.csv"))


def test_a_typed_percentage_may_go_without_its_sign():
    model = trained(table(c=["95%", "40%", "70%"])).classifier
    assert chances(model.predict(stats="1,95")) == chances(model.predict(stats="1,95%"))


@pytest.mark.parametrize("header", ["max_bid", "Reynolds number", "liquid", "error code", "grid"])
def test_a_measure_with_a_header_that_ends_like_an_id_is_kept(header):
    assert columns_of(table(**{header: SHUFFLED * 37})) == [header]


def test_a_measure_with_many_remarks_is_refused_and_not_left_out():
    with pytest.raises(pokeclass.PokeclassError, match=r'"<0.5" is not a number'):
        trained(table(lead=[f"{'<' * (n % 9 == 0)}{n}.5" for n in range(ROWS)]))


def test_an_index_whose_values_repeat_is_a_measure():
    assert columns_of(table(index=100 + SHUFFLED % 90)) == ["index"]


def test_long_numbers_are_a_feature_if_they_are_named_or_differ_in_length():
    doses = SHUFFLED * 7 * 10**14
    assert columns_of(table(dose=doses)) == ["dose"]
    report = trained(table(dose=doses + 10**17), features="x,dose")
    assert pokeclass.parameters(reloaded(report.classifier)).columns == ["x", "dose"]


def test_a_column_that_is_left_out_still_gives_its_gaps():
    rows = table(cabin=[f"C{n}" if n % 4 == 0 else "" for n in range(ROWS)])
    model = reloaded(trained(rows).classifier)
    assert pokeclass.parameters(model).columns == ["x", "cabin: missing"]
    known, new, empty = chances(model.predict(pd.DataFrame({"x": 1, "cabin": ["C4", "Z9", ""]})))
    assert known == new
    assert known["a"] > empty["a"]


def test_the_named_id_is_no_feature_and_names_the_answers():
    rows = table(room=[f"0{n % 7}" for n in range(ROWS)])
    model = reloaded(trained(rows, id="Room").classifier)
    answers = model.predict(file=saved(rows.head(3), "new.csv"))
    assert pokeclass.parameters(model).columns == ["x"]
    assert (answers.id_header, [p.id for p in answers.predictions]) == ("room", ["00", "01", "02"])
    for clash in ({"features": "room"}, {"id": "y"}):
        with pytest.raises(pokeclass.PokeclassError, match="so it cannot be"):
            trained(rows, **{"id": "room"} | clash)


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (",x\n60,1\n61,2\n", [60, 61]),
        ("Id,x\n100,1\n100,2\n", [100, 100]),
        ("Id,x\n+1 555 0100,1\n-7,2\n", ["+1 555 0100", "-7"]),
        ("x,Id\n1,007\n,\n2,8\n", ["007", "8"]),
    ],
)
def test_ids_stay_as_written(write, content, ids):
    answers = trained(table()).classifier.predict(file=write(content, "new.csv"))
    assert [each.id for each in answers.predictions] == ids


def labels_of(*counts):
    labels = [label for label, rows in counts for _ in range(rows)]
    rows = pd.DataFrame({"x": np.arange(len(labels)) / 7, "y": labels}, dtype=object)
    rows.loc[:1, "x"] = ["NA", "None"]
    return trained(rows).classifier.training.by_type


@pytest.mark.parametrize(
    "counts",
    [
        [("AA", 60), ("Aa", 30), ("aa", 4)],
        [("AA", 60), ("Aa", 30), ("aa", 1)],
        [("AABB", 60), ("AaBb", 30), ("aabb", 2)],
        [("AA", 60), ("BB", 30), ("aa", 4)],
        [("AF", 30), ("EU", 30), ("NA", 3)],
        [("APAC", 30), ("EMEA", 30), ("NA", 30)],
        [("Mild", 30), ("Severe", 30), ("None", 30)],
    ],
)
def test_a_class_is_neither_merged_nor_dropped_without_proof(counts):
    assert labels_of(*counts) == dict(counts)


def test_slips_and_gaps_with_proof():
    assert labels_of(("Yes", 30), ("No", 30), ("yes", 1)) == {"Yes": 31, "No": 30}
    assert labels_of(("MALE", 30), ("FEMALE", 30), ("NA", 9)) == {"MALE": 30, "FEMALE": 30}
    assert labels_of(("cat", 30), ("dog", 30), ("None", 2)) == {"cat": 30, "dog": 30}
    assert labels_of(("0", 30), ("1", 30), ("null", 30)) == {"0": 30, "1": 30}


@pytest.mark.parametrize("other", ["EU", "Europe"])
def test_na_is_not_merged_with_empty_cells(other):
    assert columns_of(table(c=[other, "NA", ""])) == [f"c: {other}", "c: NA", "c: missing"]


def test_a_third_spelling_is_no_value_where_case_matters():
    model = trained(table(c=["AA", "Aa", "Aa"])).classifier
    assert 'ignored: "aa"' in " ".join(model.predict(stats="1,aa").notes)


def test_an_unseen_value_is_missing_but_a_rare_one_is_not():
    rows = pd.concat([table()] * 10, ignore_index=True)
    rows["town"] = [f"t{n % 250:03}" if n % 50 else "" for n in range(len(rows))]
    model = reloaded(trained(rows, tune=False).classifier)
    rare, unseen = chances(model.predict(pd.DataFrame({"x": 1, "town": ["t249", "new"]})))
    (left_out,) = chances(model.predict(pd.DataFrame({"x": [1]})))
    assert unseen == pytest.approx(left_out)
    assert rare != pytest.approx(left_out)


@pytest.mark.parametrize(
    ("trained_on", "later", "missing"),
    [
        (["Change", "Change %"], "Change", "Change %"),
        (["v", "Change %"], "v,Change", "Change %"),
        (["dose", "Dose"], "Dose", "dose"),
        (["v", "Sp. Atk"], "v,sp_atk", None),
    ],
)
def test_a_header_stands_in_only_for_its_own_column(write, trained_on, later, missing):
    rows = table(**dict(zip(trained_on, ([1, 2, 4], [3, 5, 8, 9, 1]), strict=True)))
    model = trained(rows, drop="x").classifier
    answers = model.predict(file=write(f"{later}\n2{',3' * later.count(',')}\n", "new.csv"))
    assert [n.split(".")[0] for n in answers.notes] == [f"Missing: {missing}"] * bool(missing)


def test_a_code_for_gaps_is_pointed_out_and_can_be_named():
    rows = table(dose=[*range(40, 60), 9999])
    assert "gap='9999'" in " ".join(trained(rows).notes)
    assert "gap=" not in " ".join(trained(table(price=[*range(40, 98), 99])).notes)
    model = reloaded(trained(rows, gap=9999).classifier)
    assert model.training.spread.highest[1] == 59
    assert chances(model.predict(stats="1,9999.0")) == chances(model.predict(stats="1,"))


def test_a_named_gap_word_spares_a_yes_or_no():
    rows = table(
        rain=[*(f"0.{n}" for n in range(30)), "T"], wind=["T", "F", "F"], sky=["T", "grey"]
    )
    assert columns_of(rows, gap="T") == [
        "rain",
        "wind",
        "sky: grey",
        "rain: missing",
        "sky: missing",
    ]


def paired(data, labels, **saving):
    labels.to_csv("y.csv", **{"index": False} | saving)
    report = pokeclass.train(data=saved(data), label_file="y.csv", split=None)
    return report.train.accuracy


def test_labels_pair_by_ids_under_another_header():
    rows = table().assign(x=lambda rows: rows["x"] + 9 * (rows["y"] == "b"), id=SHUFFLED)
    data = rows.drop(columns="y").rename(columns={"id": "PassengerId"})
    labels = rows[["y", "id"]].sample(frac=1, random_state=0)
    assert paired(data, labels) == paired(data, labels[["id", "y"]]) == 1
    with pytest.raises(pokeclass.PokeclassError, match="only 119 pair"):
        paired(data, labels.replace({"id": {7: 777}}))
    # The index of pandas is no passenger's ID, so these rows pair by their order.
    assert paired(data, rows[["y"]].set_axis(SHUFFLED[::-1] * 3), index=True) == 1


def test_a_later_file_has_the_training_file_s_encoding(write):
    rows = table(town=["Łódź", "Gdańsk"])
    rows.to_csv("rows.csv", index=False, encoding="cp1250")
    model = reloaded(pokeclass.train(data="rows.csv", label="y", encoding="cp1250").classifier)
    answers = model.predict(file=write("x,town\n1,Gdańsk\n".encode("cp1250"), "new.csv"))
    assert (chances(answers), answers.notes) == (chances(model.predict(stats="1,Gdańsk")), [])


def test_a_column_with_no_header_can_be_the_label_by_its_place():
    table().set_index("y").rename_axis(None).to_csv("rows.csv")
    model = pokeclass.train(data="rows.csv", label=1).classifier
    assert (model.types, reloaded(model).evaluate().test.rows) == (["a", "b"], 36)
