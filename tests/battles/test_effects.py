"""Abilities, items, forms and Tera types follow the games' rules. See also tests/oracle."""

import json

import pytest

import pokeclass
from pokeclass.game.files import data_rows
from tests.helpers import GAME


@pytest.mark.parametrize(
    ("move", "defender", "options", "multiplier"),
    [
        ("sunsteel strike", "shedinja", {}, 1),
        ("iron head", "shedinja", {}, 0),
        ("moongeist beam", "frosmoth", {"ability": "ice scales"}, 1),
        ("shadow ball", "frosmoth", {"ability": "ice scales"}, 0.5),
        ("earthquake", "heatran", {"item": "air balloon"}, 0),
        ("thousand arrows", "heatran", {"item": "air balloon"}, 4),
        ("earthquake", "skarmory", {"item": "iron ball"}, 1),
        ("tackle", "gengar", {"item": "ring target"}, 1),
        ("ice beam", "garchomp", {"item": "yache berry"}, 2),
        ("close combat", "gengar", {"my_ability": "scrappy"}, 0.5),
        ("earthquake", "rotom-wash", {"my_ability": "mold breaker"}, 2),
        ("earthquake", "rotom-wash", {"my_ability": "mold breaker", "item": "ability shield"}, 0),
        ("earthquake", "rotom-wash", {"my_ability": "neutralizing gas"}, 2),
        ("earthquake", "rotom", {"my_ability": "neutralizing gas", "item": "ability shield"}, 0),
        ("hyper voice", "garchomp", {"my_ability": "pixilate"}, 2),
        ("bug buzz", "skarmory", {"my_ability": "tinted lens"}, 0.5),
        ("ice beam", "garchomp", {"tera": "steel"}, 0.5),
        ("ice beam", "garchomp", {"tera": "stellar"}, 4),
        ("earthquake", "rotom-wash", {"tera": "fire"}, 0),
        ("extreme speed", "tsareena", {"ability": "queenly majesty"}, 0),
        ("explosion", "golduck", {"ability": "damp"}, 0),
        ("psyshock", "furfrou", {}, 0.5),
        ("psychic", "furfrou", {}, 1),
        ("struggle", "gengar", {}, 1),
        ("struggle", "gengar", {"game": "gen1"}, 0),
        ("tackle fire", "bulbasaur", {}, 2),
        ("earthquake", "charizard", {"item": "charizardite x"}, 2),
        ("surf", "groudon", {"item": "red orb", "ability": "drought"}, 0),
        ("surf", "arceus", {"item": "flame plate"}, 2),
    ],
)
def test_multiplier(move, defender, options, multiplier):
    (found,) = pokeclass.matchup(defender, my_moves=move, **options)
    assert found.my_moves[0].expected_multiplier == multiplier


def left(**seen):
    (answer,) = pokeclass.scout(**seen).predictions
    return {"/".join(sorted(t.types)) for t in answer.typings if t.probability}


def test_effects_apply_to_hits_too():
    plain = {"ability": "pressure"}
    assert all("Flying" in typing for typing in left(hits="earthquake=none", **plain))
    assert left(hits="earthquake=none", item="air balloon", **plain) == left(
        item="air balloon", **plain
    )
    assert left(hits="hyper voice=4", my_ability="pixilate", **plain) == {
        "Dark/Dragon",
        "Dark/Fighting",
        "Dragon/Fighting",
    }
    with pytest.raises(pokeclass.PokeclassError, match="No typing"):
        left(hits="tackle=none", my_ability="scrappy", **plain)


def test_a_status_move_that_fails_is_evidence():
    found = left(hits="thunder wave=none", ability="pressure")
    assert all("Ground" in typing or "Electric" in typing for typing in found)
    assert {"Ground", "Electric"} <= found
    assert "Water" in left(hits="thunder wave=none", ability="limber")
    assert all(
        "Ground" in t for t in left(hits="thunder wave=none", ability="pressure", game="gen5")
    )


def test_odd_hits_are_read():
    assert "Fire/Water" in left(hits="ice=0.125", ability="thick fat")
    assert left(hits="10,000,000 Volt Thunderbolt=super", ability="blaze") == left(
        hits="electric=super", ability="blaze"
    )


def test_what_is_not_modelled_is_said(cli):
    assert "Tera Shell makes every attack" in cli("matchup terapagos-terastal").err
    assert "not modelled" in cli("scout --ability multiscale").err
    assert cli("matchup pidgey --item leftovers --my-ability overgrow").err == ""


def test_every_effect_belongs_to_something_real():
    real = {
        "defender": GAME.abilities,
        "attacker": GAME.abilities,
        "item": GAME.items,
        "move": GAME.moves,
    }
    rows = data_rows("effects.csv")[1:]
    assert [name for role, name, *_ in rows if role != "game" and name not in real[role]] == []


def team(cli, write, text):
    done = cli("matchup --json --file", write(text, "team.txt"))
    return [(m["name"], "/".join(m["typing"]), m["ability"]) for m in done.json], done.err


def test_a_member_takes_the_form_and_the_ability_that_it_fights_with(cli, write):
    text = "Groudon-Primal\nAbility: Drought\n\nCharizard @ Charizardite X\nAbility: Blaze\n\n"
    assert team(cli, write, text + "Arceus @ Flame Plate\n- Judgment\n")[0] == [
        ("Groudon-Primal", "Ground/Fire", "Desolate Land"),
        ("Charizard-Mega-X", "Fire/Dragon", "Tough Claws"),
        ("Arceus-Fire", "Fire", "Multitype"),
    ]


@pytest.mark.parametrize(
    "nickname", ["Mother Nature", "~Rose~", "@Rose", "- Rose", "Ability: none", "Level: 5", "(F)"]
)
def test_no_nickname_hides_a_member(cli, write, nickname):
    text = f"Snorlax\nAbility: Immunity\n- Rest\n\n{nickname} (Venusaur) @ Leftovers\n"
    text += "Ability: Overgrow\n"
    assert team(cli, write, text) == (
        [("Snorlax", "Normal", "Immunity"), ("Venusaur", "Grass/Poison", "Overgrow")],
        "",
    )


@pytest.mark.parametrize(
    "text",
    [
        "Ding|Bronzong|leftovers|levitate|gyroball,toxic|Sassy|252,,,,252,|||||]"
        "Heatran||airballoon|0|lavaplume||||||]",
        json.dumps(
            [
                {"name": "Ding", "species": "Bronzong", "ability": "Levitate", "moves": ["Toxic"]},
                {"species": "Heatran", "item": "Air Balloon", "ability": "Flash Fire", "moves": []},
            ]
        ),
    ],
    ids=["packed", "JSON"],
)
def test_other_forms_of_a_team(cli, write, text):
    found = cli("matchup --json --file", write(text, "team.txt")).json
    assert [(m["name"], m["ability"], m["matchups"]["Ground"]) for m in found] == [
        ("Bronzong", "Levitate", 0),
        ("Heatran", "Flash Fire", 0),
    ]


def test_a_misspelt_member_gives_nothing_to_the_one_above(cli, write):
    text = (
        "Garchomp\nAbility: Rough Skin\n- Earthquake\nHeatrn @ Air Balloon\nAbility: Flash Fire\n"
    )
    assert cli("matchup --file", write(text, "team.txt")).refused("Heatrn")


def test_a_team_of_another_generation_points_to_it(cli, write):
    assert "--game gen3" in team(cli, write, "=== [gen3ou] Old ===\n\nClefable\n- Wish\n")[1]


def test_a_backup_gives_a_grid_for_each_team(cli, write):
    text = (
        "=== [gen9ou] Rain ===\n\nPelipper\n- Surf\n\nZapdos\n- Roost\n\nneeds work, this one\n\n"
    )
    path = write(
        text + "=== [gen9ou] Sun ===\n\nTorkoal\n- Yawn\n\nVenusaur\n- Growth\n", "teams.txt"
    )
    done = cli("matchup --file", path)
    heads = [
        line.split() for line in done.out.splitlines() if line.startswith(("Attack", "Rain", "Sun"))
    ]
    assert [head[:3] for head in heads] == [
        ["Rain"],
        ["Attack", "Pelipper", "Zapdos"],
        ["Sun"],
        ["Attack", "Torkoal", "Venusaur"],
    ]
    assert "no part of a team: line 9" in done.err


def test_evidence_beside_a_file_counts_for_every_row(cli, write):
    path = write("Name,Moves\nA,Surf\nB,Ember\n")
    found = cli("scout --hit ground=none --ability pressure --move gust --json --file", path).json
    assert [answer["typing"] for answer in found] == [["Water", "Flying"], ["Fire", "Flying"]]
