"""Pictures get drawn and saved, from the command line and from Python, whatever the settings."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

import pokeclass
from tests.helpers import ROOT, saved, water_normal


def renamed(water, normal):
    return (
        water_normal()
        .replace({"Type 1": {"Water": water, "Normal": normal}})
        .drop(columns="Type 2")
    )


def svg_texts(content):
    texts = ElementTree.fromstring(content).findall(".//{*}text")
    return {(element.text or "").strip() for element in texts}


@pytest.mark.parametrize(
    "line",
    [
        "boundary --model separate,tied,nb,logistic,least-squares",
        "boundary --types all",
        "boundary --types all --features speed --model tied,least-squares",
        "sigmoid --model separate --split none",
        "surface",
        "learning --model nb",
        "confusion",
        "calibration",
        "loss --steps 20",
        "roc",
        "precision-recall --model tied,least-squares --types all",
        "effects",
        "boundary --model logistic,tied --curves --priors equal",
        "boundary --model logistic,nb,least-squares --threshold f1",
    ],
)
def test_pictures(cli, line):
    cli("train --types all")
    assert cli(f"plot {line} --out picture.png --size 1001x577").code == 0
    with Image.open("picture.png") as picture:
        assert (picture.format, picture.size) == ("PNG", (1001, 577))


@pytest.mark.parametrize("failing", ["pokeclass.display.picture.Picture.savefig", "os.fsync"])
def test_a_failed_plot_leaves_the_old_picture_whole(cli, monkeypatch, failing):
    def fill_the_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    cli("plot loss --steps 5 --out loss.png")
    old = Path("loss.png").read_bytes()
    monkeypatch.setattr(failing, fill_the_disk)
    assert cli("plot loss --steps 9 --out loss.png").refused("Cannot write", "No space left")
    assert Path("loss.png").read_bytes() == old
    assert [path.name for path in Path().iterdir()] == ["loss.png"]


def test_the_same_call_writes_the_same_bytes(cli):
    for name in ("one.svg", "two.SVG"):
        cli(f"plot boundary --out {name}")
    assert Path("one.svg").read_bytes() == Path("two.SVG").read_bytes()
    assert "tied: test 34 of 70 (48.6%)" in svg_texts(Path("one.svg").read_bytes())


def test_without_a_model_file_the_built_in_model_is_drawn(cli):
    result = cli("plot confusion --out picture.svg")
    assert (result.code, "built-in model" in result.err) == (0, True)
    assert "Fairy" in svg_texts(Path("picture.svg").read_bytes())


def test_boundary_says_when_it_is_tuned(cli):
    assert "tuned" in cli("plot boundary --features height,weight").err
    assert cli("plot boundary --features height,weight --no-tune").err == ""
    assert "tune=False" in pokeclass.plot("boundary", features="height,weight").notes[-1]


def test_plots_without_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert cli("plot loss --out loss.png").refused("plot extra", "pip install")
    assert "separate: test 36 of 70" in cli("plot boundary --model separate").out
    assert "ROC on 70 test rows" in cli("plot roc --model separate").out


@pytest.mark.parametrize(
    ("backend", "settings"), [("no-such-backend", ""), ("", "text.usetex: True\nsavefig.dpi: 9")]
)
def test_a_broken_matplotlib_set_up_changes_nothing(cli, write, backend, settings):
    cli("plot loss --steps 5 --out usual.png")
    write(settings, "matplotlibrc")
    done = subprocess.run(
        [sys.executable, "-m", "pokeclass", "plot", "loss", "--steps", "5", "--out", "loss.png"],
        env=os.environ | {"MPLBACKEND": backend, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
    assert Path("loss.png").read_bytes() == Path("usual.png").read_bytes()


@pytest.mark.parametrize("kind", ["boundary", "sigmoid", "confusion"])
def test_names_stay_text_when_the_user_saves_the_figure(kind):
    rows = {"data": renamed("$x^$", "_a$b$"), "types": "all"}
    options = {"classifier": pokeclass.train(**rows).classifier} if kind == "confusion" else rows
    with matplotlib.rc_context({"text.usetex": True, "svg.fonttype": "none"}):
        before = matplotlib.rcParams.copy()
        figure = pokeclass.plot(kind, size=(8, 6), **options)
        figure.savefig(content := io.BytesIO(), format="svg", bbox_inches="tight")
        assert dict.items(matplotlib.rcParams) == dict.items(before)
    assert {"$x^$", "_a$b$"} <= svg_texts(content.getvalue())
    assert isinstance(figure, Figure)
    assert Image.open(io.BytesIO(figure._repr_png_())).size == (800, 600)


@pytest.mark.parametrize("kind", ["surface", "loss", "calibration"])
def test_ticks_made_after_a_resize_need_no_latex(kind):
    with matplotlib.rc_context({"text.usetex": True}):
        figure = pokeclass.plot(kind, size=(3, 3))
        figure.set_size_inches(14, 10)
        figure.savefig(io.BytesIO())
    assert not any(text.get_usetex() for text in figure.findobj(Text) if text.get_text())


def font_of(characters):
    """A font file in which each of the characters is a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 800))
    pen.lineTo((800, 0))
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "triangle"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "triangle"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "triangle": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (900, 0), "triangle": (900, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Triangles", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path := str(Path("triangles.ttf").resolve()))
    return path


def test_labels_take_an_installed_font_that_has_them_or_name_one(cli, write, monkeypatch):
    line = f"plot confusion --out picture.png --data {saved(renamed('冷水', '보통이'))}"
    cli("train --data rows.csv --types all")
    fonts = [write(b"damaged", "damaged.ttf")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: fonts)
    note, _ = cli(line).err.splitlines()
    assert "冷" in note
    assert "install Noto Sans CJK" in note
    boxes = Path("picture.png").read_bytes()
    fonts.append(font_of("冷水보통이"))
    assert cli(line).err == "Saved: picture.png\n"
    assert Path("picture.png").read_bytes() != boxes


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("boundary --features stats", "--features defense,sp_def"),
        ("boundary --features color,hp", "numeric"),
        ("boundary --out picture.txt", ".png or .svg"),
        ("boundary --out no/folder.png", "Cannot write"),
        ("boundary --size 8x6", "Add --out"),
        ("boundary --out picture.png --size big", "1920x1080"),
        ("boundary --out picture.png --size 800", "a width and a height"),
        ("boundary --out picture.png --size 8x600", "200 to 8000 pixels"),
        ("boundary --out picture.png --size 99999x99999", "200 to 8000 pixels"),
        ("calibration --out picture.png", "no probabilities"),
        ("confusion --out picture.png --split 9999", "no test rows"),
        ("sigmoid --out picture.png --model least-squares", "no sigmoid"),
        ("sigmoid --out picture.png --model tied,nb", "one model"),
        ("sigmoid --out picture.png --types all", "two types"),
        ("surface --out picture.png --types all", "two types"),
        ("surface --out picture.png --features hp", "two numeric"),
        ("learning --out picture.png --split none", "no test rows"),
        ("loss --out picture.png --steps 0", "--steps"),
        ("roc --features stats", "--features is for fitting"),
        ("roc --no-tune", "add --model"),
        ("roc --size 8x6", "Add --out"),
        ("precision-recall --split 9999", "no test rows"),
        ("roc --model tied --split 9999", "no test rows"),
    ],
)
def test_wrong_plot_call(cli, line, words):
    cli("train --model least-squares")
    assert cli(f"plot {line}").refused(words)
    assert not Path("picture.png").exists()


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("boundry", {}, "Did you mean boundary"),
        (3, {}, "kind is 3"),
        ("boundary", {"steps": 5}, "takes no steps. Give model, features"),
        ("confusion", {"model": "tied"}, "takes no model. Give classifier, threshold, data"),
        ("confusion", {"classifier": "tied"}, "a Classifier"),
        ("loss", {"learning_rate": "fast"}, "learning_rate is 'fast'"),
        ("learning", {"features": 3}, "features is 3"),
        ("loss", {"threshold": 0.2}, "changes no loss"),
        ("learning", {"seed": -1}, "seed is -1"),
    ],
)
def test_wrong_plot_argument(kind, options, words):
    with pytest.raises(pokeclass.PokeclassError, match=words):
        pokeclass.plot(kind, **options)
