"""A student would write this script to train on a table, or to answer one with the saved model.

    python shape_peer.py train|predict tied|logistic|naive-bayes PATH

It imports only what its table needs, as such a script would.
"""

import pickle
import sys
from pathlib import Path

import pandas as pd


def estimator(model):
    if model == "tied":
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        return LinearDiscriminantAnalysis()
    if model == "logistic":
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(max_iter=1000)
    from sklearn.naive_bayes import MultinomialNB

    return MultinomialNB()


def steps(rows, model):
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.preprocessing import OneHotEncoder

    if "text" in rows:
        from sklearn.feature_extraction.text import CountVectorizer

        return make_column_transformer((CountVectorizer(), "text")), estimator(model)
    if not len(words := rows.select_dtypes(exclude="number").columns):
        return SimpleImputer(), estimator(model)
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=model != "tied")
    return make_column_transformer((encoder, words), remainder=SimpleImputer()), estimator(model)


def with_numeric_dates(rows):
    if "when" not in rows:
        return rows
    return rows.assign(when=(pd.to_datetime(rows["when"]) - pd.Timestamp(0)).dt.days)


def train(rows, model):
    """Return the pipeline, and its accuracy on the 30% of the rows that were held out."""
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline

    x, y = with_numeric_dates(rows.drop(columns="label")), rows["label"]
    x, test_x, y, test_y = train_test_split(x, y, test_size=0.3, stratify=y, random_state=0)
    fitted = make_pipeline(*steps(x, model)).fit(x, y)
    return fitted, fitted.score(test_x, test_y)


if __name__ == "__main__":
    job, name, path = sys.argv[1:]
    if job == "train":
        pipeline, accuracy = train(pd.read_csv(path), name)
        Path("peer.pickle").write_bytes(pickle.dumps(pipeline))
        print(accuracy)
    else:
        pipeline = pickle.loads(Path("peer.pickle").read_bytes())
        answers = pipeline.predict(with_numeric_dates(pd.read_csv(path)))
        pd.DataFrame({"id": range(1, len(answers) + 1), "label": answers}).to_csv(
            sys.stdout, index=False
        )
