"""CSV keeps every digit of a number, however long the file."""

import csv

import numpy as np
import pytest

from pokeclass.display.output import csv_lines


@pytest.mark.parametrize("rows", [3, 1000])
def test_numbers_read_back_exactly(rows):
    generator = np.random.default_rng(0)
    numbers = generator.normal(size=rows) * 10.0 ** generator.integers(-30, 30, rows)
    text = "".join(csv_lines([{"name": ["a, b"] * rows, "x": numbers}]))
    header, *lines = csv.reader(text.splitlines())
    assert header == ["name", "x"]
    assert [(name, float(x)) for name, x in lines] == [("a, b", x) for x in numbers]
