"""Hits after a change of type belong to that fight alone."""

import pytest

import pokeclass
from tests.battles.helpers import after, belief, last_turn
from tests.game.folders import MOVES, files, written

RANDOM = {"game": "firered", "random_types": True}


@pytest.mark.parametrize("options", [{}, RANDOM, {"game": "firered", "themed_moves": True}])
@pytest.mark.parametrize("move", ["transform", "conversion", "conversion 2", "camouflage"])
def test_the_species_keeps_its_typing(options, move):
    lines = "foe ditto", "hit fighting=super", f"saw {move}"
    during = last_turn(*lines, "hit tackle=none", **options)
    assert during.prediction.probabilities["Normal"] < 0.1
    assert all("Ghost" in typing for typing, p in belief(during.prediction).items() if p)
    assert "this fight alone" in "".join(during.notes)
    untouched = after(*lines, "next", **options)
    assert after(*lines, "hit tackle=none", "next", **options) == untouched
    assert (
        last_turn(*lines, "hit tackle=none", "foes", **options).foes[0].typing == untouched.typing
    )


def test_a_copy_has_the_typing_and_ability_of_the_member_that_is_out():
    lines = "party gastly = lick", "me gastly", "foe ditto", "saw transform"
    answer = after(*lines, game="firered")
    assert (answer.actual, answer.matchups["Ground"]) == (["Ghost", "Poison"], 0)
    assert after(*lines[:3], "ability imposter").actual == ["Ghost", "Poison"]
    assert after(*lines, "hit tackle=normal").actual is None


def test_what_a_copy_shows_is_not_its_species_s():
    options, lines = {"game": "firered", "themed_moves": True}, ("foe ditto", "saw transform")
    copied = "saw ember, flamethrower", "ability levitate", "hit ground=none"
    assert after(*lines, *copied, "next", **options) == after(*lines, "next", **options)


def test_color_change_follows_each_hit_and_only_the_first_counts():
    lines = "foe kecleon", "hit ember=super"
    assert after(*lines, **RANDOM).actual == ["Fire"]
    turn = last_turn(*lines, "hit ember=resisted, surf=super", **RANDOM)
    assert (turn.prediction.actual, len(turn.notes)) == (["Water"], 1)
    first = after("foe rattata", "hit ember=super", **RANDOM)
    assert belief(after(*lines, "hit ember=resisted", "next", **RANDOM)) == belief(first)


def test_an_ability_that_is_named_late_takes_its_hits_back():
    options = RANDOM | {"random_abilities": True}
    first, named = ("foe rattata", "hit ember=normal"), "ability color change"
    late = after(*first, "hit surf=super", named, "next", **options)
    assert late == after(*first, named, "next", **options)
    assert after(*first, "hit surf=super", named, **options).actual == ["Water"]


@pytest.mark.parametrize(("game", "last"), [("gen7", "Poison"), ("gen9", "Ice")])
def test_protean_acts_on_each_move_or_on_the_first(game, last):
    lines = "foe greninja", "saw ice beam", "ability protean", "saw gunk shot"
    assert after(*lines, game=game).actual == [last]


@pytest.mark.parametrize("foe", ["greninja", "castform"])
def test_a_hit_may_show_an_ability_at_work(foe):
    turn = last_turn(f"foe {foe}", "hit fire=super")
    assert (turn.prediction.actual, "only if its type changed" in turn.notes[0]) == (None, True)
    with pytest.raises(pokeclass.PokeclassError, match="cannot give Fire=super"):
        after("foe greninja", "ability torrent", "hit fire=super")


@pytest.mark.parametrize(
    ("foe", "line", "attack", "times"),
    [
        ("Onix", "hit soak=normal", "Electric", 2),
        ("Onix", "hit magic powder=normal", "Ghost", 2),
        ("Onix", "hit trick-or-treat=normal", "Fighting", 0),
        ("Moltres", "saw burn up", "Rock", 2),
        ("Arcanine", "saw burn up", "Water", 1),
    ],
)
def test_a_move_gives_or_takes_a_type(foe, line, attack, times):
    assert after(f"foe {foe}", line).matchups[attack] == times
    assert after(f"foe {foe}", line, "next") == after(f"foe {foe}")


def test_roost_hides_a_type_for_one_hit():
    lines = "foe pidgey", "saw roost", "hit earthquake=normal"
    assert "left out" in last_turn(*lines).notes[0]
    later = after(*lines, "hit earthquake=none", random_types=True)
    assert all("Flying" in typing for typing in belief(later))


def test_a_foe_that_comes_back_has_its_own_typing_but_tells_nothing():
    lines = "foe ditto", "saw transform", "hit tackle=none", "foe onix", "foe ditto"
    assert after(*lines).actual == ["Normal"]
    assert after(*lines, "hit tackle=none", "next", **RANDOM) == after(*lines, "next", **RANDOM)


def test_an_item_explains_a_hit_on_a_guise():
    lines = "foe porygon", "saw conversion", "ability download", "hit ground=none"
    assert after(*lines).typing == ["Flying"]
    assert belief(after(*lines, "item air balloon")).get("Flying", 0) < 0.5


def test_a_fan_game_s_move_is_known_by_its_id():
    game = written(files(moves=[*MOVES, ("TRANSFORM", "Morph", 0, "NORMAL", "Status")]))
    lines = "foe pup", "saw morph", "hit bump=none"
    assert "Ghost" in after(*lines, game=game).typing
    assert after(*lines, "next", game=game).actual == ["Plain"]


@pytest.mark.parametrize(
    ("cause", "hit"),
    [
        ("hit foresight=normal", "tackle=normal"),
        ("hit odor sleuth=normal", "fighting=super"),
        ("hit miracle eye=normal", "psychic=resisted"),
        ("hit smack down=super", "earthquake=normal"),
        ("hit tar shot=normal", "ember=super"),
        ("saw gravity", "dig=normal"),
        ("saw magnet rise", "ground=none"),
    ],
)
def test_a_hit_that_a_move_may_have_decided_is_left_out_for_that_fight(cause, hit):
    lines, options = ("foe onix", cause), {"random_types": True}
    turn = last_turn(*lines, f"hit {hit}", **options)
    assert belief(turn.prediction) == belief(after(*lines, **options))
    assert "left out" in turn.notes[0]
    for counted in (["hit water=super"], ["next", f"hit {hit}"]):
        assert belief(after(*lines, *counted, **options)) != belief(turn.prediction)


def test_a_known_foe_s_immunity_can_be_lifted():
    lines = "foe skarmory", "hit smack down=normal, earthquake=super"
    assert after(*lines).actual == ["Steel", "Flying"]


@pytest.mark.parametrize("cause", ["saw relic song", "ability zen mode"])
def test_a_change_of_form_leaves_the_species_alone(cause):
    lines, options = ("foe darmanitan", cause), {"random_types": True}
    assert after(*lines, "hit ghost=super", "next", **options) == after(*lines, "next", **options)


def test_kecleon_with_either_ability_has_one_of_two_types_until_it_shows_which():
    lines = "foe kecleon", "hit ember=normal"
    assert {typing for typing, p in belief(after(*lines)).items() if p} == {"Normal", "Fire"}
    assert after(*lines, "ability color change").actual == ["Fire"]
    assert after(*lines, "saw shadow sneak", "ability protean").actual == ["Ghost"]
