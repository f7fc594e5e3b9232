"""How rows become columns."""

import pytest

import pokeclass
from pokeclass.game.dex import Dex
from pokeclass.game.features import learn_features
from tests.helpers import GAME, GENERATIVE, SAMUROTT, bundled, saved, water_normal


def chances(classifier, frame):
    return pokeclass.predict(classifier, file=saved(frame)).predictions[0].probabilities


def test_move_shares_by_hand():
    row = Dex.typed_in({"moves": ("Surf", "Tackle", "Growl", "No Such Move")}, GAME)
    shares = dict(
        zip(list(GAME.types), learn_features(row, ["moves"])[0].encode(row)[0] ** 2, strict=True)
    )
    assert (shares["Water"], shares["Normal"]) == pytest.approx((1.5 / 3, (1 + 0.5) / 3))


def test_unseen_and_unknown_values_do_no_harm(profile):
    row = bundled().query("Name == 'Samurott'")
    more = row.assign(
        Abilities=row["Abilities"] + "|Zero to Hero|Torent", Moves=row["Moves"] + "|Serf"
    )
    assert chances(profile.classifier, more) == chances(profile.classifier, row)
    notes = " ".join(pokeclass.predict(profile.classifier, file=saved(more)).notes)
    assert "did you mean Torrent" in notes
    assert "did you mean Surf" in notes
    assert "Zero to Hero" not in notes


@pytest.mark.parametrize("model", GENERATIVE)
def test_missing_features_are_marginalised_exactly(cli, model):
    cli(f"train --model {model} --features stats --model-file stats.json")
    cli(f"train --model {model} --features stats,height,weight --no-tune")
    (alone,) = cli("predict 503 --model-file stats.json --json").json
    saved(water_normal().query("Name == 'Samurott'").assign(Height="", Weight=""))
    for options in (f"--stats {SAMUROTT}", "--file rows.csv"):
        result = cli(f"predict {options} --json")
        assert result.json[0]["probabilities"] == pytest.approx(alone["probabilities"])
        assert "Missing: height, weight" in result.err


@pytest.mark.parametrize("model", ["logistic", "least-squares"])
def test_other_models_name_what_is_missing(cli, model):
    cli(f"train --model {model} --features stats,color")
    done = cli(f"predict --stats {SAMUROTT}")
    assert "Missing: color. The answer takes what is missing at its training mean" in done.err
    assert done.out.startswith("Unknown Pokémon: Water")
