"""Score every table in a folder, beside other programs on the same training and test rows.

A table is an ARFF file, or a CSV file with a header. Its last column is the label.
"""

import argparse
import os
import re
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

import pokeclass
from pokeclass.core.metrics import calibration_error, reliability
from tests.benchmarks.timing import header, row

# Each of our models is held against this model of scikit-learn's.
PEERS = {"tied": "LDA", "logistic": "LogisticRegressionCV", "best": "forest"}
OURS = (*PEERS, "separate", "naive-bayes")
# These take categories and gaps as they are. They need the `accuracy` extra.
BOOSTERS = ("CatBoost", "EBM")
_FAR_BEHIND = 0.05
# Log loss counts a smaller probability as this, so that one row cannot decide a table's figure.
_LEAST_PROBABILITY = 0.001
_GAPS = ("", "?", "NA", "NaN", "nan")
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""


class Labelled(NamedTuple):
    cells: pd.DataFrame  # text, with the label last
    categories: list[str]  # the columns that the file declares to be categories
    head: str = ""  # what an ARFF file has before its rows
    lines: pd.Series | None = None  # an ARFF file's rows as they are written

    def take(self, rows):
        return self._replace(cells=self.cells[rows])

    def saved(self, stem):
        """Write the rows in their file's own format, since reading it is part of our job."""
        if self.head:
            text = "\n".join([f"{self.head}@data", *self.lines[self.cells.index], ""])
        else:
            text = self.cells.to_csv(index=False)
        path = stem.with_suffix(".arff" if self.head else ".csv")
        path.write_text(text, encoding="utf-8")
        return path

    @property
    def labels(self):
        return self.cells.iloc[:, -1].to_numpy(dtype=object)


class Outcome(NamedTuple):
    accuracy: float = np.nan
    calibration_error: float = np.nan
    log_loss: float = np.nan
    seconds: float = np.nan
    remark: str = ""  # the winners of `best`, or the cause of a refusal


def read(path):
    """The peers and the scoring read without pokeclass, so that a misreading cannot pass."""
    if path.suffix.lower() == ".arff":
        table = _read_arff(path.read_text("utf-8-sig", "replace"))
    else:
        cells = pd.read_csv(path, dtype=str, keep_default_na=False, encoding_errors="replace")
        table = Labelled(cells.fillna("").map(str.strip), [])
    return table.take(~np.isin(table.labels, ["", "?"]))


def _read_arff(text):
    lines = "\n".join(line for line in map(str.strip, text.splitlines()) if line[:1] not in "%")
    head, body = re.split(r"(?im)^@data\s*", lines, maxsplit=1)
    kinds = dict(re.findall(rf"(?im)^@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", head))
    firsts = {name: _cells(kind[1:])[0] for name, kind in kinds.items() if kind[0] == "{"}

    def cells_in(line):
        if line[0] != "{":
            return _cells(line)[: len(kinds)]
        # A sparse row lists places with values. The others hold 0, or their set's first value.
        given = dict(re.findall(rf"(\d+)\s+({_QUOTED}|[^,}}]+)", line))
        return [
            _cells(given[str(place)])[0] if str(place) in given else firsts.get(name, "0")
            for place, name in enumerate(kinds)
        ]

    rows = pd.Series(body.splitlines())
    return Labelled(pd.DataFrame(map(cells_in, rows), columns=list(kinds)), [*firsts], head, rows)


def _cells(line):
    found = re.findall(rf"{_QUOTED}|[^,\s{{}}][^,\t{{}}]*", line)
    return [
        re.sub(r"\\(.)", r"\1", cell[1:-1]) if cell[0] in "'\"" else cell * (cell != "?")
        for cell in map(str.strip, found)
    ]


def dealt(labels, parts, seed):
    """Deal the shuffled rows to so many parts, class by class, so that each has every class."""
    classes = np.unique(labels, return_inverse=True)[1]
    order = np.lexsort((np.random.RandomState(seed).random(len(labels)), classes))
    return np.argsort(order) % parts


def trials(table, folds, seed):
    """Yield training rows with the rows to answer: the test rows, or each fold of the others."""
    is_test = np.isin(dealt(table.labels, 10, seed), (2, 5, 8))
    training = table.take(~is_test)
    if not folds:
        yield training, table.take(is_test)
    for fold in range(folds):
        held = dealt(training.labels, folds, seed + 1) == fold
        yield training.take(~held), training.take(held)


def our_answers(model, training, asked):
    """Return the probabilities, with a column for each class, and the model that was chosen."""
    with tempfile.TemporaryDirectory() as folder:
        data, file = training.saved(Path(folder, "train")), asked.saved(Path(folder, "test"))
        classifier = pokeclass.train(model=model, data=data, label="last", split=None).classifier
        answers = classifier.predict(file=file).predictions
    chosen = classifier.candidates[0].title if classifier.candidates else ""
    return pd.DataFrame([each.probabilities for each in answers]), chosen


def peer_answers(model, training, asked):
    x, unseen = (each.cells.iloc[:, :-1] for each in (training, asked))
    numbers = [name for name in x if name not in training.categories and _are_numbers(x[name])]
    x, unseen = (
        each.assign(**{name: pd.to_numeric(each[name], errors="coerce") for name in numbers})
        for each in (x, unseen)
    )
    classes, y = np.unique(training.labels, return_inverse=True)
    if model in BOOSTERS:
        fitted = _booster(model, [name for name in x if name not in numbers]).fit(x, y)
        return pd.DataFrame(fitted.predict_proba(unseen), columns=classes), ""
    encoder = make_column_transformer(
        (
            make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler()),
            numbers,
        ),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    fitted = make_pipeline(encoder, _peer(model, y)).fit(x, y)
    return pd.DataFrame(fitted.predict_proba(unseen), columns=classes), ""


def _are_numbers(column):
    return pd.to_numeric(column[~column.isin(_GAPS)], errors="coerce").notna().all()


def _booster(model, categories):
    """Each has its defaults and one thread, but EBM averages 2 fits and not 14, to save time."""
    if model == "EBM":
        from interpret.glassbox import ExplainableBoostingClassifier

        return ExplainableBoostingClassifier(outer_bags=2, n_jobs=1)
    from catboost import CatBoostClassifier

    quiet = {"verbose": False, "allow_writing_files": False}
    return CatBoostClassifier(cat_features=categories, thread_count=1, **quiet)


def _peer(model, y):
    if model == "forest":
        return RandomForestClassifier(random_state=0)
    # The only row of a class is never held out, since scikit-learn needs each class in each fit.
    fold_of = np.where(np.bincount(y)[y] > 1, dealt(y, 5, 0), -1)
    folds = [(np.flatnonzero(fold_of != n), np.flatnonzero(fold_of == n)) for n in range(5)]
    tuning = {"cv": folds, "scoring": _log_likelihood}
    if model == "LDA":
        grid = {"shrinkage": [0.001, 0.01, 0.03, 0.1, 0.3, 0.6, 0.9]}
        return GridSearchCV(LinearDiscriminantAnalysis(solver="lsqr"), grid, **tuning)
    return LogisticRegressionCV(Cs=np.logspace(-3, 3, 7), max_iter=1000, **tuning)


def _log_likelihood(fitted, x, y):
    return np.log(fitted.predict_proba(x)[np.arange(len(y)), y].clip(1e-15)).mean()


def score(job, folds, seed):
    path, model = job
    answer = our_answers if model in OURS else peer_answers
    parts = list(trials(read(path), folds, seed))
    if model in BOOSTERS:
        _booster(model, [])  # so that the import is not timed
    start = time.process_time()
    try:
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            answers, winners = zip(*(answer(model, *part) for part in parts), strict=True)
    except (pokeclass.PokeclassError, ValueError) as error:
        return Outcome(remark=" ".join(str(error).split()))
    chances = pd.concat(answers, ignore_index=True).fillna(0)
    labels = np.concatenate([asked.labels for _, asked in parts])
    is_label = chances.columns.to_numpy(dtype=object) == labels[:, None]
    p = chances.to_numpy()
    right = is_label[np.arange(len(p)), p.argmax(axis=1)]
    return Outcome(
        right.mean(),
        calibration_error(reliability(p.max(axis=1), right)),
        -np.log((p * is_label).sum(axis=1).clip(_LEAST_PROBABILITY)).mean(),
        time.process_time() - start,
        "; ".join(dict.fromkeys(winners)),
    )


def report(paths, models, outcomes):
    """`outcomes` runs through the models for each table in turn."""
    header("table", "rows", "columns", "classes", *models, "`best` chose")
    results = {}
    for path in paths:
        table, own = read(path), {model: next(outcomes) for model in models}
        results[path.name] = own
        shape = len(table.cells), table.cells.shape[1] - 1, len(set(table.labels))
        cells = ["refused" if np.isnan(o.accuracy) else f"{o.accuracy:.1%}" for o in own.values()]
        is_chosen = not np.isnan(own.get("best", Outcome()).accuracy)
        row(path.stem, *map(str, shape), *cells, own["best"].remark if is_chosen else "")
    _report_means(results, models)
    _report_faults(results)


def _report_means(results, models):
    """A table that any model refused is left out of every mean."""
    figures = np.array([[each[:4] for each in own.values()] for own in results.values()])
    whole = figures[~np.isnan(figures).any(axis=(1, 2))]
    header(f"mean of {len(whole)} tables", *models)
    shown = {"accuracy": ".2%", "calibration error": ".4f", "log loss": ".4f", "CPU seconds": ".2f"}
    for (title, form), means in zip(shown.items(), whole.mean(axis=0).T, strict=True):
        row(title, *(format(mean, form) for mean in means))


def _report_faults(results):
    refusals, behind = [], []
    for name, own in results.items():
        for model, outcome in own.items():
            peer = own.get(PEERS.get(model), Outcome())
            if np.isnan(outcome.accuracy):
                refusals.append(f"{name}, {model}: {outcome.remark}")
            elif peer.accuracy - outcome.accuracy > _FAR_BEHIND:
                behind.append(
                    f"{name}: {model} {outcome.accuracy:.1%}, {PEERS[model]} {peer.accuracy:.1%}"
                )
    for title, lines in (("Refused", refusals), ("Over five points behind", behind)):
        print(f"\n{title}: {len(lines) or 'none'}", *lines, sep="\n- ")


def main():
    usual = [model for pair in PEERS.items() for model in pair] + list(BOOSTERS)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="+", type=Path, help="folders of tables, or tables")
    parser.add_argument("--models", nargs="+", default=usual, choices=sorted({*OURS, *usual}))
    parser.add_argument(
        "--cv",
        type=int,
        default=0,
        metavar="FOLDS",
        help="cross-validate on the training rows, and never look at the test rows",
    )
    parser.add_argument("--seed", type=int, default=0, help="of the cut, which holds out 30%%")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    given = parser.parse_args()
    if given.cv < 0 or given.cv == 1:
        parser.error("--cv needs two or more folds")
    found = (p for at in given.places for p in (sorted(at.iterdir()) if at.is_dir() else [at]))
    if not (paths := [path for path in found if path.suffix.lower() in (".arff", ".csv")]):
        parser.error("there is no ARFF or CSV file in those places")
    jobs = [(path, model) for path in paths for model in given.models]
    with ProcessPoolExecutor(given.processes) as pool:
        report(paths, given.models, pool.map(partial(score, folds=given.cv, seed=given.seed), jobs))


if __name__ == "__main__":
    main()
