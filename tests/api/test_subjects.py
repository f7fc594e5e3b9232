"""A table is not a Pokédex: with --label, nothing about Pokémon is even loaded."""

import json
import os
import subprocess
import sys

import pytest
from sklearn.datasets import load_iris

import pokeclass
from tests.helpers import bundled, saved

ABOUT_POKEMON = {"game", "typings", "battles", "pokedex"}
SCRIPT = """
import contextlib, io, json, sys
from pokeclass.cli import run

for line in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()):
        try:
            run(line.split())
        except SystemExit as stop:
            assert not stop.code, line
print(json.dumps([name for name in sys.modules if name.startswith("pokeclass.")]))
"""


def test_a_labelled_table_loads_no_module_about_pokemon():
    data = f"--data {saved(load_iris(as_frame=True).frame)} --label target"
    lines = [
        f"train {data} --model best --mistakes 2 --cv 2",
        f"train {data}",
        f"compare {data}",
        f"plot boundary {data}",
        f"review {data}",
        "evaluate",
        "predict --file rows.csv",
        "predict --stats 5,3,1.5,0.2 --expect 0",
        "explain",
        "explain --stats 5,3,1.5,0.2",
        "explain --type 0",
        "sample 0",
    ]
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *lines],
        capture_output=True,
        env=os.environ | {"POKECLASS_GAME": "gen3"},
    )
    assert done.returncode == 0, done.stderr
    loaded = {name.split(".")[1] for name in json.loads(done.stdout)}
    assert "learn" in loaded
    assert not loaded & ABOUT_POKEMON


def test_a_dex_may_have_another_label():
    report = pokeclass.train(data=bundled(), label="Legendary", features="stats")
    assert report.as_json()["features"][:2] == ["hp", "attack"]
    assert report.classifier.predict("mewtwo").predictions[0].predicted == "True"


@pytest.mark.parametrize(
    ("options", "features"),
    [
        ({"drop": "speed", "features": "hp,speed"}, ["hp"]),
        ({"features": "stats,-hp,-speed"}, ["attack", "defense", "sp_atk", "sp_def"]),
    ],
)
def test_a_dex_drops_features_too(options, features):
    assert pokeclass.train(**options).as_json()["features"] == features


def test_a_dex_s_own_column_may_be_a_category():
    classifier = pokeclass.train(features="hp,Generation", category="generation").classifier
    assert pokeclass.parameters(classifier).columns[:2] == ["HP", "Generation: 1"]


def test_a_dex_s_other_label_has_its_positive_class_first():
    assert pokeclass.train(label="Legendary", features="stats").classifier.types == [
        "True",
        "False",
    ]
