"""Scouting and attack advice."""

import numpy as np
import pytest

from pokeclass.answers.scouting import Scout
from pokeclass.battle.advice import expected_multipliers
from pokeclass.dex.schema import Source
from pokeclass.dex.table import Dex
from pokeclass.game.types import standard_types
from tests.benchmarks.accuracy import later_pokemon, scout_figures
from tests.helpers import SAMUROTT, bundled, saved


@pytest.fixture(scope="module")
def scout():
    return Scout.train(Source("national"), 400)


def _damage(probabilities, pairs, abilities=()):
    row = Dex.typed_in({"abilities": abilities})
    expected = expected_multipliers(np.array([probabilities]), pairs, row)[0]
    return dict(zip(standard_types(), expected, strict=True))


def test_attacks_follow_the_chart_second_types_and_abilities():
    single = {"Water": {"": 10}, "Ground": {"": 10}}
    sure = _damage([1.0, 0.0], single)
    assert (sure["Electric"], sure["Grass"], sure["Fire"]) == (2, 2, 0.5)
    assert _damage([1.0, 0.0], single, ("Sap Sipper", "Torrent"))["Grass"] == 1
    paired = _damage([0.8, 0.2], {"Water": {"Ground": 10}, "Ground": {"": 10}})
    assert paired["Electric"] < 0.5
    assert paired["Grass"] > 3


def test_scout_targets(scout):
    rows = later_pokemon("national")
    right, _, hits, error = scout_figures(scout, rows, 4, repeats=3)
    assert (right >= 0.53, hits >= 0.65, error <= 0.08) == (True, True, True)
    one, eight = (scout_figures(scout, rows, seen, repeats=1)[1] for seen in (1, 8))
    assert one < 0.45 < 0.6 < eight


def test_scout_options_and_file_agree(cli, write):
    options = f"--move surf --move 'ice beam' --ability torrent --stats {SAMUROTT} --color blue"
    (typed,) = cli(f"scout {options} --height 1.5 --weight 90 --egg-group field --json").json
    header = "Moves,Abilities,HP,Atk,Def,SpA,SpD,Spe,Color,Height,Weight,Egg Groups"
    write(f"{header}\nSurf|Ice Beam,Torrent,{SAMUROTT},Blue,1.5,90,Field\nEmber,,,,,,,,,,,\n")
    first, second = cli("scout --file rows.csv --json").json
    assert first["probabilities"] == pytest.approx(typed["probabilities"])
    assert (typed["predicted"], second["predicted"]) == ("Water", "Fire")
    assert typed["attacks"][0]["type"] in ("Grass", "Electric")


def test_scout_says_when_it_saw_nothing_usable(cli):
    notes = cli("scout --move serf").err
    assert "did you mean Surf" in notes
    assert "priors alone" in notes


def test_scout_split_holds_later_pokemon_out(cli):
    saved(bundled("national").query("Name in ('Squirtle', 'Dragapult')"))
    held = cli("scout --file rows.csv --split 400 --json").json
    assert [answer["in_training_set"] for answer in held] == [True, False]
