"""Files as people save them give the clean file's rows, or a message that names the cause."""

import gzip
import io
import random
import re
import sys
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from pokeclass import PokeclassError
from pokeclass.defaults import STATS
from pokeclass.game import loading
from pokeclass.game.schema import DexSource
from pokeclass.reporting import collecting_notes
from tests.helpers import bundled, saved, water_normal

HEADER = "#,Name,Type 1,Type 2,HP,Attack,Defense,Sp. Atk,Sp. Def,Speed"
ROWS = [
    "7,Drip,Water,,41,42,43,44,45,46",
    "16,NA,Normal,Flying,51,52,53,54,55,56",
    "450,None,Water,Ice,61,62,63,64,65,66",
]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
EXPECTED = [
    (7, "Drip", "Water", "", 41, 42, 43, 44, 45, 46),
    (16, "NA", "Normal", "Flying", 51, 52, 53, 54, 55, 56),
    (450, "None", "Water", "Ice", 61, 62, 63, 64, 65, 66),
]


def load(path, *required, columns=(), encoding=None):
    with collecting_notes() as notes:
        dex = loading.load(
            DexSource(path, columns=columns, encoding=encoding), required or ["id", "type1", *STATS]
        )
    return dex, notes


def values(dex):
    return list(zip(*(dex[key] for key in ("id", "name", "type1", "type2", *STATS)), strict=True))


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


def one_type_column(joiner):
    text = CLEAN.replace("Type 1,Type 2", "Type").replace("Water,,", "Water,")
    return text.replace("Normal,Flying", joiner("Normal", "Flying")).replace(
        "Water,Ice", joiner("Water", "Ice")
    )


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": each_line(lambda line: " ".join(f'"{cell}"' for cell in line.split(","))),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "gzip": gzip.compress(CLEAN.encode()),
    "a row of dashes": CLEAN + ",".join("-" * 10),
    "bars": CLEAN.replace(",", "|"),
    "markdown": each_line(lambda line: f"| {line.replace(',', ' | ')} |").replace(
        "\n", "\n" + "|:--" * 10 + "|\n", 1
    ),
    "full-width digits": CLEAN.replace("41", "\uff14\uff11\uff0e\uff10"),
    "numbered types": CLEAN.replace("Type ", "Type #"),
    "lettered and scientific numbers": CLEAN.replace("7,", "007a,").replace("450", "4.5E+02"),
    "dashes for no second type": CLEAN.replace("Water,,", "Water,--,"),
    "a failed formula for no second type": CLEAN.replace("Water,,", "Water,#N/A,"),
    "long header and cell": each_line(lambda line: line + "," + "x" * 140_000),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "title": "Pokemon\nMy team, as of May; a draft\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "repeated header": CLEAN.replace("450", HEADER + "\n450"),
    "trailing separators": HEADER + "\n" + ",\n".join(ROWS) + ",,\n",
    "padded": CLEAN.replace(",", " ,\u00a0"),
    "quoted": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "reversed": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "index column": f",{HEADER}\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS)),
    "unknown column": each_line(
        lambda line: line + ",against_fire" * line.startswith("#") + ",x" * (line[0] != "#")
    ),
    "aliases": CLEAN.replace(
        HEADER, "pokedex_number,Pokemon,primary_type,TYPE2,HP Base,Att,Def,Spa,Special Defense,Spe"
    ),
    "spd is speed": CLEAN.replace("Speed", "SPD"),
    "spd is sp. def": CLEAN.replace("Sp. Def,Speed", "SpD,Spe"),
    "species id wins": f"id,{HEADER.replace('#', 'species_id')}\n"
    + "".join(f"10001,{row}\n" for row in ROWS),
    "letter case": CLEAN.replace("Water", "WATER", 1).replace("Flying", "flying"),
    "form numbers": CLEAN.replace("7,", " 007.1,", 1).replace("16,", "#016-2,"),
    "blank second type": CLEAN.replace("Water,,", "Water,NA,"),
    "decimal commas": CLEAN.replace(",", ";").replace("41", "41,0"),
    "types in one cell of two": CLEAN.replace("Water,Ice", "Water/Ice,"),
    "types with a space": one_type_column("{} {}".format),
    "types with a slash": one_type_column("{} / {}".format),
    "types as a list": one_type_column("\"['{}', '{}']\"".format),
}


@pytest.mark.parametrize("variant", SAME)
def test_variant_reads_as_the_clean_file(write, variant):
    dex, notes = load(write(SAME[variant]))
    assert (values(dex), notes) == (EXPECTED, [])


REFUSED = {
    "word": (CLEAN.replace("52", "lots"), 'line 3, column "Attack": "lots" is not a number'),
    "line count": ("Title\n\n" + CLEAN.replace("Drip", '"a\nb"').replace("62", "x"), "line 7,"),
    "a price": (CLEAN.replace("52", "$52"), "is not a number"),
    "huge": (CLEAN.replace("52", "1e200"), '"1e200"'),
    "negative": (CLEAN.replace("52", "-52"), '"-52" is negative'),
    "thousands": (CLEAN.replace("52", '"1,234"'), "decimal mark or a thousands"),
    "extra cell": (CLEAN.replace("Drip", "Drip, the wet"), "line 2: the row runs past"),
    "open quote": (CLEAN.replace("Drip", '"Drip, Jr'), "unclosed quote"),
    "two hp": (
        each_line(lambda line: line + ",HP" * (line[0] == "#") + ",1" * (line[0] != "#")),
        "could each be hp",
    ),
    "lone spd": (CLEAN.replace("Sp. Def,Speed", "SPD,Other"), "ambiguous"),
    "missing": (CLEAN.replace("HP", "Vie"), r'no column for hp.*"Vie".*columns=..hp.: .HEADER'),
    "index is no number": (CLEAN.replace("#", "Unnamed: 0"), "split=None"),
    "headers after an index": (",Zzz,Yyy\n0,1,Agua", 'Headers found: "Zzz", "Yyy"'),
    "bars in lists": ("Zzz,Yyy\nx,a|b|c|d", 'Headers found: "Zzz", "Yyy"'),
    "column per type": (
        CLEAN.replace("Type 1,Type 2", "type_water,type_fire"),
        "one column per type",
    ),
    "lone quotes": (
        CLEAN.replace("46", '"46').replace("None", 'None"'),
        "line 2: the row runs past.*joins it to line 4",
    ),
    "no rows": (HEADER, "no rows"),
    "utf-16 without a mark": (CLEAN.encode("utf-16-le"), "give encoding"),
    "empty": ("", "is empty"),
    "binary": (bytes(range(256)) * 9, "not text"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_fault_is_named(write, fault):
    content, message = REFUSED[fault]
    with pytest.raises(PokeclassError, match=message):
        load(write(content))


NOTED = {
    "near miss": (CLEAN.replace("Ice", "Graass"), '"Graass" on line 4 (None) is close to Grass'),
    "stray": (CLEAN.replace("Ice", "Blastoise"), '"Blastoise" on line 4 (None) is used only once'),
    "too high": (CLEAN.replace("66", "486"), "above the game's 255 in 1 row: line 4"),
    "no header": (CLEAN.replace("Type 2", ""), "lack of a header: column 4"),
    "short row": (CLEAN.replace("Water,,", "Water,"), "taken as empty: line 2"),
    "three types": (CLEAN.replace("Water,Ice", "Water/Ice/Bug,"), "first two types"),
    "lone quotes": (CLEAN.replace("Drip", '"').replace("None", '"'), "one row of lines 2 to 4"),
    "total": (
        f"BST,{HEADER}\n261,{ROWS[0]}\n9,{ROWS[1]}",
        "1 row, so the sum is used: line 3 (NA) says 9 for 321",
    ),
}


@pytest.mark.parametrize("doubt", NOTED)
def test_doubt_gets_a_note(write, doubt):
    content, message = NOTED[doubt]
    assert message in " ".join(load(write(content))[1])


def test_a_dex_comes_from_standard_input(cli):
    cli("train")
    answers = cli("predict --file - --json", stdin=CLEAN).json
    assert [answer["name"] for answer in answers] == ["Drip", "NA", "None"]


def test_bad_cell_in_an_unused_column_does_no_harm(write):
    dex, _ = load(write(CLEAN.replace("52", "lots")), "hp")
    assert dex["hp"].tolist() == [41, 51, 61]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Nidoran♀", "Nidoran♂"], "utf-8"),
        (["嘎啦嘎啦"], "utf-8"),
        (["妙蛙种子", "大剑鬼"], "utf-8"),
        (["Salamèche", "Évoli", "Mélofée"], "cp1252"),
        (["フシギダネ", "ピカチュウ"], "cp932"),
    ],
)
def test_short_file_keeps_its_names(write, names, encoding):
    text = "Name,HP\n" + "".join(f"{name},50\n" for name in names)
    assert load(write(text.encode(encoding)), "hp")[0]["name"].tolist() == names


def test_signs_tell_labels_apart(cli, write):
    rows = [f"{label},{hp}" for hp, label in enumerate(["A+", "a+", "A-", "A-", "B", "B"])]
    line = "train --features hp --split none --json --data"
    path = write("\n".join(["Type,HP", *rows]))
    assert cli(line, path, "--types", "all").json["types"] == ["A+", "A-", "B"]
    assert cli(line, path, "--types", "a-,A+").json["types"] == ["A-", "A+"]


@pytest.mark.parametrize(
    ("cells", "units"),
    [
        ("7,69", ["decimetres", "hectograms"]),
        ("70,15.2", ["centimetres", "pounds"]),
        (".7,6.9", []),
    ],
)
def test_known_pokemon_give_the_units_away(write, cells, units):
    dex, notes = load(write(f"name,height,weight\nbulbasaur,{cells}"), "height", "weight")
    assert [dex["height"][0], dex["weight"][0]] == pytest.approx([0.7, 6.9], abs=0.01)
    assert all(unit in note for unit, note in zip(units, notes, strict=True))


def test_only_a_list_takes_several_columns(write):
    path = write("Name,A,B\nRat,Red,Blue")
    with pytest.raises(PokeclassError, match="color more than one header"):
        load(path, "color", columns=(("color", "A"), ("color", "B")))
    dex, _ = load(path, "abilities", columns=(("abilities", "A"), ("abilities", "B")))
    assert dex["abilities"][0] == ("Red", "Blue")


@pytest.mark.parametrize("header", ["Hits", "Name,Hits"])
def test_bars_in_a_cell_are_no_separator(write, header):
    hits = "fire=super|water=resisted|ice=normal"
    path = write(f"{header}\n{'Rat,' * header.count(',')}{hits}\n")
    assert load(path, "hits")[0]["hits"].tolist() == [hits]


def test_unknown_moves_are_not_called_empty(cli):
    path = saved(water_normal().assign(Moves="Hydrocanon|Écume"))
    result = cli("train --features moves --data", path)
    assert result.refused("no feature", '"Hydrocanon"', "English")
    assert "empty" not in result.err


def test_row_for_each_type(write):
    rows = [(*row[:2], name, *row[4:]) for row in EXPECTED for name in (row[2], row[3] or row[2])]
    lines = [HEADER.replace("Type 1,Type 2", "Type"), *(",".join(map(str, row)) for row in rows)]
    dex, notes = load(write("\n".join(lines)))
    assert values(dex) == EXPECTED
    assert "3 Pokémon take two rows" in notes[0]


def test_fan_made_type_of_two_words_stays_whole(write):
    dex, _ = load(write("Type,HP\nDark Matter,1\nDark Matter,2\nWater,3"), "hp")
    assert dex["type1"].tolist() == ["Dark Matter", "Dark Matter", "Water"]


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("Abilities", "Run Away|Guts"),
        ("abilities", "\"['Run Away', 'Guts']\""),
        ("Abilities", '"1. Run Away, Guts (hidden ability)"'),
        ("ability_1,ability_2,ABILITY HIDDEN", "Run Away,N/A,Guts"),
        ("Ability 1,Ability 2,Ability 3", "run-away,--,GUTS"),
        ("特性1,特性2,夢特性", "Run Away,なし,Guts"),
        ("Ability #5,Ability 12", "Run Away,Guts"),
    ],
)
def test_lists(write, headers, cells):
    dex, _ = load(write(f"Name,{headers}\nRat,{cells}"), "abilities")
    assert dex["abilities"][0] == ("Run Away", "Guts")


def test_own_units_are_read_and_others_refused(write):
    assert load(write("Name,Height (m)\nA,2.2 m (7 ft)"), "height")[0]["height"][0] == 2.2
    with pytest.raises(PokeclassError, match="not a number in kg"):
        load(write("Name,Weight\nA,30 lbs"), "weight")


@pytest.mark.parametrize("renumber", [False, True])
def test_row_numbers_are_told_from_a_true_count(renumber):
    dex = bundled().head(60)
    dex = dex.assign(**{"#": range(1, 61)}) if renumber else dex.drop_duplicates("#")
    assert ["row numbers" in note for note in load(saved(dex))[1]] == [True] * renumber


def test_mapping_and_encoding_are_remembered(cli, write):
    frame = water_normal().rename(columns={"HP": "体力值"}).replace({"Water": "みず"})
    write(frame.to_csv(index=False).encode("gb18030"))
    line = "train --data rows.csv --encoding gb18030 --types みず,normal --json"
    assert cli(line).refused("体力值", "--column hp=")
    assert cli(line, "--column", "hp=体力").refused("Did you mean 体力值")
    assert cli(line, "--column", "hp=体力值").json["test"]["correct"] == 54
    assert cli("evaluate --json").json["test"]["correct"] == 54
    assert len(cli("predict --file rows.csv --json").json) == 210
    assert cli("predict 503 --data classic --json").json[0]["predicted"] == "みず"


def test_empty_cells_fold_into_one_note(cli):
    frame = water_normal().astype(object)
    frame.loc[:7, "HP"] = ""
    report = cli("train --json --data", saved(frame)).json
    assert report["train"]["rows"] == 140
    (note,) = report["notes"]
    assert "8 rows, from line 2 (Squirtle) on, are filled" in note


def _workbook():
    book = openpyxl.Workbook()
    book.active.append(["Notes come first"])
    sheet = book.create_sheet()
    for row in (["Title"], [], HEADER.split(","), *EXPECTED):
        sheet.append(row)
    book.save("rows.xlsx")
    return "rows.xlsx"


def test_workbook():
    dex, _ = load(_workbook())
    assert (values(dex), dex.lines.tolist()) == (EXPECTED, [4, 5, 6])


@pytest.mark.parametrize("declared", ["A1:A1", "A1:XFD1048576"])
def test_size_that_a_sheet_declares_plays_no_part(declared):
    with zipfile.ZipFile(_workbook()) as old, zipfile.ZipFile("new.xlsx", "w") as new:
        for name in old.namelist():
            size = f'<dimension ref="{declared}"'.encode()
            new.writestr(name, re.sub(rb'<dimension ref="[^"]*"', size, old.read(name)))
    assert values(load("new.xlsx")[0]) == EXPECTED


def test_only_the_sheet_that_is_read_counts_for_the_limit():
    book = openpyxl.load_workbook(_workbook())
    book.worksheets[0]["XFD9999"] = "stray"
    book.worksheets[1]["D4"] = "#N/A"
    book.save("rows.xlsx")
    assert values(load("rows.xlsx")[0]) == EXPECTED
    book.worksheets[1]["XFD9999"] = "stray"
    book.save("rows.xlsx")
    with pytest.raises(PokeclassError, match="over the limit"):
        load("rows.xlsx")


def test_further_sheets_of_pokemon_get_a_note():
    book = openpyxl.load_workbook(_workbook())
    assert load("rows.xlsx")[1] == []
    book.copy_worksheet(book.worksheets[1]).title = "Later"
    book.save("rows.xlsx")
    assert 'not "Later"' in load("rows.xlsx")[1][0]


def test_workbook_without_the_extra(cli, monkeypatch):
    path = _workbook()
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert cli("train --data", path).refused("excel extra", "pip install")


def test_url_is_not_fetched(cli):
    assert cli("train --data", Path(saved(water_normal())).absolute().as_uri()).refused(
        "local file"
    )


def test_size_limits(cli, write, monkeypatch):
    with Path("big.csv").open("wb") as file:
        file.truncate(200_000_001)
    assert cli("train --data big.csv").refused("200 MB")
    assert cli("train --data", write("a" + "," * 20_000 + "\n" * 6000)).refused("cells")
    monkeypatch.setattr("pokeclass.table.reading.text.MOST_BYTES", 10**6)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", b" " * 2 * 10**6)
    assert cli("train --data", write(packed.getvalue(), "bomb.xlsx")).refused("unpacked")


def test_type_and_column_limits(cli):
    many = [f"x{n}" for n in range(2001)]
    frame = pd.DataFrame({"Type": many, "HP": 1, "Ability": many})
    line = "train --types all --split none --features hp,abilities --data"
    assert cli(line, saved(frame)).refused("limit of 200")
    frame["Type"] = ["Water", "Fire", "Ice"] * 667
    assert cli(line, saved(frame)).refused("limit of 2,000")
    assert cli(line, saved(frame.head(1900)), "--model", "separate").refused("--model tied")


@pytest.mark.parametrize("seed", range(40))
def test_any_file_gives_a_result_or_exit_2(cli, write, seed):
    generator = random.Random(seed)
    is_workbook = seed % 8 == 0
    clean = water_normal().iloc[::9].to_csv(index=False).encode()
    content = bytearray(Path(_workbook()).read_bytes() if is_workbook else clean)
    pieces = [
        b'"',
        b",",
        b";",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"|",
        b"1e999",
        b"-",
        b"",
        b" ",
        b"[/x]",
    ]
    for _ in range(generator.choice([1, 2, 20])):
        start = generator.randrange(len(content) + 1)
        content[start : start + generator.choice([0, 1, 5, 300])] = generator.choice(pieces)
    path = write(bytes(content), "rows.xlsx" if is_workbook else "rows.csv")
    features = generator.choice(["all", "profile", "hp,legendary"])
    for line in (
        f"train --types all --features {features} --data",
        "evaluate --data",
        "predict --file",
    ):
        result = cli(line, path, "--json")
        assert result.refused("Error: ") or result.json


@pytest.mark.parametrize(("cell", "gap"), [("unknown", ()), ("#REF!", ()), ("999", ("999",))])
def test_a_gap_among_stats_is_what_it_is_in_any_table(write, cell, gap):
    dex = loading.load(DexSource(write(CLEAN.replace("52", cell)), gap=gap), STATS)
    assert dex.has("attack").tolist() == [True, False, True]


def test_a_dex_has_the_layouts_of_any_table(write):
    dex, (note,) = load(write("# made by hand\n" * 60 + CLEAN + "\nSource: my notes\n"))
    assert (len(dex), "remark" in note) == (3, True)


def test_a_dex_takes_a_decimal_mark_and_its_training_file_s_encoding(write):
    path = write("Name;Weight\nŁódź;1,234\n".encode("cp1250"))
    dex = loading.load(DexSource(path, decimal=",", likely_encoding="cp1250"), ["weight"])
    assert (dex["name"][0], dex["weight"][0]) == ("Łódź", 1.234)
