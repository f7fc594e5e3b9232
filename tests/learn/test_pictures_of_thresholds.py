"""Pictures follow a threshold, and ROC and precision-recall curves agree with scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

import pokeclass
from tests.helpers import saved


def table(shares, names, rows=600, seed=0):
    """Whole numbers give many rows the same score."""
    generator = np.random.default_rng(seed)
    y = generator.choice(len(names), rows, p=shares)
    x = (generator.normal(y[:, None] * [1.5, 0.7], 1) * 2).round()
    return pd.DataFrame(x, columns=["a", "b"]).assign(y=np.take(names, y))


RARE, FRESH = (table([0.85, 0.15], ["common", "rare"], seed=seed) for seed in (0, 1))
THREE = table([0.5, 0.3, 0.2], ["p", "q", "r"])
WHOLE = {"data": RARE, "label": "y", "split": None}


def lda(rows=RARE, columns=("a", "b")):
    return LinearDiscriminantAnalysis(solver="lsqr").fit(rows[list(columns)].values, rows["y"])


def chance_of_rare(peer, rows):
    return peer.predict_proba(rows[["a", "b"]].values)[:, 1]


def legend(figure):
    return [text.get_text().strip() for text in figure.legends[0].texts]


@pytest.mark.parametrize("threshold", ["rare=0.2", "common=0.8"])
def test_the_boundary_and_its_shading_lie_at_the_threshold(threshold):
    axes, scale = pokeclass.plot("boundary", threshold=threshold, **WHOLE).axes
    (line,) = axes.collections[0].get_paths()
    assert lda().predict_proba(line.vertices)[:, 1] == pytest.approx(0.2)
    left, right, low, high = axes.images[0].get_extent()
    grid = np.dstack(np.meshgrid(np.linspace(left, right, 400), np.linspace(low, high, 400)))
    is_rare = lda().predict_proba(grid.reshape(-1, 2))[:, 1] >= 0.2
    red, _, blue = np.array(axes.images[0].get_array()).reshape(-1, 3).T
    assert ((red > blue) == is_rare).all()
    assert scale.get_yticklabels()[5].get_text() == "80%"


def test_on_one_feature_the_answer_changes_at_the_threshold(cli):
    peer = lda(columns="a")
    cut = (logit(0.2) - peer.intercept_[0]) / peer.coef_[0, 0]
    (axes,) = pokeclass.plot("boundary", features="a", threshold="rare=20%", **WHOLE).axes
    assert axes.lines[-1].get_xdata()[0] == pytest.approx(cut, abs=0.002)
    line = f"plot boundary --data {saved(RARE)} --label y --split none --features a"
    assert f"changes at {cut:.2f}." in cli(f"{line} --threshold rare=20%").out


def test_priors_move_the_boundary_of_logistic():
    def cut(**options):
        figure = pokeclass.plot("boundary", model="logistic", features="a", **options, **WHOLE)
        return figure.axes[0].lines[-1].get_xdata()[0]

    share = (RARE["y"] == "rare").mean()
    assert cut(priors="equal") == pytest.approx(cut(threshold={"rare": share}), abs=0.1)
    assert cut(priors="equal") < cut() - 1


def test_the_sigmoid_is_cut_at_the_threshold():
    top, strip = pokeclass.plot("sigmoid", threshold="rare=0.2", **WHOLE).axes
    assert top.lines[1].get_ydata()[0] == pytest.approx(0.8)
    assert strip.lines[-1].get_xdata()[0] == pytest.approx(logit(0.8))
    right = ((chance_of_rare(lda(), RARE) >= 0.2) == (RARE["y"] == "rare")).sum()
    assert strip.get_title("left") == f"Training rows: {right} of 600 right"


def test_confusion_takes_another_threshold():
    classifier = pokeclass.train(**WHOLE).classifier
    figure = pokeclass.plot("confusion", classifier, data=FRESH, threshold="rare=0.2")
    counts = metrics.confusion_matrix(FRESH["y"] == "rare", chance_of_rare(lda(), FRESH) >= 0.2)
    assert [int(text.get_text()) for text in figure.axes[0].texts] == counts.ravel().tolist()
    assert "rare from 20%" in figure.get_suptitle()


def test_a_rare_class_is_drawn_over_a_common_one(cli):
    # Every rare row has common rows at the very same place, before it and after it.
    rare = pd.DataFrame({"a": [0, 9, 9], "b": [0, 0, 9], "y": "few"})
    rows = pd.concat([rare.assign(y="many")] * 5 + [rare] + [rare.assign(y="many")] * 5)
    axes = pokeclass.plot("boundary", data=rows, label="y", split=None).axes[0]
    few, many = axes.lines[:2]
    assert (len(few.get_xdata()), few.zorder > many.zorder) == (3, True)
    shown = cli(f"plot boundary --data {saved(rows)} --label y --split none").out
    grid = "".join(line for line in shown.splitlines() if "|" in line)
    assert (grid.count("F"), grid.count("M")) == (3, 0)


def test_a_long_table_is_drawn_by_a_sample_that_keeps_every_rare_row():
    rows = table([0.665, 0.332, 0.003], ["p", "q", "r"], rows=30_000)
    figure = pokeclass.plot("boundary", data=rows, label="y", split=None)
    p, q, r = (len(line.get_xdata()) for line in figure.axes[0].lines[:3])
    assert (p, q) == pytest.approx((5000 * 0.665, 5000 * 0.332), rel=0.1)
    assert r == (rows["y"] == "r").sum()
    assert ("of 30000" in figure.axes[0].get_title(), "sample" in figure.notes[0]) == (True, True)


@pytest.mark.parametrize("kind", ["confusion", "calibration", "roc"])
def test_a_picture_says_which_rows_it_is_of(kind):
    def title(classifier, **options):
        return pokeclass.plot(kind, classifier, **options).get_suptitle()

    whole = pokeclass.train(
        data=(path := saved(RARE.assign(c=RARE.index / 7))), label="y", split=None
    )
    assert "600 training rows" in title(whole.classifier)
    fresh = saved(FRESH.assign(c=FRESH.index / 11 + 0.01)[:200], "fresh.csv")
    tested = pokeclass.train(data=path, label="y", test=fresh)
    assert "200 test rows" in title(tested.classifier)


def test_calibration_of_two_classes_bins_the_first_one_s_probability():
    classifier = pokeclass.train(**WHOLE).classifier
    axes, below = pokeclass.plot("calibration", classifier, data=FRESH).axes
    common = pd.DataFrame({"p": 1 - chance_of_rare(lda(), FRESH), "is": FRESH["y"] == "common"})
    bins = common.groupby((common["p"] * 10).astype(int).clip(upper=9)).mean()
    assert axes.lines[1].get_xydata().astype(float) == pytest.approx(bins.values)
    assert below.get_xlabel() == "Probability of common"


def test_roc_has_a_curve_and_a_mark_for_each_model():
    options = {"data": RARE, "label": "y", "test": FRESH, "threshold": "rare=0.2"}
    figure = pokeclass.plot("roc", model="tied,nb", **options)
    lines, is_rare = figure.axes[0].lines, FRESH["y"] == "rare"
    peers = lda(), GaussianNB(var_smoothing=0).fit(RARE[["a", "b"]].values, RARE["y"])
    for n, peer in enumerate(peers):
        chances = chance_of_rare(peer, FRESH)
        expected = metrics.roc_curve(is_rare, chances, drop_intermediate=False)[:2]
        assert np.array(lines[2 * n].get_data()) == pytest.approx(np.array(expected))
        mark = (chances[~is_rare] >= 0.2).mean(), (chances[is_rare] >= 0.2).mean()
        assert lines[2 * n + 1].get_xydata()[0] == pytest.approx(mark)
        auc = metrics.roc_auc_score(is_rare, chances)
        assert legend(figure)[n].endswith(f": AUC {auc:.3f}, marked at threshold 20%")


def test_the_area_under_precision_and_recall_is_the_average_precision():
    figure = pokeclass.plot("precision-recall", pokeclass.train(**WHOLE).classifier, data=FRESH)
    curve, mark, guessing = figure.axes[0].lines
    chances, is_rare = chance_of_rare(lda(), FRESH), FRESH["y"] == "rare"
    area = metrics.average_precision_score(is_rare, chances)
    assert metrics.auc(*curve.get_data()) == pytest.approx(area)
    rates = [
        rate(is_rare, chances > 0.5) for rate in (metrics.recall_score, metrics.precision_score)
    ]
    assert mark.get_xydata()[0] == pytest.approx(rates)
    assert guessing.get_ydata() == pytest.approx(is_rare.mean())


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ({}, "rare against common"),
        ({"types": "common,rare"}, "common against rare"),
        ({"threshold": 0.7, "model": "least-squares,tied"}, "common against rare"),
    ],
)
def test_which_class_a_curve_is_of(options, title):
    figure = pokeclass.plot("roc", **({"model": "tied"} | options), **WHOLE)
    assert figure.axes[0].get_title().startswith(title)


def test_more_classes_each_get_a_curve_against_the_rest():
    (axes,) = pokeclass.plot("roc", model="tied", data=THREE, label="y", split=None).axes
    chances = lda(THREE).predict_proba(THREE[["a", "b"]].values)
    areas = metrics.roc_auc_score(THREE["y"], chances, multi_class="ovr", average=None)
    drawn = [metrics.auc(*line.get_data()) for line in axes.lines[:6:2]]
    assert drawn == pytest.approx(sorted(areas, reverse=True))
    keys = {text.get_text() for text in axes.get_legend().texts}
    assert keys == {f"{area:.3f}  {name}" for area, name in zip(areas, "pqr", strict=True)}
    assert axes.get_title().endswith(f"mean AUC {areas.mean():.3f}")


def test_a_class_that_is_never_the_answer_has_no_precision(cli):
    line = f"plot precision-recall --model tied --data {saved(RARE)} --label y"
    assert cli(f"{line} --threshold rare=0.999999").out.splitlines()[-2].split()[-3:] == [
        "99.9999%",
        "0.0%",
        "-",
    ]
    figure = pokeclass.plot("precision-recall", model="tied", threshold="rare=0.999999", **WHOLE)
    assert "never the answer" in legend(figure)[0]


def test_the_terminal_draws_the_saved_model_s_curve(cli):
    cli(f"train --data {saved(RARE)} --label y --split none")
    shown = cli("plot roc --threshold rare=0.2").out
    grid = [line[6:] for line in shown.splitlines() if "|" in line][::-1]
    chances, is_rare = chance_of_rare(lda(), RARE), RARE["y"] == "rare"
    false, found = (chances[~is_rare] >= 0.2).mean(), (chances[is_rare] >= 0.2).mean()
    assert grid[round(found * 20)][round(false * 60)] == "@"
    for x, y in zip(*metrics.roc_curve(is_rare, chances)[:2], strict=True):
        assert set(grid[round(y * 20)][max(round(x * 60) - 1, 0) : round(x * 60) + 2]) & set("t@")
    auc = metrics.roc_auc_score(is_rare, chances)
    assert f"t tied {auc:.3f} 20% {false:.1%} {found:.1%}" in " ".join(shown.split())


def test_curves_need_both_classes_and_one_source_of_models(cli):
    classifier = pokeclass.train(**WHOLE).classifier
    with pytest.raises(pokeclass.PokeclassError, match="needs rows of two classes"):
        pokeclass.plot("roc", classifier, data=FRESH[FRESH["y"] == "rare"])
    with pytest.raises(pokeclass.PokeclassError, match="not both"):
        pokeclass.plot("roc", classifier, model="tied")
    assert cli(f"plot roc --data {saved(RARE)} --label y").refused("no trained model", "--model")
