"""Exact multipliers equal figures worked out by hand from the games' rules."""

import csv
import io

import pytest

import pokeclass
from tests.helpers import GAME


@pytest.mark.parametrize(
    ("query", "ability", "expected"),
    [
        ("zapdos", None, {"Ground": 0, "Ice": 2, "Electric": 1, "Fighting": 0.5}),
        ("fire/flying", None, {"Rock": 4, "Grass": 0.25, "Ice": 1}),
        ("Feu Vol", None, {"Rock": 4}),
        ("rotom-wash", None, {"Ground": 0, "Grass": 2}),
        ("bronzong", None, {"Ground": 2, "Fire": 2}),
        ("bronzong", "levitate", {"Ground": 0, "Fire": 2}),
        ("bronzong", "heatproof", {"Ground": 2, "Fire": 1}),
        ("shedinja", None, {"Water": 0, "Ice": 0, "Fire": 2, "Dark": 2}),
        ("groudon-primal", None, {"Water": 0, "Ground": 2}),
        ("kyogre-primal", None, {"Fire": 0}),
        ("rayquaza-mega", None, {"Ice": 2, "Rock": 1, "Electric": 0.5}),
        ("electric", "eelevate", {"Ground": 0}),
        ("venusaur-mega", None, {"Fire": 1, "Ice": 1, "Flying": 2}),
        ("araquanid", "water bubble", {"Fire": 0.5}),
        ("parasect", "dry skin", {"Fire": 5, "Water": 0}),
        ("bewear", "fluffy", {"Fire": 2}),
        ("garganacl", "purifying salt", {"Ghost": 0.5}),
        ("aggron-mega", None, {"Fire": 1.5, "Normal": 0.5}),
        ("arceus-fire", None, {"Water": 2, "Fighting": 1}),
    ],
)
def test_multipliers(query, ability, expected):
    (found,) = pokeclass.matchup(query, ability=ability)
    assert list(found.matchups) == list(GAME.types)
    assert {name: found.matchups[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("move", "query", "multiplier"),
    [
        ("freeze-dry", "water", 2),
        ("freeze-dry", "water/ground", 4),
        ("freeze-dry", "water/ice", 1),
        ("flying press", "grass/dark", 4),
        ("flying press", "rock", 1),
        ("flying press", "ghost", 0),
        ("thousand arrows", "skarmory", 1),
        ("thousand arrows", "rotom-heat", 4),
        ("earthquake", "rotom-heat", 0),
        ("seismic toss", "normal", 1),
        ("seismic toss", "ghost", 0),
        ("tera blast fire", "grass", 2),
        ("weather ball (water)", "ghost", 1),
    ],
)
def test_moves_that_bend_the_chart(move, query, multiplier):
    assert pokeclass.matchup(query, my_moves=move)[0].my_moves[0].expected_multiplier == multiplier


def test_abilities_that_go_by_a_move_s_traits():
    def against(ability, move):
        return (
            pokeclass.matchup("normal", ability=ability, my_moves=move)[0]
            .my_moves[0]
            .expected_multiplier
        )

    assert [against("fluffy", move) for move in ("fire punch", "ember", "tackle")] == [1, 2, 0.5]
    assert [against("soundproof", move) for move in ("boomburst", "tackle")] == [0, 1]
    assert against("earth eater", "thousand arrows") == 0


def test_my_moves_rank_by_power_times_multiplier(cli):
    mine = ["tera blast", "thunder shock", "protect", "low kick", "thunderbolt", "earthquake"]
    done = cli("matchup lapras --json", *(word for move in mine for word in ("--my-move", move)))
    ranked = [(m["move"], m["type"], m["expected_power"]) for m in done.json[0]["my_moves"]]
    assert ranked == [
        ("Thunderbolt", "Electric", 180),
        ("Low Kick", "Fighting", 150),
        ("Earthquake", "Ground", 100),
        ("Thunder Shock", "Electric", 80),
        ("Tera Blast", None, None),
    ]
    assert all(words in done.err for words in ("Protect", "Low Kick as 75", "Tera Blast varies"))


def test_an_ability_that_may_matter_is_named(cli):
    assert "Lapras may have Water Absorb" in cli("matchup lapras").err
    assert "Lapras may have Water Absorb" in cli("predict lapras").err
    assert cli("matchup lapras --ability hydration").err == cli("matchup pidgey").err == ""
    assert "not an ability of Lapras" in cli("matchup lapras --ability levitate").err


def test_no_argument_gives_the_chart(cli):
    chart = {entry["name"]: entry["matchups"] for entry in cli("matchup --json").json}
    assert {a: {d: chart[d][a] for d in chart} for a in chart} == GAME.chart
    lines = cli("matchup").out.splitlines()
    assert lines[2].split() == ["Normal", *"." * 12, "1/2", "0", ".", ".", "1/2", "."]
    assert max(map(len, lines)) <= 80


def test_a_team_is_one_grid(cli):
    team = "zapdos fire/flying shedinja lando-t toxicroak groudon-primal"
    lines = cli(f"matchup {team}").out.splitlines()
    (rock,) = (line.split() for line in lines if line.startswith("Rock"))
    assert rock == ["Rock", "2", "4", "2", ".", "1/2", ".", "3", "1"]
    assert max(map(len, lines)) <= 80
    rows = list(csv.DictReader(io.StringIO(cli(f"matchup {team} --format csv").out)))
    assert [row["typing"] for row in rows[:2]] == ["Electric|Flying", "Fire|Flying"]


def test_files(cli, write):
    write("Name,Ability\nBronzong,Levitate\nGastly,\n")
    found = cli("matchup --file rows.csv --json").json
    assert [(m["ability"], m["matchups"]["Ground"]) for m in found] == [("Levitate", 0)] * 2
    write("Name,Type\nMine,Sound/Water\n")
    done = cli("matchup --file rows.csv --json")
    assert (done.json[0]["matchups"]["Grass"], "Sound" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fire/flyng", "Did you mean Flying"),
        ("fire/water/ice", "one or two"),
        ("zapdoss", "Did you mean Zapdos"),
        ("zapdos --ability levitat", "Did you mean Levitate"),
        ("zapdos --ability static --ability pressure", "one ability"),
    ],
)
def test_wrong_call(cli, line, words):
    assert cli(f"matchup {line}").refused(words)


def test_what_the_matchups_cannot_count_is_said(cli, write, monkeypatch):
    write("Name,Type,Ability\nGas,Poison,Levitat\nGlow,Nuclear/Flying,\n")
    done = cli("matchup gas nuclear/flying --data rows.csv --json")
    assert [(m["ability"], m["matchups"]["Ground"]) for m in done.json] == [(None, 2), (None, 0)]
    assert all(words in done.err for words in ("did you mean Levitate", "does not know Nuclear"))
    assert "lists no abilities" in cli("matchup --file", write("Name,Type\nGas,Poison\n")).err
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\n")))
    assert cli("matchup -").refused("empty")


def test_every_strike_counts():
    (found,) = pokeclass.matchup("normal", my_moves="rock smash,double kick,bullet seed")
    assert [move.expected_power for move in found.my_moves] == [120, 80, 77.5]


def test_every_effect_belongs_to_a_real_ability():
    assert {e.name for e in GAME.effects if e.role == "defender"} <= set(GAME.abilities)
