"""One slip never locks a player out of the truth."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

import pokeclass
from tests.battles.helpers import after, belief, last_turn, no_effect

RANDOM = {"game": "firered", "random_types": True}
FAMILIES = {"game": "firered", "follow_evolutions": True}
SLIP = "foe rattata", "hit grass=super", "hit water=super", "hit fire=resisted"


@pytest.mark.parametrize("since", [[], ["next", "foe pidgey", "hit rock=4", "next", "foe rattata"]])
@pytest.mark.parametrize("truth", ["type water", "party rattata (water) = tackle"])
def test_a_stated_typing_wins_and_a_note_names_the_hit(since, truth):
    turn = last_turn(*SLIP, *since, truth, **RANDOM)
    assert turn.prediction.actual == ["Water"]
    assert turn.notes[0].startswith("Set aside, since Rattata is Water: Water=super. ")
    assert after(*SLIP, *since, truth, "undo", **RANDOM) == after(*SLIP, *since, **RANDOM)


def test_the_hits_that_fit_still_count():
    kept = after("foe rattata", "hit grass=super", "hit fire=resisted", **RANDOM)
    assert after(*SLIP, "type water", "type none", **RANDOM) == kept
    lines = "foe bronzong", "hit ground=none", "hit ghost=super", "type steel"
    assert no_effect(after(*lines), "Ground") == 1


def test_a_stated_typing_wins_over_a_hit_on_a_relative():
    lines = "foe rattata", "hit ground=none", "hit rock=4", "next", "foe raticate", "type bug/fire"
    turn = last_turn(*lines, **FAMILIES)
    assert "Ground=none on Rattata" in turn.notes[0]
    assert set(after(*lines, "foe rattata", **FAMILIES).typing) == {"Bug", "Fire"}


@pytest.mark.parametrize("slip", [("foe abra", "type ice"), ("party abra (ice) = pound",)])
def test_the_later_of_two_stated_typings_in_a_family_wins(slip):
    lines = *slip, "foe alakazam", "type bug"
    turn = last_turn(*lines, **FAMILIES)
    assert turn.prediction.actual == ["Bug"]
    assert turn.notes[0].startswith("Set aside, since Alakazam is Bug: Abra being Ice. ")
    assert belief(after(*lines, "foe abra", "forget", **FAMILIES))["Bug"] == pytest.approx(1)
    assert after(*lines, "undo", "foe abra", **FAMILIES).actual == ["Ice"]


def test_a_relative_s_typing_that_still_fits_is_kept():
    lines = "foe abra", "type ice", "foe kadabra", "type ice/bug", "foe alakazam", "type ice/rock"
    assert after(*lines, "foe abra", **FAMILIES).actual == ["Ice"]
    assert after(*lines, "foe kadabra", **FAMILIES).actual is None


def test_a_hit_that_a_stated_typing_refuses_names_the_way_out():
    with pytest.raises(pokeclass.PokeclassError, match=r"If Fire was a slip.*type none"):
        after("foe onix", "type fire", "hit water=resisted", **RANDOM)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("ONIX♂Lv14", "Onix"),
        ("onixlv14", "Onix"),
        ("A wild Onix appeared!", "Onix"),
        ("wild female nidoran lv3", "Nidoran♀"),
        ("male nidoran", "Nidoran♂"),
        ("female pikachu", "Pikachu"),
        ("female trainer", "female trainer"),
    ],
)
def test_a_foe_is_found_as_the_game_shows_it(text, name):
    assert last_turn(f"foe {text}").foe == name


@pytest.mark.parametrize("seed", range(8))
def test_no_earlier_line_can_stop_a_stated_typing(seed):
    generator, types = random.Random(seed), ["fire", "water", "ground", "ghost", "flying", "rock"]
    stages = "pidgey", "pidgeotto", "pidgeot"
    with pokeclass.battle(**FAMILIES, random_abilities=bool(seed % 2)) as fight:
        for _ in range(25):
            hit = f"hit {generator.choice(types)}={generator.choice(['se', 'nve', 'none', '1'])}"
            others = "next", f"foe {generator.choice(stages)}", f"type {generator.choice(types)}"
            with suppress(pokeclass.PokeclassError):
                fight.say(generator.choice([hit, hit, hit, *others]))
        fight.say(f"foe {generator.choice(stages)}")
        typing = [name.title() for name in generator.sample(types, generator.choice([1, 2]))]
        assert fight.say(f"type {'/'.join(typing)}").prediction.actual == typing
        assert all(foe.probability > 0 for foe in fight.say("foes").foes)


@pytest.mark.parametrize("options", [{}, RANDOM, FAMILIES])
def test_forget_drops_what_was_seen_of_the_foe_and_undo_brings_it_back(options):
    other = "foe zubat", "hit ground=none"
    seen = "foe onix", "saw ember", "hit water=4", "next", "item leftovers", "ability sturdy"
    assert after(*other, *seen, "forget", **options) == after("foe onix", **options)
    assert after(*other, *seen, "forget", "foe zubat", **options) == after(*other, **options)
    assert after(*seen, "forget", "undo", **options) == after(*seen, **options)


def test_forget_is_written_down_and_frees_the_family():
    lines = "foe rattata", "hit ground=none", "forget", "foe raticate"
    after(*lines, notes="run.txt", **FAMILIES)
    assert "forget" in Path("run.txt").read_text().splitlines()
    assert belief(after("", notes="run.txt")) == belief(after("foe raticate", **FAMILIES))


def test_forget_keeps_what_a_catch_showed():
    assert after("party onix (ice) = tackle", "foe onix", "forget", **RANDOM).actual == ["Ice"]


def test_a_contradiction_offers_forget():
    with pytest.raises(pokeclass.PokeclassError, match="say: forget"):
        after(*SLIP, "hit fire=super", **RANDOM)


def test_each_undo_says_what_it_took_back(cli):
    cli("battle run.txt", stdin="foe onix\nhit  surf=4\nnext\nnext")
    told = cli("battle run.txt", stdin="undo\nundo\nundo").err.splitlines()
    assert told == [f"Note: Took back: {line}" for line in ("next", "next", "hit surf=4")]
