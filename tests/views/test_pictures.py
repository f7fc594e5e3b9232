"""Pictures get drawn, and show what they should."""

import sys
from pathlib import Path

import pytest

import pokeclass
from pokeclass.experiments.lecture import race


def test_squared_error_stalls_where_cross_entropy_recovers():
    entropy, squared = race(
        pokeclass.train().classifier.settings, pokeclass.Descent(steps=300)
    ).curves
    assert entropy.accuracies[0] == squared.accuracies[0] < 0.3
    assert entropy.accuracies[-1] == 101 / 140
    assert squared.accuracies[-1] < 0.4


@pytest.mark.parametrize(
    "line",
    [
        "boundary --model separate,tied,nb,logistic,least-squares",
        "boundary --types all",
        "confusion",
        "calibration",
        "loss --steps 20",
    ],
)
@pytest.mark.parametrize(("ending", "opening"), [("png", b"\x89PNG"), ("svg", b"<?xml")])
def test_pictures(cli, line, ending, opening):
    cli("train --types all")
    assert cli(f"plot {line} --out picture.{ending}").code == 0
    assert Path(f"picture.{ending}").read_bytes().startswith(opening)


def test_boundary_says_when_it_is_tuned(cli):
    assert "tuned" in cli("plot boundary --features height,weight").err
    assert cli("plot boundary --features height,weight --no-tune").err == ""


def test_plots_without_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert cli("plot loss --out loss.png").refused("plot extra", "pip install")
    assert "separate: test 36 of 70" in cli("plot boundary --model separate").out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("boundary --features stats", "--features defense,sp_def"),
        ("boundary --features color,hp", "numeric"),
        ("boundary --out picture.txt", ".png or .svg"),
        ("boundary --out no/folder.png", "Cannot write"),
        ("calibration --out picture.png", "no probabilities"),
    ],
)
def test_wrong_plot_call(cli, line, words):
    cli("train --model least-squares")
    assert cli(f"plot {line}").refused(words)
