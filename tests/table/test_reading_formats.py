"""ARFF, workbooks, DataFrames and encodings give the cells that were written."""

import io
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pokeclass import PokeclassError
from pokeclass.reporting import collecting_notes
from pokeclass.table.reading.files import read_table
from pokeclass.table.reading.frames import frame_sheet, snapshot
from pokeclass.table.reading.sheet import Trained
from pokeclass.table.reading.text import as_text
from tests.table.test_reading_layouts import read, rows_of

ARFF = r"""% A comment with an 'open quote
@RELATION "it's a test"

@attribute 'sepal length' REAL % in cm
@Attribute count	integer [0, 9]
@attribute note string
@attribute day date "yyyy-MM-dd"
@attribute steel{'?', A,
    "b, c"}
@attribute class { +, - }
@outputs class
@DATA % 6 rows
1.5, 2, 'it\'s 5%, \"so\"', 2024-05-01, '?', +
?,3,"a\tb",?,?,'?' % a remark
2 4 word 2024-05-02 "b, c" -
3,5,two words,?,A,-
{0 7, 2 'x, y', 5 -}
{}
"""


def test_arff(write):
    sheet, notes = read(write(ARFF))
    assert sheet.headers == ["sepal length", "count", "note", "day", "steel", "class"]
    assert rows_of(sheet) == [
        ["1.5", "2", 'it\'s 5%, "so"', "2024-05-01", "?", "+"],
        ["", "3", "a\tb", "", "", ""],
        ["2", "4", "word", "2024-05-02", "b, c", "-"],
        ["3", "5", "two words", "", "A", "-"],
        ["7", "0", "x, y", "", "?", "-"],
        ["0", "0", "", "", "?", "+"],
    ]
    assert sheet.kinds == {0: "number", 1: "number", 2: "text", 4: "category", 5: "category"}
    assert (sheet.label, sheet.lines[0], notes) == (5, 13, [])


def test_arff_s_weights_get_a_note(write):
    sheet, (note,) = read(write(ARFF + "3,5,x,?,A,-, {2.5}\n{1 8}, {3}"))
    assert [row[1::4] for row in rows_of(sheet)[-2:]] == [["5", "-"], ["8", "+"]]
    assert "weights" in note


@pytest.mark.parametrize("end", [" {2}", "{2}", ",{2}", "%why", " {2}%why"])
def test_a_weight_or_a_comment_is_no_part_of_the_class(write, end):
    sheet, _ = read(write(f"{ARFF}3,5,x,?,A,-{end}\n{{1 8, 5 -}}{end}"))
    assert [row[1::4] for row in rows_of(sheet)[-2:]] == [["5", "-"], ["8", "-"]]


def test_arff_s_declared_percent_signs_and_dates(write):
    head = "@relation r\n@attribute day date 'dd/MM/yyyy HH:mm'\n@attribute c {5%, 10%}\n@data\n"
    sheet, _ = read(write(head + "'01/02/2024 09:30',5%\n?,10% % why\n"))
    assert rows_of(sheet) == [["2024-02-01 09:30:00", "5%"], ["", "10%"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "1,2", "line 19: the row has 2 values for 6 attributes"),
        (ARFF + "{6 1}", "line 19: .* places from 0 to 5"),
        (ARFF + "3,5,x,?,C,-", 'line 19: "C" is not among the values of "steel"'),
        (ARFF + "{x}", "does not fit a sparse row"),
        (ARFF.replace("string", "relational"), 'line 6: .*"relational"'),
        (ARFF.replace("@DATA", ""), "line 13: .* is not a declaration"),
        (ARFF.partition("@DATA")[0], "no @data"),
        ("@relation r\n@data\n", "declares no columns"),
    ],
    ids=range(8),
)
def test_arff_s_fault_is_named(write, text, message):
    with pytest.raises(PokeclassError, match=message):
        read(write(text))


MOMENT = datetime(2024, 5, 1, 14, 5, 9)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.57, "0%", "57%"),
        (1, "0%", "100%"),
        (-0.07, "0.00%", "-7.00%"),
        (0.1234, "0%", "12.34%"),
        (12, '0"%"', "12"),
        (7, "000", "007"),
        (1234.5678, "#,##0.00", "1234.5678"),
        (True, "General", "TRUE"),
        (date(2024, 5, 1), "yyyy-mm-dd", "2024-05-01"),
        (date(2024, 5, 1), "mm-dd-yy", "2024-05-01"),
        (date(2024, 5, 1), r"dd\.mm\.yy;@", "2024-05-01"),
        (date(2024, 5, 1), "[$-409]ddd, mmmm d", "2024-05-01"),
        (date(2024, 5, 1), "[$-409]dddd", "Wednesday"),
        (MOMENT, "YYYY-MM-DD HH:MM:SS", "2024-05-01 14:05:09"),
        (MOMENT, "m/d/yyyy h:mm AM/PM", "2024-05-01 14:05:09"),
        (time(9, 30), "hh:mm", "09:30"),
        (time(0, 3, 7, 500_000), "mm:ss.0", "00:03:07.500000"),
        (timedelta(hours=26, minutes=5), "[h]:mm:ss", "26:05:00"),
        ("a_x000D_\nb", "General", "a\nb"),
        ("#REF!", "General", ""),
        ("#DIV/0!", "0%", ""),
    ],
)
def test_a_workbook_s_cell_is_what_its_csv_would_hold(write, value, number_format, text):
    book = openpyxl.Workbook()
    for row in (["A title"], [], ["x", "value", "kind"], [1, value, "a"], [2, None, "b"]):
        book.active.append(row)
    book.active["B4"].number_format = number_format
    book.save(content := io.BytesIO())
    sheet, _ = read(write(content.getvalue(), "rows.xlsx"))
    assert sheet.headers == ["x", "value", "kind"]
    assert rows_of(sheet) == [["1", text, "a"], ["2", "", "b"]]


@pytest.mark.parametrize(
    ("style", "value", "text"),
    [
        (27, 45413, "2024-05-01"),
        (58, 45413, "2024-05-01"),
        (33, 0.5, "12:00:00"),
        (37, 45413, "45413"),
    ],
)
def test_excel_s_built_in_east_asian_dates(write, style, value, text):
    book = openpyxl.Workbook()
    book.active.append(["x", "day"])
    book.active.append([1, value])
    book.active["B2"].number_format = "0"
    book.active["B2"]._style.numFmtId = style
    book.save(content := io.BytesIO())
    assert rows_of(read(write(content.getvalue()))[0]) == [["1", text]]


@pytest.mark.parametrize(
    ("values", "dtype", "texts"),
    [
        ([0.1 + 0.2, 2.0, None], "float64", ["0.30000000000000004", "2", ""]),
        ([0.1, 2.0, None], "float32", ["0.1", "2", ""]),
        ([0.1, 2.0, None], "Float32", ["0.1", "2", ""]),
        ([2**62 + 1, None], "Int64", ["4611686018427387905", ""]),
        ([2**62 + 1, None], object, ["4611686018427387905", ""]),
        ([True, None], "boolean", ["True", ""]),
        ([1, True, 1.5, "a", None], object, ["1", "True", "1.5", "a", ""]),
        ([2**62 + 1, 1.5], object, ["4611686018427387905", "1.5"]),
        ([["a", "b"], [], None], object, ["a|b", "", ""]),
        (["None", "1.0", None], "category", ["None", "1.0", ""]),
        ([date(2024, 5, 1), MOMENT, None], "datetime64[s]", ["2024-05-01", str(MOMENT), ""]),
        ([None, None], object, ["", ""]),
    ],
)
def test_a_frame_s_values_become_text(values, dtype, texts):
    sheet = frame_sheet(snapshot(pd.DataFrame({"x": pd.Series(values, dtype=dtype), 7: 0})))
    assert (sheet.headers, sheet.columns[0].written.cells().tolist()) == (["x", "7"], texts)


def test_a_snapshot_is_safe_from_later_changes():
    frame = pd.DataFrame({"x": [0.1, np.inf, np.nan], "y": [["a"], [], []]})
    sheet = frame_sheet(snapshot(frame))
    frame.loc[0, "x"] = 9
    frame.loc[0, "y"].append("b")
    values, words = sheet.columns[0].numbers()
    assert (values[0], words.distinct, rows_of(sheet)[0][1]) == (0.1, ["inf", ""], "a")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("3D龙II\n", "utf-8"),
        ("x,y\n" + "27,β\n73,\u03b1\n" * 200, "utf-8"),
        ("x,y\n" + "€23,no\n" * 200, "utf-8-sig"),
        ('<?xml version="1.0" encoding="cp1252"?>é', "utf-8"),
        ("", "utf-8"),
        ("é\n", "utf-16"),
        ("é\n", "utf-32"),
        ("año,precio\n2020,€5\nniño,Salamèche\n", "cp1252"),
    ],
    ids=range(8),
)
def test_bytes_become_their_text(text, encoding, capsys):
    assert as_text(text.encode(encoding)).open().read() == text
    assert not capsys.readouterr().err


def test_a_named_encoding_is_used(write):
    path = write("x,имя\n1,да\n".encode("koi8-r"))
    assert read(path, encoding="koi8-r")[0].headers == ["x", "имя"]
    with pytest.raises(PokeclassError, match=r'Cannot read rows\.csv as "utf-8"'):
        read(path, encoding="utf-8")


def test_a_guessed_encoding_is_shown_with_a_word(write):
    sheet, (note,) = read(write("town,x\nOrléans,1\nNîmes,2\n".encode("cp1252")))
    assert sheet.encoding in note
    assert f'"{rows_of(sheet)[0][0]}"' in note


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8", "utf-16"])
def test_the_training_file_s_encoding_comes_after_unicode(write, encoding):
    trained = Trained(["town", "x"], True, "CP1250")
    with collecting_notes() as notes:
        sheet = read_table(write("town,x\nŁódź,1\n".encode(encoding)), trained=trained)
    assert (rows_of(sheet), notes) == ([["Łódź", "1"]], [])


@pytest.mark.parametrize("stray", [b"\xe9", b"\x81"])
def test_a_stray_byte_spoils_only_itself(write, stray):
    sheet, (note,) = read(write("town,x\nŁódź,1\n".encode() + b"Caf%s,2\n" % stray))
    assert rows_of(sheet) == [["Łódź", "1"], ["Caf\ufffd", "2"]]
    assert "line 3" in note
