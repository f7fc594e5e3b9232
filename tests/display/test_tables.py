"""Tables keep their numbers whole, and `explain` shows what fits."""

import numpy as np
import pytest
from rich.console import Console

import pokeclass
from pokeclass.display.widgets import table
from tests.helpers import water_normal

EIGHT = "stats,height,weight"


@pytest.mark.parametrize("width", [24, 40, 61, 80, 200])
@pytest.mark.parametrize("tight", [False, True])
def test_numbers_stay_whole_and_beside_their_row(width, tight):
    numbers = {name: [f"-{k}.2345{j}e-05" for j in range(9)] for k, name in enumerate("xy")}
    headers = ["", *(f"A long header {j}" for j in range(9))]
    rows = [[f"{name} {'wide' * 9}", *cells] for name, cells in numbers.items()]
    console = Console(width=width)
    with console.capture() as capture:
        console.print(table(headers, rows, tight=tight))
    lines = [line.split() for line in capture.get().splitlines()]
    for name, cells in numbers.items():
        assert [w for words in lines if words[:1] == [name] for w in words if w[0] == "-"] == cells


@pytest.mark.parametrize("features", ["all", EIGHT, f"{EIGHT},total,legendary"])
@pytest.mark.parametrize("model", ["tied", "separate"])
def test_explain_prints_every_number_of_a_narrow_model(cli, model, features):
    cli(f"train --model {model} --features {features}")
    shown, found = cli("explain").out, cli("explain --json").json
    values = [*found["means"].values(), *found["covariances"].values(), found.get("w", [])]
    wanted = {f"{value:.6g}" for array in values for value in np.ravel(array)}
    assert wanted <= set(shown.split())
    assert "Not shown" not in shown


@pytest.mark.parametrize("types", ["water,normal", "water,fire,grass", "all"])
def test_explain_of_a_wide_model_shows_a_part_and_the_way_to_the_rest(cli, types):
    cli(f"train --features stats,traits --types {types} --no-tune")
    shown, found = cli("explain").out, cli("explain --json").json
    w, b = found.get("w") or found["weights"]["Water"], found.get("b") or found["biases"]["Water"]
    leading = [
        each["feature"] for each in found["importance"] if each["feature"] in found["columns"]
    ]
    j = found["columns"].index(leading[0])
    wanted = found["means"]["Water"][j], found["covariances"]["Water"][j][j], w[j], b
    assert {f"{value:.6g}" for value in wanted} <= set(shown.split())
    assert f"of the {len(found['columns'])} columns.\n--json" in shown
    assert len(shown.splitlines()) < 105


def test_naive_bayes_gives_a_flag_and_a_category_their_true_variance():
    classifier = pokeclass.train(model="nb", features="legendary,color", tune=False).classifier
    found = pokeclass.parameters(classifier)
    water = water_normal(400).query("`Type 1` == 'Water'")
    p = ((water["Legendary"].astype(str).str.lower() == "true").sum() + 1) / (79 + 2)
    covariance, colors = found.covariances[0], found.means[0, 1:]
    assert covariance[0] == pytest.approx([p * (1 - p), *np.zeros(len(colors))])
    one_hot = np.cov(np.eye(len(colors)), aweights=colors, ddof=0)
    assert covariance[1:, 1:] == pytest.approx(one_hot)
