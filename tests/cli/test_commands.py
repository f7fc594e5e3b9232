"""Train, evaluate, compare and predict, as a script sees them."""

import csv
import io
from pathlib import Path

import pytest
from scipy.stats import binomtest

from tests.helpers import EVERY_MODEL, SAMUROTT, bundled, saved, water_normal


def test_train_json_follows_the_contract(cli):
    report = cli("train --json").json
    assert report["features"] == ["total", "hp", "attack", "defense", "sp_atk", "sp_def", "speed"]
    assert (report["model"], report["types"], report["split"]) == ("tied", ["Water", "Normal"], 400)
    assert report["train"]["by_type"] == {"Water": 79, "Normal": 61}
    test = report["test"]
    assert test["by_type"] == {"Water": 33, "Normal": 37}
    assert [*test["interval"], test["baseline"]] == pytest.approx(
        [0.6605, 0.8541, 0.4714], abs=1e-4
    )
    assert [sum(row) for row in test["confusion"]] == [33, 37]
    assert cli("evaluate --json").json == report


def test_predict_json_follows_the_contract(cli):
    cli("train")
    known, trained, typed = cli(f"predict 503 squirtle --stats {SAMUROTT} --json").json
    assert known == {
        "id": 503,
        "name": "Samurott",
        "predicted": "Water",
        "probabilities": pytest.approx({"Water": 0.783741, "Normal": 0.216259}, abs=1e-6),
        "actual": ["Water"],
        "actual_in_model": True,
        "in_training_set": False,
        "model": "tied",
        "game": "gen9",
    }
    assert trained["in_training_set"] is True
    unknown = dict.fromkeys(["id", "name", "actual", "actual_in_model", "in_training_set"])
    assert typed == known | unknown | {"probabilities": pytest.approx(known["probabilities"])}


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("flabebe", "Flabébé"),
        ("mr mime", "Mr. Mime"),
        ("mega charizard x", "Charizard-Mega-X"),
        ("Alolan Vulpix", "Vulpix-Alola"),
        ("nidoran-f", "Nidoran♀"),
        ("farfetchd", "Farfetch'd"),
        ("#006", "Charizard"),
    ],
)
def test_names(cli, query, name):
    cli("train")
    assert cli("predict --json --data national", query).json[0]["name"] == name


def test_number_means_the_base_form_in_a_shuffled_file(cli):
    cli("train --data", saved(bundled().iloc[::-1]))
    assert cli("predict 6 --json").json[0]["name"] == "Charizard"


def test_standard_input_keeps_its_order(cli, monkeypatch):
    cli("train")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"564\r\n\n mew \n")))
    assert [p["id"] for p in cli("predict 1 - 2 --json").json] == [1, 564, 151, 2]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("predict pikachuu", "Did you mean Pikachu"),
        ("predict 'mega charizard'", "Charizard-Mega-X or Charizard-Mega-Y"),
        ("predict --stats 1,2,3,4,5,6 --stats 6,5,4,3,2,1", "--file"),
        ("predict 887", "--builtin"),
        ("predict 9999", "from 1 to 721"),
        ("predict", "No Pokémon was given"),
        ("predict --stats 1,2,3", "needs 6 values and got 3"),
        ("predict --stats nan,2,3,4,5,6", '"nan" for hp'),
        ("predict --stats 1,inf,3,4,5,6", '"inf" for attack'),
        ("predict --stats 1,2,1e200,4,5,6", '"1e200" for defense'),
        ("predict --stats -1,2,3,4,5,6", '"-1" for hp is negative'),
        ("predict 503 --model-file gone.json", "gone.json"),
        ("predict 503 --expect watr", "Did you mean Water"),
        ("predict --file gone.csv", "gone.csv"),
        ("train --model tide", "Did you mean tied"),
        ("train --features sped", "Did you mean speed"),
        ("train --types water,fier", "Did you mean Fire"),
        ("train --types water,flying", "No training rows for Flying"),
        ("train --types water,WATER", "two or more"),
        ("train --split 1", "no training rows"),
        ("train --types all --split 3", "only type"),
        ("train --split soon", "--split"),
        ("train --min-accuracy 75", "0.75 or 75%"),
        ("train --min-accuracy 0.5 --split none", "needs test rows"),
        ("train --cv 1", "--cv"),
        ("train --shrinkage 2", "from 0 to 1"),
        ("train --shrinkage nan", "from 0 to 1"),
        ("train --l2 1", "applies to logistic"),
        ("train --solver gd", "--model logistic"),
        ("train --model logistic --steps 5", "--solver gd"),
        ("train --model logistic --solver gd --loss hinge", "cross-entropy or squared"),
        ("train --model logistic --solver gd --learning-rate 500", "diverged"),
        ("train --model logistic --solver gd --learning-rate 1e308", "diverged"),
        ("train --model-file no/such/folder.json", "no folder"),
        ("train --column hp", "KEY=HEADER"),
        ("train --format xml", "table, json, csv"),
        ("scout", "--move"),
        ("sample fire", "Water, Normal"),
    ],
)
def test_wrong_call_exits_2_and_keeps_the_model(cli, line, words):
    cli("train")
    before = Path("pokeclass-model.json").read_bytes()
    assert cli(line).refused("Error: ", words)
    assert Path("pokeclass-model.json").read_bytes() == before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("predict pikachu", "Pikachu is Electric, but the model knows only Water, Normal"),
        ("predict --stats 9999,1,1,1,1,1", "extrapolating"),
        ("evaluate --split none", "140 of the 210 scored rows were also trained on"),
        ("train --split 690", "No test row is Normal"),
        ("train --split 900", "No rows are left to test"),
        ("train --types all", "No training rows for Flying: that makes 4 test rows wrong"),
        ("train --model separate --types water,fairy --split 100", "for Fairy"),
        ("train --model logistic --split 20", "separable"),
        ("train --model logistic --solver gd --steps 2", "did not converge"),
    ],
)
def test_note_goes_to_standard_error(cli, line, words):
    cli("train")
    result = cli(line, "--json")
    assert words in result.err
    assert isinstance(result.json, list) or words in " ".join(result.json["notes"])


@pytest.mark.parametrize(("least", "code"), [("0.77", 0), ("77%", 0), ("0.78", 3), ("77.2%", 3)])
def test_min_accuracy(cli, least, code):
    result = cli("train --min-accuracy", least)
    assert (result.code, "54 of 70" in result.out) == (code, True)
    assert Path("pokeclass-model.json").exists() == (code == 0)
    cli("train")
    assert cli("evaluate --min-accuracy", least).code == code


def test_repeated_lists_add_up(cli):
    report = cli("train --features hp --features speed --types fire --types ice --json").json
    assert (report["features"], report["types"]) == (["hp", "speed"], ["Fire", "Ice"])
    (seen,) = cli("scout --ability levitate --ability 'flash fire' --json").json
    assert [seen] == cli("scout --ability 'levitate,flash fire' --json").json


def test_expect(cli):
    cli("train")
    assert cli("predict 503 564 --expect WATER").code == 0
    result = cli("predict 503 pidgey --expect water")
    assert (result.code, "Samurott" in result.out) == (3, True)


def test_no_save_and_split_none(cli):
    report = cli("train --no-save --split none --json").json
    assert (report["test"], report["split"], report["train"]["rows"]) == (None, None, 210)
    assert not list(Path().iterdir())


def test_least_squares_shows_no_probabilities(cli):
    assert cli("train --model least-squares --json").json["test"]["log_loss"] is None
    assert cli("predict 503 --json").json[0]["probabilities"] is None
    assert "%" not in cli("predict 503").out


@pytest.mark.parametrize("model", EVERY_MODEL)
@pytest.mark.parametrize("types", ["water,normal", "water,fire,grass", "all"])
def test_every_format_of_every_command(cli, model, types):
    lines = [f"train --model {model} --types {types}", "evaluate", "predict 1 2 3 4 5 6 7"]
    for line in (
        *lines,
        "predict 7",
        "explain",
        "explain 7",
        f"compare --model {model} --features hp",
    ):
        table = cli(line).out
        assert "…" not in table
        assert max(map(len, table.splitlines())) <= 80
        rows = list(csv.reader(io.StringIO(cli(line, "--format", "csv").out)))
        assert len(rows) > 1
        assert len({len(row) for row in rows}) == 1
        assert cli(line, "--json").json


def test_compare_takes_lists_and_gives_each_model_its_own_strength(cli):
    line = "compare --model qda,lda --model logistic --features stats --features hp,speed"
    runs = cli(line, "--shrinkage", 1, "--cv", 3, "--json").json
    assert [run["model"] for run in runs] == ["separate", "tied", "logistic"] * 2
    assert runs[2]["test"]["correct"] == 55
    del runs[1]["test"]["against_best"]
    assert runs[1]["test"] == cli("train --features stats --shrinkage 1 --json").json["test"]
    assert "3-fold" in cli(line, "--cv", 3).out


def test_cross_validation_holds_whole_families_out(cli):
    """Each family has an ability of its own, which would give its type away if it were split."""
    frame = water_normal(400)
    frame["Abilities"] = "a" + frame["Family"].astype(str)
    line = "train --features abilities --model nb --no-tune --split none --cv 5 --json --data"
    report = cli(line, saved(frame)).json
    assert report["cv"]["rows"] == 140
    assert report["cv"]["accuracy"] < 0.6 < report["train"]["accuracy"]


@pytest.mark.parametrize("name", ["[/x]", "[bold]", ":fire:", "$x^$", "a\x1b[2Jb"])
def test_names_stay_text(cli, name):
    frame = water_normal().replace({"Samurott": name, "Normal": f"{name}y"})
    shown = name.replace("\x1b", "\\x1b")
    trained = cli("train --data", saved(frame), "--types", f"water,{name}y")
    for text in (
        trained.out,
        cli("predict 503").out,
        cli("explain").out,
        cli("predict", name + "zz").err,
    ):
        assert shown in text
        assert "\x1b" not in text
    assert cli("plot confusion --out c.svg").code == 0
    assert shown in Path("c.svg").read_text()


@pytest.mark.parametrize("name", ["=1+1", "+1+A1", "-x", "@SUM(A1)"])
def test_csv_cells_cannot_run_as_formulas(cli, name):
    cli("train --data", saved(water_normal().replace({"Samurott": name})))
    (row,) = csv.DictReader(io.StringIO(cli("predict 503 --format csv").out))
    assert row["name"] == f"'{name}"


@pytest.mark.parametrize("line", ["train --model logistic --solver gd", "plot loss --out loss.png"])
def test_steps_beyond_any_integer(cli, line):
    assert cli(line, "--steps", 10**30).refused("--steps is", "from 1 to")


def test_csv_interval_is_wilson_s_from_low_to_high(cli):
    (row,) = csv.DictReader(cli("train --format csv").out.splitlines())
    expected = binomtest(54, 70).proportion_ci(method="wilson")
    assert (float(row["interval_low"]), float(row["interval_high"])) == pytest.approx(expected)
