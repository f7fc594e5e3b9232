"""A party says whom to send in, and the member that is out gets the bonus for its own types."""

import json
from pathlib import Path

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
        {
            "name": "Charmander",
            "move": "Ember",
            "expected_power": 60,
            "takes": 1,
            "takes_at_most": 1,
            "typing": ["Fire"],
        },
        {
            "name": "Onix",
            "move": None,
            "expected_power": 0,
            "takes": 0.5,
            "takes_at_most": 0.5,
            "typing": ["Rock", "Ground"],
        },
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
    assert {m.name: m.expected_power for m in turn.party}["Wartortle"] == 60
    assert "is not known" not in "".join(turn.notes)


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


def test_the_mean_is_called_so_and_the_worst_case_stands_beside_it(cli):
    lines = "party A (grass/ground) = tackle", "foe rattata"
    (member,) = last_turn(*lines, game="firered", random_types=True).party
    # Ice is x4 on it, and is in 1.5 / 17 of all typings.
    assert (member.takes_at_most, 1 < member.takes < 2) == (4, True)
    shown = cli("battle --game firered --random-types", stdin="\n".join(lines)).out
    assert shown.endswith(f"It takes x{member.takes:.3g} on average, x4 at most\n")


def test_a_remote_risk_is_no_worst_case():
    lines = "party A (grass/ground) = tackle", "saw ember, flamethrower, fire spin, fire blast"
    turn = last_turn(*lines)
    assert 0 < turn.prediction.probabilities["Ice"] < 0.05
    assert (turn.party[0].takes_at_most, turn.party[0].takes > 2) == (2, True)


@pytest.mark.parametrize("evolved", ["Combusken", "Blaziken"])
def test_an_evolution_replaces_its_earlier_stage(evolved):
    lines = "party torchic = ember", "me torchic", "foe zigzagoon"
    turn = last_turn(*lines, f"party {evolved} = double kick")
    assert [(m.name, m.move) for m in turn.party] == [(evolved, "Double Kick")]
    assert turn.prediction.best_move == "Double Kick"
    assert f"{evolved} takes the place of Torchic" in turn.notes[0]
    assert members(*lines, f"party {evolved}") == [(evolved, "Ember", 60, 1)]


def test_both_stages_can_be_in_a_party():
    lines = "party combusken = peck", "party torchic = ember", "party combusken = double kick"
    assert {m[0] for m in members(*lines)} == {"Combusken", "Torchic"}
    assert len(members("party vaporeon = surf", "party flareon = ember")) == 2


def test_party_alone_lists_the_members_and_is_not_written_down(cli):
    lines = "\n".join(["party", *PARTY, "party Bob = tackle", "me geodude", "party", "undo"])
    done = cli("battle run.txt --game firered", stdin=lines)
    assert done.out.startswith("Your party is empty.")
    assert (
        "Charmander (Fire): Ember, Metal Claw\n"
        "Geodude (Rock/Ground, out now): Rock Throw, Growl\n"
        "Bob (typing unknown): Tackle\n"
    ) in done.out
    assert "Took back: me geodude" in done.err
    assert "party" not in Path("run.txt").read_text().splitlines()


def test_a_seventh_member_gets_a_note():
    names = "onix", "mew", "ditto", "tauros", "lapras", "abra"
    six = [f"party {name} = tackle" for name in names]
    assert not last_turn(*six).notes
    assert "7 members" in last_turn(*six, "party pidgey = tackle").notes[0]
    assert "7 members" not in "".join(last_turn(*six, "party kadabra = tackle").notes)


def test_a_member_of_unknown_typing_is_not_called_safe(cli):
    shown = cli("battle --random-types", stdin="party zubat = bite").out
    assert shown.endswith("Without its typing, what it takes is not known\n")
