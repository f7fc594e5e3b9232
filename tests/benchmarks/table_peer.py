"""A student would write this script to train on train.csv and answer test.csv.

It imports only what the job needs, as such a script would. plan.json gives it our grids and folds.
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


def best(plan):
    """Each candidate is scikit-learn's nearest model, with one knob searched where ours has two."""
    from sklearn import discriminant_analysis as gaussian
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from sklearn.naive_bayes import GaussianNB
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import PolynomialFeatures

    # With a column for each value of a category, these models need some shrinkage.
    shrinkages = [max(value, 1e-3) for value in plan["shrinkages"]]
    candidates = {
        "tied": (gaussian.LinearDiscriminantAnalysis(solver="lsqr"), "shrinkage", shrinkages),
        "separate": (gaussian.QuadraticDiscriminantAnalysis(), "reg_param", shrinkages),
        "naive-bayes": (GaussianNB(), "var_smoothing", shrinkages),
        "logistic": (LogisticRegression(max_iter=1000), "C", plan["Cs"]),
    }
    grids = []
    for name, has_products in plan["candidates"]:
        model, knob, values = candidates[name]
        products = PolynomialFeatures(include_bias=False) if has_products else None
        grids.append({"products": [products], "model": [model], f"model__{knob}": values})
    steps = Pipeline([("products", None), ("model", GaussianNB())])
    return GridSearchCV(steps, grids, cv=PredefinedSplit(plan["folds"]), scoring="neg_log_loss")


if __name__ == "__main__":
    # It warns of collinear columns, and of defaults that are going to change.
    warnings.simplefilter("ignore")
    train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
    labels = train.pop("income")
    encoder = make_column_transformer(
        (StandardScaler(), list(train.select_dtypes("number"))),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    make = {job.__name__: job for job in (tied, logistic, best)}[sys.argv[1]]
    fitted = make(json.loads(Path("plan.json").read_text()))
    fitted.fit(encoder.fit_transform(train), labels)
    answers = fitted.predict(encoder.transform(test))
    pd.DataFrame({"id": test.index + 1, "income": answers}).to_csv(sys.stdout, index=False)
