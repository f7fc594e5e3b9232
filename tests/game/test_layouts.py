"""Layouts that could be misread in silence: merged cells, several lists, odd gaps."""

import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import pokeclass
from pokeclass import PokeclassError
from pokeclass.defaults import STATS
from tests.game.test_reading import load
from tests.helpers import STAT_TITLES, water_normal

ROWS = [["Ash", "Fire", "Flying", 1, 2, 3, 4, 5, 6], ["Cinder", "Fire", None, 2, 3, 4, 5, 6, 7]]
HEADER = ["Name", "Type 1", "Type 2", *STAT_TITLES]
ENTRIES = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def workbook(rows, merged=(), hidden=None):
    book = openpyxl.Workbook()
    if hidden:
        for row in hidden:
            book.active.append(row)
        book.active.sheet_state = "hidden"
        book.active = book.create_sheet("Shown")
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(content := io.BytesIO())
    return content.getvalue(), "dex.xlsx"


def as_csv(*rows):
    return "".join(
        ",".join("" if c is None else str(c) for c in row) + "\n" for row in rows
    ), "dex.csv"


def as_json(value):
    return value if isinstance(value, str) else json.dumps(value), "dex.json"


def slotted(entry):
    types = {"secondary": entry["Type 2"], "primary": entry["Type 1"]}
    return {key: value for key, value in entry.items() if "Type" not in key} | {"types": types}


ABOVE = [None, None, None, "Base stats", *[None] * 5]
SAME = {
    "header merged across": workbook([["Name", "Type", None, *STAT_TITLES], *ROWS], ["B1:C1"]),
    "type merged down": workbook([HEADER, ROWS[0], ["Cinder", None, *ROWS[1][2:]]], ["B2:B3"]),
    "single type merged across": workbook([HEADER, *ROWS], ["B3:C3"]),
    "two header rows, merged": workbook(
        [[*HEADER[:3], *ABOVE[3:]], [None] * 3 + STAT_TITLES, *ROWS],
        ["A1:A2", "B1:B2", "C1:C2", "D1:I1"],
    ),
    "two header rows": as_csv([*HEADER[:3], *ABOVE[3:]], [None] * 3 + STAT_TITLES, *ROWS),
    "a group above the header": as_csv(ABOVE, HEADER, *ROWS),
    "hidden sheet": workbook([HEADER, *ROWS], hidden=[HEADER, ["Old", "Ice", None, *range(6)]]),
    "several lists": as_json({"gen1": ENTRIES[:1], "gen2": ENTRIES[1:]}),
    "named slots": as_json(list(map(slotted, ENTRIES))),
    "columns of lists": as_json({header: [e[header] for e in ENTRIES] for header in HEADER}),
    "words under Type": workbook(
        [["Name", "Type", None, *STAT_TITLES], [None, "Primary", "Secondary"], *ROWS],
        ["A1:A2", "B1:C1"],
    ),
    "JSON Lines": as_json("\n".join(map(json.dumps, ENTRIES))),
    "split": as_json(pd.DataFrame(ENTRIES).to_json(orient="split")),
    "unused key twice": as_json(json.dumps(ENTRIES).replace('"HP"', '"x": 1, "x": 2, "HP"')),
    "NaN in JSON": as_json(json.dumps(ENTRIES).replace("null", "NaN")),
    "NaN": as_csv(HEADER, ROWS[0], [c or "NaN" for c in ROWS[1]]),
    "0 for no type": as_csv(HEADER, ROWS[0], [c or 0 for c in ROWS[1]]),
}


@pytest.mark.parametrize("layout", SAME)
def test_it_reads_as_the_clean_table(write, layout):
    dex, _ = load(write(*SAME[layout]), "type1", *STATS)
    assert (dex["name"].tolist(), dex.typings()) == (
        ["Ash", "Cinder"],
        [("Fire", "Flying"), ("Fire",)],
    )
    assert [dex[stat].tolist() for stat in STATS] == [[n, n + 1] for n in range(1, 7)]


def ods():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    return content.getvalue()


REFUSED = {
    "two number columns": (
        as_csv(["#", "Num", *HEADER], *([1, 2, *row] for row in ROWS)),
        '"#".*"Num"',
    ),
    "stats as one list": (
        as_json([{"id": 1, "types": ["Fire"], "stats": [1, 2, 3, 4, 5, 6]}]),
        "order",
    ),
    "a used key twice": (as_json('[{"id": 1, "type": "Fire", "hp": 1, "hp": 2}]'), "hp"),
    "no header": (as_csv(*([n, *row] for n, row in enumerate(ROWS, 1))), "no header"),
    "ods": ((ods(), "dex.ods"), "save it as .xlsx or CSV"),
    "ods by another name": ((ods(), "dex.xlsx"), "save it as .xlsx or CSV"),
    "xls": ((b"\xd0\xcf\x11\xe0" + bytes(600), "dex.xls"), "save it as .xlsx or CSV"),
    "too many objects": (as_json("[" + "{}," * 5_000_000 + "{}]"), "limit of 5,000,000"),
}


@pytest.mark.parametrize("layout", REFUSED)
def test_the_cause_is_named(write, layout):
    content, cause = REFUSED[layout]
    with pytest.raises(PokeclassError, match=cause):
        load(write(*content), "id", "type1", "hp")


def test_two_number_columns_are_not_dropped_where_numbers_are_optional(cli, write):
    assert cli("predict --file", write(*REFUSED["two number columns"][0])).refused('"#"', '"Num"')


def test_a_formula_with_no_value_is_named(write):
    dex, notes = load(write(*workbook([HEADER, [*ROWS[0][:3], "=1+1", *ROWS[0][4:]]])), "hp")
    assert np.isnan(dex["hp"][0])
    assert "cell D2" in notes[0]


def test_a_name_as_phones_type_it():
    assert [m.name for m in pokeclass.matchup("Nidoran ♂\ufe0f", "nidoran♀\ufe0f")] == [
        "Nidoran♂",
        "Nidoran♀",
    ]


def test_a_training_row_is_known_in_another_language(cli, write):
    cli("train")
    rows = write("#,Nom,Type,HP\n7,Carapuce,Water,44\n503,Clamiral,Water,95\n")
    assert [a["in_training_set"] for a in cli("predict --json --file", rows).json] == [True, False]


def test_arrays_in_a_frame_s_unused_column():
    frame = water_normal()
    frame["Sprite"] = [np.zeros((2, 2)), np.array(3.0)] * (len(frame) // 2)
    assert pokeclass.train(data=frame).test.correct == 54
