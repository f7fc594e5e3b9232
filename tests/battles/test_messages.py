"""What a battle says fits what was said to it."""

import pytest

import pokeclass
from tests.battles.helpers import after, last_turn
from tests.game.folders import files, written


def test_a_contradiction_says_that_a_label_is_one_species():
    with pytest.raises(pokeclass.PokeclassError, match="label Rival counts as one species"):
        after("foe Rival", "hit fire=super", "next", "hit fire=resisted")


def test_a_move_that_cannot_work_is_not_called_best():
    turn = last_turn("foe gastly", "mine earthquake", game="firered", random_types=True)
    assert turn.notes == ["No move of yours is likely to work against Gastly."]


def test_drawn_abilities_are_told_as_they_count():
    def notes(*lines):
        return " ".join(last_turn("foe pidgey", *lines, random_abilities=True).notes)

    two = "ability levitate", "next", "ability flash fire", "next"
    assert "these hits" not in notes(*two)
    assert "If Static was a slip" in notes(*two, "ability static")
    assert "slip" not in notes(*two, "ability levitate")
    assert "ranked by the odds" in notes("hit ember=none", "next", "mine ember")


def test_a_move_may_have_a_comma_in_its_name():
    move = "[READY]\nName = Ready, Set\nType = SOUND\nCategory = Physical\nPower = 50\n"
    game = written(files() | {"moves": files()["moves"] + move}, "G")
    lines = "saw Ready, Set", "hit ready, set=normal", "mine Ready, Set"
    assert [each.move for each in after(*lines, game=game).my_moves] == ["Ready, Set"]
