"""A report's measures, worked out again from the answers to its test rows."""

import csv

import numpy as np
import pytest
from sklearn import metrics

import pokeclass
from tests.helpers import bundled

TYPES = ["Water", "Normal", "Grass", "Psychic", "Ground"]


def test_measures_follow_from_the_answers():
    report = pokeclass.train(types=TYPES)
    rows = bundled().loc[lambda frame: frame["Type 1"].isin(TYPES) & (frame["#"] >= 400)]
    answers, test = report.classifier.predict(rows).predictions, report.test
    actual, predicted = rows["Type 1"].to_numpy(), np.array([a.predicted for a in answers])
    chances = np.array([[a.probabilities[name] for name in sorted(TYPES)] for a in answers])
    precision, recall, *_ = metrics.precision_recall_fscore_support(actual, predicted, labels=TYPES)
    assert [test.precision[name] for name in TYPES] == pytest.approx(precision)
    assert [test.recall[name] for name in TYPES] == pytest.approx(recall)
    assert test.top3_accuracy == pytest.approx(metrics.top_k_accuracy_score(actual, chances, k=3))
    assert test.log_loss == pytest.approx(metrics.log_loss(actual, chances))
    assert test.either_type_accuracy == np.mean([a.predicted in a.actual for a in answers])
    confidence = chances.max(axis=1)
    gaps = np.bincount((10 * confidence).astype(int), confidence - (predicted == actual))
    assert test.calibration_error == pytest.approx(np.abs(gaps).sum() / len(rows))


def test_each_csv_column_holds_the_measure_of_its_name(cli):
    line = f"train --types {','.join(TYPES)} --cv 2"
    (row,) = csv.DictReader(cli(line, "--format", "csv").out.splitlines())
    report = cli(line, "--json").json
    expected = {name: value for name, value in report["test"].items() if name in row} | {
        f"{part}_{name}": value
        for part in ("train", "test", "cv")
        for name, value in report[part].items()
        if f"{part}_{name}" in row
    }
    assert len(expected) == 18
    assert {name: float(row[name]) for name in expected} == expected
