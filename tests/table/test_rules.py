"""A later file is read as the training file was, and each of its rows is answered."""

import numpy as np
import pandas as pd
import pytest

import pokeclass
from tests.table.test_guesses import reloaded

SEEDS = range(6)


def values(seed, rows):
    generator = np.random.default_rng(seed)
    y = generator.random(rows) < 0.5
    frame = pd.DataFrame(
        {
            "Id": 1000 * seed + generator.permutation(rows),
            "length": generator.normal(size=rows) + y,
            "mass": (generator.uniform(1, 9, rows) + y).round(3),
            "price": (generator.uniform(200, 2500, rows) + 400 * y).round(),
            "share": (generator.uniform(2, 80, rows) + 9 * y).round(),
            "member": np.where(generator.random(rows) < 0.3 + 0.3 * y, "yes", "no"),
            "region": generator.choice(["EU", "NA", "AS", "eu"], rows, p=[0.4, 0.3, 0.28, 0.02]),
            "doors": generator.choice(["2", "4", "5more"], rows),
            "y": np.where(y, "high", "low"),
        }
    )
    for header in ("length", "price", "doors"):
        frame[header] = frame[header].mask(generator.random(rows) < 0.1)
    return frame


def written(frame, marks=".,"):
    """Write the numbers as a spreadsheet shows them, with this decimal and thousands mark."""
    own = str.maketrans(".,", marks)
    forms = {"length": "{!r}", "mass": "{:.3f}", "price": "${:,.0f}", "share": "{:.0f}%"}
    return frame.assign(
        **{
            header: [
                form.format(n).translate(own) if n == n else "" for n in frame[header].tolist()
            ]
            for header, form in forms.items()
        }
    )


def as_csv(frame, **how):
    frame.to_csv("later.csv", **{"index": False} | how)
    return "later.csv"


def as_workbook(frame):
    frame.to_excel("later.xlsx", index=False)
    return "later.xlsx"


def as_json_lines(frame):
    frame.to_json("later.jsonl", orient="records", lines=True, double_precision=15)
    return "later.jsonl"


def model_of(seed):
    written(values(seed, 150)).to_csv("training.csv", index=False)
    model = ["tied", "logistic", "naive-bayes"][seed % 3]
    return reloaded(pokeclass.train(data="training.csv", label="y", model=model).classifier)


def answers(model, file):
    found = model.predict(file=file).predictions
    return [each.id for each in found], [each.probabilities["high"] for each in found]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_slice_gets_the_answers_of_the_whole(seed):
    model, later = model_of(seed), written(values(seed + 50, 40))
    ids, chances = map(np.array, answers(model, as_csv(later)))
    generator = np.random.default_rng(seed)
    for size in (1, 1, 1, 2, 2, 3, 5, 12):
        rows = generator.choice(len(later), size, replace=False)
        part = later.iloc[rows, generator.permutation(later.shape[1])]
        assert answers(model, as_csv(part)) == (ids[rows].tolist(), pytest.approx(chances[rows]))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_slice_with_other_marks_gets_the_same_answers_or_an_error(seed):
    model, later = model_of(seed), values(seed + 50, 40)
    chances, other = answers(model, as_csv(written(later)))[1], written(later, ",.")
    assert answers(model, as_csv(other, sep=";"))[1] == pytest.approx(chances)
    for row in range(12):
        try:
            alone = answers(model, as_csv(other.iloc[[row]], sep=";"))[1]
        except pokeclass.PokeclassError as error:
            alone = [chances[row]] * ("decimal=" in str(error))
        assert alone == pytest.approx([chances[row]])


@pytest.mark.parametrize("seed", SEEDS)
def test_any_wrapping_gets_the_same_answers(seed):
    model, later = model_of(seed), written(values(seed + 50, 25))
    ids, chances = answers(model, as_csv(later))
    assert ids == later["Id"].tolist()
    for wrap in (
        lambda: later,
        lambda: as_workbook(later),
        lambda: as_json_lines(later),
        lambda: as_csv(later, sep="\t", encoding="utf-16"),
        lambda: as_csv(later, sep=";", lineterminator="\r\n", quoting=1),
        lambda: as_csv(later, header=False),
        lambda: as_csv(later.drop(columns="y"), header=False),
        lambda: as_csv(later.rename(columns=str.upper).assign(remark="new")),
        lambda: as_csv(later, index=True),
    ):
        assert answers(model, wrap()) == (ids, pytest.approx(chances))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("has_ids", [True, False])
def test_rows_in_equal_answers_out(seed, has_ids):
    model, later = model_of(seed), written(values(seed + 50, 30)).astype(object)
    generator = np.random.default_rng(seed)
    later = later.mask(generator.random(later.shape) < 0.3, generator.choice(["", "?", "NaN"]))
    later.iloc[[0, generator.integers(30), 29]] = ""
    later = (
        later.assign(Id=generator.integers(20, size=30)) if has_ids else later.drop(columns="Id")
    )
    ids, chances = answers(model, as_csv(later))
    assert ids == (later["Id"].tolist() if has_ids else [None] * 30)
    assert chances == pytest.approx(answers(model, later)[1])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_csv_its_workbook_and_its_frame_train_the_same_model(seed):
    frame = values(seed, 120).round(9)
    first, *others = (
        pokeclass.train(data=data, label="y") for data in (frame, as_csv(frame), as_workbook(frame))
    )
    for report in others:
        assert report.test == first.test
        assert report.classifier.model == first.classifier.model
        assert report.classifier.training.fingerprint == first.classifier.training.fingerprint
