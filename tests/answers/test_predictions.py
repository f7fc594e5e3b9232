"""What an answer says beside its probabilities."""

import pytest

import pokeclass
from tests.helpers import water_normal


@pytest.mark.parametrize(("beyond", "is_far"), [(0.45, False), (0.55, True)])
def test_extrapolation_begins_half_a_range_outside(beyond, is_far):
    speeds = water_normal(400)["Speed"]
    speed = round(speeds.max() + beyond * (speeds.max() - speeds.min()))
    notes = pokeclass.train().classifier.predict(stats=[70, 70, 70, 70, 70, speed]).notes
    assert any("extrapolating" in note for note in notes) == is_far


def test_a_renamed_training_row_is_still_known():
    rows = water_normal().iloc[[0, -1]].assign(Name="Renamed")
    answers = pokeclass.train().classifier.predict(rows).predictions
    assert [answer.in_training_set for answer in answers] == [True, False]


@pytest.mark.parametrize(("result", "is_risky"), [("none", True), ("super", False)])
def test_a_move_that_may_do_nothing_gets_a_warning(result, is_risky):
    notes = pokeclass.scout(hits={"ground": result}, my_moves="earthquake").notes
    assert any("No move of yours is likely to work" in note for note in notes) == is_risky


def test_a_warning_gives_the_chance_of_no_effect():
    answers = pokeclass.scout(moves="air slash, roost", my_moves="earthquake")
    (answer,) = answers.predictions
    risk = answer.my_moves[0].no_effect
    assert 0.5 < risk < 0.99
    assert f"chance of no effect is {risk:.0%}" in " ".join(answers.notes)
