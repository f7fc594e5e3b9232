"""A party says whom to send in, and the member that is out gets the bonus for its own types."""

import json

import pytest

from tests.battles.helpers import after, last_turn

PARTY = "party charmander = ember, metal claw", "party geodude = rock throw, growl"


def members(*lines, **options):
    party = last_turn(*lines, game="firered", **options).party
    return [(m.name, m.move, m.expected_power, m.takes) for m in party]


def test_the_member_that_is_out_gets_its_bonus():
    def powers(*lines):
        return [(m.move, m.expected_power) for m in after("foe rattata", *lines).my_moves]

    assert powers(*PARTY, "me charmander") == [("Ember", 60), ("Metal Claw", 50)]
    assert powers(*PARTY, "me charmander", "mine ember, metal claw")[0] == ("Metal Claw", 50)
    assert powers(*PARTY, "me charmander", "party charmander = flamethrower") == [
        ("Flamethrower", 135)
    ]
    assert powers("party machop = seismic toss", "me machop") == [("Seismic Toss", 75)]
    assert after(*PARTY, "me charmander", "party charmander = none").my_moves is None


def test_the_best_member_deals_most_for_what_it_takes():
    assert members(*PARTY, "foe pidgey") == [
        ("Geodude", "Rock Throw", 150, 0.5),
        ("Charmander", "Ember", 60, 1),
    ]
    assert members(*PARTY, "foe pidgey", "saw water gun, rain dance") == [
        ("Geodude", "Rock Throw", 150, 4),
        ("Charmander", "Ember", 60, 2),
    ]
    assert [m[0] for m in members(*PARTY, "foe oddish")] == ["Charmander", "Geodude"]
    assert [m[0] for m in members(*PARTY, "foe oddish", "party charmander = none")] == ["Geodude"]


def test_takes_is_the_mean_of_the_worst_case_of_each_typing():
    # The foe is Ice/Flying or Bug/Flying. Fire takes at most x1 from either, and Dragon x2 or x1.
    foe = "foe rattata", "hit ground=none", "hit rock=4", "hit fire=super"
    party = "party A (fire) = ember", "party B (dragon) = ember"
    assert members(*foe, *party, random_types=True) == [
        ("A", "Ember", pytest.approx(120), pytest.approx(1)),
        ("B", "Ember", pytest.approx(80), pytest.approx(1.5)),
    ]


def test_a_member_s_only_ability_counts_unless_abilities_are_random():
    lines = "party gastly = lick", "foe sandshrew"
    assert (members(*lines)[0][3], members(*lines, random_abilities=True)[0][3]) == (0, 2)


def test_my_ability_stays_with_its_member():
    lines = "party kangaskhan = tackle", "party rattata = tackle", "foe gengar", "me kangaskhan"
    turn = last_turn(*lines, "my-ability scrappy", "me rattata")
    assert [(m.name, m.expected_power) for m in turn.party] == [("Kangaskhan", 60), ("Rattata", 0)]


def test_a_random_member_has_no_typing_until_it_is_given():
    lines = "foe rattata", "type normal", "party charmander = ember"
    assert members(*lines, random_types=True) == [("Charmander", "Ember", 40, 1)]
    assert "party Charmander (TYPING)" in last_turn(*lines, random_types=True).notes[0]
    caught = "party charmander (water) = ember", "foe charmander"
    assert after(*caught, random_types=True).actual == ["Water"]
    assert after(*caught).actual == ["Fire"]


def test_the_lines_and_keys_of_a_party(cli):
    lines = "\n".join(["foe rattata", PARTY[0], "party onix = harden", "me charmander"])
    assert cli("battle", stdin=lines).out.splitlines()[-2:] == [
        "Best moves: Ember x1 (power 60), Metal Claw x1 (50)",
        "Send in: Charmander, with Ember (power 60). It takes x1 at worst",
    ]
    first, *_, last = map(json.loads, cli("battle --json", stdin=lines).out.splitlines())
    assert "party" not in first
    assert last["party"] == [
        {"name": "Charmander", "move": "Ember", "expected_power": 60, "takes": 1},
        {"name": "Onix", "move": None, "expected_power": 0, "takes": 0.5},
    ]


def test_type_corrects_a_member():
    lines = "party charmander (water) = ember, surf", "foe charmander", "type fire", "foe rattata"
    best = members(*lines, "type normal", random_types=True)
    assert best == [("Charmander", "Surf", 95, 1)]


@pytest.mark.parametrize(
    "proof",
    [
        ["party squirtle (water/flying) = surf"],
        ["party squirtle (water) = surf"],
        ["foe wartortle", "hit ground=none", "hit electric=4"],
    ],
)
def test_a_member_has_the_types_that_the_run_proved(proof):
    lines = "foe rattata", "type normal", "party wartortle = water gun"
    turn = last_turn(*proof, *lines, game="firered", follow_evolutions=True)
    assert ({m.name: m.expected_power for m in turn.party}["Wartortle"], turn.notes) == (60, [])


def test_my_ability_outlasts_mine_but_passes_to_no_other_member():
    lines = "party kangaskhan = tackle", "party rattata = tackle", "me kangaskhan"
    lines += "my-ability scrappy", "foe gengar", "mine tackle", "hit tackle=normal"
    assert after(*lines).my_moves[0].expected_multiplier == 1
    assert after(*lines, "me rattata").my_moves[0].expected_multiplier == 0


def test_an_immunity_does_not_outweigh_four_times_the_power():
    found = members("party geodude = tackle", "party mewtwo = psychic", "foe pikachu")
    assert found == [("Mewtwo", "Psychic", 135, 1), ("Geodude", "Tackle", 35, 0)]


def test_a_party_that_cannot_hurt_the_foe_is_told(cli):
    assert (
        "no move of your party can hurt"
        in cli("battle", stdin="party gastly = lick\nfoe rattata").out
    )
