"""One function reads a cell as a number, and one says what is a gap."""

import math
import sys
import unicodedata

import pytest

from pokeclass.table.numbers import decimal_marks, is_gap, is_number, parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-1.5e3", -1500),
        ("1.234e2", 123.4),
        (".5", 0.5),
        ("6,9", 6.9),
        ("0,125", 0.125),
        ("\u22124", -4),
        ("85 %", 85),
        ("(123)", -123),
        ("($1,234.50)", -1234.5),
        ("$ (12.5)", -12.5),
        ("(12%)", -12),
        ("1.234,50-", -1234.5),
        ("-$5", -5),
        ("$-5", -5),
        ("$ -", 0),
        ("R$ 7,50", 7.5),
        ("1.234,50 €", 1234.5),
        ("₹1,23,456", 123456),
        ("1 234,567", 1234.567),
        ("1'234'567", 1234567),
        ("1.020.000", 1020000),
        ("45279455628627544", 45279455628627544.0),
    ],
)
def test_a_number_as_people_write_it(text, value):
    assert parse_number(text) == value


def test_every_currency_sign_is_read():
    signs = [c for c in map(chr, range(sys.maxunicode // 17)) if unicodedata.category(c) == "Sc"]
    assert len(signs) > 50
    assert {parse_number(text) for sign in signs for text in (f"{sign}12", f"12 {sign}")} == {12}


@pytest.mark.parametrize(
    "text", ["1.2.2020", "12,34,5", "(12", "--5", "5-", "$5%", "1_000", "555 0100", "5more", "e5"]
)
def test_what_is_no_number(text):
    assert not is_number(text)
    with pytest.raises(ValueError, match="not a number"):
        parse_number(text)


def test_three_digits_after_a_mark_need_the_decimal_mark():
    assert (parse_number("1,234", "."), parse_number("1,234", ",")) == (1234, 1.234)
    assert (parse_number("1.234", "."), parse_number("1.234", ",")) == (1.234, 1234)
    assert decimal_marks(["1,234", "7"]) == set()
    assert decimal_marks(["1,234", "7,5"]) == decimal_marks(["1.020.000"]) == {","}
    with pytest.raises(ValueError, match="decimal mark or a thousands"):
        parse_number("1,234")


@pytest.mark.parametrize("word", ["NA", "None", "unknown", "--", "inf"])
def test_some_words_are_gaps_only_among_numbers(word):
    assert math.isnan(parse_number(word))
    assert not is_gap(word, among_numbers=False)
