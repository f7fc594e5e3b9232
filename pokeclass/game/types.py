"""The standard types and their chart."""

from functools import cache

from pokeclass.game.files import data_rows


@cache
def type_chart() -> dict[str, dict[str, float]]:
    """The damage multiplier, by attacking type and then by defending type."""
    (_, *types), *rows = data_rows("type-chart.csv")
    return {attack: dict(zip(types, map(float, row), strict=True)) for attack, *row in rows}


def standard_types() -> list[str]:
    return list(type_chart())
