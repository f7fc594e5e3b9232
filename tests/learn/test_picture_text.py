"""Every text that a picture draws lies inside it, however long the names and many the classes."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import pokeclass
from pokeclass.api.drawings import DRAWINGS
from tests.helpers import saved

HEADERS = [f"Width of the wall as measured midway between its ends on day {n}" for n in range(4)]
OF_A_CLASSIFIER = ("confusion", "calibration", "roc", "precision-recall", "effects")
QUICKER = {"learning": {"model": "tied"}, "loss": {"steps": 20}}


@pytest.fixture(autouse=True)
def _coarse_shading(monkeypatch):
    monkeypatch.setattr("pokeclass.learn.pictures.boundary_figure._RESOLUTION", 40)


def wordy(classes):
    y = np.repeat(np.arange(classes), max(60 // classes, 5))
    x = np.random.default_rng(0).normal(y[:, None], 1, (len(y), len(HEADERS))) * 1e5
    names = [f"WAREHOUSE WITH MANY WINDOWS, NEWLY MADE, OF KIND {n}" for n in y]
    return pd.DataFrame(x, columns=HEADERS).assign(kind=names)


def wordy_picture(kind, classes, size=None, **options):
    table = {"data": wordy(classes), "label": "kind"}
    if kind == "dex":
        rows = wordy(classes).rename(columns={"kind": "Type 1"})
        return pokeclass.plot(kind, data=saved(rows, "W" * 80 + ".csv"), size=size)
    if kind in OF_A_CLASSIFIER:
        fitted = pokeclass.train(model="naive-bayes", products=True, tune=False, **table)
        return pokeclass.plot(kind, fitted.classifier, size=size)
    tuning = {} if kind in ("loss", "surface") else {"tune": False}
    return pokeclass.plot(kind, size=size, **table, **tuning, **options)


@pytest.fixture
def outside(monkeypatch):
    """Give a function that renders a picture, and lists the texts that cross its edge."""
    draw, found = Text.draw, {}

    def measuring(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            box, page = text.get_window_extent(renderer), text.figure.bbox
            found[text] = (page.min <= box.min).all() and (box.max <= page.max).all()

    def render(picture):
        monkeypatch.setattr(Text, "draw", measuring)
        faults = []
        for file_format in ("svg", "png"):
            found.clear()
            picture.render(file_format)
            assert len(found) > 5
            faults += [(file_format, text.get_text()) for text in found if not found[text]]
        return faults

    return render


@pytest.mark.parametrize("kind", DRAWINGS)
def test_with_the_defaults(outside, kind):
    classifier = pokeclass.train().classifier if kind in OF_A_CLASSIFIER else None
    assert outside(pokeclass.plot(kind, classifier, **QUICKER.get(kind, {}))) == []


@pytest.mark.parametrize("size", [None, "3x3"])
@pytest.mark.parametrize("kind", DRAWINGS)
def test_with_long_labels_and_headers(outside, kind, size):
    assert outside(wordy_picture(kind, 2, size, **QUICKER.get(kind, {}))) == []


@pytest.mark.parametrize(
    ("kind", "classes", "size", "options"),
    [
        ("confusion", 40, None, {}),
        ("confusion", 12, "400x900", {}),
        ("roc", 40, None, {}),
        ("effects", 12, None, {}),
        ("boundary", 12, "8x6", {"products": True}),
        ("boundary", 40, None, {"features": HEADERS[:1]}),
    ],
    ids=str,
)
def test_with_many_classes(outside, kind, classes, size, options):
    assert outside(wordy_picture(kind, classes, size, **options)) == []


@pytest.mark.parametrize(
    ("kind", "classes"), [*((kind, 2) for kind in DRAWINGS), ("roc", 5), ("effects", 5)]
)
def test_signs_that_matplotlib_reads_as_markup_are_drawn_as_written(kind, classes):
    headers = ["Price ($)", "_Tax^ 5% ($)"]
    names = {n: rf"_${n}^\$" for n in range(classes)}
    rows = wordy(classes).iloc[:, :2].set_axis(headers, axis=1)
    rows["Type 1"] = pd.factorize(wordy(classes)["kind"])[0]
    table = {"data": rows.replace({"Type 1": names}), "label": "Type 1"}
    if kind in OF_A_CLASSIFIER:
        picture = pokeclass.plot(kind, pokeclass.train(**table).classifier)
    else:
        options = {"data": table["data"]} if kind == "dex" else table | QUICKER.get(kind, {})
        picture = pokeclass.plot(kind, **options)
    drawn = " ".join(
        element.text or ""
        for element in ElementTree.fromstring(picture.render("svg")).findall(".//{*}text")
    )
    assert any(name in drawn for name in names.values()) == (kind not in ("loss", "surface"))
    assert all(header in drawn for header in headers) == (kind not in ("loss", "dex"))


def test_long_names_that_begin_alike_stay_apart_at_full_size():
    ticks = wordy_picture("confusion", 4).axes[0].get_xticklabels()
    assert [tick.get_text() for tick in ticks] == [f"WAREHOUSE WITH …F KIND {n}" for n in range(4)]
    assert {(tick.get_fontsize(), tick.get_rotation()) for tick in ticks} == {(12, 90)}


def test_a_long_header_does_not_break_the_terminal_s_axis(cli):
    lines = cli(f"plot boundary --data {saved(wordy(2))} --label kind").out.splitlines()
    assert HEADERS[0].rjust(78) in lines
