"""A table of anything gives the same sheet in every layout that people save it in."""

import csv
import gzip
import io
import itertools
import json
import random

import numpy as np
import pandas as pd
import pytest

from pokeclass import PokeclassError
from pokeclass.reporting import collecting_notes
from pokeclass.table.reading.files import read_table

HEADERS = ["length", "width", "colour", "kind"]
ROWS = [
    [f"{4 + n * 7 % 23 / 10:.1f}", str(10 + n * 5 % 13), ["red", "blue"][n % 2], "abc"[n % 3]]
    for n in range(30)
]
FRAME = pd.DataFrame(ROWS, columns=HEADERS).astype({"length": float, "width": int})


def read(path, *expected, encoding=None):
    with collecting_notes() as notes:
        sheet = read_table(path, encoding, expected)
    return sheet, notes


def rows_of(sheet):
    return list(map(list, zip(*(column.written.cells() for column in sheet.columns), strict=True)))


def joined(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


CLEAN, BODY = joined([HEADERS, *ROWS]), joined(ROWS)
SAME = {
    "commas": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": joined([f"{cell:>8}" for cell in row] for row in [HEADERS, *ROWS]).replace(",", ""),
    "spaces and a tab": joined([["   ".join(r[:3]), r[3]] for r in [HEADERS, *ROWS]], "\t"),
    "a doubled tab": CLEAN.replace(",", "\t").replace("\tblue", "\t\tblue", 2),
    "padded": CLEAN.replace(",", " , "),
    "quoted": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "markdown": joined([["", *r, ""] for r in [HEADERS, [":--"] * 4, *ROWS]], " | "),
    "short markdown rule": joined([["", *r, ""] for r in [HEADERS, ["-"] * 4, *ROWS]], "|"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "unusual separator line": "sep=^\r\n" + CLEAN.replace(",", "^"),
    "title": "Flowers\nMeasured in May, by hand; a draft\n\n" + CLEAN,
    "padded title": "Flowers,,,\nExported,2024-05-01,,\n,,,\n" + CLEAN,
    "title as wide as the table": "Flowers, leaves, stems, roots\n\n" + CLEAN,
    "title above spaces": "Flowers that were measured in May\n" + CLEAN.replace(",", " "),
    "comments": "# One, two, three, four\n" * 70 + "#unspaced\n" + CLEAN,
    "comment among the rows": joined([HEADERS, *ROWS[:9], ["# later", "wetter"], *ROWS[9:]]),
    "numpy header": "# " + CLEAN,
    "numpy header and spaces": "# " + CLEAN.replace(",", " "),
    "groups above the header": "size,,looks,class\n" + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the rows": joined([HEADERS]) + BODY.replace("\n", ",\n"),
    "empty first column": joined(["", *row] for row in [HEADERS, *ROWS]),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "repeated header": joined([HEADERS, *ROWS[:9], HEADERS, *ROWS[9:]]),
    "end of file mark": CLEAN + "\x1a",
    "old line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode("utf-8-sig")),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json lists": json.dumps([HEADERS, *ROWS]),
    "json columns of lists": json.dumps(FRAME.to_dict("list")),
    "json in a wrapper": json.dumps({"count": 30, "rows": FRAME.to_dict("records")}),
    "json table": FRAME.to_json(orient="table", index=False),
    **{f"json {shape}": FRAME.to_json(orient=shape) for shape in ("records", "columns", "split")},
}


@pytest.mark.parametrize("expected", [(), ("kind",), ("4",), ("last", "absent")], ids=str)
@pytest.mark.parametrize("layout", SAME)
def test_layout_reads_as_the_clean_table(write, layout, expected):
    sheet, notes = read(write(SAME[layout]), *expected)
    assert (sheet.headers, rows_of(sheet), sheet.is_headed, notes) == (HEADERS, ROWS, True, [])


NOTED = {
    "units": (joined([HEADERS, ["cm", "mm", "", ""], *ROWS]), "part of the header"),
    "footer": (CLEAN + "\nSource: my garden\n", "remark under the table: line 33"),
}


@pytest.mark.parametrize("layout", NOTED)
def test_line_that_could_be_a_row_is_passed_over_with_a_note(write, layout):
    sheet, (note,) = read(write(NOTED[layout][0]))
    assert (sheet.headers, rows_of(sheet)) == (HEADERS, ROWS)
    assert NOTED[layout][1] in note


def test_rows_keep_their_line_numbers(write):
    sheet, _ = read(write('sep=,\nTitle\n\nx,y\n1,"a\nb"\n\n2,c\n'))
    assert sheet.lines.tolist() == [5, 8]


WORDS = list(map(list, itertools.product(["high", "low"], ["2", "4", "more"], "xyz", ["no", "ok"])))
HEADLESS = {
    "numbers and words": ROWS,
    "numbers": [[row[0], row[1], str(n % 2)] for n, row in enumerate(ROWS)],
    "words": WORDS,
    "names first": [[f"{chr(65 + n % 26) * (2 + n // 26)}_X", *r] for n, r in enumerate(ROWS)],
    "dates first": [[f"2024-05-{n + 1:02}", row[3]] for n, row in enumerate(ROWS)],
    "gaps in the first row": [["?", "NA", "red", "a"], *ROWS],
    "a rare class in the first row": [["4.4", "11", "red", "z"], *ROWS],
    "a first row that counts": [
        ["1", "2", "3", "a"],
        *(list(f"{n % 4}{n % 5}{n % 7}a") for n in range(30)),
    ],
    "running totals": [[str(n + step * (n + 1)) for step in range(9)] for n in range(30)],
    "signs": list(map(list, itertools.product("-+", repeat=4))),
    "labels": [[row[3]] for row in ROWS],
    "signs as labels": [["-"], ["+"], ["-"], ["-"], ["+"]],
    "numbers as labels": [[str(n % 2)] for n in range(30)],
    "one row": ROWS[:1],
    "two rows": ROWS[:2],
}


@pytest.mark.parametrize("separator", [",", ";", "\t", "   "], ids=repr)
@pytest.mark.parametrize("table", HEADLESS)
def test_columns_with_no_header_are_named_by_place(write, table, separator):
    rows = HEADLESS[table]
    sheet, _ = read(write(joined(rows, separator)), "1")
    assert (rows_of(sheet), sheet.is_headed) == (rows, False)
    assert sheet.headers == list("123456789")[: len(rows[0])]


@pytest.mark.parametrize("separator", [",", "  "], ids=repr)
@pytest.mark.parametrize("table", HEADLESS)
def test_the_same_rows_under_a_header_have_one(write, table, separator):
    rows = HEADLESS[table]
    headers = [f"V{letter}" for letter in "abcdefghi"[: len(rows[0])]]
    sheet, notes = read(write(joined([headers, *rows], separator)))
    assert (sheet.headers, rows_of(sheet), notes) == (headers, rows, [])


@pytest.mark.parametrize(
    "headers",
    [
        "0,1,2",
        "0,1,2,3,4,5",
        "1,2,3,4",
        "0,1,target",
        "2019,2020,2021",
        "1990,2000,class",
        "400.5,402.1,403.8,405.2,407",
        "7157,672,1956,4609",
    ],
)
def test_numbers_can_be_headers(write, headers):
    names = headers.split(",")
    rows = np.random.default_rng(0).normal(1, 1, (40, len(names))).round(2).astype(str)
    rows[:, -1] = ["0", "1"] * 20
    sheet, _ = read(write(joined([names, *rows])))
    assert (sheet.headers, len(sheet.lines)) == (names, 40)


def test_a_model_s_numeric_headers_are_known_above_one_row(write):
    sheet, _ = read(write("2019,2021\n2018,2020\n"), "2019", "2021")
    assert (sheet.headers, rows_of(sheet)) == (["2019", "2021"], [["2018", "2020"]])


def test_a_first_row_that_ends_in_a_gap_is_no_title(write):
    rows = [["4.4", "", "", ""], ["4.5", "11", "red", ""], *ROWS]
    assert rows_of(read(write(joined(rows)))[0]) == rows


@pytest.mark.parametrize("separator", [",", "\t", " "], ids=repr)
def test_a_narrow_table_has_a_title_too(write, separator):
    rows = [row[2:] for row in ROWS]
    text = "Flowers, May\n\n" + joined([HEADERS[2:], *rows], separator)
    sheet, notes = read(write(text), "kind")
    assert (sheet.headers, rows_of(sheet), notes) == (HEADERS[2:], rows, [])


@pytest.mark.parametrize("expected", [HEADERS[2:], ["1", "2"]], ids=str)
def test_words_that_are_none_of_a_model_s_headers_are_a_question(write, expected):
    assert rows_of(read(write("red,a\n"), *expected)[0]) == [["red", "a"]]
    assert rows_of(read(write("Colour,KIND\nred,a\n"), *HEADERS)[0]) == [["red", "a"]]


def test_a_label_that_is_also_a_value_does_not_make_a_header(write):
    assert not read(write(BODY), "a")[0].is_headed


@pytest.mark.parametrize("header", [[], ["label"], ["the kind"]], ids=str)
@pytest.mark.parametrize("labels", [("Iris setosa", "Iris virginica"), ("class 1", "class 2")])
def test_labels_with_spaces_stay_one_column(write, header, labels):
    sheet, _ = read(write("\n".join([*header, *labels * 9])))
    assert (sheet.headers, rows_of(sheet)) == (header or ["1"], [[text] for text in labels * 9])


@pytest.mark.parametrize("separator", [";", "\t", " "], ids=repr)
@pytest.mark.parametrize("top", [0, 1])
def test_decimal_commas_are_no_separator(write, separator, top):
    rows = [[row[0].replace(".", ",")] * 3 + row[3:] for row in ROWS]
    assert rows_of(read(write(joined([HEADERS, *rows][top:], separator)))[0]) == rows


def test_other_marks_within_cells_are_no_separator(write):
    rows = [[row[0], "a;b|c;d|e;f", "2024-05-01 10:00", row[3]] for row in ROWS]
    assert rows_of(read(write(joined([HEADERS, *rows])))[0]) == rows


@pytest.mark.parametrize(("separator", "corner"), [(" ", []), ("\t", []), (",", []), (",", ['""'])])
def test_r_s_row_names_get_an_empty_header(write, separator, corner):
    rows = [[f'"{n + 1}"', a, b, f'"{c}, dark"', f'"{d}"'] for n, (a, b, c, d) in enumerate(ROWS)]
    sheet, notes = read(write(joined([corner + [f'"{h}"' for h in HEADERS], *rows], separator)))
    assert (sheet.headers, notes) == (["", *HEADERS], [])
    assert rows_of(sheet)[1] == ["2", "4.7", "15", "blue, dark", "b"]


def test_r_escapes_a_quote_with_a_backslash(write):
    text = '"name" "x"\n"1" "Ann \\"Nan\\" Lee" 2\n"2" "Bo" 3\n"3" "Cy" 4\n'
    assert rows_of(read(write(text))[0])[0] == ["1", 'Ann "Nan" Lee', "2"]


def test_weka_s_apostrophes_keep_a_comma_in_its_cell(write):
    rows = rows_of(read(write(CLEAN.replace("blue", "'blue, dark'", 3)))[0])
    assert [row[2] for row in rows[:2]] == ["red", "blue, dark"]


@pytest.mark.parametrize("first", ["#", "% fat", "# of legs"])
def test_a_header_may_start_like_a_comment(write, first):
    for rows in (ROWS, WORDS):
        sheet, _ = read(write(joined([[first, *HEADERS[1:]], *rows])), first)
        assert (sheet.headers[0], rows_of(sheet)) == (first, rows)


ORANGE = {
    "words": [HEADERS, ["continuous", "c", "string", "discrete"], ["", "", "meta", "class"]],
    "letters": [HEADERS, list("ccdd"), ["", "", "ignore", "class"]],
    "listed values": [HEADERS, ["c", "c", "red blue", "a b c"], ["", "", "m", "class"]],
    "prefixes": [["C#length", "C#width", "mS#colour", "cD#kind"]],
}


@pytest.mark.parametrize("form", ORANGE)
def test_orange_declares_kinds_and_the_class(write, form):
    sheet, notes = read(write(joined([*ORANGE[form], *ROWS], "\t")))
    assert (sheet.headers, rows_of(sheet), sheet.label, notes) == (HEADERS, ROWS, 3, [])
    assert sheet.kinds == {0: "number", 1: "number", 2: "unused", 3: "category"}


def test_a_row_of_kinds_needs_no_roles(write):
    sheet, _ = read(write(joined([HEADERS, ["float", "int", "nominal", "nominal"], *ROWS])))
    assert (rows_of(sheet), sheet.label, sheet.kinds[3]) == (ROWS, None, "category")


def test_letters_that_go_on_are_data_and_not_kinds(write):
    rows = list(map(list, itertools.product("cd", "cs", "dt")))
    sheet, _ = read(write(joined([HEADERS[:3], *rows])))
    assert (rows_of(sheet), sheet.kinds) == (rows, {})


REFUSED = {
    "empty": ("\n \n", "is empty"),
    "long row": (CLEAN + "1,2,red,dark,a\n", "line 32: the row runs past the header's 4"),
    "long row with no header": (BODY + "1,2,red,dark,a\n", "line 31: the row has more than the 4"),
    "header that lacks a name": ("length,width,colour\n" + BODY, "line 2: the row runs past"),
    "IDs under a short header": (
        joined([["id", *HEADERS[:3]], *([n, *row] for n, row in enumerate(ROWS))]),
        "line 2: the row runs past",
    ),
    "open quote": (CLEAN + '1,2,"red, dark,a\n', "unclosed quote"),
    "too wide": ("ab," * 200_000 + "c", "200,001 columns"),
    "damaged gzip": (gzip.compress(CLEAN.encode())[:-20], "damaged gzip"),
    "binary": (bytes(range(256)), "not text"),
    "broken json": ('[{"a": 1},\n{"a"', "line 2: not valid JSON"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_fault_is_named(write, fault):
    with pytest.raises(PokeclassError, match=REFUSED[fault][1]):
        read(write(REFUSED[fault][0]))


def test_gzip_is_limited_by_its_unpacked_size(write, monkeypatch):
    monkeypatch.setattr("pokeclass.table.reading.text.MOST_BYTES", 10**6)
    with pytest.raises(PokeclassError, match="1 MB unpacked"):
        read(write(gzip.compress(b"1,2\n" * 300_000)))


def test_standard_input_can_be_read_twice(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert rows_of(read("-")[0]) == rows_of(read("-")[0]) == ROWS


def test_json_keeps_its_text_and_names_nested_keys(write):
    text = '[{"a": {"b": 1.50}, "c": null, "type": ["x", "y"]}, {"c": true, "num": -1}]'
    sheet, _ = read(write(text))
    assert sheet.headers == ["a.b", "c", "type", "num"]
    assert rows_of(sheet) == [["1.50", "", "x|y", ""], ["", "True", "", "-1"]]


@pytest.mark.parametrize("layout", SAME)
def test_a_damaged_file_gives_a_sheet_or_a_message(write, layout):
    generator = random.Random(layout)
    clean = SAME[layout] if isinstance(SAME[layout], bytes) else SAME[layout].encode()
    pieces = [b"", *(bytes([code]) for code in b"\"',;\t|\n #\\{[0\xff\x0c")]
    for _ in range(12):
        content = bytearray(clean[: generator.choice([3, 30, 60, 9999])])
        for _ in range(generator.choice([1, 2, 9])):
            start = generator.randrange(len(content) + 1)
            content[start : start + generator.choice([0, 1, 30])] = generator.choice(pieces)
        try:
            sheet, _ = read(write(bytes(content)))
        except PokeclassError:
            continue
        assert len(sheet.headers) == len(sheet.columns)
