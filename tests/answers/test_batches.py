"""A long table stays arrays, and gives the answers that its rows would get one by one."""

import csv
import io

import pytest

import pokeclass
from tests.helpers import bundled, saved


@pytest.fixture(scope="module")
def rows():
    # Long enough for the quick writers, and with repeated lists of moves.
    return bundled("national").iloc[[*range(0, 1240, 6), 0, 6, 12]]


def approximately(value):
    if isinstance(value, dict):
        return {key: approximately(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(approximately, value))
    return pytest.approx(value) if isinstance(value, float) else value


def test_json_and_csv_of_many_equal_those_of_a_few(cli, rows):
    many, few = saved(rows), saved(rows.tail(4), "few.csv")
    long, short = (cli("predict --json --file", path).json for path in (many, few))
    for answer in (*long, *short):
        answer["attacks"].sort(key=lambda attack: attack["type"])
    assert long[-4:] == approximately(short)
    lines = list(csv.DictReader(io.StringIO(cli("predict --format csv --file", many).out)))
    assert [(line["typing"], float(line["p_Water"])) for line in lines] == [
        ("|".join(answer["typing"]), answer["probabilities"]["Water"]) for answer in long
    ]
    predictions = pokeclass.predict(None, rows).predictions
    assert [line["best_attack"] for line in lines] == [p.best_attack for p in predictions]
    assert list(lines[0])[-2:] == ["game", "actual_in_model"]


def test_csv_and_expect_build_no_prediction(cli, rows, monkeypatch):
    monkeypatch.setattr("pokeclass.answers.batch.Prediction", None)
    done = cli("predict --format csv --expect water --file", saved(rows))
    assert (done.code, len(done.out.splitlines())) == (3, len(rows) + 1)
    assert "Grass for Bulbasaur" in done.err


def test_the_model_that_answered_is_named(cli):
    assert cli("predict 6").out.endswith("Model: the built-in dual\n")
    cli("train")
    two = cli("predict 6")
    assert two.out.endswith("Model: tied on all, from pokeclass-model.json\n")
    assert "--builtin" in two.err
    for line in ("predict 6", "explain 6"):
        assert "Fire/Flying" in cli(line, "--builtin").out.splitlines()[0]
    assert cli("evaluate --builtin --json").json["model"] == "dual"


def test_expect_takes_any_second_type_of_the_model(cli):
    cli("train --model dual --types water,grass --features profile --no-tune")
    assert [cli("predict swampert --expect", t).code for t in ("water/ground", "water/ice")] == [
        0,
        3,
    ]
