"""Tables of other things than Pokémon, with --label."""

import re

import numpy as np
import pytest
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pokeclass
from tests.helpers import saved


def table(name="iris"):
    found = getattr(datasets, f"load_{name}")(as_frame=True)
    return found.data.assign(species=found.target_names[found.target])


def separate(x, y, at):
    """scikit-learn divides by n − 1 in some versions, so each class is scaled to make that n."""
    model = QuadraticDiscriminantAnalysis(tol=0, store_covariance=True).fit(x, y)
    for k, label in enumerate(model.classes_):
        own = x[y == label]
        model.scalings_[k] *= own.var(axis=0).sum() / np.trace(model.covariance_[k])
    return model.predict_proba(at)


PEERS = {
    "tied": lambda x, y, at: LinearDiscriminantAnalysis(solver="lsqr").fit(x, y).predict_proba(at),
    "separate": separate,
    "naive-bayes": lambda x, y, at: GaussianNB(var_smoothing=0).fit(x, y).predict_proba(at),
    "logistic": lambda x, y, at: (
        make_pipeline(StandardScaler(), LogisticRegression(C=1, tol=1e-12, max_iter=10_000))
        .fit(x, y)
        .predict_proba(at)
    ),
}


@pytest.mark.parametrize("model", PEERS)
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_untuned_models_agree_with_scikit_learn(name, model):
    rows = table(name)
    train, test = rows[rows.index % 3 > 0], rows[rows.index % 3 == 0]
    # These are all but separable, so without a penalty logistic has no optimum to agree on.
    # For two classes scikit-learn penalises one row of weights, where softmax has two halves.
    l2 = (1 if rows["species"].nunique() > 2 else 2) if model == "logistic" else None
    report = pokeclass.train(
        model=model, data=train, label="species", split=None, tune=False, l2=l2
    )
    ours = report.classifier.predict(test).to_frame().filter(regex="^p_")
    x, at = (part.drop(columns="species").to_numpy() for part in (train, test))
    np.testing.assert_allclose(ours, PEERS[model](x, train["species"].to_numpy(str), at), atol=1e-4)


def test_an_empty_label_is_noted_under_its_own_header(cli):
    rows = table()
    rows.loc[3, "species"] = None
    rows.to_csv("iris.csv", index=False)
    named = "--data iris.csv --label species"
    for line in (f"train {named}", "evaluate", f"compare {named} --model tied", f"review {named}"):
        assert "Missing: species in 1 row: line 5." in cli(line).err


@pytest.mark.parametrize("column", ["species", "sepal length (cm)"])
def test_a_gap_in_ones_own_total_says_nothing_of_stats(cli, column):
    rows = table()
    rows.loc[3, column] = None
    rows.rename(columns={column: "total"}).to_csv("iris.csv", index=False)
    label = "total" if column == "species" else "species"
    assert "Missing: total in 1 row: line 5." in cli("train --data iris.csv --label", label).err


def test_one_command_is_enough_and_none_speaks_of_pokemon(cli):
    path = saved(table().assign(flower=[f"F{n}" for n in range(150)]))
    assert cli("train --data", path).refused("--label")
    trained = cli("train --label species --json --data", path)
    report = trained.json
    assert (report["split"], len(report["features"]), report["test"]["rows"]) == ("30%", 4, 45)
    assert "flower" in trained.err
    assert cli("evaluate --json").json["test"] == report["test"]
    for line in (
        "train --label species --data rows.csv --mistakes 2 --cv 3",
        "compare --label species --data rows.csv --no-tune",
        "evaluate --mistakes 2",
        "evaluate --label species --data rows.csv",
        "predict --stats 5,3,1.5,0.2",
        "predict --file rows.csv",
        "review --label species --data rows.csv",
        "explain",
        "explain --stats 5,3,1.5,0.2",
        "explain --type setosa",
        "sample setosa --format table",
        "plot confusion --out a.png",
        "plot boundary --label species --data rows.csv --features petallengthcm,petalwidthcm",
    ):
        done = cli(line)
        assert done.code == 0, (line, done.err)
        said = re.sub("--[a-z-]+", "", done.out + done.err)
        assert not re.findall(r"(?i)pok[eé](?:mon|dex)|\btyp(?:e|es|ing)\b|\bstats?\b", said), line


def test_review_finds_a_mislabelled_flower():
    rows = table().assign(species=lambda rows: rows["species"].mask(rows.index == 7, "virginica"))
    review = pokeclass.review(data=rows, label="species")
    assert (review.pokemon[0].place, review.pokemon[0].typing) == ("row 7", ["setosa"])
    assert review.typing_accuracy >= 0.9
    rare = pokeclass.review(data=table().iloc[:101], label="species").pokemon[0]
    assert (rare.actual, rare.probability) == (["virginica"], 0)


def test_a_whole_number_is_one_label_however_it_is_written(cli, write):
    path = write("x,y\n1,1\n2,1.0\n8,1.5\n9,1.5\n20,15\n21,15\n")
    assert cli("train --label y --split none --json --data", path).json["types"] == [
        "1",
        "1.5",
        "15",
    ]


def test_a_table_as_a_european_spreadsheet_saves_it(cli):
    table().to_csv("comma.csv", index=False, sep=";", decimal=",")
    ours, clean = (
        cli("train --label species --json --data", p).json for p in ("comma.csv", saved(table()))
    )
    assert ours["test"] == clean["test"]


def test_a_slip_in_a_label_is_noted(cli):
    rows = table()
    rows.loc[3, "species"] = "setosa."
    notes = cli("train --label species --no-tune --data", saved(rows)).err
    assert 'much like another label, but kept: "setosa."' in notes


def test_draws_keep_the_table_s_scale():
    classifier = pokeclass.train(data=table(), label="species", tune=False, split=None).classifier
    draws = pokeclass.sample(classifier, "setosa", 2000).to_frame()
    assert draws["petal width (cm)"].mean() == pytest.approx(0.246, abs=0.02)


def test_a_boundary_on_columns_of_0_and_1(cli):
    rows = table().iloc[50:]
    flags = (
        (rows.iloc[:, 2:4] > rows.iloc[:, 2:4].median())
        .astype(int)
        .set_axis(["long", "wide"], axis=1)
    )
    path = saved(flags.assign(species=rows["species"]))
    assert (
        cli("plot boundary --label species --features long,wide --out a.png --data", path).code == 0
    )


def test_tuning_that_changes_the_model_says_so(cli):
    generator = np.random.default_rng(1)
    rows = table().iloc[::5].copy()
    rows.iloc[:, :4] = generator.normal(size=(30, 4)) + 2 * (rows.index.to_numpy() // 50)[:, None]
    line = f"train --model separate --label species --data {saved(rows)}"
    assert re.search("one covariance for all.*tied. --no-tune", cli(line).err)
    assert "Tuning" not in cli(line, "--no-tune").err
