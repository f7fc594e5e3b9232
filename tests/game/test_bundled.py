"""These tests check the data that ships with the package."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pokeclass.defaults import BUNDLED
from pokeclass.game.bundled import bundled_file, dex_of
from pokeclass.game.files import data_file
from pokeclass.game.loading import load
from pokeclass.game.schema import FEATURES, DexSource
from pokeclass.game.sources.official import official
from tests.helpers import GAME, ROOT, bundled


def test_data_sets():
    classic, whole = bundled(), bundled("national")
    assert (len(classic), classic["#"].nunique(), whole["#"].nunique()) == (800, 721, 1025)
    assert whole.set_index("Name").loc[["Pikachu", "Raichu-Alola"], "Family"].tolist() == [172, 172]
    multipliers = [m for row in GAME.chart.values() for m in row.values()]
    assert [multipliers.count(m) for m in (0, 0.5, 1, 2)] == [8, 61, 204, 51]


@pytest.mark.parametrize("generation", range(1, 10))
def test_no_cell_is_cut_short(generation):
    dex, table = (
        dex_of(official(generation)),
        pd.read_csv(bundled_file(official(generation).dex), dtype=str),
    )
    for column in ("Abilities", "Moves", "Taught Moves"):
        cells = dex[column.lower().replace(" ", "_")]
        assert list(map("|".join, cells)) == table[column].fillna("").tolist()


@pytest.mark.parametrize("name", BUNDLED)
def test_quick_way_gives_the_table_that_the_reader_gives(name):
    quick, read = (
        load(DexSource(data), FEATURES) for data in (name, str(data_file(f"{name}.csv")))
    )
    assert (set(quick.columns), quick.lines.tolist()) == (set(read.columns), read.lines.tolist())
    for column in read.columns:
        assert quick.columns[column].dtype == read.columns[column].dtype
        np.testing.assert_array_equal(quick.columns[column], read.columns[column])


def test_mapping_applies_to_a_bundled_table():
    mapping = (("hp", "Speed"),)
    remembered = load(DexSource("classic"), ["hp"], (), mapping)
    given = load(DexSource("classic", columns=mapping), ["hp"])
    assert remembered["hp"].tolist() == given["hp"].tolist() == bundled()["Speed"].tolist()


def test_look_up_loads_and_parses_no_more_than_it_needs():
    script = """
import sys
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
from pokeclass.game.loading import DexSource, load
from pokeclass.game.lookup import look_up
dex = load(DexSource("national"), ["moves"])
assert "Thunderbolt" in look_up(dex, ["503", "pikachu"])["moves"][1]
assert "moves" not in dex.columns.made and "pandas" not in sys.modules
assert not any(name.endswith(("aliases.csv", "names.csv", "classic.csv")) for name in opened)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_earlier_stages_are_those_of_the_generation():
    first, latest = official(1).earlier_stages, GAME.earlier_stages
    assert (len(first), "Pikachu" in first, first["Nidorina"]) == (72, False, "Nidoran♀")
    stages = [latest[name] for name in ("Pikachu", "Shedinja", "Perrserker", "Charizard-Mega-X")]
    assert stages == ["Pichu", "Nincada", "Meowth-Galar", "Charmeleon"]
