"""What a first command answers must not flatter, and must not lead to a worse model."""

import pandas as pd
import pytest

import pokeclass
from pokeclass.typings import held_out
from tests.game.folders import SPECIES, files, made_up, stock, written


def chances(answer):
    return {"/".join(each.types): each.probability for each in answer.typings[:3]}


def test_a_game_s_own_rows_get_the_answers_of_review():
    game = written(made_up(6, 40))
    verdicts = pokeclass.review(game=game).pokemon
    together = pokeclass.predict(None, [v.name for v in verdicts], game=game).predictions
    for verdict, answer in zip(verdicts, together, strict=True):
        assert (chances(answer), answer.in_training_set) == (pytest.approx(chances(verdict)), False)
    explained = pokeclass.explain(None, verdicts[3].name, game=game).prediction
    assert chances(explained) == pytest.approx(chances(verdicts[3]))


@pytest.mark.parametrize(
    "asked",
    [
        "Charmeleon",
        pd.DataFrame({"Name": ["Charmeleon"], "Moves": "Ember"}),
        pd.DataFrame({"Name": ["Charnew"], "Family": "Charmander", "Moves": "Ember"}),
    ],
)
def test_the_one_fit_for_a_call_has_not_seen_the_family(monkeypatch, asked):
    fit, trained = held_out.fit, []
    monkeypatch.setattr(held_out, "fit", lambda *a: trained.append(a[0]) or fit(*a))
    pokeclass.predict(None, asked, game=written(stock(1, 30)))
    (rows,) = trained
    assert (len(rows) > 15, [name for name in rows["name"] if "Char" in name]) == (True, [])


def test_a_game_of_one_family_says_that_it_trained_on_the_row():
    game = written(files(species=SPECIES[:2]) | {"pokemon_forms": None})
    assert pokeclass.predict(None, "Bellet", game=game).predictions[0].in_training_set


def test_dual_learns_from_the_data_and_features_of_the_built_in_model(cli):
    assert cli("train --model dual --json").json["test"]["typing_accuracy"] > 0.7
    (saved,), (builtin,) = (cli(f"predict charizard --json {o}").json for o in ("", "--builtin"))
    assert saved["typing"] == builtin["typing"] == ["Fire", "Flying"]


def test_a_later_pokemon_is_referred_to_the_built_in_model(cli):
    cli("train")
    assert cli("predict 906").refused("add --builtin")
    assert cli("predict 906 --builtin --json").json[0]["predicted"] == "Grass"
    assert cli("predict 906 --builtin --data classic").refused("add --data national")
