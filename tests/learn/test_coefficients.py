"""The table of coefficients is a textbook's, and has no p-value that is not valid."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import pokeclass
from pokeclass.learn.studying import why_not_plain
from tests.helpers import ROOT, STAT_TITLES, bundled, saved, water_normal

TERMS = ["intercept", "speed", "defense", "size: medium", "size: small", "speed: missing"]
# From statsmodels' MNLogit on `species`, with the median in the gaps. Each row is one class.
STATSMODELS = {
    "Water,Normal": {
        "estimate": [[-0.559337, -0.0158797, 0.0253362, 0.182575, 0.123783, -0.025189]],
        "standard_error": [[0.909768, 0.00673253, 0.00779305, 0.400884, 0.50971, 0.44695]],
        "p_value": [[0.538679, 0.0183413, 0.00114948, 0.648799, 0.808122, 0.955057]],
        "fit": [269.559343, 290.187790, 281.559343],
        "interval": [-0.02907524, -0.0026842],
    },
    "Water,Grass,Normal": {
        "estimate": [
            [-0.762877, -0.0156503, 0.0274191, 0.242798, 0.179818, -0.0309583],
            [-0.0691335, -0.026395, 0.0236917, -0.0959986, -0.138166, 0.0792863],
        ],
        "standard_error": [
            [0.867099, 0.00647159, 0.00762822, 0.396581, 0.486355, 0.442564],
            [0.954194, 0.00749659, 0.00830106, 0.448196, 0.540825, 0.48751],
        ],
        "p_value": [
            [0.378965, 0.0155932, 0.000325105, 0.540387, 0.711587, 0.944232],
            [0.942242, 0.000430024, 0.00431648, 0.8304, 0.798358, 0.870806],
        ],
        "fit": [573.937130, 605.095471, 597.937130],
        "interval": [-0.02833435, -0.00296617],
    },
}
PLAIN = {"model": "logistic", "tune": False}


def species(types="Water,Normal"):
    dex = bundled()
    dex = dex[dex["Type 1"].isin(types.split(","))].reset_index(drop=True)
    size = pd.cut(dex["Attack"], [0, 60, 90, 999], labels=["small", "medium", "large"])
    columns = {"speed": dex["Speed"].where(dex["HP"] % 7 != 0), "defense": dex["Defense"]}
    return pd.DataFrame(columns | {"size": size.astype(str), "y": dex["Type 1"]})


def fitted(rows, **options):
    return pokeclass.train(data=rows, label="y", split=None, **PLAIN | options).classifier


def by_term(rows, **options):
    return {c.term: c for c in pokeclass.parameters(fitted(rows, **options)).coefficients}


def shown(cli, rows, options="--model logistic --no-tune"):
    assert cli(f"train --data {saved(rows)} --label y --split none {options}").code == 0
    return " ".join(cli("explain").out.split())


@pytest.mark.parametrize("types", STATSMODELS)
def test_the_saved_file_alone_gives_what_statsmodels_does(cli, types):
    shown(cli, species(types), f"--model logistic --no-tune --types {types}")
    Path("rows.csv").unlink()
    found, expected = cli("explain --json").json, STATSMODELS[types]
    table = pd.DataFrame(found["coefficients"])
    assert list(zip(table["class"], table["term"], strict=True)) == [
        (name, term) for name in types.split(",")[:-1] for term in TERMS
    ]
    for key in ("estimate", "standard_error", "p_value"):
        assert table[key].tolist() == pytest.approx(np.ravel(expected[key]), rel=3e-5)
    assert table["z"].tolist() == pytest.approx(table["estimate"] / table["standard_error"])
    assert table["odds_ratio"].tolist() == pytest.approx(np.exp(table["estimate"]))
    assert table["interval"][1] == pytest.approx(expected["interval"], rel=1e-4)
    assert [found["deviance"], found["null_deviance"], found["aic"]] == pytest.approx(
        expected["fit"]
    )
    assert found["parameter_count"] == len(table)


def test_a_category_has_the_odds_ratio_of_its_table_of_counts():
    counts = {("4", "yes"): 30, ("4", "no"): 10, ("12", "yes"): 15, ("12", "no"): 45}
    rows = pd.DataFrame([k for k, n in counts.items() for _ in range(n)], columns=["size", "y"])
    found = by_term(rows, category="size")["size: 12"]
    assert found.odds_ratio == pytest.approx((15 / 45) / (30 / 10))
    assert found.standard_error == pytest.approx(sum(1 / n for n in counts.values()) ** 0.5)


def test_a_flag_in_words_is_named_as_a_category_is(cli):
    rows = species().assign(size=lambda rows: np.where(rows["size"] == "large", "Yes", "No"))
    assert by_term(rows)["size: Yes"].z == by_term(rows.replace({"Yes": "1", "No": "0"}))["size"].z
    assert "first value: size: No." in shown(cli, rows)


@pytest.mark.parametrize("options", [{}, {"tune": True}, {"model": "tied", "tune": True}])
def test_the_table_gives_the_model_s_own_probabilities(options):
    rows = species()
    classifier = fitted(rows, types="Water,Normal", **options)
    speed, size = rows["speed"], rows["size"]
    x = [size != "", speed.fillna(speed.median()), rows["defense"]]
    x += [size == "medium", size == "small", speed.isna()]
    estimates = pokeclass.parameters(classifier).to_frame()["estimate"].to_numpy()
    expected = classifier.predict(rows).to_frame()["p_Water"].to_numpy()
    assert expit(estimates @ np.array(x, dtype=float)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--model logistic --tune", "is tuned. Train with --model logistic --no-tune"),
        ("--model logistic --tune --l2 0", "is tuned"),
        ("--model logistic --no-tune --l2 0.001", "without --l2"),
        ("--model logistic --no-tune --priors equal", "without --priors"),
        ("--model logistic --no-tune --solver gd", "without --solver gd"),
        ("--model tied --no-tune", "they are for logistic"),
        ("--model least-squares --no-tune", "they are for logistic"),
    ],
)
def test_any_other_fit_has_estimates_and_says_how_to_get_the_rest(cli, options, words):
    assert words in shown(cli, species(), options)
    found = cli("explain --json").json
    assert [c["term"] for c in found["coefficients"]] == TERMS
    keys = ("standard_error", "z", "p_value", "interval")
    assert {c[key] for c in found["coefficients"] for key in keys} == {None}
    assert found["deviance"] is found["null_deviance"] is found["aic"] is None


def test_a_value_of_one_class_loses_only_its_own_p_value(cli):
    rows = species().dropna()
    apart = rows[rows["y"] == "Water"][:3].assign(size="tiny")
    both, without = pd.concat([rows, apart]), by_term(rows)
    found = by_term(both)
    assert found.pop("size: tiny").p_value is None
    for term, expected in without.items():
        assert found[term].p_value == pytest.approx(expected.p_value, rel=2e-3)
    assert "No p-value for size: tiny: the classes are perfectly separated" in shown(cli, both)


def test_separable_classes_have_no_p_value(cli):
    rows = species().assign(y=lambda rows: np.where(rows["defense"] > 70, "hard", "soft"))
    assert "No p-value for any term" in shown(cli, rows)
    found = cli("explain --json").json
    assert {c["p_value"] for c in found["coefficients"]} == {found["aic"]} == {None}


def test_a_total_costs_only_its_parts_their_p_values(cli):
    rows = water_normal()[STAT_TITLES].assign(y=water_normal()["Type 1"])
    more = rows.assign(both=rows["HP"] + rows["Speed"])
    found, without = by_term(more), by_term(rows)
    assert [term for term, c in found.items() if c.p_value is None] == ["HP", "Speed", "both"]
    for term in ("intercept", "Attack"):
        assert found[term].standard_error == pytest.approx(without[term].standard_error)
    assert "No p-value for HP, Speed, both: some columns are an exact sum" in shown(cli, more)
    assert cli("explain --json").json["parameter_count"] == 7


def test_shares_that_sum_to_one_take_the_intercept_with_them():
    rows = (
        species().dropna().assign(speed=lambda r: r["speed"] / 200, rest=lambda r: 1 - r["speed"])
    )
    without = [term for term, c in by_term(rows).items() if c.p_value is None]
    assert without == ["intercept", "speed", "rest"]


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e6, 0), (1, 1e7)])
def test_z_does_not_depend_on_a_column_s_units(scale, shift):
    rows = species()
    moved = by_term(rows.assign(defense=rows["defense"] * scale + shift))
    expected = by_term(rows)
    assert [moved[t].z for t in TERMS[1:]] == pytest.approx(
        [expected[t].z for t in TERMS[1:]], 1e-4
    )


@pytest.mark.parametrize(("model", "count"), [("tied", 26), ("separate", 41), ("logistic", 6)])
def test_a_category_s_first_value_is_no_free_parameter(model, count):
    assert pokeclass.parameters(fitted(species(), model=model, tune=True)).count == count


def test_csv_is_the_table(cli):
    shown(cli, species())
    header, *lines = cli("explain --format csv").out.splitlines()
    assert header == (
        "class,term,estimate,odds_ratio,standard_error,z,p_value,interval_low,interval_high"
    )
    assert [line.split(",")[1] for line in lines] == TERMS


def test_the_lecture_s_csv_keeps_its_arrays(cli):
    cli("train --model logistic")
    assert cli("explain --format csv").out.startswith(
        "parameter,type,feature,other_feature,value\n"
    )


@pytest.mark.parametrize("model", ["tied", "logistic", "naive-bayes"])
def test_a_wide_model_shows_its_most_important_features_first(cli, model):
    generator = np.random.default_rng(0)
    rows = pd.DataFrame(generator.normal(size=(300, 40))).add_prefix("c").add_suffix("x")
    rows["y"] = 3 * rows["c37x"] + 2 * rows["c31x"] + generator.logistic(size=300) > 0
    names = [w for w in shown(cli, rows, f"--model {model}").split() if w in rows and w != "y"]
    assert names[:2] == ["c37x", "c31x"]


@pytest.mark.parametrize(
    "options", [{}, {"model": "naive-bayes"}, {"products": True, "tune": True}]
)
def test_importance_is_the_mean_of_what_each_row_s_explanation_shows(options):
    rows = species("Water,Grass,Normal")[::8].dropna()
    classifier = fitted(rows, **options)
    each = (classifier.explain(rows[n : n + 1]).contributions for n in range(len(rows)))
    parts = pd.DataFrame([asdict(part) for parts in each for part in parts])
    expected = parts["log_odds"].abs().groupby(parts["feature"]).mean()
    found = {each.feature: each.log_odds for each in pokeclass.parameters(classifier).importance}
    assert found == pytest.approx(expected.to_dict())
    assert list(found.values()) == sorted(found.values(), reverse=True)


def test_quantiles_are_of_the_known_values():
    rows = species()
    found = fitted(rows).findings.quantiles["own:speed"]
    assert found == pytest.approx(np.nanquantile(rows["speed"], np.linspace(0, 1, 51)), abs=3)


def test_an_older_file_explains_without_what_it_never_kept():
    found = pokeclass.parameters(pokeclass.load(ROOT / "tests/fixtures/format-1/logistic.json"))
    w, b = found.boundary
    assert [c.estimate for c in found.coefficients] == pytest.approx([b, *w])
    assert found.importance is found.aic is None


@pytest.mark.parametrize("errors", [[[1.0]], [[0.0] * 6], [["?"] * 6]])
def test_damaged_standard_errors_are_refused(cli, errors):
    shown(cli, species())
    path = Path("pokeclass-model.json")
    document = json.loads(path.read_text())
    document["findings"]["inference"]["standard_errors"] = errors
    path.write_text(json.dumps(document))
    assert cli("explain").refused("damaged")


def test_a_tuned_fit_is_not_plain_even_if_its_temperature_stays_at_one():
    plain = fitted(species())
    assert why_not_plain(plain) is None
    assert "this fit is tuned" in why_not_plain(replace(plain, tuned=("temperature",)))


def test_columns_with_the_same_gaps_are_not_called_redundant(cli):
    rows = species().assign(defense=lambda rows: rows["defense"].mask(rows["speed"].isna()))
    assert "speed: missing, defense: missing: these columns have their gaps in the same rows" in (
        shown(cli, rows)
    )


@pytest.mark.parametrize(("shift", "bound"), [(1e5, "<1e-99"), (-1e5, ">1e99")])
def test_an_odds_ratio_beyond_a_float_is_shown_as_a_bound(cli, shift, bound):
    rows = species().assign(defense=lambda rows: rows["defense"] + shift)
    assert shown(cli, rows, "--model tied --types Water,Normal").count(bound) == 1


def test_a_mean_date_is_a_date(cli):
    days = pd.date_range("2021-03-01", periods=22).strftime("%Y-%m-%d")
    rows = pd.DataFrame({"day": days, "y": ["early"] * 11 + ["late"] * 11})
    assert "Mean day 2021-03-06 2021-03-17" in shown(cli, rows, "--model tied")


def test_naive_bayes_shows_variances_and_no_covariances(cli):
    rows = pd.DataFrame({"x": [1, 3, 5, 9], "z": [0, 6, 2, 10], "y": list("aabb")})
    out = shown(cli, rows, "--model naive-bayes --no-tune")
    assert out.split("Variances")[1].split()[3:9] == ["x", "1", "4", "z", "9", "16"]
    assert "Covariance" not in out


@pytest.mark.parametrize("model", ["naive-bayes", "logistic"])
def test_each_class_has_its_telling_words(cli, model):
    texts = [f"please {verb} this for me today" for verb in ("buy", "read")] * 30
    rows = pd.DataFrame({"text": texts, "y": ["spam", "work"] * 30})
    out = shown(cli, rows, f"--model {model} --words text")
    assert "spam buy" in out.split("Telling words")[1]
    assert "work read" in out.split("Telling words")[1]


def test_a_feature_with_a_stand_in_is_named(cli):
    rows = species().assign(home=lambda rows: rows["y"].map({"Water": "sea", "Normal": "land"}))
    rows["defense"] += 60 * (rows["y"] == "Water")
    assert "A row that lacks home may be answered" in shown(cli, rows)
