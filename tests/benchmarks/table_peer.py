"""A student would write this script to train on train.csv and answer test.csv.

It imports only what the job needs, as such a script would. plan.json gives it our grid.
"""

import json
import sys
import warnings
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def tied(_):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis()


def logistic(plan):
    from sklearn.linear_model import LogisticRegressionCV

    return LogisticRegressionCV(Cs=plan["Cs"], max_iter=1000)


if __name__ == "__main__":
    # It warns of collinear columns, and of defaults that are going to change.
    warnings.simplefilter("ignore")
    train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
    labels = train.pop("income")
    encoder = make_column_transformer(
        (StandardScaler(), list(train.select_dtypes("number"))),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    make = {job.__name__: job for job in (tied, logistic)}[sys.argv[1]]
    fitted = make(json.loads(Path("plan.json").read_text()))
    fitted.fit(encoder.fit_transform(train), labels)
    answers = fitted.predict(encoder.transform(test))
    pd.DataFrame({"id": test.index + 1, "income": answers}).to_csv(sys.stdout, index=False)
