"""Wide features, tuning, attacks and scouting."""

import numpy as np
import pytest

import pokeclass
from pokeclass import builtin
from pokeclass.attacks import expected_multipliers
from pokeclass.dex.game import standard_types, type_chart
from pokeclass.dex.schema import Source
from pokeclass.dex.table import Dex
from pokeclass.features import Encoder
from pokeclass.scouting import Scout
from tests.benchmarks.accuracy import later_pokemon, scout_figures
from tests.helpers import EVERY_MODEL, GENERATIVE, SAMUROTT, bundled, saved, water_normal


@pytest.fixture(scope="module")
def national():
    return pokeclass.train(types="all", features="profile", data="national")


@pytest.fixture(scope="module")
def scout():
    return Scout.train(Source("national"), 400, [])


def chances(classifier, frame):
    return pokeclass.predict(classifier, file=saved(frame)).predictions[0].probabilities


def test_data_sets():
    classic, whole = bundled(), bundled("national")
    assert (len(classic), classic["#"].nunique(), whole["#"].nunique()) == (800, 721, 1025)
    assert whole.set_index("Name").loc[["Pikachu", "Raichu-Alola"], "Family"].tolist() == [172, 172]
    multipliers = [m for row in type_chart().values() for m in row.values()]
    assert [multipliers.count(m) for m in (0, 0.5, 1, 2)] == [8, 61, 204, 51]


@pytest.mark.parametrize(
    ("report", "floors", "ceiling"),
    [("profile", (0.79, 0.91, 0.96), 0.10), ("national", (0.72, 0.88, 0.93), 0.08)],
)
def test_accuracy_targets(request, report, floors, ceiling):
    test = request.getfixturevalue(report).test
    assert np.greater_equal(
        [test.accuracy, test.either_type_accuracy, test.top3_accuracy], floors
    ).all()
    assert test.calibration_error <= ceiling
    assert test.move_rule.accuracy == pytest.approx(0.685, abs=0.02)


@pytest.mark.parametrize("model", EVERY_MODEL)
def test_water_against_normal_on_profile(model):
    assert pokeclass.train(model=model, features="profile").test.accuracy >= 0.95


def test_builtin_settings_are_what_tuning_chooses(national):
    assert national.classifier.settings == builtin.SETTINGS
    assert national.classifier.knobs == builtin.fit_builtin()[0].knobs


def test_builtin_model_answers_without_a_file(cli):
    result = cli("predict dragapult --json")
    (answer,) = result.json
    assert "built-in" in result.err
    assert (answer["predicted"], len(answer["probabilities"])) == ("Dragon", 18)
    assert answer["attacks"][0]["type"] in ("Ice", "Dragon", "Fairy")


def test_test_rows_names_and_row_order_choose_nothing(profile):
    frame = bundled()
    late = frame["#"] >= 400
    frame.loc[late, ["Type 1", "Abilities", "HP"]] = ["Ice", "Novelty", 250]
    frame["Name"] = "x"
    path = saved(frame.sample(frac=1, random_state=0))
    other = pokeclass.train(types="all", features="profile", data=path).classifier
    assert (other.knobs, other.encoder) == (profile.classifier.knobs, profile.classifier.encoder)
    np.testing.assert_allclose(
        other.model.covariance, profile.classifier.model.covariance, atol=1e-9
    )


def test_tuning_switches(cli):
    def tuned(options):
        return set(cli(f"train --json {options}").json["tuned"])

    assert tuned("--features all") == tuned("--features traits --no-tune") == set()
    assert {"shrinkage", "temperature"} <= tuned("--tune")
    assert "shrinkage" not in tuned("--features traits --shrinkage 0.5")
    assert {"pooling", "smoothing", "l2"} <= set().union(
        *(tuned(f"--tune --model {model}") for model in ("separate", "nb", "logistic"))
    )


def test_move_shares_by_hand():
    row = Dex.typed_in({"moves": ("Surf", "Tackle", "Growl", "No Such Move")})
    shares = dict(zip(standard_types(), Encoder(("moves",), {}).encode(row)[0] ** 2, strict=True))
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
    assert cli(f"predict --stats {SAMUROTT}").refused("Missing: color", "tied")


def _damage(probabilities, pairs, abilities=()):
    row = Dex.typed_in({"abilities": abilities})
    expected = expected_multipliers(np.array([probabilities]), pairs, row)[0]
    return dict(zip(standard_types(), expected, strict=True))


def test_attacks_follow_the_chart_second_types_and_abilities():
    single = {"Water": {"": 10}, "Ground": {"": 10}}
    sure = _damage([1.0, 0.0], single)
    assert (sure["Electric"], sure["Grass"], sure["Fire"]) == (2, 2, 0.5)
    assert _damage([1.0, 0.0], single, ("Sap Sipper", "Torrent"))["Grass"] == 1
    paired = _damage([0.8, 0.2], {"Water": {"Ground": 10}, "Ground": {"": 10}})
    assert paired["Electric"] < 0.5
    assert paired["Grass"] > 3


def test_scout_targets(scout):
    rows = later_pokemon("national")
    right, _, hits, error = scout_figures(scout, rows, 4, repeats=3)
    assert (right >= 0.53, hits >= 0.65, error <= 0.08) == (True, True, True)
    one, eight = (scout_figures(scout, rows, seen, repeats=1)[1] for seen in (1, 8))
    assert one < 0.45 < 0.6 < eight


def test_scout_options_and_file_agree(cli, write):
    options = f"--move surf --move 'ice beam' --ability torrent --stats {SAMUROTT} --color blue"
    (typed,) = cli(f"scout {options} --height 1.5 --weight 90 --egg-group field --json").json
    header = "Moves,Abilities,HP,Atk,Def,SpA,SpD,Spe,Color,Height,Weight,Egg Groups"
    write(f"{header}\nSurf|Ice Beam,Torrent,{SAMUROTT},Blue,1.5,90,Field\nEmber,,,,,,,,,,,\n")
    first, second = cli("scout --file rows.csv --json").json
    assert first["probabilities"] == pytest.approx(typed["probabilities"])
    assert (typed["predicted"], second["predicted"]) == ("Water", "Fire")
    assert typed["attacks"][0]["type"] in ("Grass", "Electric")


def test_scout_says_when_it_saw_nothing_usable(cli):
    notes = cli("scout --move serf").err
    assert "did you mean Surf" in notes
    assert "priors alone" in notes


def test_scout_split_holds_later_pokemon_out(cli):
    saved(bundled("national").query("Name in ('Squirtle', 'Dragapult')"))
    held = cli("scout --file rows.csv --split 400 --json").json
    assert [answer["in_training_set"] for answer in held] == [True, False]
