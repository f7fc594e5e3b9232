"""`dual` as a classifier, and the built-in model."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pokeclass
from pokeclass.table.entries import Entries
from pokeclass.typings.affinities import (
    AFFINITY,
    COUNTED_CLUES,
    FamilyTypes,
    count_families,
    counts_by_type,
)
from pokeclass.typings.builtin import builtin
from tests.helpers import GAME, SAMUROTT, bundled, saved


@pytest.fixture(scope="module")
def national():
    return pokeclass.train(model="dual", features="full", data="national")


@pytest.fixture(scope="module")
def later():
    return bundled("national").loc[lambda frame: frame["#"] >= 400]


def small():
    return bundled().loc[lambda frame: ~frame["#"].between(200, 680)]


def test_accuracy_holds(national):
    test = national.test
    assert test.typing_accuracy >= 0.70
    assert test.accuracy >= 0.75
    assert test.typing_top3_accuracy >= 0.88
    assert test.super_effective_rate >= 0.91
    assert test.typing_calibration_error <= 0.07
    assert test.move_rule.typing_accuracy == pytest.approx(0.47, abs=0.03)


def test_builtin_model_is_what_training_gives(national, later):
    shipped = builtin()
    assert (shipped.settings, shipped.knobs) == (
        national.classifier.settings,
        national.classifier.knobs,
    )
    assert shipped.training.fingerprint == national.classifier.training.fingerprint
    for gone in ([], ["Moves"], ["Taught Moves"], ["Moves", "Taught Moves"]):
        ours, theirs = (
            pokeclass.predict(c, later.drop(columns=gone))
            .to_frame()
            .filter(regex="^p_|probability")
            for c in (shipped, national.classifier)
        )
        assert_allclose(ours, theirs, atol=1e-3)


def test_measures_follow_from_the_answers(national, later):
    answers = national.classifier.predict(later).predictions
    right = np.array([[set(t.types) == set(a.actual) for t in a.typings[:3]] for a in answers])
    sureness = np.array([a.typings[0].probability for a in answers])
    gaps = pd.Series(sureness - right[:, 0]).groupby(np.floor(10 * sureness)).sum()
    hits = [np.prod([GAME.chart[a.attacks[0].type][t] for t in a.actual]) > 1 for a in answers]
    test = national.test
    assert (test.typing_accuracy, test.typing_top3_accuracy) == (
        right[:, 0].mean(),
        right.any(1).mean(),
    )
    assert test.typing_calibration_error == pytest.approx(gaps.abs().sum() / len(answers))
    assert test.super_effective_rate == np.mean(hits)


@pytest.mark.parametrize(
    ("gone", "floor"),
    [
        (["Taught Moves"], 0.52),
        (["Moves"], 0.52),
        (["Egg Groups", "Color"], 0.62),
        (["Moves", "Taught Moves"], 0.15),
    ],
)
def test_missing_columns_cost_little_and_stay_calibrated(later, gone, floor):
    test = pokeclass.evaluate(None, data=later.drop(columns=gone)).test
    assert test.typing_accuracy >= floor
    assert test.typing_calibration_error <= 0.1


def test_a_stub_of_taught_moves_counts_as_none(later):
    rows = later.head(20)
    stub, absent = rows.assign(**{"Taught Moves": "False Swipe"}), rows.drop(columns="Taught Moves")
    assert pokeclass.predict(None, stub).predictions == pokeclass.predict(None, absent).predictions


def test_rows_are_answered_alike_alone_and_together(later):
    rows = later.head(4).copy()
    rows.iloc[1, -2], rows.iloc[2, -3] = "", ""
    together = pokeclass.predict(None, rows, stats=SAMUROTT).predictions
    alone = [
        pokeclass.predict(None, stats=SAMUROTT),
        *(pokeclass.predict(None, rows.iloc[[n]]) for n in range(4)),
    ]
    for mixed, single in zip(together, alone, strict=True):
        assert mixed.probabilities == pytest.approx(single.predictions[0].probabilities)


def test_builtin_model_on_the_command_line(cli):
    done = cli("predict gengar --json")
    (answer,) = done.json
    assert "built-in" in done.err
    assert (answer["typing"], len(answer["typings"]), len(answer["probabilities"])) == (
        ["Ghost", "Poison"],
        10,
        18,
    )
    assert list(answer["attacks"][0]) == [
        "type",
        "expected_multiplier",
        "super_effective",
        "no_effect",
    ]
    assert (answer["matchups"]["Normal"], answer["matchups"]["Dark"]) == (0, 2)
    assert cli("predict gengar").out.startswith("#94 Gengar: Ghost/Poison, ")
    assert cli(f"predict --stats {SAMUROTT} --json").json[0]["matchups"] is None
    assert cli("evaluate --json").json["model"] == "dual"
    assert len(cli("sample fairy --json").json) == 5
    assert {"means", "covariances", "weights", "shared_weights"} <= set(cli("explain --json").json)


def test_expect_takes_a_first_type_or_a_pair(cli):
    codes = [
        cli("predict gengar --expect", text).code
        for text in ("ghost", "poison/ghost", "poison", "ghost/dark")
    ]
    assert codes == [0, 0, 3, 3]


def test_an_attack_that_is_known_to_fail_is_never_advised(cli):
    cli("train --types all --features moves --data national")
    (zapdos,) = pokeclass.load("pokeclass-model.json").predict("zapdos").predictions
    assert (zapdos.attacks[0].type, zapdos.matchups["Ground"]) == ("Ground", 0)
    assert "Best attacks" not in cli("predict zapdos").out
    frame = pokeclass.load("pokeclass-model.json").predict(range(1, 1026)).to_frame()
    matchups = pokeclass.matchup(range(1, 1026))
    assert all(
        m.matchups[a] == max(m.matchups.values())
        for m, a in zip(matchups, frame["best_attack"], strict=True)
    )


def test_an_attack_still_unpacks_as_a_pair():
    attack = pokeclass.predict(None, "gastly").predictions[0].attacks[-1]
    name, multiplier = attack
    assert (name, multiplier, attack.no_effect) == ("Ground", 0, pytest.approx(1))
    with pytest.raises(AttributeError):
        attack.no_effect = 0


def test_reasons_are_for_the_typing():
    found = [
        pokeclass.explain(None, name, against="water/ice")
        for name in ("gyarados", "wingull", "pelipper")
    ]
    assert {(reasons.answer, reasons.runner_up) for reasons in found} == {
        ("Water/Flying", "Water/Ice")
    }
    # The baseline belongs to the two typings, so it cannot be hiding a row's remainder.
    assert np.ptp([reasons.baseline for reasons in found]) < 1e-9
    reasons = pokeclass.explain(None, "gyarados")
    best, second = reasons.prediction.typings[:2]
    assert reasons.runner_up == "/".join(second.types)
    assert reasons.log_odds == pytest.approx(np.log(best.probability / second.probability))


def test_reasons_with_no_moves_are_for_the_first_type_and_say_so(cli):
    answer = cli("explain --stats 1,2,3,4,5,6 --json").json["answer"]
    lines = cli("explain --stats 1,2,3,4,5,6").out.splitlines()
    assert lines[0].startswith(f"Unknown Pokémon: {answer}, ")
    assert any(line.startswith(f"{answer} against") for line in lines)


def test_a_family_has_no_say_on_its_own_rows():
    entries = Entries.among([("a",), ("a",), ("a", "b"), ("a",)], ["a", "b"])
    families = FamilyTypes(np.array([[1.0, 0], [1, 1], [1, 0], [0, 1]]), np.array([0, 0, 1, 2]))
    votes = count_families(entries, families)
    assert votes.tolist() == [[2, 1.5, 3], [1, 0, 1]]

    def affinities(who):
        return [
            COUNTED_CLUES[AFFINITY](poll)
            for poll in counts_by_type(entries, np.full(5, -1), votes, who)
        ]

    assert_allclose(affinities(None), [[1 / 2] * 4, [3 / 8] * 4])
    assert_allclose(
        affinities(families), [[1 / 3, 1 / 3, 1 / 3, 2 / 3], [1 / 3, 1 / 3, 1 / 2, 1 / 6]]
    )


def test_test_rows_names_and_row_order_choose_nothing():
    changed = small().assign(Name="x").sample(frac=1, random_state=0)
    changed.loc[changed["#"] >= 400, ["Type 1", "Abilities", "Moves"]] = ["Ice", "Novelty", "Surf"]
    one, other = (
        pokeclass.train(model="dual", features="profile", data=d).classifier
        for d in (small(), changed)
    )
    assert one.knobs == other.knobs
    for subset, fit in one.dual.fits.items():
        assert_allclose(fit.per_class, other.dual.fits[subset].per_class, atol=1e-3)


def test_a_fan_game_s_own_types_and_the_model_file(cli):
    renamed = small().replace({"Psychic": "Cosmic", "Flying": "Wind"})
    report = cli("train --model dual --features full --json --data", saved(renamed)).json
    assert cli("evaluate --json").json["test"] == report["test"]
    alakazam, pidgey = cli("predict alakazam pidgey --json").json
    assert (alakazam["typing"], pidgey["typing"]) == (["Cosmic"], ["Normal", "Wind"])
    document = json.loads(Path("pokeclass-model.json").read_text())
    document["dual"]["fits"][0]["own"] = document["dual"]["fits"][0]["own"][:-32]
    Path("pokeclass-model.json").write_text(json.dumps(document))
    assert cli("predict 1").refused("damaged", "own has a wrong shape")


def test_named_types_may_have_any_second_type():
    report = pokeclass.train(model="dual", features="profile", types="water,grass")
    (answer,) = report.classifier.predict("swampert").predictions
    assert (answer.typing, list(answer.probabilities)) == (["Water", "Ground"], ["Water", "Grass"])


def test_compare_includes_dual_only_when_named(cli):
    assert "dual" not in cli("compare --features hp").out
    runs = cli("compare --model dual,tied --features moves --no-tune --json").json
    assert runs[0]["test"]["rows"] == runs[1]["test"]["rows"] == 355
    assert runs[0]["test"]["typing_accuracy"] > runs[1]["test"]["typing_accuracy"]
