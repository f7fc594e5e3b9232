"""Explanations add up."""

import numpy as np
import pytest
from scipy import special, stats

import pokeclass
from tests.helpers import SAMUROTT, STAT_TITLES, water_normal

X = np.array([95, 100, 85, 108, 70, 70])


@pytest.mark.parametrize("options", ["", "--tune", "--model logistic", "--model logistic --tune"])
def test_sigmoid_of_w_and_b_is_the_probability(cli, options):
    cli(f"train --features all {options}")
    shown = cli("explain --json").json
    (answer,) = cli("predict 503 --json").json
    by_hand = special.expit(np.dot(shown["w"], [X.sum(), *X]) + shown["b"])
    assert by_hand == pytest.approx(answer["probabilities"]["Water"])


def test_likelihoods_against_scipy(cli):
    rows = water_normal(400)
    groups = {name: group[STAT_TITLES] for name, group in rows.groupby("Type 1")}
    normals = {n: stats.multivariate_normal(g.mean(), g.cov(ddof=0)) for n, g in groups.items()}
    cli("train --model separate --features stats")
    total = sum(normals[name].logpdf(group).sum() for name, group in groups.items())
    assert cli("explain --json").json["log_likelihood"] == pytest.approx(total)
    evidence = sum(len(groups[name]) / 140 * normals[name].pdf(X) for name in groups)
    assert cli("explain 503 --json").json["bayes"]["log_evidence"] == pytest.approx(
        np.log(evidence)
    )


@pytest.mark.parametrize(
    ("model", "count"), [("separate", 55), ("tied", 34), ("naive-bayes", 25), ("logistic", 7)]
)
def test_parameter_count(model, count):
    classifier = pokeclass.train(model=model, features="stats").classifier
    assert pokeclass.parameters(classifier).count == count


@pytest.mark.parametrize("model", ["tied", "naive-bayes", "logistic"])
def test_contributions_add_up_to_the_log_odds(model):
    classifier = pokeclass.train(
        model=model, features="profile", types="water,fire,grass"
    ).classifier
    early = water_normal(55)["Name"]
    found = [pokeclass.explain(classifier, name) for name in [503, *early[:4]]]
    for reasons in found:
        top, second, _ = reasons.prediction.probabilities.values()
        total = reasons.baseline + sum(c.log_odds for c in reasons.contributions)
        assert total == pytest.approx(np.log(top / second))
    # The baseline belongs to the pair of types, so it cannot be hiding a row's remainder.
    pairs = {(r.prediction.predicted, r.runner_up) for r in found}
    assert len({round(r.baseline, 8) for r in found}) == len(pairs) < len(found)
    assert {"ability: Torrent", "share of Water moves"} <= {
        c.feature for c in found[0].contributions
    }


def test_missing_features_have_no_contribution(profile):
    reasons = pokeclass.explain(profile.classifier, stats=SAMUROTT)
    assert {c.feature for c in reasons.contributions} == set(STAT_TITLES)


def test_wide_model_shows_strongest_features(profile):
    assert pokeclass.parameters(profile.classifier).strongest["Fire"][0] == "share of Fire moves"
