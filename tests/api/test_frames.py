"""A DataFrame goes in wherever a file does, and results come out as DataFrames."""

import io

import numpy as np
import pandas as pd
import pytest

import pokeclass
from pokeclass import PokeclassError
from tests.helpers import ROOT, STAT_TITLES, bundled, saved, water_normal

FEATURES = "stats,legendary,color,egg_groups"


def with_lists(kind):
    return lambda frame: frame.assign(
        **{"Egg Groups": [kind(cell.split("|")) for cell in frame["Egg Groups"]]}
    )


SHAPES = {
    "plain": lambda frame: frame,
    "named index": lambda frame: frame.set_index("Name"),
    "two-level index": lambda frame: frame.set_index(["#", "Name"]),
    "index that is also a column": lambda frame: frame.set_index("#", drop=False),
    "repeated index": lambda frame: frame.set_axis([7] * len(frame)),
    "NaN for no second type": lambda frame: frame.mask(frame == ""),
    "nullable": lambda frame: frame.mask(frame == "").convert_dtypes(),
    "categorical": lambda frame: frame.mask(frame == "").astype("category"),
    "floats": lambda frame: frame.astype({"#": float, "HP": "float32", "Legendary": float}),
    "lists": with_lists(list),
    "tuples": with_lists(tuple),
    "sets": with_lists(set),
    "frozen sets": with_lists(frozenset),
    "arrays": with_lists(np.array),
    "lists with gaps": with_lists(lambda groups: [*groups, None, np.nan, pd.NA]),
    "other headers": lambda frame: frame.join(pd.DataFrame({0: [1], None: [2], 2.5: [3]})),
}


@pytest.fixture(scope="module")
def tied():
    return pokeclass.train(features=FEATURES)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_frame_gives_what_its_file_does(tied, shape):
    frame = SHAPES[shape](water_normal())
    report = pokeclass.train(features=FEATURES, data=frame)
    assert (report.test, report.notes) == (tied.test, tied.notes)
    assert report.classifier.encoder == tied.classifier.encoder
    from_file = tied.classifier.predict(file=saved(water_normal()))
    assert tied.classifier.predict(frame) == tied.classifier.predict(file=frame) == from_file


@pytest.mark.parametrize(("dtype", "gap"), [(float, np.nan), ("Int64", pd.NA), (object, None)])
def test_a_gap_is_a_missing_value(dtype, gap):
    classifier, row = pokeclass.train().classifier, water_normal().iloc[[-1]]
    answers = classifier.predict(row.assign(HP=pd.array([gap], dtype=dtype)))
    without = pokeclass.train(features=STAT_TITLES[1:]).classifier.predict(row)
    assert "marginalises" in answers.notes[0]
    assert answers.predictions[0].probabilities == pytest.approx(
        without.predictions[0].probabilities
    )


def test_numbered_headers_can_be_named():
    frame = water_normal()[["#", "Type 1", "HP", "Speed"]].set_axis(range(4), axis="columns")
    columns = {"id": "0", "type1": "1", "hp": "2", "speed": "3"}
    report = pokeclass.train(data=frame, features="hp,speed", columns=columns)
    assert report.test.confusion == pokeclass.train(features="hp,speed").test.confusion


def test_a_bad_cell_is_named_by_its_position():
    frame = water_normal().astype({"HP": object})
    frame.loc[2, "HP"] = "lots"
    with pytest.raises(PokeclassError, match=r"row 2\b"):
        pokeclass.train(data=frame)


@pytest.mark.parametrize("frame", [pd.DataFrame(), water_normal().iloc[:0]])
def test_an_empty_frame_is_refused(tied, frame):
    with pytest.raises(PokeclassError, match="DataFrame"):
        pokeclass.train(data=frame)
    with pytest.raises(PokeclassError, match="DataFrame"):
        tied.classifier.predict(frame)


def test_the_frame_is_neither_changed_nor_followed():
    frame = with_lists(list)(water_normal()).set_index("Name")
    classifier = pokeclass.train(data=frame, features=FEATURES).classifier
    assert frame.equals(with_lists(list)(water_normal()).set_index("Name"))
    before = classifier.predict(503), classifier.evaluate().test
    frame.loc[:, "HP"] = 1
    for groups in frame["Egg Groups"]:
        groups[:] = ["Water 1"]
    assert (classifier.predict(503), classifier.evaluate().test) == before
    assert classifier.evaluate().notes == []


def test_a_model_of_a_frame_saves_and_loads(cli):
    frame = water_normal()
    report = pokeclass.train(data=frame, features="all")
    report.classifier.save("pokeclass-model.json")
    loaded = pokeclass.load("pokeclass-model.json")
    assert loaded.predict(frame) == report.classifier.predict(frame)
    assert loaded.predict(503, data=frame) == report.classifier.predict(503)
    assert loaded.evaluate(data=frame).test == report.test
    with pytest.raises(PokeclassError, match=r"trained on a DataFrame.* Give data\."):
        loaded.evaluate()
    assert cli("evaluate").refused("trained on a DataFrame", "--data")
    assert "54 of 70" in cli("evaluate --data classic").out


def test_scout_and_matchup_take_frames():
    frame = bundled().iloc[[3, 200]]
    assert pokeclass.scout(file=frame) == pokeclass.scout(file=saved(frame))
    assert pokeclass.matchup(frame) == pokeclass.matchup(file=saved(frame))


@pytest.mark.parametrize("name", ["classic", "national"])
def test_dataset_is_the_bundled_table(name):
    frame = pokeclass.dataset(name)
    assert frame.equals(pd.read_csv(ROOT / "data" / f"{name}.csv"))
    assert frame["Type 2"].isna().any()
    assert pokeclass.train(data=frame).test == pokeclass.train(data=name).test
    frame["HP"] = 0
    assert pokeclass.dataset(name)["HP"][0] == 45


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("train --cv 2", lambda: pokeclass.train(cv=2)),
        ("compare --features all", lambda: pokeclass.compare(features="all")),
        ("predict 6 503", lambda: pokeclass.predict(None, 6, 503)),
        ("scout --move surf", lambda: pokeclass.scout(moves="surf")),
        ("matchup zapdos 6", lambda: pokeclass.matchup("zapdos", 6)),
    ],
)
def test_to_frame_is_the_csv(cli, line, call):
    printed = pd.read_csv(io.StringIO(cli(line, "--format", "csv").out))
    written = pd.read_csv(io.StringIO(call().to_frame().to_csv(index=False)))
    pd.testing.assert_frame_equal(written, printed)
