"""Rows of sums or averages under a table are no cases."""

from pathlib import Path

import pytest

import pokeclass
from pokeclass.reporting import collecting_notes
from pokeclass.table.reading.files import read_table

TABLE = "grade;hours;score\nPoor;1,5;10\nPoor;2,5;20\nGood;7;60\nGood;9;70\n"


def rows_with(footer):
    Path("marks.csv").write_text(TABLE + footer, encoding="utf-8")
    with collecting_notes() as notes:
        return len(read_table("marks.csv").lines), " ".join(notes)


@pytest.mark.parametrize(
    "footer", ["Total;20;160", "\nSUM:;;160\n", "Average;5;40", "合计;20,0;160\n平均;5;40"]
)
def test_sums_and_averages_are_passed_over(footer):
    rows, notes = rows_with(footer)
    assert rows == 4
    assert "sums or averages" in notes


@pytest.mark.parametrize("footer", ["Average;5;45", "Total;3;30", "Good;5;40"])
def test_a_case_with_such_a_name_or_such_numbers_is_kept(footer):
    assert rows_with(footer) == (5, "")


def test_a_case_called_average_may_stand_above_the_total():
    assert rows_with("Average;4;45\nTotal;24;205")[0] == 5


def test_a_dex_may_end_in_its_totals():
    dex = pokeclass.dataset("classic").iloc[:, :11]
    sums = ",".join(map(str, dex.iloc[:, 4:].sum()))
    Path("dex.csv").write_text(f"{dex.to_csv(index=False)}Total,,,,{sums}\n", encoding="utf-8")
    assert pokeclass.train(data="dex.csv", model="tied", features="all").test.correct == 54
