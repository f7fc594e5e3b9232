"""Each generation agrees with a sample of @smogon/calc's answers. `make oracle` checks all."""

import json

import pytest

import pokeclass
from pokeclass.game.sources.official import official
from tests.oracle.compare import SAMPLE, agree, multiplier

SAMPLES = dict(enumerate(json.loads(SAMPLE.read_text()), 1))
every_generation = pytest.mark.parametrize("number", range(1, 10))


@every_generation
def test_chart_typings_and_move_types(number):
    sample, game = SAMPLES[number], f"gen{number}"
    chart = {
        f"{a} on {m.name}": x for m in pokeclass.matchup(game=game) for a, x in m.matchups.items()
    }
    assert sample["chart"].items() <= chart.items()
    found = pokeclass.matchup(list(sample["species"]), game=game)
    assert {m.name: m.typing for m in found} == sample["species"]
    assert {name: official(number).moves[name].type for name in sample["moves"]} == sample["moves"]


@every_generation
def test_random_hits(number):
    hits = SAMPLES[number]["hits"]
    assert len(hits) > 100
    assert [case for case, theirs in hits if not agree(multiplier(number, *case), theirs)] == []
