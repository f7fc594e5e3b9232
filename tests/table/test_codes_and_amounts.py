"""Some columns are nearly numbers: codes, ranks, and amounts in several units."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import pokeclass
from pokeclass.table.number_shapes import NumberShapes
from tests.helpers import saved
from tests.table.test_kinds import ROWS, SHUFFLED, columns_of, table, trained

AGES = [str(age) for age in range(20, 60)]
DAYS = [f"2020-03-{day:02}" for day in range(1, 29)]


def said(report, *parts):
    return any(all(part in note for part in parts) for note in report.notes)


def span(rows, **options):
    spread = trained(rows, **options).classifier.training.spread
    return spread.lowest[1], spread.highest[1]


@pytest.mark.parametrize(
    ("header", "cells", "word"),
    [
        ("Code", [*AGES, "A"], "A"),
        ("store_id", [*AGES, "web"], "web"),
        ("diagnosis", [*AGES, "E81", "V70"], "E81"),
        ("grade", ["K", *map(str, range(1, 13))], "K"),
        ("chromosome", [*map(str, range(1, 23)), "X", "Y"], "X"),
        ("family", [*map(str, range(1, 40)), "36A"], "36A"),
    ],
)
def test_a_word_among_codes_is_one_more_value(header, cells, word):
    rows = table(**{header: cells})
    assert f"{header}: {word}" in columns_of(rows)
    assert said(trained(rows), f'"{word}" among its numbers', "gap=")


def test_a_code_with_a_word_in_later_rows_alone_is_answered():
    model = trained(table(Code=AGES)).classifier
    unseen, empty = model.predict(file=pd.DataFrame({"x": 1, "Code": ["A", ""]})).predictions
    assert unseen.probabilities == empty.probabilities


@pytest.mark.parametrize(
    "cells",
    [
        [*AGES, "X"],
        [*map(str, range(30)), "T"],
        [str(n % 30 + 1) if n else "3O" for n in range(ROWS)],
        [f"{n}.5" if n % 3 == 0 else "ND" for n in range(ROWS)],
    ],
)
def test_a_word_among_measurements_is_refused(cells):
    with pytest.raises(pokeclass.PokeclassError, match=r"is not a number.*gap="):
        trained(table(c=cells))


def test_ranks_are_kept_unless_they_come_first():
    rows = table(wealth=SHUFFLED)
    assert columns_of(rows) == ["wealth"]
    assert trained(rows[["wealth", "x", "y"]]).as_json()["features"] == ["x"]


def test_two_currencies_are_never_one_number():
    with pytest.raises(pokeclass.PokeclassError, match=r"in €, but other cells are in \$.*drop="):
        trained(table(c=["€5", *(f"${age}" for age in AGES)]))
    assert columns_of(table(c=["$5", "10%"])) == ["c: $5", "c: 10%"]


@pytest.mark.parametrize("form", ["USD {:,}", "Rs. {:,}", "CHF {}.00", "\uffe5{:,}"])
def test_a_currency_may_be_written_in_letters_or_in_full_width(form):
    assert span(table(c=[form.format(1000 + n) for n in range(ROWS)])) == (1000, 1119)


@pytest.mark.parametrize("forms", [["{}K", "{}M"], ["{} kg", "{} lb"], ["{}:30"]])
def test_amounts_that_cannot_be_read_are_not_called_ids(forms):
    report = trained(table(c=[forms[n % len(forms)].format(n) for n in range(ROWS)]))
    assert said(report, "cannot be read as numbers", '"c"')


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("form", ["${}", "{} €", "({})", "-{}%", "{} kg"])
def test_numbers_read_together_are_exactly_those_written(seed, form):
    random = np.random.default_rng(seed)
    sizes = random.random(200) * 10.0 ** random.integers(-3, 9, 200)
    digits = [f"{size:,.{random.integers(1, 7)}f}" for size in sizes]
    expected = [float(text.replace(",", "")) * (-1 if form[0] in "(-" else 1) for text in digits]
    texts = list(map(form.format, digits))
    swapped = [text.translate(str.maketrans(".,", ",.")) for text in texts]
    assert NumberShapes(texts).values(".").tolist() == expected
    assert NumberShapes(swapped).values(",").tolist() == expected


def test_what_cannot_be_read_together_is_read_by_itself():
    cells = ["$1,200.50", "$ -", "$1e4", "", "$0.12345678901234567", "-$\u0663"]
    assert span(table(c=cells)) == (-3, 10_000)


def test_sodium_is_no_gap():
    assert columns_of(table(c=["Na", "K"])) == ["c: K", "c: Na"]


def test_a_class_called_na_is_pointed_out():
    rows = table(y=["WW", "WM", "NA"])
    assert said(trained(rows), '"NA" is read as a class', "gap='NA'")
    assert trained(rows, gap="NA").classifier.types == ["WM", "WW"]


@pytest.mark.parametrize("gap", ["NA", "?"])
def test_the_way_gaps_are_written_does_not_change_a_kind(gap):
    def remarks(empty):
        return table(c=[empty if n % 3 else f"it was not bad {'o' * n}k" for n in range(ROWS)])

    assert "c: bad" in columns_of(remarks(""))
    assert columns_of(remarks(gap)) == columns_of(remarks(""))


def test_a_date_that_stands_for_none_is_pointed_out_and_can_be_a_gap():
    rows = table(c=[*DAYS, "31 Dec 9999"])
    assert said(trained(rows), "9999-12-31 is far", "2020-03-01 to 2020-03-28", "gap='9999-12-31'")
    assert span(rows, gap="9999-12-31") == (18_322, 18_349)


def test_excel_s_short_month_is_a_date_only_with_proof():
    assert span(table(c=["Jan-70", "Feb-70", "Jan-71"])) == (0, 365)
    assert span(table(Month=["Mar-20", "Apr-20"])) == (18_322, 18_353)
    assert columns_of(table(c=["Mar-20", "Apr-20"])) == ["c: Apr-20", "c: Mar-20"]
    model = trained(table(c=DAYS)).classifier
    with pytest.raises(pokeclass.PokeclassError, match="is not a date"):
        model.predict(file=pd.DataFrame({"x": [1], "c": "Mar-15"}))


@pytest.mark.parametrize(("later", "is_found"), [("q1.1", True), ("Q11", False)])
def test_a_mark_between_digits_tells_headers_apart(later, is_found):
    model = trained(table(Q1_1=AGES)).classifier
    answers = model.predict(file=pd.DataFrame({"x": [1], later: 30}))
    assert said(answers, "Missing: Q1_1") != is_found


def test_labels_pair_by_ids_under_another_header_in_any_place():
    rows = table(sample=[f"s{n}" for n in range(ROWS)])
    labels = rows[["sample", "y"]].rename(columns={"sample": "specimen"}).iloc[SHUFFLED - 1]
    paired = pokeclass.train(data=saved(rows.drop(columns="y")), label_file=labels, split=None)
    assert paired.train == trained(rows).train


def test_ids_that_only_overlap_are_not_paired_by_order():
    rows = table(Id=np.arange(ROWS) + 500)
    labels = rows[["Id", "y"]].assign(Id=rows["Id"] + 5)[:60]
    labels.to_csv("labels.csv", header=False, index=False)
    with pytest.raises(pokeclass.PokeclassError, match="only 55 pair by column 1"):
        pokeclass.train(data=saved(rows.drop(columns="y")[:60]), label_file="labels.csv")


def test_a_kind_is_imported_only_when_it_is_asked_for():
    script = (
        "import sys; import pokeclass.table.describing; from pokeclass.table import kinds\n"
        "assert 'pokeclass.table.kinds.date' not in sys.modules\n"
        "assert all(kinds.kind_named(kind).KIND == kind for kind in kinds.KINDS)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_sum_of_shares_that_differs_by_rounding_never_varies():
    shares = np.random.default_rng(0).dirichlet(np.ones(5), 80)
    rows = pd.DataFrame({"a": shares[:, 0], "all": shares.sum(axis=1), "y": shares[:, 0] > 0.2})
    assert rows["all"].nunique() > 1
    assert pokeclass.train(data=rows, label="y").as_json()["features"] == ["a"]
