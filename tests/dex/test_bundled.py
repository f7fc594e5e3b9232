"""The data that ships with the package."""

from pokeclass.game.types import type_chart
from tests.helpers import bundled


def test_data_sets():
    classic, whole = bundled(), bundled("national")
    assert (len(classic), classic["#"].nunique(), whole["#"].nunique()) == (800, 721, 1025)
    assert whole.set_index("Name").loc[["Pikachu", "Raichu-Alola"], "Family"].tolist() == [172, 172]
    multipliers = [m for row in type_chart().values() for m in row.values()]
    assert [multipliers.count(m) for m in (0, 0.5, 1, 2)] == [8, 61, 204, 51]
