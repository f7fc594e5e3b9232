"""What the pictures show, read back from the figures and checked against other libraries."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, confusion_matrix, log_loss
from sklearn.naive_bayes import GaussianNB

import pokeclass
from pokeclass.display.palette import rgbs
from pokeclass.game.schema import DexWords
from pokeclass.learn.pictures import learning
from pokeclass.learn.pictures.boundaries import Experiment
from pokeclass.learn.pictures.losses import surfaces
from pokeclass.pokedex.subject import Dexes
from tests.helpers import STAT_TITLES, saved, water_normal

FAMILIAR = DexWords().color
TWO = ["Defense", "Sp. Def"]
TYPES = ["Water", "Normal"]
TRAIN, TEST = (rows for _, rows in water_normal().groupby(water_normal()["#"] >= 400))
FAR = pd.DataFrame(
    {"Type": ["Normal"] * 4 + ["Water"] * 5, "Defense": [10, 20, 30, 40, 50, 60, 230, 240, 250]}
)


def lda(columns):
    return LinearDiscriminantAnalysis(solver="lsqr").fit(TRAIN[columns].values, TRAIN["Type 1"])


def points(axes):
    return [line.get_xydata() for line in axes.lines if line.get_linestyle() == "None"]


def test_confusion_has_actual_types_down_and_answers_across():
    axes = pokeclass.plot("confusion", pokeclass.train(features="defense,sp_def").classifier).axes[
        0
    ]
    counts = confusion_matrix(TEST["Type 1"], lda(TWO).predict(TEST[TWO].values), labels=TYPES)
    assert counts[0, 1] != counts[1, 0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Answer", "Actual first type")
    assert [tick.get_text() for tick in axes.get_yticklabels()] == TYPES
    assert {text.get_position(): int(text.get_text()) for text in axes.texts} == {
        (across, down): count for (down, across), count in np.ndenumerate(counts)
    }
    shares = counts / counts.sum(axis=1, keepdims=True)
    assert np.array(axes.images[0].get_array()) == pytest.approx(shares)


def test_boundary_keeps_training_and_test_rows_apart():
    panels = pokeclass.plot("boundary", model="tied,logistic").axes[:4]
    for axes, rows in zip(panels, [TRAIN, TRAIN, TEST, TEST], strict=True):
        assert f"of {len(rows)} " in axes.get_title()
        for drawn, name in zip(points(axes), TYPES, strict=True):
            assert drawn.tolist() == rows[rows["Type 1"] == name][TWO].values.tolist()


def test_boundary_shading_agrees_with_its_scale():
    axes, _, scale = pokeclass.plot("boundary").axes
    image, (left, right, low, high) = axes.images[0].get_array(), axes.images[0].get_extent()
    assert (axes.images[0].origin, scale.get_ylabel()) == ("lower", "P(Water | x)")
    colors = scale.collections[-1].cmap
    for down, across in [(10, 20), (300, 40), (50, 200), (390, 390)]:
        at = np.linspace(left, right, 400)[across], np.linspace(low, high, 400)[down]
        water = lda(TWO).predict_proba([at])[0, 1]
        assert list(image[down, across]) == pytest.approx(colors(water)[:3])
    (line,) = axes.collections[0].get_paths()
    assert lda(TWO).decision_function(line.vertices) == pytest.approx(0, abs=1e-3)


def boundary_line(axes):
    return np.vstack([path.vertices for each in axes.collections for path in each.get_paths()])


def test_on_iris_each_model_has_the_textbook_s_own_boundary():
    iris = load_iris(as_frame=True).frame
    x, y = iris.to_numpy()[:, :2], iris["target"]
    peers = QuadraticDiscriminantAnalysis(), LinearDiscriminantAnalysis(solver="lsqr"), GaussianNB()
    options = {"data": iris, "label": "target", "split": None}
    panels = pokeclass.plot("boundary", model="separate,tied,naive-bayes", **options).axes[:3]
    for own, axes in zip(peers, panels, strict=True):
        for peer in peers:
            chances = np.sort(peer.fit(x, y).predict_proba(boundary_line(axes)))
            lead = np.mean(chances[:, -1] - chances[:, -2])
            assert lead < 0.02 if peer is own else lead > 0.1


@pytest.mark.parametrize("model", ["logistic", "tied"])
def test_products_part_xor_along_the_axes(cli, model):
    a, b = (grid.ravel() for grid in np.meshgrid(*[[-3, -2, -1.5, 1.5, 2, 3]] * 2))
    xor = pd.DataFrame({"a": a, "b": b, "same": np.where(a * b > 0, "yes", "no")})
    options = {"data": xor, "label": "same", "split": None, "model": model, "products": True}
    axes = pokeclass.plot("boundary", **options).axes[0]
    line = np.abs(boundary_line(axes))
    assert np.median(line.min(axis=1)) < 0.1
    assert (line.max(axis=0) > 3).all()
    command = f"plot boundary --data {saved(xor)} --label same --split none --model {model}"
    assert f"{model} with products: training 36 of 36" in cli(f"{command} --products").out


@pytest.mark.parametrize("model", ["separate", "naive-bayes", "logistic"])
@pytest.mark.parametrize("features", [TWO, TWO[:1]])
def test_rows_with_gaps_are_scored_but_not_drawn(cli, model, features):
    rows = TRAIN[[*features, "Type 1"]].assign(Defense=TRAIN["Defense"].where(TRAIN["#"] % 7 > 0))
    figure = pokeclass.plot("boundary", data=rows, label="Type 1", split=None, model=model)
    assert "of 140 " in figure.axes[0].get_title()
    assert sum(map(len, points(figure.axes[0]))) == len(rows.dropna()) < 140
    assert np.isfinite(figure.axes[0].images[0].get_array()).all()
    line = f"plot boundary --data {saved(rows)} --label last --split none --model {model}"
    assert "of 140 " in cli(line).out


def test_contours_are_one_and_two_deviations_from_the_mean():
    axes = pokeclass.plot("boundary", model="separate").axes[0]
    water = TRAIN[TRAIN["Type 1"] == "Water"][TWO]
    contours = [line.get_xydata() for line in axes.lines if line.get_linestyle() == "--"]
    for radius in (1, 2):
        offsets = contours[radius - 1] - water.mean().values
        squares = (offsets @ np.linalg.inv(water.cov(ddof=0)) * offsets).sum(axis=1)
        assert squares == pytest.approx(radius**2)


def test_outliers_drag_least_squares_on_one_feature(cli):
    targets = np.where(FAR["Type"] == "Water", 1, -1)
    slope, intercept = np.polyfit(FAR["Defense"], targets, 1)
    cut = f"{-intercept / slope:.3g}"
    options = {"data": FAR, "split": None, "features": "defense"}
    squares, logistic = pokeclass.plot("boundary", model="least-squares,logistic", **options).axes
    x, y = squares.lines[0].get_data()
    assert y == pytest.approx(slope * x + intercept)
    assert [set(drawn[:, 1]) for drawn in points(squares)] == [{1}, {-1}]
    assert [axes.texts[0].get_text().strip() for axes in (squares, logistic)] == [cut, "45"]

    line = f"plot boundary --data {saved(FAR)} --split none --features defense"
    shown = cli(f"{line} --model least-squares").out
    assert f"The answer changes at {cut}." in shown
    (waters,) = [row for row in shown.splitlines() if "|" in row and "W" in row]
    assert [side.count("W") for side in waters.split("*")] == [2, 3]


def test_sigmoid_puts_each_row_at_its_log_odds():
    top, *strips = pokeclass.plot("sigmoid", features="stats").axes
    z, probability = top.lines[0].get_data()
    assert probability == pytest.approx(expit(z))
    for axes, rows in zip(strips, [TRAIN, TEST], strict=True):
        for drawn, name in zip(points(axes), TYPES, strict=True):
            x = rows[rows["Type 1"] == name][STAT_TITLES].values
            assert drawn[:, 0] == pytest.approx(lda(STAT_TITLES).decision_function(x))


def test_squared_error_stalls_where_cross_entropy_recovers():
    entropy, squared = (
        line.get_ydata() for line in pokeclass.plot("loss", steps=300).axes[1].lines
    )
    assert entropy[0] == squared[0] < 0.3
    assert entropy[-1] == 101 / 140
    assert squared[-1] < 0.4


def test_surfaces_are_the_two_losses_around_the_optimum():
    settings = pokeclass.train(features="defense,sp_def").classifier.settings
    found = surfaces(Experiment(Dexes(), Dexes().select(settings), [settings]))
    x, y = TRAIN[TWO].values - TRAIN[TWO].values.mean(axis=0), TRAIN["Type 1"] == "Water"
    best = LogisticRegression(C=1e12, tol=1e-10).fit(x, y)
    assert found.weights[:, 20] == pytest.approx(best.coef_[0], rel=1e-4)
    p = expit(x @ [found.weights[0, 12], found.weights[1, 25]] + best.intercept_)
    assert found.losses["cross-entropy"][25, 12] == pytest.approx(log_loss(y, p), rel=1e-4)
    assert found.losses["squared"][25, 12] == pytest.approx(brier_score_loss(y, p), rel=1e-4)


def test_learning_draws_from_training_rows_alone(monkeypatch):
    fitted_on, run = [], learning.run

    def spy(subject, selection, settings):
        fitted_on.append(selection.train)
        return run(subject, selection, settings)

    monkeypatch.setattr(learning, "run", spy)
    train, test = pokeclass.plot("learning", model="tied", features="stats").axes
    sizes, accuracies = test.lines[0].get_data()
    assert {len(set(rows["name"])) for rows in fitted_on} == set(sizes)
    assert all(rows["id"].max() < 400 and set(rows["type1"]) == set(TYPES) for rows in fitted_on)
    for rows in fitted_on:
        assert abs((rows["type1"] == "Water").sum() - len(rows) * 79 / 140) <= 1
    assert (accuracies[-1], train.lines[0].get_ydata()[-1]) == pytest.approx((54 / 70, 102 / 140))
    draws = [TRAIN[TRAIN["Name"].isin(rows["name"])] for rows in fitted_on if len(rows) == sizes[4]]
    scores = [
        LinearDiscriminantAnalysis(solver="lsqr")
        .fit(rows[STAT_TITLES], rows["Type 1"])
        .score(TEST[STAT_TITLES], TEST["Type 1"])
        for rows in draws
    ]
    assert accuracies[4] == pytest.approx(np.mean(scores))


def test_learning_follows_its_seed():
    figures = (pokeclass.plot("learning", model="nb", seed=seed) for seed in (1, 1, 2))
    first, again, other = (list(figure.axes[1].lines[0].get_ydata()) for figure in figures)
    assert first == again != other


@pytest.mark.parametrize("types", [["yes", "no"], ["a", "Water"], ["Normal", "b"]])
def test_a_label_of_one_s_own_gets_a_colour_far_from_the_other(types):
    assert np.linalg.norm(np.subtract(*rgbs(types, FAMILIAR))) > 0.6


def test_a_type_has_one_colour_in_any_company():
    companies = [["Water"], ["Rock"], ["Ground", "Bug"], ["a"], list("abcdefgh")]
    assert {rgbs(["Normal", *others], FAMILIAR)[0] for others in companies} == {
        (168 / 255, 168 / 255, 120 / 255)
    }


def test_a_translated_type_keeps_its_colour():
    assert rgbs(["Feu", "水"], FAMILIAR) == rgbs(["Fire", "Water"], FAMILIAR)
