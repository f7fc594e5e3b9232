"""A user of pandas and scikit-learn would write this script for the same jobs on a dex."""

import json
import pickle
import sys
from pathlib import Path

import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

DATA = Path(__file__).parents[2] / "data"
STATS = ["HP", "Attack", "Defense", "Sp. Atk", "Sp. Def", "Speed"]
FEATURES = ["Total", *STATS]


def train(dex):
    rows = dex[dex["Type 1"].isin(["Water", "Normal"])]
    early, late = rows[rows["#"] < 400], rows[rows["#"] >= 400]
    model = LinearDiscriminantAnalysis().fit(early[FEATURES], early["Type 1"])
    Path("peer.pickle").write_bytes(pickle.dumps(model))
    return int((model.predict(late[FEATURES]) == late["Type 1"]).sum())


def predict(dex):
    model = pickle.loads(Path("peer.pickle").read_bytes())
    return float(model.predict_proba(dex[dex["#"] == 503][FEATURES])[0, 1])


def tune(dex):
    from sklearn.model_selection import GridSearchCV, PredefinedSplit

    move_types = pd.read_csv(DATA / "moves.csv", index_col="Move")["Type"]
    types_of_moves = dex["Moves"].str.split("|").explode().map(move_types)
    shares = pd.get_dummies(types_of_moves).groupby(level=0).mean() ** 0.5
    numbers = pd.concat([dex[[*STATS, "Height", "Weight"]], shares], axis=1)
    early = dex["#"] < 400
    numbers = (numbers - numbers[early].mean()) / numbers[early].std()
    flags = [dex[column].str.get_dummies("|") for column in ("Color", "Egg Groups", "Abilities")]
    x = pd.concat([numbers, *(2 * f.loc[:, f[early].any()] for f in flags)], axis=1).to_numpy(float)

    plan = json.loads(Path("plan.json").read_text())
    model = LinearDiscriminantAnalysis(solver="lsqr")
    search = GridSearchCV(model, {"shrinkage": plan["grid"]}, cv=PredefinedSplit(plan["folds"]))
    search.fit(x[early], dex["Type 1"][early])
    return search.score(x[~early], dex["Type 1"][~early])


def batch(_):
    """Return each row's likeliest typing and its chance, from its moves."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    def moves(rows):
        return rows["Moves"].fillna("") + "|" + rows["Taught Moves"].fillna("")

    dex, rows = pd.read_csv(DATA / "national.csv"), pd.read_csv("many.csv")
    counter = CountVectorizer(token_pattern="[^|]+", lowercase=False)
    typings = (dex["Type 1"] + "|" + dex["Type 2"]).fillna(dex["Type 1"])
    model = MultinomialNB().fit(counter.fit_transform(moves(dex)), typings)
    chances = model.predict_proba(counter.transform(moves(rows)))
    best = {"typing": model.classes_[chances.argmax(axis=1)], "probability": chances.max(axis=1)}
    return rows[["#", "Name"]].assign(**best).to_csv(index=False).strip()


if __name__ == "__main__":
    job = {job.__name__: job for job in (train, predict, tune, batch)}[sys.argv[1]]
    print(job(pd.read_csv(DATA / "classic.csv")))
