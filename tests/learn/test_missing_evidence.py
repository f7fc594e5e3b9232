"""A row that lacks a feature is answered about as well as by a model that never had it."""

import numpy as np
import pandas as pd
import pytest

import pokeclass
from tests.helpers import EVERY_MODEL


def farms(seed, rows, wrong=0.0, share=0.5, gaps=0):
    """`size` tells the class nineteen times in twenty, and the other columns nearly always."""
    generator = np.random.default_rng(seed)
    y = generator.random(rows) < share
    shown = y ^ (generator.random(rows) < wrong)
    farm = np.char.add("farm", (4 * shown + generator.integers(4, size=rows)).astype(str))
    return pd.DataFrame(
        {
            "size": (3.3 * y + generator.normal(size=rows)).round(3),
            "farm": np.where(np.arange(rows) < gaps, "", farm),
            "region": np.where(shown, "north", "south"),
            "assay": (10 * shown + generator.normal(size=rows) / 10).round(3),
            "y": np.where(y, "a", "b"),
        }
    )


SITUATIONS = {
    "unseen": ({}, {"farm": "new"}),
    "gap": ({}, {"farm": ""}),
    "nearly parted": ({"wrong": 0.01}, {"farm": "new"}),
    "rare class": ({"share": 0.15}, {"farm": "new"}),
    "gaps in training": ({"gaps": 4}, {"farm": ""}),
    "number": ({"wrong": 0.01}, {"assay": np.nan}),
    "two columns": ({"share": 0.3}, {"farm": "new", "region": "east"}),
}


@pytest.mark.parametrize("model", [*EVERY_MODEL, "best"])
@pytest.mark.parametrize("situation", SITUATIONS)
def test_missing_evidence_removes_only_itself(model, situation):
    shape, lost = SITUATIONS[situation]
    train, test = farms(0, 300, **shape), farms(1, 600, **shape).assign(**lost)
    having, never = (
        pokeclass.train(data=train, label="y", model=model, features=features, test=test).test
        for features in (["size", *lost], ["size"])
    )
    assert having.accuracy >= never.accuracy - 0.02
    assert having.log_loss is None or having.log_loss <= never.log_loss + 0.05


def plain_pair(train, test, lost):
    return (
        pokeclass.train(
            data=train, label="y", model="logistic", tune=False, features=features, test=test
        ).test
        for features in (["size", *lost], ["size"])
    )


def test_a_feature_that_others_hid_gets_a_stand_in_too():
    lost = {"farm": "new", "region": "east", "barn": "new", "assay": np.nan}
    # The categories part the classes more cleanly than the assay does, so it gets no weight.
    train = farms(0, 300).assign(barn=lambda rows: rows["region"] + " barn")
    train["assay"] += np.random.default_rng(2).normal(size=300)
    having, never = plain_pair(train, farms(1, 600).assign(**lost), lost)
    assert having.accuracy >= never.accuracy - 0.02


def test_one_gap_in_training_does_not_decide_a_plain_fit_s_later_gaps():
    train = farms(0, 300, wrong=0.02)
    train.loc[0, "assay"] = np.nan
    having, never = plain_pair(train, farms(1, 600).assign(assay=np.nan), ["assay"])
    assert having.accuracy >= never.accuracy - 0.02


def test_a_stand_in_is_saved_and_explains_its_answer():
    train = farms(0, 300, share=0.15)[["size", "farm", "y"]]
    fitted = pokeclass.train(data=train, label="y", model="least-squares", split=None).classifier
    fitted.save("model.json")
    loaded = pokeclass.load("model.json")
    assert [each.lacks for each in loaded.stand_ins] == [("own:farm",)]
    assert loaded.predict(stats="1.2,new") == fitted.predict(stats="1.2,new")
    reasons = loaded.explain(stats="1.2,new")
    first, second = reasons.prediction.scores.values()
    assert reasons.log_odds == pytest.approx(first - second)
    assert [each.feature for each in reasons.contributions] == ["size"]


def test_a_table_that_is_read_as_a_dex_has_its_stand_in_too():
    train, test = (
        farms(seed, 300, share=0.15)[["size", "farm", "y"]].assign(n=range(300)) for seed in (0, 1)
    )
    options = {"label": "y", "model": "least-squares", "columns": {"id": "n"}, "split": None}
    pokeclass.train(data=train, **options).classifier.save("model.json")
    loaded = pokeclass.load("model.json")
    assert loaded.evaluate(data=test.assign(farm="new")).test.accuracy > 0.94
    assert loaded.explain(stats="1.2").answer == "b"


def test_gaps_that_tell_the_class_stay_evidence():
    train = farms(0, 400)[["size", "farm", "y"]]
    train.loc[train.index[train["y"] == "a"][:60], "farm"] = ""
    fitted = pokeclass.train(data=train, label="y", model="logistic", split=None).classifier
    assert fitted.predict(stats="1,").predictions[0].predicted == "a"
    assert fitted.predict(stats="1,new").predictions[0].predicted == "b"


def test_a_feature_that_is_left_out_takes_its_training_mean():
    generator = np.random.default_rng(0)
    x = generator.normal(50, 1, size=(400, 8))
    frame = (
        pd.DataFrame(x).add_prefix("x").assign(y=x.sum(axis=1) + generator.normal(size=400) > 400)
    )
    fitted = pokeclass.train(data=frame, label="y", model="logistic", split=None).classifier
    row = frame.iloc[:1].drop(columns="y")
    without, at_mean = (
        fitted.predict(asked).predictions[0].probabilities["True"]
        for asked in (row.drop(columns="x3"), row.assign(x3=x[:, 3].mean()))
    )
    assert without == pytest.approx(at_mean)
