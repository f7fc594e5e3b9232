"""Each guess about a layout has an ordinary file on which it would be wrong."""

import pytest

from pokeclass.reporting import collecting_notes
from pokeclass.table.reading.files import read_table
from pokeclass.table.reading.sheet import Trained
from tests.table.test_reading_layouts import HEADERS, ROWS, joined, read, rows_of

NAMED = [[f"pupil {n}", *row[:2], row[3]] for n, row in enumerate(ROWS)]
NAMES = ["name", "maths", "art", "kind"]
CARS = [["Good", "2010"], ["Poor", "2012"], ["Good", "2014"]]
CODES = [[f"{'EIJ'[n % 3]}{10 + n * k % 37}" for k in (3, 5, 7, 11, 13)] for n in range(40)]

ALL_ROWS = {
    "no units: an absent pupil": (NAMES, [["Ann", "absent", "absent", "a"], *NAMED]),
    "no units: an absent pupil with no label": (NAMES, [["Ann", "absent", "ill", ""], *NAMED]),
    "no units: nothing but words": (NAMES[1:3], [["absent", "absent"], *(r[:2] for r in ROWS)]),
    "no units: below the limit": (HEADERS, [["<0.1", "<5", "", ""], *ROWS]),
    "no totals: at the mean of one column": (["state", "year"], [*CARS, ["Average", "2012"]]),
    "no totals: a class like others": (
        ["state", "year", "age"],
        [["Average", "1", "2"], ["Good", "3", "4"], ["Poor", "5", "6"], ["Average", "3", "4"]],
    ),
    "no totals: a label like others": (
        ["firm", "staff", "kind"],
        [["Shell", "1", "a"], ["BP", "2", "b"], ["Eni", "4", "a"], ["Total", "7", "b"]],
    ),
    "no totals: ratings at their means": (
        ["state", "ride", "looks"],
        [["Good", "2", "4"], ["Poor", "4", "2"], ["Average", "3", "3"]],
    ),
    "no comment: every row has a mark": (NAMES[:2], [["# 1", "4.4"], ["# 2", "5"], ["#3", "6"]]),
    "no remark: a name with a colon": (NAMES, [*NAMED, ["Rocky: II", "4.4", "11", "a"]]),
    "no rule: three dashes for gaps": (HEADERS, [*ROWS[:5], ["---"] * 4, *ROWS[5:]]),
    "no rule: grades": (["grade"], [["---"], ["+"], ["+++"], ["---"], ["+"]]),
    "no repeat: values like the headers": (["a", "b"], [list(p) for p in ("ba", "ab", "aa", "bb")]),
    "no comment: ranks": (NAMES, [["# 1", "4.4", "11", "a"], *NAMED]),
    "no kinds: a list of fields": (
        ["field", "kind"],
        [["date", "string"], ["age", "int"], ["height", "float"], ["name", "text"]],
    ),
    "no kinds: letters": (["x", "y"], [["c", "d"], ["a", "b"], ["b", "a"]]),
    "no values: phrases": (["x", "y"], [["a b", "c d"], ["a", "c"], ["b", "d"]]),
    "a header like its codes": ([f"Q{n}" for n in range(10, 15)], CODES),
    "numbers with spaces between tabs": (NAMES, [[*r[:2], "3 2.5 1.5", r[3]] for r in NAMED]),
}


@pytest.mark.parametrize("separator", [",", "\t"], ids=repr)
@pytest.mark.parametrize("case", ALL_ROWS)
def test_every_row_is_kept(write, case, separator):
    headers, rows = ALL_ROWS[case]
    named = headers * case.startswith(("no repeat", "no kinds", "no values", "no rule"))
    trained = Trained(headers) if named else None
    with collecting_notes() as notes:
        sheet = read_table(write(joined([headers, *rows], separator)), trained=trained)
    assert (sheet.headers, rows_of(sheet), notes) == (headers, rows, [])


@pytest.mark.parametrize("first", [["# 1", "4.4", "11", "a"], ["Ann", "", "", ""]], ids=str)
def test_the_first_row_under_no_header_is_no_comment_or_title(write, first):
    assert rows_of(read(write(joined([first, *NAMED])))[0]) == [first, *NAMED]


def test_a_title_with_no_header_to_prove_it_gets_a_note(write):
    sheet, (note,) = read(write("Flowers of May\n" + joined(ROWS)))
    assert rows_of(sheet) == ROWS
    assert "title: line 1" in note


def test_a_last_row_with_only_a_name_is_no_remark(write):
    sheet, notes = read(write(joined([NAMES, *NAMED]) + "\nZed,,,\n"))
    assert (rows_of(sheet)[-1], notes) == (["Zed", "", "", ""], [])


@pytest.mark.parametrize(
    "units",
    [
        ["cm", "cm", "", ""],
        ["-", "$", "", ""],
        ["(a)", "[b]", "", ""],
        ["How long?", "How wide?", "Hue?", "Which?"],
    ],
    ids=str,
)
def test_units_are_passed_over(write, units):
    assert rows_of(read(write(joined([HEADERS, units, *ROWS])))[0]) == ROWS


def test_r_s_row_names_may_be_classes(write):
    rows = [[row[2], *row[:2]] for row in ROWS]
    sheet, (note,) = read(write(joined([HEADERS[:2], *rows])))
    assert (sheet.headers, rows_of(sheet)) == (["", *HEADERS[:2]], rows)
    assert "one cell short" in note


def test_lone_quotes_are_plain_text(write):
    texts = ['"Hi" he said', '"never closed', "plain", 'closed here"', 'a 5" disk', "ok"]
    rows = [[["ham", "spam"][n % 2], text] for n, text in enumerate(texts * 3)]
    for some in (rows, rows[1:4]):
        sheet = read_table(write(joined(some, "\t")), trained=Trained(["1", "2"], False))
        assert rows_of(sheet) == some


def test_quotes_that_are_not_doubled_keep_their_comma(write):
    sheet, _ = read(write('name,x\n"Lee, Ann "Nan" Jo",1\n"Bo, Cy",2\n'))
    assert rows_of(sheet) == [['"Lee, Ann "Nan" Jo"', "1"], ["Bo, Cy", "2"]]


@pytest.mark.parametrize("headers", [["result", "0", "0", "1"], ["0", "0", "1"]], ids=str)
def test_the_training_file_s_header_is_known_though_it_is_like_a_row(write, headers):
    rows = [[str(n >> bit & 1) for bit in range(len(headers))] for n in range(16)]
    trained = Trained(["result", "0", "0.1", "1"])
    assert rows_of(read_table(write(joined([headers, *rows])), trained=trained)) == rows


def test_after_no_header_a_first_row_of_new_values_is_a_row(write):
    rows = [["absent", "11", "green", "z"], *ROWS]
    assert rows_of(read_table(write(joined(rows)), trained=Trained(list("1234"), False))) == rows


@pytest.mark.parametrize("header", [[], ["text"]], ids=str)
def test_a_model_of_one_column_takes_lines_whole(write, header):
    lines = ["Well, yes, maybe", "See you at ten", "Ok; fine by me"]
    trained = Trained(["kind", "text"]) if header else Trained(["1", "2"], False)
    sheet = read_table(write("\n".join(header + lines)), trained=trained)
    assert rows_of(sheet) == [[line] for line in lines]


ORANGE_ROWS = [["no", "deck hand", "1.5"], ["yes", "~", "~"], ["no", "first", "2"]]


@pytest.mark.parametrize(
    "top",
    [
        [
            ["saved", "berth", "age"],
            ["no yes", r"deck\ hand first", "continuous"],
            ["class", "", ""],
        ],
        [["Dc#saved", "D#berth", "C#age"]],
    ],
    ids=["rows", "prefixes"],
)
def test_orange_s_own_files(write, top):
    sheet, notes = read(write(joined([*top, *ORANGE_ROWS], "\t")))
    assert (sheet.headers, sheet.label, notes) == (["saved", "berth", "age"], 0, [])
    assert rows_of(sheet) == [ORANGE_ROWS[0], ["yes", "", ""], ORANGE_ROWS[2]]
    assert sheet.columns[2].numbers().words.distinct == [""]
    assert sheet.kinds == {0: "category", 1: "category", 2: "number"}


def test_orange_s_file_of_categories_with_no_class(write):
    rows = [["no", "a"], ["yes", "b"]]
    sheet, _ = read(write(joined([["x", "y"], ["no yes", "a b"], ["", ""], *rows], "\t")))
    assert (rows_of(sheet), sheet.blank_lines) == (rows, ())


PAIRS = [[["red", "tan", "blue"][n % 3], ["yes", "no"][n % 2]] for n in range(60)]
LANDS = [["Peru", "PE", "PER"], ["Chad", "TD", "TCD"], ["Fiji", "FJ", "FJI"]]


@pytest.mark.parametrize(
    "rows",
    [
        [row for row in LANDS for _ in range(20)],
        [LANDS[0], *LANDS[1:] * 30, LANDS[0]],
        [["pink", "maybe"]] * 3 + PAIRS,
        [["pink", "maybe"], *PAIRS[:2]] * 9 + PAIRS,
        [["fog", "pink", "yes"], *(["sun", *pair] for pair in PAIRS[:12])],
    ],
    ids=["sorted", "codes", "a rare class first", "a common row", "a common label"],
)
def test_a_first_row_of_words_that_comes_again_is_no_header(write, rows):
    assert rows_of(read(write(joined(rows)))[0]) == rows


def test_a_first_row_with_a_value_from_below_is_never_dropped_in_silence(write):
    rows = [["Oslo", "old", "pink", "yes"], *(["Rome", "new", *pair] for pair in PAIRS)]
    sheet, notes = read(write(joined(rows)))
    assert rows_of(sheet) == rows or "line 1 is read as the header" in notes[0]


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=repr)
@pytest.mark.parametrize(
    ("headers", "rows"),
    [(["hue", "liked"], PAIRS), (HEADERS, ROWS), (["2019", "2020", "hue", "kind"], ROWS)],
)
def test_files_joined_end_to_end(write, mark, headers, rows):
    sheet, _ = read(write((mark + joined([headers, *rows])) * 2))
    assert (sheet.headers, rows_of(sheet)) == (headers, rows * 2)


def test_a_named_column_may_hold_its_own_header(write):
    rows = [[["smoker", "never"][n % 2], ["sick", "well"][n % 3 > 0]] for n in range(20)]
    sheet = read_table(write(joined([["smoker", "sick"], *rows])), expected=["sick"])
    assert (sheet.headers, rows_of(sheet)) == (["smoker", "sick"], rows)


@pytest.mark.parametrize("remark", ["Source: me", "(12 rows)", "\nFrom: me, you, him, her, and us"])
def test_a_remark_is_no_row(write, remark):
    sheet, (note,) = read(write(joined([NAMES, *NAMED]) + remark))
    assert rows_of(sheet) == NAMED
    assert "remark" in note


@pytest.mark.parametrize("line", ["# 1 seller,", "Warning: it broke"])
def test_a_sentence_with_no_label_is_a_row(write, line):
    reviews = [[f"it lasted {n} days", "ab"[n % 2]] for n in range(9)]
    sheet, _ = read(write(joined([["text", "label"], *reviews]) + line))
    assert rows_of(sheet) == [*reviews, [line.rstrip(","), ""]]


def test_a_count_of_rows_under_sentences_is_no_row(write):
    reviews = [[f"it lasted {n} days", "ab"[n % 2]] for n in range(9)]
    assert rows_of(read(write(joined([["text", "label"], *reviews]) + "(9 rows)"))[0]) == reviews


@pytest.mark.parametrize(
    ("title", "headers"),
    [("", ["smokes", "", "", "ill"]), ("Survey,,,March\n", ["smokes", "runs", "swims", "ill"])],
)
def test_a_half_empty_row_is_the_header_unless_a_full_one_follows(write, title, headers):
    answers = [[("no", "yes")[n >> bit & 1] for bit in range(4)] for n in range(16)]
    sheet, _ = read(write(title + joined([headers, *answers])))
    assert (sheet.headers, rows_of(sheet)) == (headers, answers)


def test_a_title_with_a_comma_is_no_short_header(write):
    rows = [row[:3] for row in ROWS]
    assert rows_of(read(write("Flowers, in May\n\n" + joined(rows)))[0]) == rows


def test_short_titles_do_not_make_comments_of_rows(write):
    rows = [[f"# {n}", *row[:2]] for n, row in enumerate(ROWS)]
    sheet, _ = read(write("Made:,today\nBy:,Ann\n\n" + joined([NAMES[:3], *rows])))
    assert rows_of(sheet) == rows


def test_a_list_in_a_cell_does_not_give_the_separator(write):
    rows = [[row[0], "a;b;c;d", row[3]] for row in ROWS]
    assert rows_of(read(write(joined(rows)))[0]) == rows


TEXTS, UNNAMED = Trained(["text", "kind"]), Trained(["1", "2"], False)
SIZES = Trained(["x", "z", "kind"])


@pytest.mark.parametrize(
    ("text", "trained", "headers", "rows"),
    [
        ("# x,z,kind\n1,2,a\n", SIZES, ["x", "z", "kind"], [["1", "2", "a"]]),
        ('"x" "z"\n"1" 4.5 6\n', SIZES, ["", "x", "z"], [["1", "4.5", "6"]]),
        ('"text"\n"1" "be good"\n', TEXTS, ["", "text"], [["1", "be good"]]),
        ("text\nat home; later; bye\n", TEXTS, ["text"], [["at home; later; bye"]]),
        (
            "text,kind\nhello,\n# 1 offer,\nbye,\n",
            TEXTS,
            ["text", "kind"],
            [["hello", ""], ["# 1 offer", ""], ["bye", ""]],
        ),
        ("Our survey\n\nlight blue,a\n", UNNAMED, ["1", "2"], [["light blue", "a"]]),
        ("# by me\nlight blue,a\n", UNNAMED, ["1", "2"], [["light blue", "a"]]),
    ],
    ids=["NumPy", "R", "R, one column", "one text", "no labels", "title", "comment"],
)
def test_a_tiny_later_file(write, text, trained, headers, rows):
    sheet = read_table(write(text), trained=trained)
    assert (sheet.headers, rows_of(sheet)) == (headers, rows)


@pytest.mark.parametrize(("first", "notes"), [("{}", 0), ("car {}", 0), ("{}.25", 1)])
def test_measurements_before_the_first_header_are_no_index(write, first, notes):
    rows = [[first.format(n), *row] for n, row in enumerate(ROWS)]
    _, told = read(write(joined([["", *HEADERS], *rows])))
    assert told == ["Ignored for lack of a header: column 1."] * notes
