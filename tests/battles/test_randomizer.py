"""In a randomizer the odds follow its draws. FireRed has 17 types, 354 moves and 76 abilities."""

from itertools import product

import numpy as np
import pytest

import pokeclass
from pokeclass.battles.randomizer import inherited_typings
from pokeclass.game.families import Families
from tests.battles.helpers import after, belief, last_turn, no_effect, unordered
from tests.benchmarks import randomizer
from tests.game.folders import files, written

RANDOM = {"game": "firered", "random_types": True}
THEMED = {"game": "firered", "themed_moves": True}
FAMILIES = {"game": "firered", "follow_evolutions": True}
ABILITIES = {"game": "firered", "random_abilities": True}
# Only Ice/Flying and Bug/Flying give these.
TWO_TYPINGS = "hit ground=none", "hit rock=4", "hit fire=super"


@pytest.mark.parametrize("name", ["Charmander", "Rival"])
def test_neither_moves_nor_an_ability_tell_a_random_typing(name):
    answer = after(f"foe {name}", "saw ember, flamethrower", "ability blaze", **RANDOM)
    assert belief(answer)["Fire"] == pytest.approx(0.5 / 17)
    assert list(answer.probabilities.values()) == pytest.approx([1 / 17] * 17)


def test_a_species_keeps_its_abilities():
    moves = after("foe gastly", "mine earthquake, surf", **RANDOM).my_moves
    assert (moves[0].move, moves[1].expected_multiplier) == ("Surf", 0)
    assert all("Flying" in t for t in belief(after("foe rattata", "hit ground=none", **RANDOM)))


def test_themed_moves_count_by_the_randomizer_s_rule():
    listed = [move.type for move in randomizer.GAME.moves.values()]

    def chance(its_type, share):
        return 0.6 / len(listed) + share / listed.count(its_type)

    found = unordered(after("foe pidgey", "saw ember, flamethrower, tackle", "saw ember", **THEMED))
    # A single type starts eight times as likely as a pair.
    single = 8 * chance("Fire", 0.4) ** 2 * chance("Normal", 0)
    assert found["Fire/Normal"] / found["Fire"] == pytest.approx(
        chance("Fire", 0.3) ** 2 * chance("Normal", 0.1) / single
    )
    assert found["Fire/Water"] / found["Fire"] == pytest.approx(
        chance("Fire", 0.2) ** 2 * chance("Normal", 0) / single
    )


def test_an_evolution_starts_from_its_family_and_tells_of_it_in_turn():
    lines = "foe squirtle", *TWO_TYPINGS, "foe wartortle"
    assert unordered(after(*lines, **FAMILIES)) == pytest.approx(
        {"Flying/Ice": 0.5, "Bug/Flying": 0.5}
    )
    back = after(*lines, "hit ice=super", "foe squirtle", **FAMILIES)
    assert unordered(back) == pytest.approx({"Bug/Flying": 1})
    assert belief(after(*lines, **RANDOM))["Fire"] == pytest.approx(0.5 / 17)
    assert after(*lines, "foe pidgey", **FAMILIES) == after("foe pidgey", **FAMILIES)


@pytest.mark.parametrize(
    ("known", "asked", "stays_single"),
    [
        ("squirtle", "wartortle", 0.85),
        ("squirtle", "blastoise", 0.85 * 0.75),
        ("rattata", "raticate", 0.75),
        ("pichu", "pikachu", 0.85),
        ("blastoise", "squirtle", 1),
        ("nincada", "ninjask", 0.75),
        ("oddish", "gloom", 0.85),
        ("silcoon", "beautifly", 0.75),
    ],
)
def test_a_single_type_may_gain_a_second(known, asked, stays_single):
    answer = after(f"foe {known}", "type fire", f"foe {asked}", **FAMILIES)
    assert belief(answer)["Fire"] == pytest.approx(stays_single)


@pytest.mark.parametrize(("name", "single"), [("rattata", 0.65), ("eevee", 0.5), ("tauros", 0.5)])
def test_a_first_stage_is_drawn_by_its_evolutions(name, single):
    assert belief(after(f"foe {name}", **FAMILIES))["Fire"] == pytest.approx(single / 17)


@pytest.mark.parametrize(
    ("game", "known", "asked", "single"),
    [
        ("gen3", "eevee", "vaporeon", 0.5),
        ("gen3", "vaporeon", "eevee", 0.5),
        ("gen3", "jolteon", "flareon", 0.5),
        ("gen3", "nincada", "shedinja", 0.5),
        ("gen3", "oddish", "vileplume", 0.5),
        ("gen3", "wurmple", "silcoon", 0.65),
        ("gen6", "charizard", "charizard-mega-x", 0.5),
        ("gen6", "charizard-mega-y", "charmander", 0.65),
        ("gen7", "pikachu", "raichu-alola", 0.5),
    ],
)
def test_a_branch_and_a_mega_are_drawn_afresh(game, known, asked, single):
    options, size = {"game": game, "follow_evolutions": True}, 17 if game == "gen3" else 18
    lines = f"foe {known}", "type fire/rock", "next", f"foe {asked}"
    assert belief(after(*lines, **options))["Fire"] == pytest.approx(single / size)
    assert not last_turn(*lines, "type water", **options).notes


@pytest.mark.parametrize(
    ("game", "known", "asked"),
    [
        ("gen1", "gloom", "vileplume"),
        ("gen6", "scyther", "scizor"),
        ("gen6", "charmeleon", "charizard"),
        ("gen6", "doublade", "aegislash"),
    ],
)
def test_neither_a_form_nor_a_later_generation_makes_a_branch(game, known, asked):
    answer = after(f"foe {known}", "type fire", f"foe {asked}", game=game, follow_evolutions=True)
    assert belief(answer)["Fire"] == pytest.approx(0.75)


@pytest.mark.parametrize("place", range(3))
def test_the_evidence_on_each_relative_counts_once(place):
    stages, size = ["A", "B", "C"], 3
    evidence = dict(zip(stages, np.random.default_rng(0).random((3, size, size)), strict=True))
    typings = list(product(range(size), repeat=2))

    def copied(earlier, later, gain):
        if earlier[0] != earlier[1] or earlier[0] != later[0]:
            return float(earlier == later)
        return 1 - gain if earlier == later else gain / (size - 1)

    # Every way to type the three stages is written out.
    expected = np.zeros((size, size))
    for drawn in product(typings, repeat=3):
        a, b, c = drawn
        chance = copied((a[0], a[0]), a, 0.35) * copied(a, b, 0.15) * copied(b, c, 0.25)
        others = [evidence[stages[n]][drawn[n]] for n in range(3) if n != place]
        expected[drawn[place]] += chance * np.prod(others)
    families = Families({"B": "A", "C": "B"}, {"A": ["B"], "B": ["C"]})
    found = inherited_typings(families, stages[place], size, evidence.get)
    assert found / found.sum() == pytest.approx(expected / expected.sum())


def test_evolutions_in_a_circle_end():
    assert sorted(Families({}, {"A": ["B"], "B": ["A"]}).sharing_types("A")) == ["A", "B"]


def test_stated_odds_hold_after_meeting_a_relative():
    for is_branch in (False, True):
        stated, actual = randomizer.family_odds(is_branch, fights=60)[0]
        assert stated == pytest.approx(actual, abs=0.15)


def test_a_fan_game_s_families_count_too():
    options = {"game": written(files()), "follow_evolutions": True}
    assert belief(after("foe bellet", "type earth", "foe gongor", **options))[
        "Earth"
    ] == pytest.approx(0.75)


def test_a_pair_may_have_been_either_of_its_types():
    found = unordered(after("foe raticate", "type fire/water", "foe rattata", **FAMILIES))
    # Each single type gained the other at 0.65 × 0.25, and each order was there at 0.35.
    assert found["Fire"] == pytest.approx(0.1625 / (2 * 0.1625 + 2 * 0.35))


def test_a_random_ability_explains_a_hit():
    turn = last_turn("foe pidgey", "hit ember=none", **ABILITIES)
    assert turn.notes == ["Only an ability explains these hits: Flash Fire."]
    assert (turn.prediction.matchups["Fire"], turn.prediction.matchups["Water"]) == (0, 1)
    assert after("foe shedinja", **ABILITIES).matchups["Water"] == 0
    assert "Wonder Guard" in last_turn("foe pidgey", "hit grass=none", **ABILITIES).notes[0]


@pytest.mark.parametrize("evidence", ["hit ember=none", "ability flash fire"])
def test_a_species_has_only_one_or_two_random_abilities(evidence):
    lines = "foe pidgey", evidence, "next"
    # Half of all species have one ability, and the others show either of two.
    assert no_effect(after(*lines, **ABILITIES), "Fire") == pytest.approx(0.75)
    both = after(*lines, "hit surf=none", "next", **ABILITIES)
    assert [no_effect(both, t) for t in ("Fire", "Water")] == pytest.approx([0.5, 0.5], abs=1e-4)


@pytest.mark.parametrize(
    ("options", "lines", "named"),
    [
        ("", "foe pidgey\nhit ember=none", ["--random-abilities"]),
        ("--game firered --random-types", "foe gastly\nhit dig=super", ["--random-abilities"]),
        ("", "foe pidgey\nhit ground=super", ["--random-types"]),
        ("", "foe clefable\nhit fighting=super", ["--game", "--random-types"]),
        (
            "--follow-evolutions",
            "foe abra\ntype ghost\nfoe kadabra\nhit normal=1",
            ["--follow-evolutions"],
        ),
        ("", "foe pidgey\nhit normal=super", []),
    ],
)
def test_a_contradiction_names_the_options_that_would_explain_it(cli, options, lines, named):
    done = cli(f"battle {options}", stdin=lines)
    assert (done.code, [w.strip(".,") for w in done.err.split() if w[:2] == "--"]) == (2, named)


@pytest.mark.parametrize("title", list(randomizer.SETTINGS)[2:4])
def test_stated_odds_hold_in_simulated_fights(title):
    # Three standard errors of 100 fights are 15 points. `make accuracy` runs 1,000.
    for stated, actual in randomizer.odds(randomizer.SETTINGS[title], fights=100).values():
        assert stated == pytest.approx(actual, abs=0.15)


def test_random_abilities_leave_moves_as_evidence_but_not_abilities():
    with pokeclass.battle(random_abilities=True) as fight:
        before = belief(fight.say("saw surf").prediction)
        assert belief(fight.say("ability blaze").prediction) == pytest.approx(before)
    assert next(iter(before)) == "Water"
