"""Answers follow the threshold in every format, and a submission holds them exactly."""

import csv
import pickle

import pytest

import pokeclass
from tests.helpers import saved
from tests.rare import rare_class


@pytest.fixture
def trained(cli):
    cli("train --label late --data", saved(rare_class()))
    saved(rare_class(1).head(300), "new.csv")


def rows_of(result):
    assert result.code == 0, result.err
    return list(csv.reader(result.out.splitlines()))


def test_every_format_follows_the_threshold(cli, trained):
    line = "predict --file new.csv --threshold Yes=0.1"
    chances = [answer["probabilities"]["Yes"] for answer in cli(line, "--json").json]
    expected = ["Yes" if p >= 0.1 else "No" for p in chances]
    assert any(0.1 < p < 0.5 for p in chances)
    assert [answer["predicted"] for answer in cli(line, "--json").json] == expected
    assert [row[1] for row in rows_of(cli(line, "--format=submission"))[1:]] == expected
    assert [row.split()[2] for row in cli(line).out.splitlines()[1:301]] == expected
    for row in csv.DictReader(cli(line, "--format=csv").out.splitlines()):
        assert row["probability"] == row[f"p_{row['predicted']}"]


def test_a_submission_of_probabilities_under_given_headers(cli, trained):
    chances = [a["probabilities"]["No"] for a in cli("predict --file new.csv --json").json]
    line = "predict --file new.csv --format submission --probability no --header"
    header, *rows = rows_of(cli(line, 'Id,"P, no"'))
    assert header == ["Id", "P, no"]
    assert [(int(n), float(p)) for n, p in rows] == list(enumerate(chances, 1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--probability Yes", "--format submission"),
        ("--header a,b", "--format submission"),
        ("--format submission --probability Maybe", "Yes, No"),
        ("--format submission --header id", "two headers"),
        ("--format submission --header id,id", "two headers"),
    ],
)
def test_a_wrong_submission_is_refused(cli, trained, options, words):
    assert cli(f"predict --file new.csv {options}").refused(words)


def test_least_squares_has_no_probability_to_submit(cli):
    cli("train --model least-squares")
    assert cli("predict 7 --format submission --probability water").refused("no probabilities")


def test_rows_with_no_id_are_numbered_across_blocks(cli, trained, monkeypatch):
    monkeypatch.setattr("pokeclass.learn.classifier._CELLS_PER_BLOCK", 100)
    lines = cli("predict --file new.csv").out.splitlines()[1:301]
    assert [line.split()[:2] for line in lines] == [["Row", str(n)] for n in range(1, 301)]
    assert cli("predict --stats 100,0").out.startswith("Row 1: No")


def test_a_file_with_no_header_is_submitted_as_id_and_label(cli):
    rare_class().to_csv("rows.csv", header=False, index=False)
    cli("train --label last --data rows.csv")
    assert rows_of(cli("predict --file rows.csv --format submission"))[0] == ["id", "label"]


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        *((t, False) for t in ("+1 555 0100", "+ab/c==", "-5 to 0", "-5-0", "@ann", "+1 (555) 01")),
        *((t, True) for t in ("=1+1", "=A1", "+1+1", "-2*A1", "@SUM(A1)", "-2+cmd|' /C x'!A0")),
    ],
)
def test_only_a_formula_gets_an_apostrophe_and_then_a_note(cli, text, runs):
    rows = rare_class().replace({"late": {"No": text}})
    cli("train --label late --data", saved(rows))
    asked = rows.head(2).assign(debt=100, Id=[text, "b"])
    result = cli("predict --format submission --file", saved(asked, "new.csv"))
    assert rows_of(result)[1] == ["'" * runs + text] * 2
    assert ("apostrophe" in result.err) == runs


def test_an_answer_says_that_the_model_lacks_the_actual_type(cli):
    cli("train")
    few, many = "predict charizard 7 --stats 1,2,3,4,5,6", "predict 4 5 6 7 8 9"
    assert [a["actual_in_model"] for a in cli(few, "--json").json] == [False, True, None]
    assert [row[-1] for row in rows_of(cli(few, "--format=csv"))[1:]] == ["false", "true", ""]
    assert cli(few).out.count("Fire is not among the model's types") == 1
    assert cli(many).out.count(" *") == 3
    assert "* Not among the model's types" in cli(many).out


@pytest.mark.parametrize("index", [False, True])
def test_ids_with_no_header_are_submitted_as_written(cli, trained, index):
    rows = rare_class(1)[60:63].drop(columns="late")
    rows.to_csv("new.csv", index=index)
    ids = [row[0] for row in rows_of(cli("predict --file new.csv --format submission"))]
    assert ids == (["id", "60", "61", "62"] if index else ["id", "1", "2", "3"])


def test_answers_to_a_file_can_be_pickled():
    classifier = pokeclass.train(data=rare_class(), label="late").classifier
    answers = classifier.predict(file=saved(rare_class(1).rename_axis("Id").reset_index()))
    assert pickle.loads(pickle.dumps(answers)) == answers


def test_a_row_without_an_id_is_found_by_its_number(cli, trained):
    (alone,), rows = cli("predict 7 --json").json, cli("predict --file rows.csv --json").json
    assert alone["probabilities"] == pytest.approx(rows[6]["probabilities"])
    assert alone["in_training_set"] == rows[6]["in_training_set"]
    assert cli("explain 7").code == 0
