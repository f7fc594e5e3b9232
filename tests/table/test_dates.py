"""A date in any usual spelling is a number of days, and whatever only looks like one is not."""

import json
from datetime import datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

import pokeclass
from pokeclass.messages import PokeclassError
from pokeclass.reporting import collecting_notes
from pokeclass.table.coded import Coded
from pokeclass.table.describing import describe, parsed, survey_of
from pokeclass.table.kinds import Date
from pokeclass.table.rows import Table, user_column
from tests.helpers import saved

KEY = user_column("c")
EPOCH = datetime(1970, 1, 1)
MOMENTS = [
    datetime(2019, 1, 1) + timedelta(minutes=minutes)
    for minutes in np.random.default_rng(0).integers(4 * 365 * 1440, size=200).tolist()
]


def column(cells):
    return Table("t.csv", np.arange(len(cells)) + 2, {KEY: Coded.of(cells)})


def kind_of(cells, header="c"):
    return describe(survey_of(column(cells), KEY, header))


def days(cells, kind=None):
    return parsed(column(cells), [kind or kind_of(cells)])[KEY]


def read(cells, kind=None):
    return (kind or kind_of(cells)).written(days(cells, kind))


def spelt(pattern, moments=MOMENTS):
    return [pattern.format(moment) for moment in moments]


def table(cells):
    is_late = np.array(MOMENTS) >= datetime(2021, 1, 1)
    return pd.DataFrame({"when": cells, "y": np.where(is_late, "late", "early")})


@pytest.mark.parametrize(
    "pattern",
    [
        *("{:%Y-%m-%d}", "{:%Y/%m/%d}", "{:%Y.%m.%d}", "{:%Y%m%d}", "{:%d/%m/%Y}", "{:%m/%d/%Y}"),
        *("{:%d.%m.%Y}", "{:%d-%m-%Y}", "{:%d/%m/%y}", "{:%m/%d/%y}", "{:%y/%m/%d}", "{:%d.%m.%y}"),
        *("{:%d %B %Y}", "{:%b %d, %Y}", "{:%d-%b-%y}", "{:%A, %B %d, %Y}", "{:%d%b%Y}"),
        *("{0.month}/{0.day}/{0.year}", "{0.day}.{0.month}.{0:%y}", "{0:%B} {0.day}th {0.year}"),
        *(
            "{0.year}年{0.month}月{0.day}日",
            "{0.year}. {0.month}. {0.day}.",
            "{0:%Y}년 {0:%m}월 {0:%d}일",
        ),
    ],
)
def test_a_day_is_read_in_any_usual_spelling(pattern):
    assert days(spelt(pattern)).tolist() == [(moment - EPOCH).days for moment in MOMENTS]


@pytest.mark.parametrize(
    "pattern",
    [
        *("{:%Y-%m-%d %H:%M}", "{:%Y-%m-%dT%H:%M:%S.%fZ}", "{:%m/%d/%Y %I:%M %p}"),
        *("{:%d.%m.%Y, %H:%M:%S}", "{:%a %b %d %H:%M:%S +0000 %Y}", "{:%Y%m%dT%H%M%S}"),
        *("{:%a, %d %b %Y %H:%M:%S GMT}", "{:%B %d, %Y at %I:%M%p}", "{:%d/%b/%Y:%H:%M:%S +0000}"),
        "{0.year}年{0.month}月{0.day}日 {0.hour}時{0.minute}分",
    ],
)
def test_a_time_is_a_share_of_its_day(pattern):
    expected = [(moment - EPOCH) / timedelta(days=1) for moment in MOMENTS]
    assert days(spelt(pattern)) == pytest.approx(expected, abs=1e-8, rel=0)


@pytest.mark.parametrize("pattern", ["{:%Y-%m}", "{:%m/%Y}", "{:%b %Y}", "{0.year}年{0.month}月"])
def test_a_month_is_shown_as_a_month(pattern):
    assert read(spelt(pattern)) == spelt("{:%Y-%m}")


@pytest.mark.parametrize("pattern", ["{:%H:%M}", "{:%I:%M %p}", "{0.hour}:{0:%M}:00"])
def test_a_time_of_day_needs_no_date(pattern):
    assert read(spelt(pattern)) == spelt("{:%H:%M}")
    assert days(spelt(pattern))[0] == pytest.approx((MOMENTS[0].hour + MOMENTS[0].minute / 60) / 24)


def test_months_have_names_in_other_languages():
    cells = ["3. März 2024", "1er août 2023", "5 de mayo de 2021", "7 okt 2020", "Sept. 2, 2019"]
    assert read(cells) == ["2024-03-03", "2023-08-01", "2021-05-05", "2020-10-07", "2019-09-02"]


def test_zones_are_put_on_the_clock_of_the_training_rows():
    kind = kind_of([str(m.replace(tzinfo=timezone(timedelta(hours=2)))) for m in MOMENTS])
    later = [
        "2024-05-01T10:00Z",
        "2024-05-01 04:30-05:30",
        "2024-05-01 12:00",
        "1 May 2024 3am PDT",
    ]
    assert read(later, kind) == ["2024-05-01 12:00"] * 4


def test_years_of_two_digits_stay_together():
    births = [datetime(year, 3, 15) for year in range(1935, 2008)]
    assert read(spelt("{:%m/%d/%y}", births)) == spelt("{:%Y-%m-%d}", births)


def test_a_short_year_may_come_first_in_many_years_of_dates():
    moments = [datetime(2003, 1, 1) + timedelta(days=17 * n) for n in range(450)]
    for pattern in ("{:%y/%m/%d}", "{:%d/%m/%y}"):
        assert read(spelt(pattern, moments)) == spelt("{:%Y-%m-%d}", moments)


def test_dates_may_be_far_from_today():
    cells = ["1492-10-12", "2020-02-29", "9999-12-31", "2021-01-01"]
    assert read(cells) == cells


@pytest.mark.parametrize(
    "cells",
    [
        [f"{a}.{b}.{c}" for a in (1, 2) for b in (1, 2, 3) for c in range(1, 9)],
        [f"{a}.{b}.{c}" for a in (1, 2, 3) for b in range(1, 12) for c in range(10, 31)],
        [f"{a}.{b}.{c}" for a in (2023, 2024) for b in (1, 2, 3) for c in range(1, 6)],
        [f"{a}-{b}" for a in range(1, 6) for b in range(1, 6)],
        [f"{a}:{b}" for a in range(5) for b in range(5)],
        [f"{a}:{b}" for a in range(18, 32) for b in range(18, 32)],
        ["10-20", "20-30", "1-10"],
        ["1/2", "3/4", "1/8"],
        ["1:10", "1:20", "1:50"] * 3,
        ["10am", "2pm", "6pm"] * 3,
        ["4-4-2", "4-3-3", "3-5-2"],
        ["2009-10", "2010-11", "2011-12"],
        [f"{year}-{year % 100 + 1:02}" for year in range(2000, 2014)],
        ["May", "June", "July"],
        ["May 5", "June 20", "July 1"],
        list(map(str, range(1990, 2024))),
        list(map(str, range(20240101, 20240131))),
        list(map(str, range(20240101, 20240400))),
        [f"{a:02}-{b:02}-{a + b:02}" for a in range(10, 50, 3) for b in range(1, 40, 3)],
    ],
    ids=lambda cells: cells[-1],
)
def test_what_only_looks_like_a_date_is_none(cells):
    assert not isinstance(kind_of(cells), Date)


def test_a_header_can_prove_a_few_dates_of_bare_digits():
    cells = ["20240101", "20240102", "20240105"]
    assert isinstance(kind_of(cells, "order_date"), Date)
    assert not isinstance(kind_of(cells, "order"), Date)


def test_gaps_are_gaps_and_a_slip_is_named():
    cells = spelt("{:%Y-%m-%d}")
    assert np.isnan(days([*cells, "", "NA", "0000-00-00", "NaT"])).sum() == 4
    with collecting_notes() as notes:
        assert np.isnan(days([*cells, "2021-02-30", "TBD"])).sum() == 2
    assert notes == ['In "c", what is not a date counts as a gap: "2021-02-30", "TBD".']


def test_a_column_that_mixes_the_orders_is_refused():
    with pytest.raises(PokeclassError, match=r"line 202.*another order"):
        days([*spelt("{:%d/%m/%Y}"), "05/31/2021"])


def test_nothing_tells_day_from_month_but_the_header_can():
    cells = ["01/02/2024", "01/03/2024", "05/04/2024"]
    with pytest.raises(PokeclassError, match=r"day or the month first.*\(dd/mm\)"):
        days(cells)
    assert read(cells, kind_of(cells, "sold (dd/mm)"))[0] == "2024-02-01"
    assert read(cells, kind_of(cells, "sold MM/DD/YYYY"))[0] == "2024-01-02"
    assert read(["01/01/2023", "01/01/2024"]) == ["2023-01-01", "2024-01-01"]


@pytest.mark.parametrize(
    ("trained", "later", "expected"),
    [
        ("{:%d/%m/%Y}", ["01/02/2024"], "2024-02-01"),
        ("{:%m/%d/%Y}", ["01/02/2024"], "2024-01-02"),
        ("{:%y/%m/%d}", ["21/02/03"], "2021-02-03"),
        ("{:%d/%m/%Y}", ["01/02/2024", "01/13/2024"], "2024-01-02"),
        ("{:%m/%d/%Y}", ["01.02.2024"], "2024-02-01"),
        ("{:%d/%m/%Y}", ["2024-01-02"], "2024-01-02"),
    ],
)
def test_later_rows_are_read_as_in_training_unless_they_show_otherwise(trained, later, expected):
    assert read(later, kind_of(spelt(trained)))[0] == expected


@pytest.mark.parametrize(
    ("later", "fault"),
    [
        (["01/02/2024"], "day or the month first"),
        (["13/01/2024", "01/13/2024"], "day or the month first|another order"),
        (["12:30"], "not a date"),
        (["45000"], "not a date"),
    ],
)
def test_later_rows_that_are_unclear_are_refused(later, fault):
    with pytest.raises(PokeclassError, match=fault):
        days(later, kind_of(spelt("{:%Y-%m-%d}")))


def test_a_frame_a_workbook_and_a_csv_agree(tmp_path):
    frame = table(MOMENTS)
    frame.to_excel(workbook := tmp_path / "dates.xlsx", index=False)
    sources = frame, workbook, saved(table(spelt("{:%m/%d/%Y %I:%M %p}")))
    means = [pokeclass.train(data=data, label="y").classifier.model.means for data in sources]
    assert np.ptp(means, axis=0).max() < 1e-6
    assert 18_000 < means[0].min() < means[0].max() < 19_400


@pytest.mark.parametrize("value", ["2022-03-01", "1/3/2022", "March 2022"])
def test_rows_are_split_at_a_date(value):
    report = pokeclass.train(data=table(spelt("{:%d/%m/%Y}")), label="y", split=f"when={value}")
    assert report.classifier.training.rows == sum(m < datetime(2022, 3, 1) for m in MOMENTS)


def test_a_saved_model_keeps_the_spelling_and_shows_dates(tmp_path):
    report = pokeclass.train(data=table(spelt("{:%m/%d/%Y}")), label="y")
    report.classifier.save(path := tmp_path / "model.json")
    model = pokeclass.load(path)
    assert model.encoder.features == report.classifier.encoder.features
    assert "2022-02-03" in json.dumps(pokeclass.explain(model, stats="02/03/2022").as_json())
    drawn = pd.to_datetime([row["when"] for row in pokeclass.sample(model, "late", n=50).stats])
    assert datetime(2021, 9, 1) < drawn.mean() < datetime(2022, 5, 1)
