"""Files that 2.0 saved give the answers that it gave. shop.csv is the made-up table behind them."""

import pytest

import pokeclass
from tests.helpers import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "format-4"
SHOP = FOLDER / "shop.csv"


@pytest.mark.parametrize(
    ("name", "log_loss", "buyers"),
    [
        ("tied", 0.40942364, 20.53823613),
        ("products", 0.27378518, 19.16100208),
        ("naive-bayes", 0.53370737, 19.72899637),
    ],
)
@pytest.mark.parametrize("is_saved_again", [False, True])
def test_a_table_s_model_answers_and_splits_as_it_did(name, log_loss, buyers, is_saved_again):
    fitted = pokeclass.load(FOLDER / f"{name}.json")
    if is_saved_again:
        fitted.save("again.json")
        fitted = pokeclass.load("again.json")
    test, answers = fitted.evaluate(data=SHOP).test, fitted.predict(file=SHOP).predictions
    assert (test.correct, test.rows, test.log_loss) == (15, 18, pytest.approx(log_loss))
    assert sum(answer.probabilities["Yes"] for answer in answers) == pytest.approx(buyers)
    assert sum(answer.in_training_set for answer in answers) == 42
    assert pokeclass.parameters(fitted).as_json()["types"] == ["Yes", "No"]


def test_a_dex_s_model_answers_as_it_did():
    (answer,) = pokeclass.load(FOLDER / "dex.json").predict(503).predictions
    assert answer.probabilities["Water"] == pytest.approx(0.90047273)
