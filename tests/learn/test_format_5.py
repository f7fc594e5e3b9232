"""Files that 3.0 saved keep the answers recorded with them. guests.csv is their made-up table."""

import pytest

import pokeclass
from tests.helpers import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "format-5"


@pytest.mark.parametrize(
    ("name", "squares", "leavers"),
    [("words", 14.28091964, 31), ("plain", 14.64353354, 20), ("curves", 22.96609298, 23)],
)
def test_a_saved_model_answers_as_it_did(name, squares, leavers):
    answers = pokeclass.load(FOLDER / f"{name}.json").predict(file=FOLDER / "guests.csv").to_frame()
    assert (answers["p_Yes"] ** 2).sum() == pytest.approx(squares)
    assert (answers["predicted"] == "Yes").sum() == leavers
