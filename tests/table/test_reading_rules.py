"""Rows in are rows out, in any wrapping and any slice. The tables are random but seeded."""

import csv
import gzip
import io
import json
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pokeclass.table.reading.delimited import Dialect, read_grid
from pokeclass.table.reading.files import read_table
from pokeclass.table.reading.frames import frame_sheet, snapshot
from pokeclass.table.reading.sheet import Trained
from tests.table.test_reading_layouts import read, rows_of

# These words are what titles, totals, units and comments are made of.
WORDS = ["Average", "Total", "cm", "kg", "a", "c", "d", "no", "# 1", "red wine", "x, y", "é", '5"']
CELLS = {
    "real": lambda r: repr(r.gauss(0, 1) * 10 ** r.randint(-3, 3)),
    "year": lambda r: str(r.randint(2010, 2014)),
    "flag": lambda r: r.choice("01"),
    "gappy": lambda r: r.choice(["", "NA", "unknown", *map(str, range(10, 30))]),
    "word": lambda r: r.choice(WORDS),
    "code": lambda r: f"{r.choice('EIJ')}{r.randint(10, 50)}",
}


def random_table(seed):
    generator = random.Random(seed)
    kinds = ["real", *generator.choices(list(CELLS), k=generator.randint(1, 5))]
    generator.shuffle(kinds)
    rows = [
        [*(CELLS[kind](generator) for kind in kinds), generator.choice(["yes", "no"])]
        for _ in range(generator.choice([30, 130]))
    ]
    return [*(f"{kind}_{'uvwxyz'[n]}" for n, kind in enumerate(kinds)), "result"], rows


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def as_json_lines(rows):
    return "".join(json.dumps(dict(zip(rows[0], row, strict=True))) + "\n" for row in rows[1:])


def as_arff(rows):
    head = "".join(f"@attribute {header} string\n" for header in rows[0])
    return f"@relation r\n{head}@data\n" + "".join(
        ",".join(f"'{cell}'" if cell else "?" for cell in row) + "\n" for row in rows[1:]
    )


WRAPPINGS = {
    "commas": lambda rows: as_csv(rows, lineterminator="\n"),
    "semicolons": lambda rows: as_csv(rows, delimiter=";").encode("utf-8-sig"),
    "quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL).strip(),
    "tabs with no quoting": lambda rows: "\n".join(map("\t".join, rows)).encode("utf-16"),
    "gzip": lambda rows: gzip.compress(as_csv(rows).encode()),
    "blank lines": lambda rows: as_csv(rows, lineterminator="\r\r\n"),
    "title": lambda rows: "Results of May\n\n" + as_csv(rows),
    "workbook": as_workbook,
    "json lines": as_json_lines,
    "arff": as_arff,
}
SEEDS = range(8)


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_any_wrapping_gives_the_rows_that_went_in(write, wrapping):
    for seed in SEEDS:
        headers, rows = random_table(seed)
        sheet, notes = read(write(WRAPPINGS[wrapping]([headers, *rows])))
        assert (sheet.headers, rows_of(sheet), notes) == (headers, rows, []), seed


@pytest.mark.parametrize("is_headed", [True, False])
@pytest.mark.parametrize("wrapping", ["commas", "semicolons", "tabs with no quoting", "title"])
def test_any_slice_reads_as_in_the_training_file(write, wrapping, is_headed):
    for seed in SEEDS:
        (headers, rows), generator = random_table(seed), random.Random(seed)
        first = read_table(write(as_csv([headers] * is_headed + rows)))
        assert (rows_of(first), first.is_headed) == (rows, is_headed), seed
        trained = Trained(first.headers, first.is_headed, first.encoding)
        for size in (1, 2, 3, 5, 12):
            places = list(range(len(headers) - generator.randint(0, 1)))
            if is_headed:
                generator.shuffle(places)
            head, *some = (
                [row[p] for p in places] for row in [headers, *generator.sample(rows, size)]
            )
            path = write(WRAPPINGS[wrapping]([head] * is_headed + some))
            sheet = read_table(path, trained=trained)
            assert (rows_of(sheet), sheet.is_headed) == (some, is_headed), (seed, size)


@pytest.mark.parametrize("seed", range(30))
def test_cells_are_those_that_python_s_csv_module_wrote(seed):
    generator = random.Random(seed)
    pieces = ["a", "bc", "1", " ", ",", ";", '"', "\n", "é", "龙", "longer than eight bytes"]
    rows = [
        ["".join(generator.choices(pieces, k=generator.choice([0, 1, 1, 2]))) for _ in range(3)]
        for _ in range(generator.choice([1, 5, 150]))
    ]
    text = as_csv(rows, lineterminator=generator.choice(["\n", "\r\n"]))
    grid = read_grid(text.removesuffix("\n" * (seed % 2)).encode(), Dialect(","), "")
    wanted = [[cell.strip() for cell in row] for row in rows]
    assert list(map(grid.row, range(len(grid)))) == wanted
    columns = [column.written.cells().tolist() for column in grid.columns(range(3))]
    assert list(map(list, zip(*columns, strict=True))) == wanted


def test_a_csv_its_json_its_workbook_and_its_frame_have_the_same_numbers(write):
    generator = np.random.default_rng(0)
    exact = generator.normal(size=(150, 3)) * 10.0 ** generator.integers(-25, 12, (150, 3))
    # openpyxl writes 16 digits, so the last column keeps to 15.
    exact[:, 2] = [float(f"{value:.15g}") for value in exact[:, 2]]
    exact[generator.random(exact.shape) < 0.1] = np.nan
    frame = pd.DataFrame(exact, columns=list("xyz")).assign(kind="a")
    cells = [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]
    sheets = [frame_sheet(snapshot(frame))]
    sheets += [read_table(write(wrap(cells))) for wrap in (as_csv, as_json_lines)]
    for sheet in sheets:
        numbers = [column.numbers().values for column in sheet.columns[:3]]
        np.testing.assert_array_equal(np.transpose(numbers), exact)
    column = read_table(write(as_workbook(cells))).columns[2]
    np.testing.assert_array_equal(column.numbers().values, exact[:, 2])


@pytest.mark.parametrize("wrapping", ["commas", "semicolons", "quoted", "blank lines"])
def test_numbers_come_from_the_parser_and_tell_their_words(write, wrapping, monkeypatch):
    monkeypatch.setattr("pokeclass.table.reading.plain_numbers._BLOCK", 1)
    monkeypatch.setattr("pokeclass.table.reading.plain_numbers._FEWEST_ROWS", 70)
    monkeypatch.setattr("pokeclass.table.reading.column._from_texts", None)
    cells = [f"{n:03}" for n in range(200)]
    cells[7], cells[90], cells[91], cells[199] = "NA", "", " ? ", "NA"
    sheet = read_table(write(WRAPPINGS[wrapping]([["x", "y"], *(["a", cell] for cell in cells)])))
    values, words = sheet.columns[1].numbers()
    assert np.flatnonzero(values != np.arange(200)).tolist() == [7, 90, 91, 199]
    assert words.cells().tolist() == ["NA", "", "?", "NA"]
    assert sheet.columns[1].written_at(np.array([8, 7])).cells().tolist() == ["008", "NA"]


@pytest.mark.parametrize("odd", ["1,200", "$3", "2024-05-01", "1e999", "1_0"])
def test_one_cell_of_another_notation_leaves_the_column_as_text(write, odd):
    rows = [[f"{n},5", odd if n == 101 else n, n] for n in range(150)]
    commas, mixed, plain = read_table(write(as_csv([list("xyz"), *rows], delimiter=";"))).columns
    assert (commas.numbers(), mixed.numbers(), mixed.written.cells()[101]) == (None, None, odd)
    assert (commas.numbers(",").values - plain.numbers().values == 0.5).all()


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a,b\n,\n5,20\n\n7,17\n,\n", (2, 6)),
        ("Title,\n,\na,b\n5,20\n,\n7,17\n6,18\n,\nTotal,55\n", (5,)),
        (",\n5,20\n7,17\n", (1,)),
        ('a\n5\n""\n\n7\n', (3,)),
        ("a\tb\nc\tc\n\t\n5\t20\n7\t17\n", ()),
    ],
)
def test_lines_of_bare_separators_are_listed(write, text, lines):
    assert read_table(write(text)).blank_lines == lines


@pytest.mark.parametrize("wrap", [as_csv, as_workbook])
def test_bare_lines_can_be_put_back_as_rows(write, wrap):
    rows = [["", ""], ["5", "NA"], ["", ""], ["7", "17"]]
    sheet = read_table(write(wrap([["a", "b"], *rows]))).with_blank_rows()
    assert (rows_of(sheet), sheet.lines.tolist()) == (rows, [2, 3, 4, 5])
    assert sheet.columns[1].numbers().words.cells().tolist() == ["", "NA", ""]


@pytest.mark.parametrize("dtype", ["float32", "Float32"])
def test_narrow_floats_have_the_values_of_their_csv(dtype):
    generator = np.random.default_rng(0)
    values = generator.normal(size=500) * 10.0 ** generator.integers(-9, 9, 500)
    frame = pd.DataFrame({"x": [0.1, 0, None, *values, *values.round(2)]}).astype(dtype)
    printed = [float(row[1] or "nan") for row in csv.reader(frame.to_csv(header=False).split())]
    found = frame_sheet(snapshot(frame)).columns[0].numbers().values
    np.testing.assert_array_equal(found, printed)


def test_every_column_of_a_very_wide_file_has_its_own_numbers(write):
    frame = pd.DataFrame(np.arange(3 * 4500).reshape(3, -1) / 4).add_prefix("v")
    columns = read_table(write(frame.to_csv(index=False))).columns
    np.testing.assert_array_equal([column.numbers().values for column in columns], frame.T)
