"""`--min` and `--max` decide the exit code by any measure."""

from pathlib import Path

import pytest

from tests.helpers import saved
from tests.rare import rare_class


@pytest.fixture
def data():
    return f"--label late --data {saved(rare_class())}"


def numbers_in(test):
    for name, value in test.items():
        if isinstance(value, dict):
            yield from ((f"{name}:{label}", each) for label, each in value.items())
        elif isinstance(value, int | float):
            yield name, value


def test_every_number_of_the_test_has_both_gates(cli, data):
    numbers = dict(numbers_in(cli(f"train {data} --json").json["test"]))
    assert len(numbers) == 21
    exact = [f"--{side}={name}={x!r}" for name, x in numbers.items() for side in ("min", "max")]
    assert cli("evaluate", *exact).code == 0
    inside = {name: value for name, value in numbers.items() if value != 1}
    for side, factor, word in (("min", 1.0001, "below"), ("max", 0.9999, "above")):
        result = cli("evaluate", *(f"--{side}={name}={x * factor}" for name, x in inside.items()))
        lines = result.err.splitlines()
        assert (result.code, [line.split()[3] for line in lines]) == (3, list(inside))
        assert all(word in line for line in lines)


def test_a_failure_names_the_measure_its_value_and_the_bound_and_saves_nothing(cli):
    result = cli("train --min recall:water=80% --max log_loss=0.5 --min-accuracy 70%")
    assert result.code == 3
    assert result.err.splitlines() == [
        "Not met: Test recall:Water is 78.79%, below 80.00%.",
        "Not met: Test log_loss is 0.608, above 0.500. The model was not saved.",
    ]
    assert "54 of 70" in result.out
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", ["train", "compare"])
@pytest.mark.parametrize(
    ("gate", "words"),
    [
        ("--min aux=0.9", "Did you mean auc?"),
        ("--min typing_accuracy=0.1", "Unknown measure"),
        ("--min recall:Maybe=0.5", "Choose from: Yes, No"),
        ("--min f1=0.5", "f1:Yes=0.5"),
        ("--min auc:Yes=0.5", "auc has no class"),
        ("--min auc", "MEASURE=X"),
        ("--min auc=baseline", "0.75 or 75%"),
        ("--min accuracy=90", "0.75 or 75%"),
        ("--max log_loss=nan", "0.4"),
    ],
)
def test_a_wrong_gate_is_refused_before_any_fit(cli, data, monkeypatch, command, gate, words):
    monkeypatch.setattr("pokeclass.learn.runs.run", None)
    assert cli(f"{command} {data} {gate}").refused(words)


def test_a_class_may_hold_signs(cli):
    rows = rare_class().replace({"late": {"Yes": ">50K", "No": "<=50K: low"}})
    line = f"train --label late --data {saved(rows)} --min"
    assert cli(line, "recall:<=50K: low=50%").code == 0
    assert "recall:>50K is" in cli(line, "recall:>50K=99%").err


def test_equal_to_the_baseline_is_not_better(cli, data):
    gates = "--min accuracy=baseline --max log_loss=baseline"
    assert cli(f"train {data} {gates}").code == 0
    result = cli(f"train {data} {gates} --features noise --priors Yes=0.01,No=0.99")
    assert (result.code, result.err.count("no better than the baseline's")) == (3, 2)


@pytest.mark.parametrize(
    "options", ["--model least-squares --max log_loss=9", "--features noise --min precision:Yes=0"]
)
def test_a_measure_that_cannot_be_computed_fails(cli, data, options):
    result = cli(f"train {data} {options}")
    assert (result.code, "cannot be computed" in result.err) == (3, True)


def test_in_compare_every_model_must_pass(cli, data):
    result = cli(f"compare {data} --model tied --features debt --features noise --min auc=0.8")
    (line,) = result.err.splitlines()
    assert (result.code, line[:32]) == (3, "Not met: tied on noise: Test auc")


def test_with_no_test_rows_a_gate_takes_the_cross_validation(cli, data):
    line = f"train {data} --split none --min auc=0.999"
    assert cli(line).refused("--min needs test rows")
    assert "Cross-validated auc is 0.9" in cli(line, "--cv", 3).err


def test_pokemon_have_gates_on_typings(cli):
    assert "typing_accuracy is" in cli("train --types all --min typing_accuracy=90%").err
    assert "cannot be computed" in cli("train --min typing_accuracy=1%").err


def test_expect_names_the_row_s_line(cli, data, write):
    cli(f"train {data}")
    result = cli("predict --expect no --file", write("debt,noise\n100,0\n2900,0\n", "new.csv"))
    assert (result.code, result.err) == (
        3,
        "Not met: Expected No, but the answer is Yes for line 3.\n",
    )


@pytest.mark.parametrize(("flag", "bound"), [("--min", "auc<=0.9"), ("--max", "log_loss>=0.1")])
def test_a_sign_that_contradicts_the_option_is_refused(cli, flag, bound):
    result = cli("train", flag, bound)
    assert result.code == 2
    assert "That is a bound for" in result.err
