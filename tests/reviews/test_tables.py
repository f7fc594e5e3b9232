"""`review --label` judges a plain table, and says nothing about Pokémon."""

import subprocess
import sys

import numpy as np
import pandas as pd

import pokeclass
from tests.game.folders import files, written
from tests.helpers import ROOT, saved


def patients(labels=("Normal", "Arrhythmia", "grass"), size=90):
    """Each label has its own pulse, and every name is used many times."""
    kind = np.arange(size) % len(labels)
    pulse = 60 + 30 * kind + np.random.default_rng(0).normal(size=size)
    names = np.array(["Ann", "Bo"])[np.arange(size) % 2]
    return pd.DataFrame({"name": names, "pulse": pulse, "class": np.array(labels)[kind]})


def test_labels_stay_as_written_and_no_problem_is_invented(cli):
    found = cli("review --strict --json --label class --data", saved(patients())).json
    assert (found["game"], found["problems"], found["typing_accuracy"]) == (None, [], 1)
    sizes = {each["type"]: each["species"] for each in found["balance"]}
    assert sizes == {"Normal": 30, "Arrhythmia": 30, "grass": 30}
    assert {(each["own"], len(each["typing"])) for each in found["pokemon"]} == {(None, 1)}


def test_a_wrong_label_comes_first_with_its_id_and_reason():
    rows = patients(("A/B", "hid", "hId")).assign(id=np.arange(90) + 100)
    rows.loc[6, "class"] = "hId"
    worst = pokeclass.review(data=rows, label="class").pokemon[0]
    assert (worst.id, worst.actual, worst.typing) == (106, ["hId"], ["A/B"])
    assert worst.reasons[0].startswith("Its low pulse")
    assert isinstance(worst.typings[0], pokeclass.Typing)


def test_columns_take_their_roles(cli):
    rows = patients().assign(ward=lambda rows: rows["class"].str.len())
    labels = saved(rows[["class"]], "labels.csv")
    line = "review --json --drop pulse --drop name --category ward --label-file"
    found = cli(line, labels, "--data", saved(rows.drop(columns="class"))).json
    assert (found["features"], found["typing_accuracy"]) == (["ward"], 1)
    # With each label in one group, no row is judged by a model that knows its label.
    assert pokeclass.review(data=rows, label="class", group="ward").typing_accuracy == 0


def test_a_label_of_a_game_s_dex_is_no_type():
    texts = files()
    texts["pokemon"] = texts["pokemon"].replace("a key of its own", "Ghost", 3)
    review = pokeclass.review(game=written(texts), label="mood")
    assert (review.problems, [each.weak_to_it for each in review.balance]) == ([], [None, None])


def test_nothing_about_pokemon_is_imported(tmp_path):
    script = f"""
import sys
from pokeclass.cli import run
try:
    run(["review", "--label", "class", "--data", {str(tmp_path / saved(patients()))!r}])
except SystemExit as stop:
    assert not stop.code
folders = "game", "typings", "battles", "pokedex"
assert not [name for name in sys.modules if name.removeprefix("pokeclass.") in folders]
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
