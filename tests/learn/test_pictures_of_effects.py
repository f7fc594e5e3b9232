"""The curves and bars of `plot effects` are read back, and checked against other libraries."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

import pokeclass
from tests.helpers import saved

RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame(
    {
        "dose": RANDOM.uniform(1000, 5000, 900),
        "age": RANDOM.normal(40, 10, 900),
        "town": RANDOM.choice(["Ayr", "Bath", "Cork"], 900, p=[0.5, 0.3, 0.2]),
        "smokes": RANDOM.integers(0, 2, 900),
    }
)


def labelled(log_odds, rows=ROWS):
    draws = np.random.default_rng(1).random(len(rows))
    return rows.assign(ill=np.where(draws < expit(log_odds), "yes", "no"))


LINEAR = labelled(
    (ROWS["dose"] - 3000) / 600 + 1.5 * (ROWS["town"] == "Bath") - 0.8 * ROWS["smokes"]
)


def fitted(rows, **options):
    return pokeclass.train(data=rows, label="ill", split=None, **options).classifier


def panels(classifier):
    return {axes.get_title(): axes for axes in pokeclass.plot("effects", classifier).axes}


def bars(axes):
    names = [tick.get_text() for tick in axes.get_yticklabels()]
    return {name: bar.get_width() for name, bar in zip(names, axes.patches, strict=True)}


def counts(axes):
    names = [tick.get_text() for tick in axes.get_yticklabels()]
    return dict(zip(names, [int(text.get_text()) for text in axes.texts[1:]], strict=True))


def test_a_linear_model_has_its_weights_in_the_table_s_units():
    drawn = panels(fitted(LINEAR, model="logistic", tune=False))
    x = pd.get_dummies(ROWS, drop_first=True).astype(float)
    peer = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10)
    w = pd.Series(peer.fit(x, LINEAR["ill"] == "yes").coef_[0], x.columns)
    assert list(drawn) == ["dose", "town", "smokes", "age"]
    dose, log_odds = drawn["dose"].lines[0].get_data()
    assert (dose[0], dose[-1]) == (ROWS["dose"].min(), ROWS["dose"].max())
    assert log_odds == pytest.approx(w["dose"] * (dose - ROWS["dose"].mean()), abs=1e-4)
    towns = pd.Series({"Ayr": 0, "Bath": w["town_Bath"], "Cork": w["town_Cork"]})
    towns -= ROWS["town"].map(towns).mean()
    assert bars(drawn["town"]) == pytest.approx(towns.to_dict(), abs=1e-4)
    assert counts(drawn["town"]) == ROWS["town"].value_counts().to_dict()
    smokers = {str(n): w["smokes"] * (n - ROWS["smokes"].mean()) for n in (0, 1)}
    assert bars(drawn["smokes"]) == pytest.approx(smokers, abs=1e-4)


def test_the_rug_is_spread_as_the_training_rows_are():
    rug = panels(fitted(LINEAR))["age"].collections[-1]
    ticks = [start[0] for start, _ in rug.get_segments()]
    assert set(ticks) <= set(ROWS["age"])
    below = [(ROWS["age"] < tick).mean() for tick in ticks]
    assert below == pytest.approx(np.linspace(0, 1, len(ticks)), abs=0.01)


def test_naive_bayes_has_the_log_ratio_of_two_gaussians():
    dose, log_odds = panels(fitted(LINEAR, model="nb", tune=False))["dose"].lines[0].get_data()
    no, yes = (norm(*norm.fit(rows)).logpdf(dose) for _, rows in LINEAR.groupby("ill")["dose"])
    assert log_odds == pytest.approx(yes - no, abs=1e-6)


def test_a_curve_and_its_gap_move_the_answer_as_drawn():
    rows = labelled(4 * (np.abs(ROWS["dose"] - 3000) < 900) - 2)
    rows.loc[rows.index[rows["ill"] == "yes"][:60], "dose"] = np.nan
    classifier = fitted(rows, model="logistic", curves=True)
    axes = panels(classifier)["dose"]
    dose, log_odds = axes.lines[0].get_data()
    assert np.interp(3000, dose, log_odds) > max(log_odds[0], log_odds[-1]) + 2
    drawn = np.append(log_odds, axes.patches[0].get_height())
    answered = log_odds_of(classifier, ROWS.iloc[[0] * len(drawn)].assign(dose=[*dose, np.nan]))
    assert np.ptp(answered - drawn) < 1e-6


def log_odds_of(classifier, rows):
    answers = classifier.predict(file=rows.reset_index(drop=True))
    return logit([answer.probabilities["yes"] for answer in answers.predictions])


def test_pairs_are_averaged_over_the_other_feature():
    rows = labelled((ROWS["age"] - 40) / 4 * ROWS["smokes"] + (ROWS["dose"] - 3000) / 1500)
    classifier = fitted(rows, model="logistic", products=True)
    figure = pokeclass.plot("effects", classifier)
    assert "most of all age × smokes" in figure.get_suptitle()
    age, log_odds = panels(classifier)["age"].lines[0].get_xydata()[::40].T
    means = [log_odds_of(classifier, ROWS.assign(age=each)).mean() for each in age]
    assert np.ptp(log_odds) > 3
    assert log_odds == pytest.approx(
        means - log_odds_of(classifier, shuffled_age()).mean(), abs=0.1
    )


def shuffled_age():
    return ROWS.assign(age=np.random.default_rng(2).permutation(ROWS["age"]))


def test_each_of_more_classes_is_set_against_their_mean():
    rows = ROWS[["dose", "age"]].assign(
        ill=pd.qcut(ROWS["dose"] + 90 * ROWS["age"], 3, list("abc"))
    )
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(rows[["dose", "age"]], rows["ill"])
    lines = panels(fitted(rows))["age"].lines
    for line, slope in zip(lines, peer.coef_[:, 1] - peer.coef_[:, 1].mean(), strict=False):
        assert line.get_ydata() == pytest.approx(slope * (line.get_xdata() - rows["age"].mean()))


def test_a_rare_class_points_up():
    rows = labelled((ROWS["dose"] - 4500) / 300).replace({"yes": "sick", "no": "healthy"})
    figure = pokeclass.plot("effects", fitted(rows))
    assert figure.get_suptitle().startswith("Log-odds of sick against healthy (ill)")
    assert (np.diff(figure.axes[0].lines[0].get_ydata()) >= 0).all()


def test_a_far_row_does_not_squeeze_the_axis():
    rows = LINEAR.assign(age=LINEAR["age"].mask(LINEAR.index == 0, 5000))
    axes = panels(fitted(rows))["age"]
    assert (axes.get_xlim()[1] < 100, axes.get_xlabel()) == (True, "A few rows lie beyond the axis")


def test_of_many_values_and_features_the_strongest_are_drawn():
    shop = np.random.default_rng(3).integers(0, 30, len(ROWS))
    noise = pd.DataFrame(np.random.default_rng(4).normal(size=(len(ROWS), 10))).add_prefix("n")
    rows = noise.assign(shop=[f"s{n}" for n in shop])
    drawn = panels(fitted(labelled(5 * (shop == 7) - 5 * (shop == 21), rows), model="logistic"))
    names = list(bars(drawn["shop"]))
    assert (len(drawn), names[0], names[-1]) == (9, "s7", "s21")
    assert drawn["shop"].get_xlabel() == "Log-odds, 10 of 30 values"


def test_values_are_named_as_the_table_writes_them():
    rows = LINEAR.assign(
        dose=[f"{dose:.1f} mg" for dose in ROWS["dose"]],
        smokes=ROWS["smokes"].map({0: "No", 1: "Yes"}),
        bed=[f"B{n}" if n % 3 else "" for n in ROWS.index],
    )
    drawn = panels(fitted(rows))
    assert drawn["dose (mg)"].get_xticklabels()[1].get_text() == "2000"
    assert counts(drawn["smokes"]) == rows["smokes"].value_counts().to_dict()
    assert counts(drawn["bed"]) == {"(given)": 600, "(missing)": 300}


@pytest.mark.parametrize(
    ("start", "step", "form", "first_tick"),
    [
        ("2019-03-01", "2D", "%Y-%m-%d", "2020"),
        ("2021-02-20", "4h", "%Y-%m-%d %H:%M", "2021-03"),
        ("1970-01-01 05:30", "1min", "%H:%M", "06:00"),
    ],
)
def test_a_date_has_an_axis_of_dates(cli, start, step, form, first_tick):
    when = pd.date_range(start, periods=len(ROWS), freq=step)
    rows = labelled(np.linspace(-3, 3, len(ROWS)), ROWS[["age"]].assign(when=when.strftime(form)))
    line = f"plot boundary --data {saved(rows)} --label ill --features when"
    boundary = pokeclass.plot("boundary", data=rows, label="ill", features="when").axes[0]
    day = (
        pd.Timestamp(first_tick if "Y" in form else f"1970-01-01 {first_tick}").timestamp() / 86_400
    )
    for axes in (panels(fitted(rows))["when"], boundary):
        ticks = {tick.get_text(): tick.get_position()[0] for tick in axes.get_xticklabels()}
        assert ticks[first_tick] == pytest.approx(day)
    assert f"changes at {when[450].strftime(form)[: 4 if 'Y' in form else 1]}" in cli(line).out


def test_a_word_s_bar_is_its_log_odds_ratio():
    generator, is_ill = np.random.default_rng(5), np.arange(600) % 2 == 0
    fillers = [f"{a}{b}o" for a in "bcdfgh" for b in "aeiu"]
    has_cough = generator.random(600) < np.where(is_ill, 0.6, 0.1)
    notes = [" ".join([*generator.choice(fillers, 8), *["cough"] * int(has)]) for has in has_cough]
    rows = pd.DataFrame({"note": notes, "ill": np.where(is_ill, "yes", "no")})
    classifier = fitted(rows, model="nb", words="note", tune=False, smoothing=0)
    axes = panels(classifier)["Words in note"]
    expected = logit(has_cough[is_ill].mean()) - logit(has_cough[~is_ill].mean())
    assert next(iter(bars(axes).items())) == ("cough", pytest.approx(expected))
    assert counts(axes)["cough"] == has_cough.sum()


def test_it_needs_the_model_file_alone(cli, tmp_path):
    cli(f"train --data {saved(LINEAR)} --label ill")
    (tmp_path / "rows.csv").unlink()
    assert cli("plot effects --out effects.png").err == "Saved: effects.png\n"


def test_a_model_of_an_earlier_release_has_no_rug():
    classifier = fitted(LINEAR)
    figure = pokeclass.plot("effects", replace(classifier, findings=None))
    (axes, *_), (note,) = figure.axes, figure.notes
    assert (axes.get_title(), axes.collections[-1].get_segments()) == ("dose", [])
    assert "no rug" in note


def test_the_built_in_model_shows_what_each_ability_speaks_for():
    axes = panels(None)["ability"]
    favoured = dict(zip(bars(axes), (text.get_text() for text in axes.texts), strict=False))
    assert favoured.items() >= {"Swift Swim": "Water", "Chlorophyll": "Grass"}.items()


def test_separate_is_drawn_with_the_other_features_at_their_means():
    rows = LINEAR[["dose", "age", "ill"]]
    axes = panels(fitted(rows, model="separate"))["dose"]
    dose, log_odds = axes.lines[0].get_data()
    points = np.column_stack(
        [[*dose, ROWS["dose"].mean()], np.full(len(dose) + 1, ROWS["age"].mean())]
    )
    yes, no = (
        multivariate_normal(x.mean(), x.cov(ddof=0)).logpdf(points)
        for x in (rows.loc[rows["ill"] == name, ["dose", "age"]] for name in ("yes", "no"))
    )
    assert log_odds == pytest.approx((yes - no)[:-1] - (yes - no)[-1], abs=1e-6)
    assert len(axes.collections[-1].get_segments()) > 20


def test_many_classes_with_long_names_stay_apart():
    classes = np.arange(len(ROWS)) % 6
    rows = ROWS.assign(
        town=[f"A town that has a very long name {k}" for k in classes],
        ill=[f"Somewhat worse than {k}" for k in classes],
    )
    drawn = panels(fitted(rows, model="logistic"))
    axes = drawn["town"]
    axes.figure.draw_without_rendering()
    ends = [text.get_window_extent().x1 for text in axes.texts if "…" in text.get_text()]
    assert max(ends) <= axes.get_window_extent().x1
    assert len({line.get_linestyle() for line in drawn["age"].lines[:4]}) == 4
